"""Why an effect that was learned from data comes without the posterior's interval."""

from dagviz.inference.posterior.weighing import MAX_POSTERIOR_VARIABLES

NO_INTERVAL = "No interval here allows for the choice of graph."


def obstacle(p: int, has_n: bool = True, linear: bool = True) -> str:
    """Empty if the graphs can be weighed."""
    if not linear:
        return "Graphs can be given probabilities only under a linear model."
    if not has_n:
        return "Graphs can be given probabilities only if the number of rows is known."
    if p > MAX_POSTERIOR_VARIABLES:
        return (
            f"Graphs can be given probabilities for up to {MAX_POSTERIOR_VARIABLES} variables, and these "
            f"data have {p}."
        )
    return ""
