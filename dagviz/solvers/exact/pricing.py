"""Which score a price, or a pair (λ, δ), stands for, and whether its optimum can be proven."""

from typing import NamedTuple

from dagviz.errors import MAX_SUBSET_VARIABLES, InputError, check_number, check_positive, check_size
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import certificate_bound, default_price
from dagviz.scores.gaussian import GaussianScore
from dagviz.scores.local import LocalScore
from dagviz.scores.penalties import edge_price
from dagviz.scores.quasi_mcp import QuasiMcpScore


class Pricing(NamedTuple):
    price: float
    quasi_mcp: tuple[float, float] | None
    """λ and δ; None for the edge-count score."""
    certified: bool

    def score(self, data: Covariance) -> LocalScore:
        # Under the certificate no optimum has a weight under δ, so the full price is the true penalty.
        score = GaussianScore(data, self.price)
        return QuasiMcpScore(score, *self.quasi_mcp) if self.quasi_mcp and not self.certified else score


def choose_pricing(data: Covariance, price: float | None, lam: float | None, delta: float | None) -> Pricing:
    check_size(len(data.names), MAX_SUBSET_VARIABLES, "The exact search")
    if lam is None and delta is None:
        price = default_price(data.n) if price is None else check_number(price, "The price", 0, 1e100)
        return Pricing(price, None, True)
    if price is not None:
        raise InputError("Give either a price, or lam and delta, which set the price to λδ/2.")
    if len(data.groups()) > 1:
        raise InputError("With rows from experiments, the exact search takes a price, and not lam and delta.")
    if lam is None or delta is None:
        raise InputError("The quasi-MCP score needs both lam and delta.")
    lam, delta = check_number(lam, "λ", 0), check_positive(delta, "δ")
    price = check_number(edge_price(lam, delta), "The price λδ/2", 0, 1e100)
    return Pricing(price, (lam, delta), lam == 0 or lam / delta > certificate_bound(data))
