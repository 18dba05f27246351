"""Which members of E(Θ) each score crowns."""

from typing import Any

from dagviz.equivalence.scoreboard import CRITERIA
from dagviz.errors import MAX_SUBSET_VARIABLES
from dagviz.models.settings import PENALTY_RANK
from dagviz.solvers.monitor import Monitor
from dagviz.ui import controls, projector, show, state
from dagviz.ui.account import account, ask
from dagviz.ui.penalty.podium import MAX_ROWS, podium, ranking
from dagviz.ui.penalty_controls import penalty_sliders
from dagviz.verdicts.account import Account
from dagviz.verdicts.penalty_sentences import population_sentence, sample_sentence
from dagviz.verdicts.standings import listed_members, standings

_KEY = (
    "The lowest score wins. quasi-MCP adds up the penalty on each weight, ℓ1 the sizes of the weights, and "
    "least squares half of each noise variance. The {known} class is the graphs that imply the same "
    "independences as the {known} graph."
)
_READING = (
    "These models are the members on the Equivalence class page. Each gives exactly this covariance, so all "
    "have the same misfit, and only a penalty can choose among them. To see why δ must be small, pick the "
    "worked example “fork”, and raise δ until quasi-MCP agrees with ℓ1."
)


def render(bar: Any) -> None:
    study, distribution = state.study(), account().best_known
    pair = state.scenario().lam, state.scenario().delta
    with show.main_figure():
        penalty_sliders()
        members = ask(
            "scoreboard-members",
            (),
            "Going through the orders",
            lambda *_: listed_members(distribution, seed=study.seed),
        )
        board = ask(
            "scoreboard",
            pair,
            "Scoring the members",
            lambda *_: standings(distribution, members, *pair, study.seed),
        )
        show.picture("podium", podium(board, projector.drawer(len(CRITERIA), 285)))
    if warning := distribution.members().warning:
        show.say(warning, "warn")
    show.caption(_KEY.format(known="reference" if study.upload else "true"))
    if study.upload:
        show.caption(
            "In a sample hardly any weight is exactly zero, so these models keep nearly every edge. The "
            "Minimality page lets a test drop the weak ones."
            + (" Your background knowledge plays no part here." if study.knowledge else "")
        )
    if not distribution.searchable:
        show.caption(
            f"Other models may score better. With over {MAX_SUBSET_VARIABLES} variables, only random orders "
            f"of the variables were tried{', and the true order' if study.true_arrows is not None else ''}."
        )
    searched = (
        "Each score's winners come from a search of all orders of the variables. The other models in the "
        f"table come from {members.total_orders:,} random orders."
    )
    with (details := show.details(_READING, searched if board.proven else "")):
        criterion = controls.segments(PENALTY_RANK, "Rank by", CRITERIA)
        show.picture("ranking", ranking(board, criterion, study.names))
        if len(board.members) > MAX_ROWS:
            tried = " tried, ranked among themselves" if members.sampled else ""
            show.caption(f"The table lists the best {MAX_ROWS} of the {len(board.members):,} models{tried}.")

    def optimum(asked: Account, monitor: Monitor) -> str:
        if study.upload:
            return sample_sentence(distribution.optimum(*pair, monitor=monitor), distribution)
        return population_sentence(asked.outcome(distribution, *pair, monitor=monitor), study.names)

    if distribution.searchable and not warning:
        with details:
            found = ask("scoreboard-optimum", pair, "Searching all graphs", optimum)
            show.caption(
                "Only exact fits compete above. A solver may also choose a graph that fits less well, if "
                f"that saves enough penalty. {found}"
            )
