"""A Bayesian network in BIF: its variables, arrows and probability tables, checked against each other."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.io.graphs.bif_syntax import Entry, Probability, Variable, blocks, words
from dagviz.io.graphs.builder import GraphBuilder, check_nodes
from dagviz.models.categorical import CategoricalNetwork
from dagviz.words import count

LABEL = "BIF"
TABLES_UNUSED = "Only the network's arrows are used, and not its probability tables."
MAX_PROBABILITIES = 1_000_000
_MAX_PARENTS = 30
# Thirds typed as 0.33 must pass.
_ROUNDING = 0.0101
_SIGNATURE = re.compile(
    r"(?>\s|//[^\n]*|/\*(?s:.*?)\*/)*+"
    r'(?:(?:network|variable)\b(?:"[^"\n]*+"|[^{\n,"])*+|probability\s*+\([^(){]*+\))\s*+\{'
    # In networkx's edge lists, a pair of names is followed by {} or {'weight': 1}.
    r"""(?:(?!['"}])|\}\s*+variable\b[^{]*+\{(?!['"}]))"""
)


def matches(text: str) -> bool:
    return bool(_SIGNATURE.match(text, 0, 100_000))


def read(text: str) -> GraphBuilder:
    return _checked(text)[0]


def model(text: str) -> CategoricalNetwork:
    return _checked(text)[1]


def _checked(text: str) -> tuple[GraphBuilder, CategoricalNetwork]:
    variables, probabilities = _declared(text)
    builder, size = GraphBuilder(), 0
    builder.notes.append(TABLES_UNUSED)
    for variable in variables.values():
        builder.node(variable.name, variable.where)
    for block in probabilities.values():
        _check_family(block, variables)
        size += (cells := math.prod(len(variables[name].levels) for name in (block.name, *block.parents)))
        if size > MAX_PROBABILITIES:
            raise InputError(
                f"{block.where}: the table of {quoted([block.name])} needs {cells:,} probabilities, and all "
                f"tables together may have {MAX_PROBABILITIES:,}. Give the variable fewer parents or levels."
            )
        for parent in block.parents:
            builder.edge(parent, block.name, block.where)
    for variable in variables.values():
        if variable.name not in probabilities:
            raise InputError(
                f"{variable.where}: the variable {quoted([variable.name])} has no probability table. The "
                "file may have been cut short."
            )
    graph, tables = builder.finish(), []
    for name in graph.names:
        block = probabilities[name]
        table = _table(block, variables[name], [variables[parent] for parent in block.parents])
        tables.append(table.transpose(*np.argsort([builder.nodes[each] for each in block.parents]), -1))
    levels = [variable.levels for variable in variables.values()]
    return builder, CategoricalNetwork(graph.weights, graph.names, levels, tables)


def _declared(text: str) -> tuple[dict[str, Variable], dict[str, Probability]]:
    variables: dict[str, Variable] = {}
    probabilities: dict[str, Probability] = {}
    for block in blocks(text):
        name = quoted([block.name])
        if isinstance(block, Probability):
            if probabilities.setdefault(block.name, block) is not block:
                raise InputError(f"{block.where}: {name} has a second probability table. Keep one.")
        elif variables.setdefault(block.name, block) is not block:
            raise InputError(f"{block.where}: two variables are named {name}. Rename one.")
        elif twice := _repeated(block.levels):
            raise InputError(f"{block.where}: {name} lists the level {quoted(twice[:1])} twice. Rename one.")
        check_nodes(max(len(variables), len(probabilities)))
    return variables, probabilities


def _repeated(names: Sequence[str]) -> list[str]:
    return [name for name, times in Counter(names).items() if times > 1]


def _check_family(block: Probability, variables: dict[str, Variable]) -> None:
    start = f"{block.where}: the table of {quoted([block.name])}"
    if block.name not in variables:
        raise InputError(f"{start} belongs to no variable of the file. Check the spelling.")
    if unknown := [parent for parent in block.parents if parent not in variables]:
        raise InputError(
            f"{start} names the parent {quoted(unknown[:1])}, which is no variable of the file. Check the "
            "spelling."
        )
    if twice := _repeated(block.parents):
        raise InputError(f"{start} names the parent {quoted(twice[:1])} twice. Keep one.")
    if len(block.parents) > _MAX_PARENTS:
        raise InputError(f"{start} has {len(block.parents)} parents, and the limit is {_MAX_PARENTS}.")


def _table(block: Probability, child: Variable, parents: list[Variable]) -> np.ndarray:
    """With an axis for each parent, in the file's order, and the child's last."""
    subject, size = f"the table of {quoted([child.name])}", len(child.levels)
    places = [{level: place for place, level in enumerate(parent.levels)} for parent in parents]
    table = np.full((*map(len, places), size), np.nan)
    origins = np.full(table.shape[:-1], None, dtype=object)
    default = None
    for entry in block.entries:
        if entry.kind == "default":
            repeats, default = default is not None, entry
        elif entry.kind == "table":
            # One list for all rows: the child's level changes slowest, and the last parent's fastest.
            listed = _numbers(entry, table.size, subject).reshape(size, *origins.shape)
            repeats, table[...], origins[...] = (
                not np.isnan(table).all(),
                np.moveaxis(listed, 0, -1),
                entry.where,
            )
        else:
            row = _row(entry, parents, places, subject)
            repeats, table[row], origins[row] = (
                bool(origins[row]),
                _numbers(entry, size, subject),
                entry.where,
            )
        if repeats:
            raise InputError(f"{entry.where}: {subject} already has these probabilities. Give each row once.")
    missing = np.isnan(table[..., 0])
    if default:
        table[missing], origins[missing] = _numbers(default, size, subject), default.where
    elif missing.any():
        raise InputError(
            f"{block.where}: {subject} has no probabilities{_case(parents, _first(missing))}. Add that row."
        )
    sums = table.sum(axis=-1)
    if (wrong := abs(sums - 1) > _ROUNDING).any():
        row = _first(wrong)
        raise InputError(
            f"{origins[row]}: the probabilities of {quoted([child.name])}{_case(parents, row)} sum to "
            f"{sums[row]:g}, and must sum to 1."
        )
    return table / sums[..., None]


def _first(flags: np.ndarray) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(flags.argmax(), flags.shape)))


def _case(parents: list[Variable], row: tuple[int, ...]) -> str:
    pairs = (f"{each.name[:60]} = {each.levels[at][:60]}" for each, at in zip(parents, row, strict=True))
    return f" for {', '.join(pairs)}" if parents else ""


def _row(
    entry: Entry, parents: list[Variable], places: list[dict[str, int]], subject: str
) -> tuple[int, ...]:
    if len(levels := words(entry.given, len(parents))) != len(parents):
        raise InputError(
            f"{entry.where}: {subject} has {count(len(parents), 'parent')}, but this row names "
            f"{count(len(levels), 'level')}. Name one level of each parent."
        )
    for level, parent, known in zip(levels, parents, places, strict=True):
        if level not in known:
            raise InputError(
                f"{entry.where}: {subject} has a row for {quoted([level])}, which is no level of "
                f"{quoted([parent.name])}. Its levels are {quoted(parent.levels)}."
            )
    return tuple(known[level] for level, known in zip(levels, places, strict=True))


def _numbers(entry: Entry, needed: int, subject: str) -> np.ndarray:
    if len(texts := entry.numbers.replace(",", " ").split()) != needed:
        each = "combination of its own and any parents' levels" if entry.kind == "table" else "of its levels"
        raise InputError(
            f"{entry.where}: {subject} needs {count(needed, 'number')} here, one for each {each}, but has "
            f"{len(texts):,}."
        )
    values = np.empty(needed)
    for place, text in enumerate(texts):
        try:
            values[place] = value = float(text)
        except ValueError:
            value = math.nan
        if not 0 <= value <= 1 + _ROUNDING:
            raise InputError(
                f"{entry.where}: {subject} has {quoted([text])}, but a probability is a number from 0 to 1."
            )
    return values
