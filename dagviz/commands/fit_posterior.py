"""How sure `dagviz fit` is: the probabilities of --posterior, and the interval that leads --effect."""

import argparse
from collections.abc import Iterator
from typing import Any

from tqdm import tqdm

from dagviz.commands.fit_output import link_text, links
from dagviz.commands.questions import section
from dagviz.errors import InputError, check_integer
from dagviz.graphs.knowledge import Knowledge
from dagviz.inference.posterior.obstacle import NO_INTERVAL, obstacle, weighing_obstacle
from dagviz.inference.posterior.report import Posterior
from dagviz.inference.posterior.weighing import DRAWS, MAX_DRAWS, posterior
from dagviz.models.families import CATEGORICAL, family_named
from dagviz.models.table import Table
from dagviz.solvers.result import Result
from dagviz.words import chance, count, listed

_RARE, _MOST_PRINTED = 0.1, 5
_NOT_FIRST = (
    "The likeliest class is not the learned graph. That can happen because the default fit charges twice as "
    "much for an edge, and because a class with more DAGs collects more probability."
)
_MORE_DAGS = (
    "The likeliest class is not the learned graph. That can happen because a class with more DAGs collects "
    "more probability."
)
PAG_EFFECT = {
    "posterior": None,
    "lead": "What follows takes the learned graph as right. No interval here allows for the choice of graph.",
}
_UNJOINED = dict.fromkeys(("adjacent", "forward", "backward", "undirected"), 0.0)


def check_flags(options: argparse.Namespace, p: int) -> None:
    if options.draws is not None:
        if not (options.posterior or options.effect):
            raise InputError("--draws needs --posterior or --effect. It is the number of graphs they draw.")
        check_integer(options.draws, "--draws", 100, MAX_DRAWS)
    if options.posterior and (reason := weighing_obstacle(p, family_named(options.model))):
        raise InputError(f"{reason} Leave out --posterior. --bootstrap shows how stable each edge is.")


def weighed(data: Table, options: argparse.Namespace, knowledge: Knowledge | None) -> Posterior | str:
    """Or else the reason why not, if only --effect asks. The class still has its effects then."""
    family = family_named(options.model)
    if not options.posterior and (reason := obstacle(len(data.names), linear=family.gaussian)):
        return reason
    layout = "Weighing the graphs: {percentage:3.0f}%|{bar}|"
    with tqdm(total=1.0, bar_format=layout, leave=False, disable=None) as bar:
        try:
            return posterior(
                data,
                options.seed,
                model=family.name,
                draws=options.draws or DRAWS,
                knowledge=knowledge,
                progress=lambda frame: bar.update(frame.done - bar.n),
                **({"intercepts": True} if options.intercepts else {}),
            )
        except InputError as error:
            if options.posterior:
                raise
            return str(error)


def effect_keys(found: Posterior | str, cause: str, outcome: str) -> dict[str, Any]:
    """What `effect` gains for a learned graph. `lead` is printed before the class's answer."""
    if isinstance(found, str):
        return {"posterior": None, "lead": f"{NO_INTERVAL} {found}"}
    if reason := obstacle(len(found.names), linear=found._family.gaussian):
        return effect_keys(reason, cause, outcome)
    effect = found.effect(cause, outcome)
    figures = {name: getattr(effect, name) for name in ("low", "high", "zero", "mixed")}
    return {"posterior": figures, "lead": effect.verdict}


def report(found: Posterior, result: Result) -> dict[str, Any]:
    alone = found.without_knowledge
    classes = [
        {
            "probability": float(probability),
            "size": size,
            "learned": bool((graph.pattern == result.graph.pattern).all()),
            "edges": links(graph),
        }
        for graph, size, probability in found.classes
    ]
    figures = {name: getattr(found, name) for name in ("exact", "mixed", "disagreement", "price", "verdict")}
    return figures | {
        "warning": None if found.mixed else found.notes[0],
        "classes": classes,
        "pairs": found.rows(),
        "pairs_without_knowledge": None if alone is None else alone.rows(),
    }


def lines(found: dict[str, Any] | None, model: str) -> Iterator[str]:
    if found is None:
        return
    yield from ("", " ".join(filter(None, ["How sure?", found["warning"], found["verdict"]])))
    if classes := [each for each in found["classes"][:_MOST_PRINTED] if each["probability"] >= 0.01]:
        yield from section(
            "The likeliest classes (a class is a set of DAGs that the data cannot tell apart)",
            [(_standing(each), _edges(each, classes[0])) for each in classes],
        )
        yield from (
            () if classes[0]["learned"] else ("", _NOT_FIRST if model != CATEGORICAL.name else _MORE_DAGS)
        )
    yield from section(
        f"Pairs with a probability of at least {_RARE:.0%} of being joined, and how that divides",
        list(_pair_rows(found["pairs"], found["pairs_without_knowledge"])),
    )


def _standing(likely: dict[str, Any]) -> str:
    size = count(likely["size"], "DAG") if likely["size"] else "many DAGs"
    return f"{chance(likely['probability'])}, {size}" + (", the learned graph" if likely["learned"] else "")


def _edges(likely: dict[str, Any], first: dict[str, Any]) -> str:
    """Later classes are told by how they differ from the first."""
    own, usual = _links(likely), _links(first)
    if likely is first:
        return ", ".join(own.values()) or "no edges"
    changes = {
        "adding": [link for pair, link in own.items() if pair not in usual],
        "dropping": [link for pair, link in usual.items() if pair not in own],
        "changing": [f"{link} to {own[pair]}" for pair, link in usual.items() if own.get(pair, link) != link],
    }
    return "the first, " + "; ".join(f"{how} {listed(some)}" for how, some in changes.items() if some)


def _links(likely: dict[str, Any]) -> dict[frozenset[str], str]:
    return {frozenset((edge["source"], edge["target"])): link_text(edge) for edge in likely["edges"]}


def _pair_rows(pairs: list[dict[str, Any]], alone: list[dict[str, Any]] | None) -> Iterator[tuple[str, str]]:
    obeying, free = ({(row["source"], row["target"]): row for row in rows} for rows in (pairs, alone or []))
    for ends in obeying | free:
        row, other = obeying.get(ends, _UNJOINED), free.get(ends, _UNJOINED)
        if max(row["adjacent"], other["adjacent"]) >= _RARE:
            yield ", ".join(ends), _division(row, *ends)
            if alone is not None:
                yield "  from the data alone", _division(other, *ends)


def _division(row: dict[str, Any], first: str, second: str) -> str:
    ways = {
        f"{first} → {second}": row["forward"],
        f"{second} → {first}": row["backward"],
        "direction open": row["undirected"],
    }
    likely = [way for way in sorted(ways, key=lambda way: -ways[way]) if ways[way] >= 0.01]
    parts = ", ".join(f"{way} {chance(ways[way])}" for way in likely)
    return f"joined {chance(row['adjacent'])}" + (f": {parts}" if parts else "")
