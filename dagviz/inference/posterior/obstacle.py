"""Why the graphs cannot be weighed, or why a learned effect comes without the posterior's interval."""

from dagviz.inference.posterior.weighing import WEIGHED_FAMILIES, most_variables
from dagviz.models.families import LINEAR, Family

NO_INTERVAL = "No interval here allows for the choice of graph."


def obstacle(p: int, has_n: bool = True, linear: bool = True) -> str:
    """Empty if an effect can have the posterior's interval."""
    if not linear:
        return "Such an interval multiplies slopes along paths, so it needs data from a linear model."
    return weighing_obstacle(p, LINEAR, has_n)


def weighing_obstacle(p: int, family: Family, has_n: bool = True) -> str:
    """Empty if the graphs can be weighed."""
    if family not in WEIGHED_FAMILIES:
        return f"Graphs cannot be given probabilities under the {family.name} model."
    if not has_n:
        return "Graphs can be given probabilities only if the number of rows is known."
    if p > most_variables(family):
        under = "" if family.gaussian else f" under the {family.name} model"
        return (
            f"Graphs can be given probabilities for up to {most_variables(family)} variables{under}, and "
            f"these data have {p}."
        )
    return ""
