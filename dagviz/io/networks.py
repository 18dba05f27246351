"""Published networks as models that can be sampled."""

import os

from dagviz.errors import InputError, quoted
from dagviz.io.graphs.files import NETWORKS, network_format, unpacked_text
from dagviz.io.text import read_bytes
from dagviz.models.categorical import CategoricalNetwork
from dagviz.models.linear import LinearSEM


def read_model(path: str | os.PathLike[str]) -> CategoricalNetwork | LinearSEM:
    """Read a published network with its numbers, to sample from it or to compare a result with it.

    Args:
        path: a file in BIF or in bnlearn's Gaussian JSON, gzipped or not.

    Returns:
        For BIF, a CategoricalNetwork with the file's probability tables. For JSON, a LinearSEM with the
        file's weights and noise variances. The intercepts are left out, so every variable has mean 0; the
        covariances and effects are the file's. Both have `.sample(n, seed)`.

    Example:
        >>> import dagviz
        >>> from pathlib import Path
        >>> _ = Path("wet.bif").write_text('''
        ...     variable rain { type discrete [ 2 ] { yes, no }; }
        ...     variable grass { type discrete [ 2 ] { wet, dry }; }
        ...     probability ( rain ) { table 0.3, 0.7; }
        ...     probability ( grass | rain ) { (yes) 0.9, 0.1; (no) 0.2, 0.8; }''')
        >>> dagviz.read_model("wet.bif")
        <CategoricalNetwork on 2 variables: rain → grass>
    """
    text, _ = unpacked_text(read_bytes(path))
    if (format := network_format(text, os.fspath(path))) is None:
        raise InputError(
            f"{quoted([os.path.basename(path)])} is neither BIF nor bnlearn's Gaussian JSON, the two formats "
            "that hold a whole model. To open a file, use read_graph: it gives the graph alone."
        )
    return NETWORKS[format].model(text)
