"""The three families of model that one drawing can stand for."""

from dagviz.errors import check_choice
from dagviz.models.linear import LinearSEM, generator, random_sem
from dagviz.models.logistic import LogisticSEM
from dagviz.models.neural import NeuralSEM

FAMILIES = ("linear", "logistic", "neural")
PAPER_SAMPLE_SIZES = {"linear": 1000, "logistic": 10_000, "neural": 1000}
_NOISE_STREAM = 4

Model = LinearSEM | LogisticSEM | NeuralSEM


def model_of(family: str, drawn: LinearSEM, seed: int) -> Model:
    """A logistic model takes the drawn weights. A neural one takes the graph and the noise variances."""
    if check_choice(family, "The model", FAMILIES) == "logistic":
        return LogisticSEM(drawn.weights, drawn.names)
    if family == "neural":
        return NeuralSEM(drawn.weights, drawn.noise_variances, drawn.names, seed)
    return drawn


def paper_sem(family: str, p: int, k: float, kind: str, seed: int) -> LinearSEM:
    """The drawing behind one of the paper's data sets. Neural ones have noise deviations U[0.1, 1]."""
    sem = random_sem(p, k, kind, seed)
    if family != "neural":
        return sem
    return LinearSEM(sem.weights, generator(seed, _NOISE_STREAM).uniform(0.1, 1, p) ** 2)
