"""The PAG that a search learns from the rows, beside the CPDAG that assumes no hidden cause."""

import numpy as np

from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.graphs.hidden import pag
from dagviz.solvers.fit import fit
from dagviz.solvers.methods import ANCESTRAL
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Result
from dagviz.ui import hidden_causes, projector, show, state, study_notices, subject
from dagviz.ui.account import ask
from dagviz.ui.hidden import marks
from dagviz.verdicts.account import Account
from dagviz.verdicts.hidden_sentences import few, findings
from dagviz.words import count

_DOUBT = "These marks come from one sample, and other rows could change them."


def render() -> None:
    study_notices.need_numbers("The search with hidden causes")
    study = state.study()
    learned = ask("learned-pag", None, "Searching the graphs with hidden causes", _learn).graph
    plain = subject.learned_result().graph
    sizes = [int((graph.marks != 0).sum()) // 2 for graph in (learned, plain)]
    with_hidden, without = (
        projector.fitted(hidden_causes.drawing(graph), 2, 330) for graph in (learned, plain)
    )
    cards = [
        marks.card(learned, with_hidden, f"If causes may be hidden: a PAG with {count(sizes[0], 'edge')}"),
        panels.card(
            graph_svg(without),
            f"If none is hidden: the learned class of DAGs, with {count(sizes[1], 'edge')}",
            "A plain line may point either way." if plain.undirected.any() else "",
        ),
    ]
    said = findings(learned, learned=True) or ["The search found no edge."]
    if not study.upload:
        true = pag(study.full, study.hidden).marks
        differing = edges(np.triu((true != learned.marks) | (true != learned.marks).T))
        pairs = few([f"({study.names[i]}, {study.names[j]})" for i, j in differing])
        said.append(
            f"It differs from the true PAG on {count(len(differing), 'pair')} of variables: {pairs}."
            if differing
            else "It is the true PAG."
        )
    end = marks.chosen(learned)
    with show.main_figure():
        show.say(f"{marks.claim(learned, end) if end else ' '.join(said)} {_DOUBT}")
        show.picture("hidden-learned", panels.row(cards, 40), marks.choose)
    if rivals := marks.rival_cards(learned, 2):
        show.picture("hidden-rivals", panels.row(rivals, 36))
    show.caption(
        marks.KEY
        + (
            ""
            if study.family.gaussian
            else f" Both searches fit straight lines to your {study.family.name} data."
        )
        + (" The PAG uses only the rows of observation." if study.experiments else "")
    )
    show.details(
        "Both searches weigh the fit against a price for each edge. The first may also use two-headed edges. "
        "It returns the best graph that it finds, and a better one may exist.",
        "A curved effect, a yes/no column or a measurement error can also show up as a two-headed edge.",
        "Both searches obey your background knowledge, which never rules out a hidden cause. The PAG keeps "
        "its circles even where the knowledge would settle them."
        if study.knowledge
        else "",
        marks.ASSUMPTIONS,
    )


def _learn(asked: Account, monitor: Monitor) -> Result:
    study = asked.study
    return fit(
        study.covariance,
        ANCESTRAL.name,
        seed=study.seed,
        knowledge=study.knowledge,
        progress=monitor.report,
        stop=monitor.stopped,
    )
