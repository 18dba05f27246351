"""The knowledge and the reference graph that `dagviz fit` is given, matched by name to its table."""

import argparse
from dataclasses import replace

from dagviz.errors import InputError, quoted
from dagviz.graphs.graph import Graph, on_variables
from dagviz.graphs.knowledge import Knowledge
from dagviz.graphs.reference import Reference
from dagviz.inference.pag_pairs import has_hidden_causes
from dagviz.io.background import Background
from dagviz.io.graphs.files import read_graph
from dagviz.io.knowledge import read_knowledge
from dagviz.models.study import Upload
from dagviz.models.table import Table
from dagviz.solvers.methods import returns_pag


def knowledge_for(table: Table, options: argparse.Namespace, notes: list[str]) -> Knowledge | None:
    knowledge = None if options.knowledge is None else read_knowledge(options.knowledge)
    for path, kind in ((options.forbid, "forbidden"), (options.require, "required")):
        if path is not None:
            try:
                listed = read_knowledge(path, edges=kind)
            except InputError as error:
                raise InputError(f"The {kind} edges in {quoted([path])}: {error}") from None
            knowledge = (knowledge or Knowledge()).with_edges_of(listed)
    background, upload = Background(knowledge=knowledge), Upload(options.file, table, left_out=table.left_out)
    if misfit := background.knowledge_misfit(upload):
        raise InputError(misfit)
    notes += background.knowledge_warnings(upload)
    return background.attached_to(upload).knowledge


def reference_for(table: Table, options: argparse.Namespace, notes: list[str]) -> Reference | Graph | None:
    """A Graph, if either side allows for hidden causes."""
    if options.reference is None:
        return None
    graph = read_graph(options.reference, transpose=options.transpose, dag=False)
    reference = Reference(on_variables(graph, table.names))
    notes += [f"In the reference: {note}" for note in graph.notes]
    if not (returns_pag(options.method) or has_hidden_causes(graph)):
        notes += graph.alignment_notes(table.names) + reference.notes
        return reference
    if graph.kind == "cyclic":
        notes += graph.alignment_notes(table.names)
        return reference.graph
    absent = [node for node, name in enumerate(graph.names) if name not in reference.graph.names]
    if unmarked := [graph.names[node] for node in absent if node not in graph.hidden]:
        notes.append(
            f"The data have no column for the reference's {quoted(unmarked)}. Such a node counts as hidden."
        )
    if seen := [graph.names[node] for node in graph.hidden if node not in absent]:
        notes.append(
            f"The reference marks {quoted(seen)} as latent. The data have such a column, so the mark "
            "was ignored."
        )
    return replace(graph, roles=tuple((node, "latent") for node in absent))
