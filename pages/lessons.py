from dagviz.ui import shell
from dagviz.ui.lessons import view

shell.begin_page(
    "Lessons",
    "Read the question, and pick the answer that you expect. A lesson then opens the page that computes the "
    "result, and an exercise is marked here.",
)
view.render()
