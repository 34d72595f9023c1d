"""A study as plain data. Each estimate has a sibling `_error`; what is undefined is None."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from upcard.app.features.lab.study.words import system_name
from upcard.app.features.lab.words import Data, bets_data
from upcard.engine.common.estimates import Estimate, with_errors
from upcard.engine.counting.notation import count_text
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.study.findings import DEPTH_BANDS, EDGE_BOUNDS, BettingWay, system_way
from upcard.engine.study.pricing import REPLAYS
from upcard.engine.study.study import Study
from upcard.engine.study.totals import ShoeTotals


def study_report(study: Study) -> Data:
    """EVs are per opening bet, and betting figures are money per round dealt."""
    plan, totals, findings = study.plan, study.totals, study.findings
    ranked = _best_first(study, plan.with_indices, study.playing_efficiency)
    systems = [_system(study, number, ranked[0]) for number in plan.with_indices]
    headline = ("system_ev", "system_ev_error", "playing_efficiency", "playing_efficiency_error")
    return {
        "rules": str(plan.rules),
        "penetration": plan.penetration if keeps_its_shoe(plan.rules) else None,
        "count": count_text(plan.count),
        "count_name": plan.count.name,
        "seed": plan.seed,
        "partial": study.partial,
        "seconds": study.seconds,
        "shoes": findings.picked.shoes,
        "rounds": totals.rounds,
        "rounds_dealt": round(findings.picked.weight),
        **with_errors(share_left_out=findings.picked.mean("left_out")),
        **_edges(totals),
        **with_errors(perfect_gain=totals.mean("perfect_gain"), edge_sd=study.edge_sd()),
        **{key: systems[0][key] for key in (headline if systems else ())},
        "systems": systems,
        "like_with_like": _like_with_like(study) if plan.compared_bets else None,
        "perfect_shortfall": findings.shortfall,
        "by_depth": [_depth(study, *band) for band in findings.levels("depth").items()],
        "by_count": [
            {"count": count, "rounds": group.rounds, **_edges(group)}
            for count, group in findings.levels("count").items()
        ],
        "prediction": with_errors(
            edge_per_count=study.edge_per_count(),
            edge_at_zero=study.edge_at_zero(),
            variance_explained=study.variance_explained(),
        ),
        "play_check": {
            **_against_play(totals),
            "bands": [_edge_band(*band) for band in findings.levels("edge").items()],
        },
        "edge_multiple": plan.edge_multiple,
        "minimum_bet": plan.minimum_bet,
        "betting": {str(way): _betting(study, way) for way in BettingWay},
    }


def _edges(totals: ShoeTotals) -> Data:
    return with_errors(
        basic_ev=totals.mean("basic"),
        perfect_ev=totals.mean("perfect"),
        share_positive=totals.mean("positive"),
        share_above_one_percent=totals.mean("above_one_percent"),
    )


def _best_first(
    study: Study, numbers: Iterable[int], figure: Callable[[int], Estimate]
) -> list[int]:
    """These systems by a figure. Names break a tie, so that the order given cannot matter."""

    def rank(number: int) -> tuple[bool, float, str]:
        value = figure(number).value
        return value is not None, value or 0, system_name(study.plan.systems[number])

    return sorted(numbers, key=rank, reverse=True)


def _system(study: Study, number: int, leader: int) -> Data:
    system = study.plan.systems[number]
    return {
        "name": system_name(system),
        "count": count_text(system.count),
        **with_errors(
            system_ev=study.system_ev(number),
            gain=study.totals.mean(f"gain_{number}"),
            playing_efficiency=study.playing_efficiency(number),
            lead_over_first=study.playing_efficiency(number, less=study.plan.with_indices[0]),
            playing_efficiency_difference=study.playing_efficiency(number, less=leader),
        ),
        "leader": system_name(study.plan.systems[leader]),
    }


def _like_with_like(study: Study) -> Data:
    """Every system with its own bets, from the one that captures most down."""
    plan = study.plan
    order = _best_first(
        study, range(len(plan.systems)), lambda n: study.share_captured(system_way(n))
    )
    sizes = {len(system.indices.plays) for system in plan.systems}
    return {
        "index_plays": sizes.pop() if len(sizes) == 1 else None,
        "spread": plan.spread,
        "ranking": [_ranked(study, number, order[0]) for number in order],
    }


def _ranked(study: Study, number: int, leader: int) -> Data:
    system, way = study.plan.systems[number], system_way(number)
    return {
        "name": system_name(system),
        "count": count_text(system.count),
        "count_name": system.count.name,
        "index_plays": len(system.indices.plays),
        **bets_data(study.plan.compared_bets[number]),
        **with_errors(
            average_bet=study.totals.mean(f"{way}_bet"),
            expected=study.totals.mean(f"{way}_expected"),
            at_equal_risk=study.at_equal_risk(way),
            share_captured=study.share_captured(way),
            share_captured_difference=study.share_captured(way, less=system_way(leader)),
        ),
    }


def _depth(study: Study, band: int, totals: ShoeTotals) -> Data:
    first, beyond = (-(-edge * study.plan.cut_card // DEPTH_BANDS) for edge in (band, band + 1))
    return {"from_card": first, "to_card": beyond - 1, "rounds": totals.rounds, **_edges(totals)}


def _against_play(totals: ShoeTotals) -> Data:
    return {
        "rounds": totals.rounds,
        "rounds_played": totals.rounds * REPLAYS,
        **with_errors(
            predicted=totals.mean("perfect"),
            won=totals.mean("replayed"),
            difference=totals.estimate(lambda mean: mean["replayed"] - mean["perfect"]),
        ),
    }


def _edge_band(band: int, totals: ShoeTotals) -> Data:
    bounds = [None, *np.round(EDGE_BOUNDS, 6).tolist(), None]
    return {"above": bounds[band], "up_to": bounds[band + 1], **_against_play(totals)}


def _betting(study: Study, way: BettingWay) -> Data:
    return with_errors(
        average_bet=study.totals.mean(f"{way}_bet"),
        expected=study.totals.mean(f"{way}_expected"),
        actual=study.totals.mean(f"{way}_actual"),
        sd=study.betting_sd(way),
        at_equal_risk=study.at_equal_risk(way),
        share_captured=study.share_captured(way),
    )


def flat_rows(part: Data, path: tuple[str, ...] = ()) -> Iterator[Data]:
    """One row for each figure of a report, with its error, for a spreadsheet."""
    for name, value in part.items():
        if isinstance(value, list):
            for number, entry in enumerate(value, 1):
                yield from flat_rows(entry, (*path, f"{name} {number}"))
        elif isinstance(value, dict):
            yield from flat_rows(value, (*path, name))
        elif not name.endswith("_error"):
            error = part.get(f"{name}_error")
            yield {"part": ", ".join(path), "figure": name, "value": value, "error": error}
