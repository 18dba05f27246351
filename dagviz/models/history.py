"""The steps of Undo and Redo."""

from dataclasses import dataclass, replace

from dagviz.models.scenario import Scenario
from dagviz.models.setting import Lifetime
from dagviz.models.settings import BUILD_VIEW, HIDE, PRESENTER, ending_with

UNDO_STEPS = 100
# How the app is shown is no part of the work, and the Build page must not switch views under its Undo button.
_NEVER_UNDONE = (PRESENTER, HIDE, BUILD_VIEW)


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
        undone = replace(now, diagram=self.scenario.diagram)
        return undone.with_settings_of(self.scenario, ending_with(Lifetime.GRAPH))
