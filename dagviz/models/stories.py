"""Examples with a story and real names. Their numbers are invented."""

from typing import NamedTuple


class Story(NamedTuple):
    text: str
    nodes: dict[str, tuple[float, float]]
    """With their places in a drawing."""
    weights: dict[tuple[str, str], float]
    exposure: str
    outcome: str


STORIES = {
    "admissions": Story(
        "Applicants' grades and their skill at sport are unrelated. A college adds the two into one score, "
        "and a higher score brings a larger grant.",
        {"grades": (0, 0), "sport": (1, 0), "score": (0.5, 0.5), "grant": (0.5, 1)},
        {("grades", "score"): 1.5, ("sport", "score"): 1.5, ("score", "grant"): 1},
        "grades",
        "sport",
    ),
    "ice-cream": Story(
        "Heat sells ice cream and fills the beach, and more bathers mean more rescues.",
        {"heat": (0.5, 0), "ice cream": (0, 0.5), "bathers": (1, 0.5), "rescues": (1, 1)},
        {("heat", "ice cream"): 1.2, ("heat", "bathers"): 1, ("bathers", "rescues"): 0.8},
        "ice cream",
        "rescues",
    ),
    "coffee": Story(
        "Stress makes people drink coffee, both cost them sleep, and sleep brings focus.",
        {"stress": (0, 0), "coffee": (1, 0), "sleep": (0.5, 0.5), "focus": (0.5, 1)},
        {
            ("stress", "coffee"): 1,
            ("stress", "sleep"): -1,
            ("coffee", "sleep"): -0.5,
            ("sleep", "focus"): 0.8,
        },
        "coffee",
        "focus",
    ),
}
