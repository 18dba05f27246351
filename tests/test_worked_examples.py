import numpy as np
import pytest

from dagviz import EquivalenceClass, markov_class, markov_class_size, preset
from dagviz.equivalence.catalogue import catalogue
from dagviz.equivalence.minimality import compare
from dagviz.models.presets import PRESETS
from tests.shared import WORKED_EXAMPLES, fraction, graph_text, worked_example

each_example = pytest.mark.parametrize("name", PRESETS)


def texts(graphs):
    return sorted(graph_text(getattr(graph, "weights", graph)) for graph in graphs)


def test_the_presets_are_the_worked_examples():
    assert set(PRESETS) == set(WORKED_EXAMPLES)


@each_example
def test_model(name):
    sem, expected = preset(name), worked_example(name)
    weights = {f"X{i + 1}->X{j + 1}": sem.weights[i, j] for i, j in np.argwhere(sem.weights)}
    assert weights == {edge: fraction(weight) for edge, weight in expected["weights"].items()}
    assert sem.noise_variances.tolist() == [fraction(variance) for variance in expected["noise_variances"]]
    covariance = [[fraction(entry) for entry in row.split()] for row in expected["covariance"]]
    np.testing.assert_allclose(sem.covariance(), covariance, atol=1e-13)


@each_example
def test_markov_class(name):
    truth, expected = preset(name).weights, worked_example(name)["markov_equivalence_class"]
    assert texts(markov_class(truth)) == expected
    assert markov_class_size(truth) == len(expected)


@each_example
def test_equivalence_class(name):
    eq, expected = EquivalenceClass(preset(name).covariance()), worked_example(name)
    assert len(list(eq.members())) == len(catalogue(eq)) == expected["distinct_members"]
    assert eq.orders_by_edge_count == {int(k): count for k, count in expected["orders_by_edge_count"].items()}
    assert texts(eq.minimal()) == expected["minimal_graphs"]
    assert len(eq.minimal_classes) == expected["classes_among_minimal"]
    assert eq.tau == pytest.approx(fraction(expected["tau"]), rel=1e-12)
    assert eq.warning is None and eq.minimal_classes_complete


@each_example
@pytest.mark.parametrize(
    ("measure", "entry"), [("l1_norms", "smallest_l1_norm"), ("total_noise", "smallest_total_noise_variance")]
)
def test_the_members_that_other_scores_prefer(name, measure, entry):
    members, expected = catalogue(EquivalenceClass(preset(name).covariance())), worked_example(name)[entry]
    values = getattr(members, measure)
    assert values.min() == pytest.approx(fraction(expected["value"]), rel=1e-12)
    assert texts(members.weights()[values < values.min() + 1e-10]) == expected["graphs"]


@each_example
def test_minimal_members_against_the_markov_class(name):
    sem, expected = preset(name), worked_example(name)
    minimal, mec = set(expected["minimal_graphs"]), set(expected["markov_equivalence_class"])
    found = compare(EquivalenceClass(sem.covariance()), sem.weights)
    groups = [sorted(minimal & mec), sorted(minimal - mec), sorted(mec - minimal)]
    assert [texts(found.both), texts(found.minimal_only), texts(found.mec_only)] == groups
    assert [found.n_both, found.n_minimal_only, found.n_mec_only] == [len(group) for group in groups]
    assert sum(entry.size for entry in found.classes) == len(minimal)
    assert found.classes[0].is_true == bool(minimal & mec)
    assert ("exactly" in found.verdict) == (minimal == mec)
    assert ("not minimal" in found.verdict) == minimal.isdisjoint(mec)
