"""The evidence of a find-the-graph exercise on paper, which can run no test."""

from base64 import b64encode
from itertools import combinations

from dagviz.figures import panels
from dagviz.lessons.all_tests import LEVEL
from dagviz.lessons.find_graph import FindGraph
from dagviz.words import listed, number

_NOTE = (
    "Your evidence is this table. Each pair was tested given every set of the other variables. The last "
    "column names one set that makes the pair look independent, or says “never” if no set does."
)


def evidence_html(task: FindGraph) -> str:
    rows, names = [], task.names
    for pair in combinations(range(len(names)), 2):
        given = task.marker.parting_set(*pair)
        found = "never" if given is None else f"given {listed([names[node] for node in given]) or 'nothing'}"
        rows.append([listed([names[node] for node in pair]), number(task.measured(*pair, ())[0], 2), found])
    data = b64encode(task.csv().encode("utf-8-sig")).decode()
    link = f'<a download="{task.item.id}.csv" href="data:text/csv;base64,{data}">Download the data as CSV</a>'
    table = panels.text_table(["Pair", "Correlation", f"Look independent (p ≥ {LEVEL})"], rows)
    return f'<p>{_NOTE}</p>{table}<p class="download">{link}</p>'
