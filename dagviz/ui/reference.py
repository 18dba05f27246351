"""What pages say of a reference graph that is no DAG."""

from dagviz.ui import show, state


def disclose(with_hidden: bool = False) -> None:
    """For every page whose views use the reference. Those `with_hidden` can show its hidden causes."""
    if with_hidden and (upload := state.upload()) and upload.diagram:
        return
    if (reference := state.study().reference) and reference.notes:
        rest = (
            "Views that need a DAG ignore your reference graph."
            if reference.fault
            else "Results are compared only with the edges and arrows that all DAGs of that class share."
        )
        show.caption(" ".join([*reference.notes, "" if reference.kind == "admg" else rest]).strip())


def remedy() -> str:
    """For a view that needs a DAG, and has none."""
    if (reference := state.study().reference) and reference.fault:
        return f"{reference.fault}, and this view needs a DAG or a CPDAG. Replace it on the Data page."
    return "On the Data page, add a reference graph: the graph that you believe to be true."
