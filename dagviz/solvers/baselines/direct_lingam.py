"""What DirectLiNGAM's process runs. It is apart from PC's, since its imports take a second more."""

import numpy as np
from causallearn.search.FCMBased.lingam import DirectLiNGAM


def search(rows: np.ndarray) -> np.ndarray:
    """The weights, with a row for each cause."""
    return DirectLiNGAM().fit(rows).adjacency_matrix_.T
