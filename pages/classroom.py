from dagviz.ui import authoring, courses, shell, show, site
from dagviz.ui.classroom import entrance, lead

shell.begin_page(
    "Class",
    "Students vote on a question from their phones, anonymously. The lecturer shows the votes, lets the "
    "class discuss them, asks again, and then reveals the answer.",
)
authoring.leave()
entrance.keep_pass()
if room := courses.led_room():
    lead.render(room)
else:
    with show.main_figure():
        if site.room:
            entrance.render(site.room)
        else:
            show.say(
                "This server cannot take votes, because it was started with “streamlit run”. "
                "To lead a class, start it with the command dagviz --share."
            )
