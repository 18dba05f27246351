"""A reference graph and background knowledge as the user gave them, matched by name to any table."""

from dataclasses import dataclass, replace

from dagviz.errors import InputError, quoted
from dagviz.graphs.graph import Graph, on_variables
from dagviz.graphs.hidden import projected, unfolded
from dagviz.graphs.knowledge import Knowledge
from dagviz.graphs.layout import layout
from dagviz.graphs.reference import Reference
from dagviz.models.hidden import observed_first
from dagviz.models.study import Upload


@dataclass(frozen=True, eq=False)
class Background:
    """Both are kept whole, so a column that comes back finds its edges and its tier again."""

    graph: Graph | None = None
    knowledge: Knowledge | None = None

    def attached_to(self, upload: Upload) -> Upload:
        """A part that does not fit the table is set aside, and its warnings say why."""
        names, graph, knowledge = upload.table.names, self.graph, self.knowledge
        if graph is None or self.graph_misfit(upload):
            upload = replace(upload, reference=None, given=None, positions=None, roles=(), diagram=None)
        else:
            diagram = _with_hidden(graph, names)
            given = Reference(laid := on_variables(graph, names) if diagram is None else projected(diagram))
            places = None if laid.positions is None else tuple(map(tuple, laid.positions.tolist()))
            upload = replace(
                upload, reference=given.dag, given=given, positions=places, roles=laid.roles, diagram=diagram
            )
        if knowledge is None or self.knowledge_misfit(upload):
            return replace(upload, knowledge=None)
        return replace(upload, knowledge=knowledge.restricted_to(names))

    def graph_misfit(self, upload: Upload) -> str:
        try:
            if self.graph:
                self.graph.aligned(upload.table.names)
                if diagram := _with_hidden(self.graph, upload.table.names):
                    projected(diagram)
        except InputError as error:
            return str(error)
        return ""

    def knowledge_misfit(self, upload: Upload) -> str:
        """Knowledge may name a column that was left out. A name that the file lacks is a slip."""
        columns = (*upload.table.names, *upload.left_out)
        if self.knowledge and (unknown := [name for name in self.knowledge.names if name not in columns]):
            return (
                f"The knowledge names {quoted(unknown)}, but the variables are {quoted(columns, 20)}. Check "
                "the spelling."
            )
        return ""

    def graph_warnings(self, upload: Upload) -> tuple[str, ...]:
        if misfit := self.graph_misfit(upload):
            return (f"The reference graph is set aside until the columns match it. {misfit}",)
        if self.graph is None:
            return ()
        if (diagram := _with_hidden(self.graph, upload.table.names)) is None:
            notes = self.graph.alignment_notes(upload.table.names)
        else:
            lacking = set(diagram.names[len(upload.table.names) :]) - set(self._latent)
            said = (
                f"The data have no column for the graph's {quoted(sorted(lacking))}. Such a node counts as "
                "hidden."
            )
            notes = (said,) if lacking else ()
        if measured := [name for name in self._latent if name in upload.table.names]:
            notes += (
                f"The graph marks {quoted(measured)} as latent, but the table has such a column, so it "
                "counts as observed. To hide it, leave that column out.",
            )
        return notes

    @property
    def _latent(self) -> list[str]:
        return [self.graph.names[node] for node in self.graph.hidden] if self.graph else []

    def knowledge_warnings(self, upload: Upload) -> tuple[str, ...]:
        if misfit := self.knowledge_misfit(upload):
            return (f"The knowledge is set aside until the columns match it. {misfit}",)
        if self.knowledge and (idle := [name for name in self.knowledge.names if name in upload.left_out]):
            return (
                f"What the knowledge says of {quoted(idle)} is not used, because that is not among the "
                "chosen columns.",
            )
        return ()


def _with_hidden(graph: Graph, names: tuple[str, ...]) -> Graph | None:
    """On the columns and then its other nodes, if it allows for hidden causes. Refuses one with no model."""
    columns = on_variables(graph, names).names
    if not graph.is_mixed and all(graph.names[node] in columns for node in graph.hidden):
        return None
    diagram = observed_first(graph, columns)
    own = slice(len(diagram.names))
    places = layout(unfolded(diagram).dag[own, own]) if diagram.positions is None else diagram.positions
    return replace(diagram, positions=places, title="the reference graph")
