"""Value hierarchies from a table with the columns attribute, value and parent."""

from typing import TYPE_CHECKING

import numpy as np

from rulelearn.base import InputError, listing
from rulelearn.io.cells.arrays import as_strings
from rulelearn.io.cells.labels import match_names, meaningful_case, merge, name_key, tidy
from rulelearn.io.options import Options
from rulelearn.io.sources import Origin
from rulelearn.io.table import UntypedTable, load

if TYPE_CHECKING:
    import networkx as nx

_COLUMNS = ("attribute", "value", "parent")


def read_hierarchies(source: Origin) -> "dict[str, nx.DiGraph]":
    """Read a hierarchy of values for each attribute, such as cities within countries.

    Parameters
    ----------
    source : path or file
        A table with the columns `attribute`, `value` and `parent`, in any format that
        `read_table` takes. A value at the top may have an empty parent.

    Returns
    -------
    dict of str to networkx.DiGraph
        A graph for each attribute, with edges from parent to child.

    Examples
    --------
    >>> import io
    >>> text = "attribute,value,parent\\ncity,Lyon,France\\ncity,France,Europe\\n"
    >>> list(read_hierarchies(io.StringIO(text))["city"].edges)
    [('France', 'Lyon'), ('Europe', 'France')]
    """
    table = load(source, Options(), known=_COLUMNS)
    found = match_names(_COLUMNS, table.names)
    if absent := [name for name in _COLUMNS if name not in found]:
        raise InputError(
            f"{table.raw.name} has no column {listing(absent)}; "
            f"a hierarchy file needs attribute, value and parent"
        )
    columns = [table.cells.columns[table.names.index(found[name])] for name in _COLUMNS]
    groups: dict[str, tuple[str, list[tuple[int, str, str]]]] = {}
    for row, cells in enumerate(zip(*map(as_strings, columns), strict=True)):
        attribute, value, parent = map(tidy, cells)
        if not attribute or not value:
            raise InputError(f"{table.place(row)}: the attribute or the value is empty; fill it in")
        groups.setdefault(name_key(attribute), (attribute, []))[1].append((row, value, parent))
    return {attribute: _graph(table, links) for attribute, links in groups.values()}


def _graph(table: UntypedTable, links: list[tuple[int, str, str]]) -> "nx.DiGraph":
    import networkx as nx

    names = np.array([name for _, *pair in links for name in pair], dtype=object)
    texts, counts = (part.tolist() for part in np.unique(names, return_counts=True))
    # Every listed value is meant, so clashing codes need not be common to be kept apart.
    keep_case = bool(meaningful_case(texts, [2] * len(texts)))
    spelling = dict(zip(texts, merge(texts, counts, (), keep_case=keep_case), strict=True))
    graph = nx.DiGraph()
    for row, value, parent in links:
        value, parent = spelling[value], spelling[parent]
        graph.add_nodes_from(filter(None, [parent, value]))
        if parent and nx.has_path(graph, value, parent):
            raise InputError(
                f"{table.place(row)}: {parent!r} as the parent of {value!r} makes a circle; "
                f"remove one of its links"
            )
        if parent:
            graph.add_edge(parent, value)
    return graph
