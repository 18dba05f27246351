"""Examples with a story and real names. Their numbers are invented."""

from typing import NamedTuple


class Story(NamedTuple):
    text: str
    nodes: dict[str, tuple[float, float]]
    """With their places in a drawing."""
    weights: dict[tuple[str, str], float]
    exposure: str
    outcome: str
    hidden: tuple[str, ...] = ()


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
    "instrument": Story(
        "Pupils with drive seek tutoring and get better grades, but nobody measures drive. A lottery also "
        "hands out hours of tutoring.",
        {"lottery": (0, 0), "tutoring": (0.25, 1), "grade": (1, 1), "drive": (0.7, 0)},
        {
            ("lottery", "tutoring"): 1,
            ("tutoring", "grade"): 0.5,
            ("drive", "tutoring"): 1,
            ("drive", "grade"): 1,
        },
        "tutoring",
        "grade",
        ("drive",),
    ),
    "front-door": Story(
        "Tutoring raises grades only by making pupils practise. Their drive, which nobody measures, raises "
        "both tutoring and grades.",
        {"tutoring": (0, 0.5), "practice": (0.5, 1), "grade": (1, 0.5), "drive": (0.5, 0)},
        {
            ("tutoring", "practice"): 0.8,
            ("practice", "grade"): 0.5,
            ("drive", "tutoring"): 1,
            ("drive", "grade"): 1,
        },
        "tutoring",
        "grade",
        ("drive",),
    ),
    "m-bias": Story(
        "Exercise lifts mood. Wealth buys both exercise and travel, and friends bring both travel and a good "
        "mood. Nobody measures wealth or friends.",
        {"exercise": (0, 1), "travel": (0.5, 0.5), "mood": (1, 1), "wealth": (0, 0), "friends": (1, 0)},
        {
            ("exercise", "mood"): 0.5,
            ("wealth", "exercise"): 1.5,
            ("wealth", "travel"): 1.5,
            ("friends", "travel"): 1.5,
            ("friends", "mood"): 1.5,
        },
        "exercise",
        "mood",
        ("wealth", "friends"),
    ),
    "proven-hidden": Story(
        "Dust makes people cough, and sun gives them a fever. A virus causes both, but nobody tests for it.",
        {"dust": (0, 0), "cough": (0, 1), "fever": (1, 1), "sun": (1, 0), "virus": (0.5, 0.4)},
        {("dust", "cough"): 1, ("sun", "fever"): 0.8, ("virus", "cough"): 1.2, ("virus", "fever"): 1.2},
        "cough",
        "fever",
        ("virus",),
    ),
}
