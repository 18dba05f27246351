from dagviz.ui import shell
from dagviz.ui.lessons import view

shell.begin_page(
    "Lessons",
    "Read the question, and pick the answer that you expect. The page that computes the result then opens, "
    "and explains it.",
)
view.render()
