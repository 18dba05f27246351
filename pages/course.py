from dagviz.ui import shell, show, state
from dagviz.ui.course import view

shell.begin_page(
    "Course",
    "Write lessons on your own models, and set exercises that mark themselves. This browser keeps your "
    "draft, and a saved course is one text file.",
    r"\text{set up} \;\to\; \text{write} \;\to\; \text{teach}",
)
if state.hidden("controls"):
    show.stop("This link leaves out the controls, and so the course editor.")
view.render()
