"""What `dagviz fit` prints where causes may be hidden: a PAG in words, and a comparison of two PAGs."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from dagviz.commands.questions import section
from dagviz.graphs.dag import edges
from dagviz.graphs.graph import Graph
from dagviz.graphs.marks import links_in
from dagviz.inference.accuracy import compare
from dagviz.solvers.pag_result import LEGEND, MEANINGS, PagResult
from dagviz.solvers.result import Result

_KINDS = {
    "→": "forward",
    "←": "backward",
    "↔": "two_headed",
    "o→": "circle_forward",
    "←o": "circle_backward",
    "o–o": "undirected",
}


def graph_keys(result: PagResult) -> dict[str, Any]:
    """The keys that would hold a DAG or a CPDAG are null."""
    alone, knowledge = result.without_knowledge, result.provenance and result.provenance.knowledge
    return dict.fromkeys(("edges", "cpdag", "pdag", "without_knowledge")) | {
        "pag": _links(result.graph),
        "mag": result.mag and _links(result.mag),
        "pag_with_knowledge": _links(result.with_knowledge) if knowledge else None,
        "pag_without_knowledge": alone and _links(alone.graph),
    }


def _links(graph: Graph) -> list[dict[str, str]]:
    names = graph.names
    return [{"first": names[i], "edge": sign, "second": names[j]} for i, sign, j in links_in(graph.marks)]


def graph_lines(report: dict[str, Any]) -> Iterator[str]:
    plain, alone, rows = _by_pair(report["pag"]), report["pag_without_knowledge"], []
    free = None if alone is None else _by_pair(alone)
    for link in report["pag_with_knowledge"] or report["pag"]:
        said, pair = MEANINGS[link["edge"]].format(a=link["first"], b=link["second"]), _pair(link)
        if (there := plain[pair] if free is None else free.get(pair, "no edge")) != _text(link):
            said += f" (by knowledge; the data alone give {there})"
        rows.append((_text(link), said))
    yield from section("The learned graph, which allows for hidden causes (a PAG)", rows)
    unjoined = "Two variables with no edge are independent, alone or once some others are held fixed."
    yield from ("", *([LEGEND] if rows else ()), unjoined)
    yield from ("", *report["conflicts"]) if report["conflicts"] else ()


def _pair(link: dict[str, str]) -> frozenset[str]:
    return frozenset((link["first"], link["second"]))


def _text(link: dict[str, str]) -> str:
    return f"{link['first']} {link['edge']} {link['second']}"


def _by_pair(links: list[dict[str, str]]) -> dict[frozenset[str], str]:
    return {_pair(link): _text(link) for link in links}


def comparison(result: Result, reference: Graph) -> dict[str, Any]:
    found = compare(result, reference)
    differs, names = found.estimate != found.truth, found.names
    pairs: dict[str, list[list[str]]] = {"missing": [], "extra": [], "reversed": [], "other_marks": []}
    for i, j in edges(np.triu(differs | differs.T)):
        kind = "missing" if not found.estimate[i, j] else "other_marks" if found.truth[i, j] else "extra"
        pairs[kind].append([names[i], names[j]])
    compared = "adjacencies" if np.isnan(found.arrow_f1) else "pag"
    rest = {"opposite": [], "opposition": "", "notes": list(found.notes)}
    return {"shd": found.shd, "kind": reference.kind, "compared": compared, **pairs, **rest}


def share_rows(pairs: list[dict[str, Any]], least: float) -> Iterator[tuple[str, str]]:
    def supports(pair: dict[str, Any], suffix: str) -> str:
        kinds = (f"{sign} {pair[key + suffix]:4.0%}" for sign, key in _KINDS.items())
        return "   ".join([f"{pair['adjacent' + suffix]:4.0%}", *kinds])

    for pair in pairs:
        if max(pair["adjacent"], pair.get("adjacent_without_knowledge", 0)) < least:
            continue
        name = f"{pair['source']}, {pair['target']}"
        if "adjacent_without_knowledge" in pair:
            yield name, f"{supports(pair, '')}   with the knowledge"
            yield "", f"{supports(pair, '_without_knowledge')}   from the data alone"
        else:
            yield name, supports(pair, "")
