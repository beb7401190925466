"""Value hierarchies: which values of an attribute belong under which groups."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import attrs

from rulelearn.base import InputError, as_text

if TYPE_CHECKING:
    import networkx as nx


@attrs.frozen
class Taxonomy:
    """One attribute's hierarchy, as (parent, child) edges. A value may have several parents."""

    attribute: str
    edges: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, attribute: str, graph: "nx.DiGraph | Mapping[Any, Iterable[Any]]") -> "Taxonomy":
        """From a directed graph with edges from parent to child, or a {parent: children} dict."""
        import networkx as nx

        if isinstance(graph, nx.Graph) and not graph.is_directed():
            raise InputError(f"the hierarchy of {attribute!r} must be a DiGraph, parent to child")
        edges = {(as_text(parent), as_text(child)) for parent, child in nx.DiGraph(graph).edges}
        taxonomy = cls(attribute, tuple(sorted(edges)))
        if not nx.is_directed_acyclic_graph(taxonomy.graph):
            cycle = " > ".join(parent for parent, _ in nx.find_cycle(taxonomy.graph))
            raise InputError(f"the hierarchy of {attribute!r} has a cycle: {cycle}")
        return taxonomy

    @property
    def graph(self) -> "nx.DiGraph":
        import networkx as nx

        return nx.DiGraph(self.edges)

    def groups(self, values: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """Each inner node, with the values at or under it: its leaves, and any of `values`."""
        import networkx as nx

        graph, seen = self.graph, set(values)
        if seen.isdisjoint(graph):
            raise InputError(f"the hierarchy of {self.attribute!r} names none of its values")
        members = seen | {node for node in graph if not graph.out_degree(node)}
        return {
            node: tuple(sorted(members & {node, *nx.descendants(graph, node)}))
            for node in sorted(graph)
            if graph.out_degree(node)
        }


def taxonomies(given: Mapping[str, Any] | Iterable[Taxonomy] | None) -> tuple[Taxonomy, ...]:
    """Hierarchies as users give them, {attribute: graph}, in their frozen form."""
    if isinstance(given, Mapping):
        return tuple(Taxonomy.of(name, graph) for name, graph in given.items())
    found = tuple(given or ())
    if not all(isinstance(item, Taxonomy) for item in found):
        raise InputError("hierarchies must be a dict from attribute names to networkx DiGraphs")
    return found
