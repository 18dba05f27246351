"""Which edges a solver may use, and which it must."""

from dataclasses import dataclass

import numpy as np

FORBIDDEN, OPTIONAL, REQUIRED = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Constraints:
    allowed: np.ndarray
    required: np.ndarray

    @classmethod
    def none(cls, p: int) -> "Constraints":
        return cls(~np.eye(p, dtype=bool), np.zeros((p, p), dtype=bool))

    @property
    def binding(self) -> bool:
        return bool(self.required.any() or self.allowed.sum() < self.allowed.size - len(self.allowed))

    @property
    def rules(self) -> np.ndarray:
        """For kernels: FORBIDDEN, OPTIONAL or REQUIRED at each edge."""
        return np.select([self.required, self.allowed], [REQUIRED, OPTIONAL], FORBIDDEN).astype(np.uint8)

    def permuted(self, order: np.ndarray) -> "Constraints":
        block = np.ix_(order, order)
        return Constraints(self.allowed[block], self.required[block])

    def admit(self, dag: np.ndarray) -> bool:
        present = dag != 0
        return not (present & ~self.allowed).any() and not (self.required & ~present).any()
