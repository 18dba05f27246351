"""The steps of Undo and Redo."""

from dataclasses import dataclass, replace

from dagviz.models.scenario import MODEL_SETTINGS, Scenario

UNDO_STEPS = 100
# How the app is shown is no part of the work, and the Build page must not switch views under its Undo button.
_NEVER_UNDONE = ("presenter", "hide", "build.view")


@dataclass(frozen=True, eq=False)
class Step:
    """The scenario as it was before a change."""

    scenario: Scenario
    whole: bool = False
    """Whether the change replaced all of it, as a lesson or a file does, or only its model."""

    def taken_from(self, now: Scenario) -> Scenario:
        """Undoing an edit leaves n, λ and the like as they have been set since."""
        if self.whole:
            return self.scenario.with_settings_of(now, _NEVER_UNDONE)
        return replace(now, diagram=self.scenario.diagram).with_settings_of(self.scenario, MODEL_SETTINGS)
