import streamlit as st

from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg
from dagviz.lessons.course import lessons, progress
from dagviz.lessons.glossary import with_links
from dagviz.ui import lesson_banner, shell, show, state

shell.begin_page(
    "Lessons",
    "Each lesson asks for a prediction. Your answer sets up the model and opens the page that computes "
    "the result, with a few words on why.",
    r"\text{predict} \;\to\; \text{compute} \;\to\; \text{explain}",
)
lesson_banner.fit_to_phones()
lesson = progress(state.scenario())[0] or lessons()[0]
diagram = lesson.set_up.diagram
sem = diagram.sem

with show.main_figure():
    contents, question, model = st.columns([3, 5, 3], gap="medium")
    with contents.container(gap="xsmall", key="lesson-list"):
        for each in (each for each in lessons() if each.meeting == lesson.meeting):
            st.button(
                f"{each.number} · {each.title}",
                type="primary" if each is lesson else "secondary",
                on_click=lesson_banner.turn_to,
                args=(each,),
                width="stretch",
            )
        other = next(each for each in lessons() if each.meeting != lesson.meeting)
        st.button(
            f"Day {other.meeting}: from lesson {other.number}",
            icon=":material/arrow_forward:",
            on_click=lesson_banner.turn_to,
            args=(other,),
        )
    with question.container(gap="xsmall", key="lesson-question"):
        st.subheader(lesson.title, anchor=False)
        st.markdown(lesson.background if state.hidden("pages") else with_links(lesson.background))
        st.markdown(f"##### {lesson.asked}", anchors=False)
        for answer, label in lesson.choices.items():
            key = f"answer-{lesson.id}-{answer}"
            if st.button(label, key, on_click=lesson_banner.begin, args=(lesson, answer), width="stretch"):
                st.switch_page(shell.page_file(lesson.page))
    with model:
        drawing = Drawing(sem.weights, sem.names, diagram.positions, sem.noise_variances)
        show.picture("lesson-model", panels.row([panels.card(graph_svg(drawing), "The true model")], 40))
        st.caption("Edges carry their weights, and ω is a variable's noise variance.")
        if upload := state.upload():
            show.say(f"Answering replaces your upload, {upload.filename}. You can upload it again.", "warn")
st.caption(
    "Answering resets the model, the data settings, λ, δ and the pages' controls. Undo, on the Build page, "
    "brings your model and settings back."
)
shell.link("glossary", "Glossary")
