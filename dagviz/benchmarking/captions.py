"""Short names for the settings of a table or a chart: each says only what sets it apart from the others."""

from collections.abc import Iterable

from dagviz.experiments.run import GridCell
from dagviz.models.noise import NOISES

_USUAL_NOISE = "Gaussian noise"


def _parts(setting: GridCell) -> dict[str, str]:
    """Empty where a part does not apply."""
    return {
        "graph": setting.graph_name,
        "p": "" if setting.fingerprint else f"p = {setting.p}",
        "model": setting.model,
        "variant": setting.variant.label,
        "noise": f"{NOISES[setting.noise].label} noise" if setting.model == "linear" else "",
        "n": f"n = {setting.n:,}",
        "scaling": setting.scaling,
    }


class Captions:
    def __init__(self, settings: Iterable[GridCell]):
        parts = [_parts(setting) for setting in settings]
        values = {field: {each[field] for each in parts} for field in parts[0]}
        # Gaussian noise goes without saying, beside data that have no choice.
        if values["noise"] == {"", _USUAL_NOISE}:
            values["noise"] = {""}
        self._varying = {"graph", *(field for field, found in values.items() if len(found) > 1)}
        shared = (found for field, found in values.items() if field not in self._varying)
        self.shared = ", ".join(text for found in shared for text in found if text)
        """What all the settings have in common."""

    def varies(self, field: str) -> bool:
        return field in self._varying

    def of(self, setting: GridCell, *without: str) -> str:
        return self.only(setting, *self._varying.difference(without))

    def only(self, setting: GridCell, *fields: str) -> str:
        shown = self._varying.intersection(fields)
        return ", ".join(text for field, text in _parts(setting).items() if text and field in shown)
