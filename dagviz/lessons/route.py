"""The dashboard's pages: how the navigation groups them, and where each one leads."""

from typing import NamedTuple

SECTIONS = {
    "": {
        "start": "Start",
        "build": "Build",
        "data": "Data",
        "penalty": "Penalty",
        "equivalence": "Equivalence class",
        "minimality": "Minimality",
        "solver": "Solver",
        "scale": "Scale invariance",
    },
    "Cause and effect": {
        "paths": "Paths",
        "effects": "Effects",
        "interventions": "Interventions",
        "assumptions": "Assumptions",
        "sure": "How sure?",
        "hidden": "Hidden causes",
    },
    "Simulations": {"consistency": "Consistency", "experiments": "Experiments"},
    "Learn and teach": {
        "lessons": "Lessons",
        "glossary": "Glossary",
        "course": "Course",
        "classroom": "Class",
    },
}
PAGES = {name: title for pages in SECTIONS.values() for name, title in pages.items()}
LESSON_PAGES = tuple(name for name in PAGES if name not in SECTIONS["Learn and teach"])
"""Those that can show a lesson's result."""


class NextStep(NamedTuple):
    page: str
    why: str


NEXT_STEPS = {
    "start": NextStep("build", "draw a causal graph of your own"),
    "build": NextStep("data", "simulate data from this graph, or upload a table"),
    "data": NextStep("penalty", "see how a score charges for each edge"),
    "penalty": NextStep("equivalence", "see all the models that fit these data equally well"),
    "equivalence": NextStep("minimality", "find the simplest of these models"),
    "minimality": NextStep("solver", "watch a solver search for the simplest graph"),
    "solver": NextStep("scale", "see whether a change of units changes the answer"),
    "scale": NextStep("paths", "see why different graphs can fit the same data"),
    "paths": NextStep("effects", "see how those graphs disagree about cause and effect"),
    "effects": NextStep("interventions", "run an experiment that tells the graphs apart"),
    "interventions": NextStep("assumptions", "tell the graphs apart with no experiment, by the noise"),
    "assumptions": NextStep("sure", "see how far a sample lets you trust a graph, or an effect"),
    "sure": NextStep("hidden", "see what changes when a cause is not measured"),
    "hidden": NextStep("consistency", "see how many rows it takes to find the simplest graph"),
    "consistency": NextStep("experiments", "compare the methods on many random graphs"),
    "experiments": NextStep("lessons", "test yourself with a short question on each idea"),
    "lessons": NextStep("build", "try these ideas on a graph of your own"),
    "glossary": NextStep("lessons", "meet these terms in short questions"),
    "course": NextStep("classroom", "put your questions to a class, and count the votes"),
    "classroom": NextStep("course", "write questions of your own"),
}
