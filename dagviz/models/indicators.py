"""Columns of 0 and 1 that together stand for one category."""

import numpy as np

from dagviz.models.table import Table

# The chance with which unrelated columns may pass for indicators, anywhere in a table.
_FALSE_ALARM = 1e-3


def indicator_groups(table: Table) -> list[list[str]]:
    """Groups in which no row has two 1s, where chance cannot explain that. One level may have no column."""
    values = table.values[~np.isnan(table.values).any(axis=1)]
    ones = values == 1
    places = np.flatnonzero((ones | (values == 0)).all(axis=0) & ones.any(axis=0) & ~ones.all(axis=0))
    ones, n = ones[:, places].astype(float), len(values)
    apart, sizes = ones.T @ ones == 0, ones.sum(axis=0)
    # As a logarithm, about the chance that two unrelated columns with so many 1s never meet.
    logs = np.outer(sizes, np.log1p(-sizes / n))
    logs, bar = np.maximum(logs, logs.T), np.log(_FALSE_ALARM / max(len(places), 1) ** 2)
    groups, free = [], list(range(len(places)))
    while free:
        # Indicators are made side by side, so a group grows in the order of the columns.
        group = [free.pop(0)]
        for other in free:
            if apart[other, group].all() and (other == group[-1] + 1 or logs[other, group].sum() < bar):
                group.append(other)
        if np.triu(logs[np.ix_(group, group)], 1).sum() < bar:
            groups.append([table.names[places[j]] for j in group])
            free = [j for j in free if j not in group]
    return groups
