from dagviz.ui import authoring, courses, shell, show, site
from dagviz.ui.classroom import entrance, lead

shell.begin_page(
    "Class",
    "Students answer on their phones, anonymously. The lecturer shows the tally, lets them argue, asks "
    "again, and then reveals the answer.",
    r"\text{vote} \;\to\; \text{discuss} \;\to\; \text{vote} \;\to\; \text{reveal}",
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
                "Voting needs the dagviz command, and this server was started with streamlit run. "
                "Start it with dagviz --share."
            )
