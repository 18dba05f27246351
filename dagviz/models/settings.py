"""Every setting of the dashboard, declared once. Links, files and courses save these keys: rename none."""

from functools import cache
from typing import Any

from dagviz.models.families import LINEAR
from dagviz.models.noise import GAUSSIAN
from dagviz.models.setting import Lifetime, Setting
from dagviz.models.variant import PAPER_WEIGHTS

# These three have controls like the others, but are saved as fields of the scenario.
MODEL_FAMILY = Setting("family", str, LINEAR.name)
SAMPLE_SIZE = Setting("n", int, 1000)
SAMPLE_SEED = Setting("seed", int, 0)

PRESENTER = Setting("presenter", bool, False)
HIDE = Setting("hide", tuple[str, ...], ())  # the parts of the app that a teacher's link leaves out

LESSON_ID = Setting("lesson.id", str)
LESSON_ANSWER = Setting("lesson.answer", str)
LESSON_EXPERIMENTS = Setting("lesson.experiments", tuple[int, ...], ())
LESSON_VARIANT = Setting("lesson.variant", int, 0)
LESSON_SHOWN = Setting("lesson.shown", bool, False)  # whether the student has asked to see the answer
LESSON_DRAFT = Setting("lesson.draft", bool, False)  # whether an author is previewing their own course
COURSE_SETTING_UP = Setting("course.setting-up", str)  # the id of the lesson being set up

BUILD_VIEW = Setting("build.view", str, "draw")
BUILD_FORMAT = Setting("build.format", str, "dagitty")
BUILD_KIND = Setting("build.kind", str, "ER")
BUILD_P = Setting("build.p", int, 6)
BUILD_K = Setting("build.k", float, 1.0)
BUILD_SEED = Setting("build.seed", int, 0)
BUILD_WEIGHT_LOW = Setting("build.weight-low", float, PAPER_WEIGHTS[0])
BUILD_WEIGHT_HIGH = Setting("build.weight-high", float, PAPER_WEIGHTS[1])
BUILD_EQUAL_NOISE = Setting("build.equal-noise", bool, False)
BUILD_ISCM = Setting("build.iscm", bool, False)

DATA_VIEW = Setting("data.view", str, "scatter")
DATA_FAMILY = Setting("data.family", str, lifetime=Lifetime.DATA)  # for an upload of categories
DATA_NOISE = Setting("data.noise", str, GAUSSIAN)

PATHS_GRAPH = Setting("paths.graph", str, lifetime=Lifetime.DATA)  # also on Effects and Assumptions
PATHS_FIRST = Setting("paths.first", int, lifetime=Lifetime.GRAPH)
PATHS_SECOND = Setting("paths.second", int, lifetime=Lifetime.GRAPH)
PATHS_GIVEN = Setting("paths.given", tuple[int, ...], (), Lifetime.GRAPH)
PATHS_MEMBER = Setting("paths.member", int, 1, Lifetime.GRAPH)

EFFECTS_CAUSE = Setting("effects.cause", int, lifetime=Lifetime.GRAPH)
EFFECTS_OUTCOME = Setting("effects.outcome", int, lifetime=Lifetime.GRAPH)
EFFECTS_SOURCE = Setting("effects.source", str, "population")
EFFECTS_KNOWN = Setting("effects.known", bool, False)  # whether a DAG is taken as it is, and not as its class
EFFECTS_DO = Setting("effects.do", float, 2.0)

INTERVENTIONS_TARGETS = Setting("interventions.targets", tuple[int, ...], (), Lifetime.GRAPH)
INTERVENTIONS_COLUMN = Setting("interventions.column", int, 0, Lifetime.DATA)
# The variables that a condition sets, by the places of its column and of its label.
INTERVENTIONS_SET = Setting("interventions.set{}-{}", tuple[int, ...], (), Lifetime.DATA)

ASSUMPTIONS_VIEW = Setting("assumptions.view", str, "shape")
ASSUMPTIONS_MEMBER = Setting("assumptions.member", int, 1, Lifetime.GRAPH)
ASSUMPTIONS_LINGAM = Setting("assumptions.lingam", bool, False)
ASSUMPTIONS_STANDARDIZED = Setting("assumptions.standardized", bool, False)
ASSUMPTIONS_LEVELLED = Setting("assumptions.levelled", bool, True)

HIDDEN_SOURCE = Setting("hidden.source", str, "population")
HIDDEN_END = Setting("hidden.end", tuple[int, int], lifetime=Lifetime.GRAPH)  # the mark at the second node

SURE_VIEW = Setting("sure.view", str, "classes")

PENALTY_VIEW = Setting("penalty.view", str, "curve")
PENALTY_COMPARE = Setting("penalty.compare", tuple[str, ...], ())
PENALTY_ZOOM = Setting("penalty.zoom", bool, False)
PENALTY_DETAILS = Setting("section.penalty-details", bool, False)
PENALTY_SCALING = Setting("penalty.scaling", str, "raw")
PENALTY_RANK = Setting("penalty.rank", str, "quasi-mcp")
PENALTY_SOLVER = Setting("penalty.solver", str, "notears")
PENALTY_H = Setting("penalty.h", int, 1)
PENALTY_FIRST = Setting("penalty.first", int, lifetime=Lifetime.GRAPH)
PENALTY_SECOND = Setting("penalty.second", int, lifetime=Lifetime.GRAPH)
PENALTY_START = Setting("penalty.start", tuple[float, float], (-0.6, 1.2), Lifetime.NUMBERS)

EQUIVALENCE_VIEW = Setting("equivalence.view", str, "members")
EQUIVALENCE_SOURCE = Setting("equivalence.source", str, "population")
EQUIVALENCE_ZEROS = Setting("equivalence.zeros", str, lifetime=Lifetime.DATA)
EQUIVALENCE_ALPHA = Setting("equivalence.alpha", float, 0.01)
EQUIVALENCE_THRESHOLD = Setting("equivalence.threshold", float, 0.1)
EQUIVALENCE_SORT = Setting("equivalence.sort", str, "fewest")
EQUIVALENCE_EDGES = Setting("equivalence.edges", int, -1, Lifetime.NUMBERS)  # -1 is any number
EQUIVALENCE_HAVING = Setting("equivalence.having", tuple[str, ...], (), Lifetime.NUMBERS)
EQUIVALENCE_LACKING = Setting("equivalence.lacking", tuple[str, ...], (), Lifetime.NUMBERS)
EQUIVALENCE_PAGE = Setting("equivalence.page", int, 1, Lifetime.NUMBERS)
EQUIVALENCE_LOG = Setting("equivalence.log", bool, lifetime=Lifetime.NUMBERS)
EQUIVALENCE_ORDER = Setting("equivalence.order", tuple[int, ...], lifetime=Lifetime.GRAPH)
EQUIVALENCE_STEP = Setting("equivalence.step", str, "regressions")

MINIMALITY_VIEW = Setting("minimality.view", str, "comparison")
MINIMALITY_EDGE = Setting("minimality.edge", str, lifetime=Lifetime.GRAPH)
MINIMALITY_WEIGHT = Setting("minimality.weight", str, lifetime=Lifetime.NUMBERS)
MINIMALITY_REVERSED = Setting("minimality.reversed", str, "", Lifetime.GRAPH)
MINIMALITY_PAGE = Setting("minimality.page", int, 1, Lifetime.GRAPH)

SOLVER_METHOD = Setting("solver.method", str)
SOLVER_THRESHOLD = Setting("solver.threshold", float, 0.3)
SOLVER_HOLD = Setting("solver.hold", bool, False)
SOLVER_OWN_PAIR = Setting("solver.own-pair", bool, False)
SOLVER_POPULATION = Setting("solver.population", bool, False, Lifetime.NUMBERS)
SOLVER_CONTINUE = Setting("solver.continue", bool, False, Lifetime.NUMBERS)
SOLVER_INTERCEPTS = Setting("solver.intercepts", bool, lifetime=Lifetime.DATA)
SOLVER_DECAY = Setting("solver.decay", float, 0.8)
SOLVER_ROUNDS = Setting("solver.rounds", int, 30)
SOLVER_TOLERANCE = Setting("solver.tolerance", float, 0.005)
SOLVER_L1 = Setting("solver.l1-{}", float)  # by the name of the least-squares method
SOLVER_H_WEIGHT = Setting("solver.h-weight", float, 0.0)  # 0 is automatic
SOLVER_H_GROWTH = Setting("solver.h-growth", int, 10)
SOLVER_H_TOLERANCE = Setting("solver.h-tolerance", float, 1e-8)
SOLVER_STEPS = Setting("solver.steps", int, 20_000)
SOLVER_FUNCTIONS = Setting("solver.functions", int, 0, Lifetime.GRAPH)
SOLVER_BOOTSTRAP = Setting("solver.bootstrap", int, 0, Lifetime.NUMBERS)  # also on “How sure?”
SOLVER_CHECK = Setting("solver.check", bool)
SOLVER_CHECKED = Setting("solver.checked", str)
SOLVER_FIGURE = Setting("solver.figure", bool)
SOLVER_SAVE = Setting("solver.save", str)
SOLVER_SAVE_AS = Setting("solver.save-as", str, "dag")
SOLVER_FORMAT = Setting("solver.format", str, "dagitty")
# Whether a folded section is open. Not under "solver.", since a lesson watches those for changes.
SOLVER_SECTION = Setting("section.solver-{}", bool)
# The run that was opened from Experiments: its method, its scaling and a fingerprint of its data.
SOLVER_POINT = Setting("solver.point", tuple[str, str, int], lifetime=Lifetime.NUMBERS)

SCALE_VIEW = Setting("scale.view", str, "grid")
SCALE_UNITS = Setting("scale.units", str, "standardize")
SCALE_FACTOR = Setting("scale.factor{}", float, 1.0, Lifetime.GRAPH)  # by the variable's place
SCALE_VARIABLE = Setting("scale.variable", int, 0, Lifetime.GRAPH)
SCALE_PARTNER = Setting("scale.partner", int, lifetime=Lifetime.GRAPH)
SCALE_DECADES = Setting("scale.decades", int, 1)
SCALE_LIMIT_FACTOR = Setting("scale.limit-factor", float, 100.0)
SCALE_CHECKED = Setting("scale.checked", str)
SCALE_SHOWN = Setting("scale.shown", str)

CONSISTENCY_VIEW = Setting("consistency.view", str, "samples")
CONSISTENCY_REPEATS = Setting("consistency.repeats", int, 40)
CONSISTENCY_MODEL = Setting("consistency.model", str, "fork")
CONSISTENCY_SOLVER = Setting("consistency.solver", str, "logll-dagma")
CONSISTENCY_LAM = Setting("consistency.lam", float, 0.4)
CONSISTENCY_STARTS = Setting("consistency.starts", int, 20)

EXPERIMENTS_PRESET = Setting("experiments.preset", str, "exact")
EXPERIMENTS_SIZE = Setting("experiments.size", str, "classroom")
EXPERIMENTS_MEASURE = Setting("experiments.measure", str)
EXPERIMENTS_TIME_MEASURE = Setting("experiments.time-measure", str)
EXPERIMENTS_MODEL = Setting("experiments.model", str, LINEAR.name)
EXPERIMENTS_METHODS = Setting("experiments.{}-methods", tuple[str, ...])  # by the model family
EXPERIMENTS_N = Setting("experiments.{}-n", int)  # by the model family
EXPERIMENTS_P = Setting("experiments.p", tuple[int, ...], (8, 10, 15))
EXPERIMENTS_K = Setting("experiments.k", tuple[float, ...], (2.0,))
EXPERIMENTS_GRAPH = Setting("experiments.graph", tuple[str, ...], ("ER",))
EXPERIMENTS_SCALING = Setting("experiments.scaling", tuple[str, ...], ("raw",))
EXPERIMENTS_NOISE = Setting("experiments.noise", tuple[str, ...], (GAUSSIAN,))
EXPERIMENTS_REPEATS = Setting("experiments.repeats", int, 5)
EXPERIMENTS_SEED = Setting("experiments.seed", int, 0)
EXPERIMENTS_LIMIT = Setting("experiments.limit", float, 20.0)
EXPERIMENTS_WEIGHT_LOW = Setting("experiments.weight-low", float, PAPER_WEIGHTS[0])
EXPERIMENTS_WEIGHT_HIGH = Setting("experiments.weight-high", float, PAPER_WEIGHTS[1])
EXPERIMENTS_EQUAL_NOISE = Setting("experiments.equal-noise", bool, False)
EXPERIMENTS_ISCM = Setting("experiments.iscm", bool, False)

DECLARED: dict[str, Setting[Any]] = {
    name: value for name, value in globals().items() if isinstance(value, Setting)
}
"""All of the above, by their names here."""


@cache
def ending_with(lifetime: Lifetime) -> tuple[Setting[Any], ...]:
    """The settings that last this long or less."""
    return tuple(setting for setting in DECLARED.values() if setting.lifetime <= lifetime)
