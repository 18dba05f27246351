"""The dashboard's pages, grouped by the question that they answer."""

SECTIONS = {
    "": {"start": "Start", "lessons": "Lessons", "glossary": "Glossary", "build": "Build", "data": "Data"},
    "Why alike?": {"paths": "Paths", "equivalence": "Equivalence class", "minimality": "Minimality"},
    "Does it matter?": {"effects": "Effects"},
    "What tells them apart?": {"interventions": "Interventions", "assumptions": "Assumptions"},
    "Which is simplest?": {
        "penalty": "Penalty",
        "solver": "Solver",
        "scale": "Scale invariance",
        "consistency": "Consistency",
        "experiments": "Experiments",
    },
    "Teach": {"course": "Course", "classroom": "Class"},
}
PAGES = {name: title for pages in SECTIONS.values() for name, title in pages.items()}
LESSON_PAGES = tuple(name for name in PAGES if name not in ("lessons", "glossary", *SECTIONS["Teach"]))
"""Those that can show a lesson's result."""
