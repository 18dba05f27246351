"""The steps from Θ to a member, the map of orders, and the listing of members."""

import csv
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from dagviz import EquivalenceClass, InputError, LinearSEM, random_sem
from dagviz.equivalence.catalogue import catalogue, sample_catalogue
from dagviz.equivalence.construction import construct, usable_order
from dagviz.equivalence.listing import orders_by_edge_count, select_rows, table_header, table_rows
from dagviz.equivalence.order_map import order_map
from dagviz.io.csv_export import write_csv
from dagviz.models.presets import PRESETS, preset
from dagviz.ui.equivalence.charts import map_svg
from dagviz.ui.equivalence.step_cards import step_sentence


@pytest.mark.parametrize("seed", range(5))
def test_the_factors_are_those_of_a_plain_cholesky(seed):
    sem, order = random_sem(6, 1, seed=seed), np.random.default_rng(seed).permutation(6).tolist()
    built = construct(EquivalenceClass(sem.covariance()), order, sem.weights)
    assert built.permuted == pytest.approx(sem.precision()[np.ix_(order, order)], abs=1e-8)
    upper = np.linalg.cholesky(built.permuted[::-1, ::-1])[::-1, ::-1]
    assert np.eye(6) - built.slopes == pytest.approx(upper / np.diag(upper), abs=1e-8)
    assert built.residuals == pytest.approx(np.diag(upper) ** -2)
    assert "is Θ again" in step_sentence(built, "rebuild")


@pytest.mark.parametrize("truth_known", [True, False])
def test_putting_a_chains_middle_last_fills_in_an_edge(truth_known):
    chain = LinearSEM(np.eye(3, k=1), np.ones(3))
    eq, truth = EquivalenceClass(chain.covariance()), chain.weights if truth_known else None
    assert np.argwhere(construct(eq, (0, 2, 1), truth).filled).tolist() == [[0, 2]]
    assert not construct(eq, (2, 1, 0), truth).filled.any()


def test_a_tests_zeros_change_the_rebuilt_precision():
    sample = np.cov(LinearSEM(np.eye(3, k=1), np.ones(3)).sample(500).T)
    assert construct(EquivalenceClass(sample), (0, 1, 2)).error < 1e-12
    built = construct(EquivalenceClass(sample, n=500, alpha=1e-4), (0, 1, 2))
    assert built.dropped == 1 and built.error > 1e-6
    assert "differs" in step_sentence(built, "rebuild")


@pytest.mark.parametrize("saved", [None, "012", (0, 1), (0, 0, 1), (0, 1, 3), (0.0, 1, 2), (0, "a", 2)])
def test_a_saved_order_that_does_not_fit_gives_way(saved):
    assert usable_order(saved, 3) == (2, 1, 0)


def test_minima_are_the_orders_from_which_no_level_walk_leads_down():
    plateaus = 0
    exact = [EquivalenceClass(preset(name).covariance()) for name in PRESETS]
    rough = [EquivalenceClass(random_sem(5, 2, seed=seed).covariance(), threshold=0.3) for seed in range(6)]
    for eq in exact + rough:
        found = order_map(eq)
        orders, height = np.array(list(found.edge_counts)), np.array(list(found.edge_counts.values()))
        differs = orders[:, None] != orders
        adjacent = (differs.sum(axis=2) == 2) & (differs[..., 1:] & differs[..., :-1]).any(axis=2)
        _, labels = connected_components(adjacent & (height[:, None] == height))
        stuck = ~np.isin(labels, labels[(adjacent & (height < height[:, None])).any(axis=1)])
        for regions, expected in (
            (found.minimal_regions, height == height.min()),
            (found.local_minima, stuck & (height > height.min())),
        ):
            assert set().union(*regions) == set(map(tuple, orders[expected].tolist()))
            assert len(regions) == len(set(labels[expected]))
        no_step_down = ~(adjacent & (height < height[:, None])).any(axis=1)
        assert found.stalls == set(map(tuple, orders[no_step_down & (height > height.min())].tolist()))
        depth = {order: k for k, layer in enumerate(found.layers) for order in layer}
        assert [depth[b] - depth[a] for a, b in found.swaps] == [1] * (adjacent.sum() // 2)
        plateaus += sum(len(region) > 1 for region in found.local_minima)
    assert plateaus


def test_the_map_escapes_names_and_refuses_six_variables():
    assert "<b>" not in map_svg(order_map(EquivalenceClass(np.eye(2))), ["<b>", "y"], (0, 1))
    with pytest.raises(InputError, match="map"):
        order_map(EquivalenceClass(np.eye(6)))


def test_the_listing_agrees_with_each_orders_own_member():
    eq = EquivalenceClass(random_sem(5, 1, seed=1).covariance())
    members, everyone = catalogue(eq), [eq.member(order).weights for order in permutations(range(5))]
    assert orders_by_edge_count(members) == Counter(np.count_nonzero(weights) for weights in everyone)
    wanted = {(w != 0).tobytes(): np.abs(w).sum() for w in everyone if w[0, 1] and not w[2, 3]}
    rows = select_rows(members, "l1", None, [(0, 1)], [(2, 3)])
    text = write_csv(table_header(members, eq.names), table_rows(members, rows, eq.names))
    lines = list(csv.DictReader(text.splitlines()))
    assert wanted and [float(line["l1 norm"]) for line in lines] == pytest.approx(sorted(wanted.values()))
    for line in lines:
        written = np.zeros((5, 5))
        for j, name in enumerate(eq.names):
            for entry in filter(None, line[f"weights into {name}"].split("; ")):
                parent, weight = entry.split(": ")
                written[eq.names.index(parent), j] = float(weight)
        assert written == pytest.approx(eq.member(line["one order"].split(" < ")).weights, rel=1e-5)


def test_filters_reach_past_64_variables():
    members = sample_catalogue(EquivalenceClass(random_sem(70, 1).covariance()), 6)
    source, target = np.argwhere(members.sem(0).weights)[-1].tolist()
    expected = np.flatnonzero(members.weights()[:, source, target])
    assert select_rows(members, having=[(source, target)]).tolist() == expected.tolist()
