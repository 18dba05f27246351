"""The declared settings: that the code names no others, and what becomes of a saved value."""

import ast
import re
from itertools import permutations

import pytest

from dagviz.lessons.reading import built_in
from dagviz.lessons.route import PAGES
from dagviz.models import settings
from dagviz.models.scenario import Scenario
from dagviz.models.setting import Lifetime
from dagviz.models.settings import DECLARED, ending_with
from tests.shared import ROOT

DECLARATIONS = ROOT / "dagviz/models/settings.py"
KEY = re.compile(rf"({'|'.join(PAGES)}|lesson)\.[\w-]+|presenter|hide")
# As the releases had them: the beginnings of the keys that end with each lifetime, and not before.
RELEASED_LIFETIMES = {
    Lifetime.NUMBERS: """equivalence.edges equivalence.having equivalence.lacking equivalence.page
        equivalence.log minimality.weight penalty.start solver.population solver.bootstrap solver.point
        solver.continue""",
    Lifetime.GRAPH: """equivalence.order minimality.edge minimality.reversed minimality.page penalty.first
        penalty.second scale.factor scale.variable scale.partner solver.functions paths.first paths.second
        paths.given paths.member effects.cause effects.outcome interventions.targets assumptions.member""",
    Lifetime.DATA: "equivalence.zeros solver.intercepts paths.graph interventions.column interventions.set",
}


@pytest.fixture(scope="module")
def code():
    """Each piece of syntax outside the declarations, with its file."""
    paths = {path for folder in ("dagviz", "pages") for path in (ROOT / folder).rglob("*.py")}
    return [
        (path.relative_to(ROOT).as_posix(), node)
        for path in sorted(paths - {DECLARATIONS})
        for node in ast.walk(ast.parse(path.read_bytes()))
    ]


def called(node):
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def declarations_of(key):
    return [
        each
        for each in DECLARED.values()
        if re.fullmatch(".+".join(map(re.escape, each.key.split("{}"))), key)
    ]


def test_no_page_names_a_setting_by_a_string_or_declares_its_own(code):
    widgets = {
        f"controls.{name}"
        for name in ["toggle", "number", "slider", "select", "segments", "steps", "several", "pills", "view"]
    }
    for file, node in code:
        assert called(node) != "Setting", (file, node.lineno)
        if called(node) in ("setting", "with_setting", "set_setting") or (
            called(node) and ast.unparse(node.func) in widgets
        ):
            assert not isinstance(node.args[0], ast.Constant | ast.JoinedStr), (file, node.lineno)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and KEY.fullmatch(node.value):
            assert not declarations_of(node.value), (file, node.lineno)


def test_no_key_or_name_is_declared_twice():
    calls = [node for node in ast.walk(ast.parse(DECLARATIONS.read_bytes())) if called(node) == "Setting"]
    assert len(calls) == len(DECLARED) > 100
    for setting in DECLARED.values():
        assert declarations_of(setting.of(0, 0).key) == [setting]


def test_every_declared_setting_is_used(code):
    used = {node.id for _, node in code if isinstance(node, ast.Name)}
    used |= {node.attr for _, node in code if isinstance(node, ast.Attribute)}
    assert not DECLARED.keys() - used


def test_every_default_has_its_declared_type():
    assert [s.key for s in DECLARED.values() if s.default is not None and not s.accepts(s.default)] == []


def test_the_built_in_lessons_name_only_declared_settings():
    for lesson in built_in().lessons:
        for key, value in lesson.set_up.settings:
            assert [setting.accepts(value) for setting in declarations_of(key)] == [True], (lesson.id, key)
        for beginning in lesson.watched:
            assert any(each.key.startswith(beginning) for each in DECLARED.values()), (lesson.id, beginning)


def test_the_released_settings_keep_their_lifetimes():
    for lifetime, listed in RELEASED_LIFETIMES.items():
        assert {s.beginning for s in DECLARED.values() if s.lifetime == lifetime} >= set(listed.split())


def test_no_setting_ends_early_because_its_key_begins_like_another():
    for first, second in permutations(DECLARED.values(), 2):
        assert not (first.lifetime < second.lifetime and second.key.startswith(first.beginning)), second.key


def test_a_lifetime_ends_the_shorter_ones_and_leaves_unknown_keys():
    keys = "solver.point", "scale.factor12", "interventions.set0-1", "solver.l1-dagma", "no.such"
    scenario = Scenario(settings=tuple((key, 1) for key in sorted(keys)))
    for ended, lifetime in enumerate(RELEASED_LIFETIMES, 1):
        assert set(dict(scenario.without_settings(ending_with(lifetime)).settings)) == set(keys[ended:])


@pytest.mark.parametrize(
    ("setting", "right", "wrong"),
    [
        (settings.SOLVER_ROUNDS, 0, [True, 3.0, "3", (3,)]),
        (settings.SOLVER_THRESHOLD, 0.0, [1, "0.5"]),
        (settings.ASSUMPTIONS_LEVELLED, False, [0, "no"]),
        (settings.PATHS_GIVEN, (0, 2), [2, (0, "a"), ((0,),)]),
        (settings.PENALTY_START, (0.5, 1.0), [(), (0.5,), (0.5, 1.0, 2.0)]),
    ],
)
def test_a_saved_value_of_the_wrong_type_gives_way_to_the_default(setting, right, wrong):
    assert Scenario().with_setting(setting.key, right).value(setting) == right
    for value in wrong:
        scenario = Scenario().with_setting(setting.key, value)
        assert scenario.saved(setting) is None and scenario.value(setting) == setting.default
        assert scenario.setting(setting.key) == value


def test_a_choice_is_the_saved_one_or_the_default_or_the_first():
    factor = settings.SCALE_FACTOR.of(2)
    scenario = Scenario().with_setting("scale.factor2", 10)
    assert repr(scenario.choice(factor, (0.1, 1.0, 10.0))) == "10.0"
    assert scenario.choice(factor, (0.1, 1.0)) == 1.0
    assert scenario.choice(factor.with_default(3.0), (0.1, 1.0, 3.0)) == 3.0
    assert scenario.choice(factor, (0.1, 3.0)) == 0.1


def test_the_controls_of_a_scenarios_fields_change_those_fields():
    scenario = Scenario().with_setting(settings.SAMPLE_SIZE, 50)
    assert scenario == Scenario(n=50) and scenario.value(settings.SAMPLE_SIZE) == 50
    assert scenario.with_setting(settings.SAMPLE_SIZE, None) == Scenario()
