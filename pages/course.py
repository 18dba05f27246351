from dagviz.ui import shell, show, state
from dagviz.ui.course import view

shell.begin_page(
    "Course",
    "For lecturers: write lessons about your own models, and add exercises that are marked automatically. "
    "This browser keeps your draft as you type.",
)
if state.hidden("controls"):
    show.stop(
        "The link that you opened hides the course editor. Open the dashboard's plain address to use it."
    )
view.render()
