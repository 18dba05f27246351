import streamlit as st

from dagviz.lessons.glossary import glossary
from dagviz.ui import shell, show

shell.begin_page(
    "Glossary",
    "The terms that the pages use. Each page's opening lines link here.",
    r"X_j = \sum_i B_{ij} X_i + N_j",
)
terms = glossary()
third = -(-len(terms) // 3)
for start, column in zip(range(0, len(terms), third), st.columns(3, gap="medium"), strict=True):
    for term in terms[start : start + third]:
        with column.container(gap=None, key=f"term-{term.anchor}"):
            st.subheader(term.name, anchor=term.anchor)
            st.markdown(show.literal(term.meaning))
