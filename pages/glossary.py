import streamlit as st

from dagviz.lessons.glossary import glossary
from dagviz.ui import shell, show

shell.begin_page(
    "Glossary",
    "Every term and symbol that the pages use. On any other page, “Explain terms” lists just the ones that "
    "you can see there.",
)
terms = sorted(glossary(), key=lambda term: term.sort_key)
third = -(-len(terms) // 3)
for start, column in zip(range(0, len(terms), third), st.columns(3, gap="medium"), strict=True):
    for term in terms[start : start + third]:
        with column.container(gap=None, key=f"term-{term.anchor}"):
            st.subheader(show.literal(term.name), anchor=term.anchor)
            st.markdown(show.literal(term.meaning))
