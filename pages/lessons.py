from dagviz.ui import shell
from dagviz.ui.lessons import view

shell.begin_page(
    "Lessons",
    "Each lesson asks for a prediction. Your answer sets up the model and opens the page that computes "
    "the result, with a few words on why. Exercises mark themselves.",
    r"\text{predict} \;\to\; \text{compute} \;\to\; \text{explain}",
)
view.render()
