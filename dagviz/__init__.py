"""Markov equivalence and consistency in differentiable structure learning.

Matrices are numpy arrays in which [i, j] means i → j. The names in `__all__` are the public
interface; everything in the submodules may change.
"""

import lazy_loader

__version__ = "0.3.0"
# Listed in __init__.pyi, and loaded on first use, so that the first page does not wait for numba or pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
