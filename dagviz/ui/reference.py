"""What pages say of a reference graph that is no DAG."""

from dagviz.ui import show, state


def disclose() -> None:
    """For every page whose views use the reference."""
    if (reference := state.study().reference) and reference.notes:
        rest = (
            "What needs a DAG is shown as if there were no reference."
            if reference.fault
            else "Only what all DAGs of that class share is compared."
        )
        show.caption(" ".join([*reference.notes, rest]))


def remedy() -> str:
    """For a view that needs a DAG, and has none."""
    if (reference := state.study().reference) and reference.fault:
        return f"{reference.fault}, and this needs a DAG or a CPDAG. Change it on the Data page."
    return "Add a reference graph on the Data page."
