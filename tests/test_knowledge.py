import re
from contextlib import suppress
from itertools import permutations

import numpy as np
import pytest

from dagviz import InputError, Knowledge, LogisticSEM, fit, preset, random_sem, read_knowledge, read_table
from dagviz.graphs.dag import find_cycle
from dagviz.io.knowledge import knowledge_text, parse_knowledge
from dagviz.models.families import family_named
from dagviz.solvers.methods import METHODS, methods_of
from tests.brute_force import all_dags, key
from tests.shared import shared_file

AWKWARD = (
    *("R&D spend", "a-b", "größe", "=1+1", "<b>x</b>", "![x](y)", 'say "hi"', '"', "a,b;c", " padded "),
    *("#1", "//x", "forbiddirect", "/knowledge", "1*", "2", "*", "tab\there", "no\xa0break", "back\\"),
)
PLAIN = '/knowledge\naddtemporal\n1* a "b c"\n2 d e\n\nforbiddirect\nd e\n\nrequiredirect\na d\n'
PLAIN_KNOWLEDGE = Knowledge([("a", "d")], [("d", "e")], [["a", "b c"], ["d", "e"]], [0])


def obeys(named_edges, knowledge):
    """The definition, without matrices."""
    tier = {name: k for k, names in enumerate(knowledge.tiers) for name in names}
    return (
        set(knowledge.required) <= named_edges
        and not named_edges & set(knowledge.forbidden)
        and all(
            tier[a] < tier[b] or (tier[a] == tier[b] and tier[a] not in knowledge.closed_tiers)
            for a, b in named_edges
            if a in tier and b in tier
        )
    )


def named(edges, names):
    return {(names[i], names[j]) for i, j in edges}


def random_knowledge(rng, names):
    pairs = list(permutations(names, 2))
    while True:
        levels = rng.integers(-1, 3, len(names))
        tiers = [[name for name, level in zip(names, levels, strict=True) if level == k] for k in range(3)]
        required, forbidden = ([pairs[i] for i in rng.choice(len(pairs), rng.integers(3))] for _ in range(2))
        with suppress(InputError):
            return Knowledge(required, forbidden, tiers, np.flatnonzero(rng.random(3) < 0.3))


def test_knowledge_is_a_value():
    same = Knowledge([["a", "d"]] * 2, iter([("d", "e")]), [{"b c", "a"}, ("e", "d")], {0})
    assert same == PLAIN_KNOWLEDGE and hash(same) == hash(PLAIN_KNOWLEDGE) and same != Knowledge()
    with pytest.raises(AttributeError):
        same.required = ()


def test_forbidding_an_edge_leaves_its_reverse_allowed():
    data = preset("two-nodes").sample(200)
    for pair in permutations(("X1", "X2")):
        result = fit(data, knowledge=Knowledge(forbidden=[pair]))
        assert named(key(result.weights), result.names) == {pair[::-1]}
        assert result.cpdag.tolist() == [[False, True], [True, False]]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"required": [("a", "b")], "forbidden": [("a", "b")]}, "'a' → 'b' is required, but it is also forb"),
        ({"required": [("b", "a")], "tiers": [["a"], ["b"]]}, "'b' is in a later tier than 'a'"),
        ({"required": [("b", "a")], "tiers": [["a", "b"]], "closed_tiers": [0]}, "'b' → 'a' .* no edge ins"),
        ({"required": [("a", "b"), ("b", "c"), ("c", "a")]}, "cycle 'a' → 'b' → 'c' → 'a'"),
        ({"required": [("a", "a")]}, "'a' → 'a' .* its own parent"),
        ({"tiers": [["a"], ["b", "a"]]}, "'a' is in two tiers"),
        ({"tiers": [["a"]], "closed_tiers": [1]}, "count from 0"),
        ({"tiers": ["ab", "c"]}, "Each tier must be a list, not 'ab'"),
        ({"required": ("ab", "cd")}, "required edge must be a list, not 'ab'"),
        ({"required": [{"a", "b"}]}, "a set has no order"),
        ({"forbidden": [("a", "b", "c")]}, "two names"),
        ({"forbidden": [("a", None)]}, "None is not one"),
        ({"tiers": [range(501)]}, "at most 500 variables"),
    ],
)
def test_contradictions_and_slips_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Knowledge(**arguments)


@pytest.mark.parametrize(
    "method, knowledge, message",
    [
        ("auto", Knowledge(tiers=[["X1"], ["x2"]]), "names 'x2', but the variables are 'X1', 'X2'"),
        ("auto", "knowledge.txt", "must be a Knowledge"),
        ("pc", Knowledge(required=[("X1", "X2")]), "'pc' cannot keep to"),
        ("ges", Knowledge(required=[("X1", "X2")]), "'ges' cannot keep to"),
    ],
)
def test_fit_refuses_knowledge_that_it_cannot_use(method, knowledge, message):
    with pytest.raises(InputError, match=message):
        fit(preset("two-nodes").sample(50), method, knowledge=knowledge)


@pytest.mark.parametrize("seed", range(20))
def test_the_searches_find_the_best_of_all_dags_that_obey(seed):
    sem, n = random_sem(4, 1, seed=seed), 200
    data, knowledge = sem.sample(n, seed), random_knowledge(np.random.default_rng(seed), sem.names)
    scaled = (data - data.mean(axis=0)) / data.std(axis=0)

    def score(edges):
        total = len(edges) * np.log(n) / n
        for j in range(4):
            inputs = scaled[:, [i for i, child in edges if child == j]]
            total += np.log(np.var(scaled[:, j] - inputs @ np.linalg.lstsq(inputs, scaled[:, j])[0])) / 2
        return total

    admitted = [edges for edges in all_dags(4) if obeys(named(edges, sem.names), knowledge)]
    best = min(map(score, admitted))
    for method in ("exact", "order-search"):
        found = key(fit(data, method, knowledge=knowledge).weights)
        assert found in admitted and score(found) == pytest.approx(best, abs=1e-9)


@pytest.mark.parametrize(
    "model, method",
    [
        (method.family.name, method.name)
        for method in METHODS
        if method.obeys_knowledge and not method.returns_pag
    ],
)
@pytest.mark.slow
def test_every_method_obeys(model, method):
    options = methods_of(family_named(model))[method].options if model != "linear" else ()
    quick = {name: value for name, value in (("max_iterations", 100), ("units", 3)) if name in options}
    for seed in range(12 if model == "linear" else 2):
        sem = random_sem(5, 1.4, seed=seed)
        data = (LogisticSEM(sem.weights) if model in ("logistic", "categorical") else sem).sample(150, seed)
        drawn = random_knowledge(np.random.default_rng(seed), sem.names)
        strongest = np.unravel_index(np.abs(sem.weights).argmax(), (5, 5))
        against_the_data = Knowledge(required=named([strongest[::-1]], sem.names))
        for knowledge in (drawn, against_the_data):
            weights = fit(data, method, model, knowledge=knowledge, **quick).weights
            assert obeys(named(key(weights), sem.names), knowledge) and not find_cycle(weights)


@pytest.mark.parametrize(
    "stem, table, tiers, closed",
    [
        ("airfoil-self-noise", "continuous", "Chord Attack Velocity|Frequency Displacement|Pressure", [0]),
        (
            "auto-mpg",
            "data.mixed.max.3.categories",
            "modelyear origin weight|cylinders|displacement|horsepower|acceleration mpg",
            [],
        ),
    ],
)
def test_tetrads_files_load_and_bind(stem, table, tiers, closed):
    knowledge = read_knowledge(shared_file(f"data/tetrad/{stem}.knowledge.txt"))
    assert knowledge == Knowledge(tiers=map(str.split, tiers.split("|")), closed_tiers=closed)
    data = read_table(shared_file(f"data/tetrad/{stem}.{table}.txt"))
    assert not obeys(named(key(fit(data).weights), data.names), knowledge)
    assert obeys(named(key(fit(data, knowledge=knowledge).weights), data.names), knowledge)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", " \r\n").encode("utf-16"),
        ("// a remark\n# another\n" + PLAIN.replace("d e", "d,\te")).encode("utf-8-sig"),
        b'REQUIREDIRECT\na d\nforbiddirect\nd e\naddtemporal\n7 e\n0* a\n7 d\n0 "b c"',
    ],
)
def test_files_as_people_save_them(content):
    assert parse_knowledge(content) == PLAIN_KNOWLEDGE


def test_a_minus_keeps_a_tier_to_the_next():
    assert parse_knowledge(b"addtemporal\n1- a\n2 b\n3 c d").forbidden == (("a", "c"), ("a", "d"))


@pytest.mark.parametrize(
    "text, message",
    [
        ("a,b\n1,2", "Line 1 of a knowledge file"),
        ("# nothing", "nothing but comments"),
        ("addtemporal\na b", "Line 2 must start with a tier's number"),
        ("addtemporal\n1 a\nforbidirect\na b", "Line 3 .* 'forbidirect'"),
        ("forbiddirect\n\na b c", "Line 3 must be two names"),
        ('requiredirect\n"a b c', "Line 2 has a stray double quote"),
        ('requiredirect\n"" c', "Line 2 has an empty name"),
        ("forbiddengroup\na b\nc d", "Line 1: groups are not read"),
        ("addtemporal\n" + "\n".join(f"1 x{i}" for i in range(600)), "Line 502 passes the limit"),
    ],
    ids=range(9),
)
def test_bad_files_are_refused_by_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_knowledge(text.encode())


def test_round_trips():
    rng = np.random.default_rng(0)
    for _ in range(200):
        knowledge = random_knowledge(rng, [AWKWARD[i] for i in rng.choice(len(AWKWARD), 6, replace=False)])
        assert parse_knowledge(knowledge_text(knowledge).encode()) == knowledge
    assert parse_knowledge(knowledge_text(Knowledge()).encode()) == Knowledge()
    with pytest.raises(InputError, match="line break"):
        knowledge_text(Knowledge(tiers=[["a\nb"]]))


def test_a_mangled_file_is_refused_or_read_as_its_own_words():
    rng, read = np.random.default_rng(0), 0
    pieces = [b"", b'"', b'""', b"\n", b" ", b"*", b"-", b"\0", b"\xff", b"9" * 5000, "²".encode(), b"a"]
    for _ in range(2000):
        content = PLAIN.encode()
        for place in rng.integers(len(content), size=rng.integers(1, 4)):
            content = content[:place] + pieces[rng.integers(len(pieces))] + content[place + rng.integers(4) :]
        with suppress(InputError):
            found = parse_knowledge(content)
            read += 1
            assert parse_knowledge(knowledge_text(found).encode()) == found
            assert all(
                word in content.decode("latin-1") for word in re.findall(r"[A-Za-z]+", " ".join(found.names))
            )
    assert 0 < read < 2000
