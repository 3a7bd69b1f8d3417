"""Turns samples into medians, spreads and the figures that have targets."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from network import Json
from parts import STREAMS

Samples = Mapping[str, Mapping[str, Sequence[float]]]
Medians = dict[str, float]

COMPARISONS = {
    "at least": operator.ge,
    "at most": operator.le,
    "under": operator.lt,
    "over": operator.gt,
}


def best_latency(peer: Medians) -> tuple[float, int]:
    """The peer's lowest p99, and the commit interval that gave it."""
    found = [(ms, int(name.split("_")[1])) for name, ms in peer.items() if name.endswith("_p99_ms")]
    if not found:
        raise KeyError("p99_ms")
    return min(found)


@dataclass(frozen=True)
class Figure:
    key: str
    compute: Callable[[Medians, Medians], float]  # From a build's medians and the peer's.
    target: tuple[str, float] | None = None


def own(name: str) -> Callable[[Medians, Medians], float]:
    return lambda ours, _: ours[name]


def own_ratio(above: str, below: str) -> Callable[[Medians, Medians], float]:
    return lambda ours, _: ours[above] / ours[below]


def against_peer(name: str, suffix: str = "") -> Callable[[Medians, Medians], float]:
    return lambda ours, peer: ours[name + suffix] / peer[name]


FIGURES = (
    Figure("cpu_ratio_vs_streams", against_peer("blocks_per_cpu_second"), ("at least", 2)),
    Figure("cpu_ratio_vs_streams_with_redis", against_peer("blocks_per_cpu_second", "_with_redis")),
    Figure("grants_cpu_ratio_vs_streams", against_peer("grants_per_cpu_second"), ("at least", 2)),
    Figure(
        "grants_cpu_ratio_vs_streams_with_redis",
        against_peer("grants_per_cpu_second", "_with_redis"),
    ),
    Figure(
        "cpu_ratio_vs_bare_loop",
        own_ratio("blocks_per_cpu_second", "bare_loop_per_cpu_second"),
        ("at least", 0.5),
    ),
    Figure("worker_rss_mib", own("rss_mib"), ("at most", 64)),
    Figure("p99_ms", own("paced_p99_ms"), ("at most", 50)),
    Figure("streams_p99_ms", lambda _, peer: best_latency(peer)[0]),
    Figure("streams_commit_interval_ms", lambda _, peer: best_latency(peer)[1]),
    Figure(
        "p99_ratio_vs_streams",
        lambda ours, peer: best_latency(peer)[0] / ours["paced_p99_ms"],
        ("over", 1),
    ),
    Figure("delivery_p99_ms", own("delivery_p99_ms"), ("at most", 100)),
    Figure(
        "growth_ratio",
        own_ratio("uncached_few_per_cpu_second", "uncached_many_per_cpu_second"),
        ("at most", 1.25),
    ),
    Figure(
        "growth_ratio_with_redis",
        own_ratio(
            "uncached_few_per_cpu_second_with_redis", "uncached_many_per_cpu_second_with_redis"
        ),
    ),
    Figure(
        "takeover_ratio_vs_streams",
        lambda ours, peer: peer["takeover_ms"] / ours["takeover_ms"],
        ("at least", 10),
    ),
    Figure("idle_cpu_percent", own("idle_cpu_percent"), ("under", 1)),
    Figure("redis_bytes_per_player", own("redis_bytes_per_player")),
    Figure("audit_bytes_per_event", own("blocks_audit_bytes_per_event")),
    Figure("rebuild_seconds", own("rebuild_seconds")),
)


def medians(samples: Samples, who: str) -> Medians:
    return {name: median(values) for name, values in samples.get(who, {}).items()}


def figures(samples: Samples, build: str) -> Json:
    """Less those whose part was not run."""
    found: Json = {}
    missed = []
    for figure in FIGURES:
        try:
            value = figure.compute(medians(samples, build), medians(samples, STREAMS))
        except KeyError:
            continue
        found[figure.key] = round(value, 3)
        if figure.target is not None and not COMPARISONS[figure.target[0]](value, figure.target[1]):
            missed.append(figure.key)
    return found | {"missed": missed}


def spread(values: Sequence[float]) -> Json:
    ends = {"median": median(values), "min": min(values), "max": max(values)}
    return {name: round(value, 3) for name, value in ends.items()} | {"runs": len(values)}


def summarise(samples: Samples, builds: Sequence[str]) -> Json:
    return figures(samples, builds[-1]) | {
        "librdkafka": builds[-1],
        "builds": {build: figures(samples, build) for build in builds},
        "measures": {
            who: {name: spread(runs) for name, runs in of.items()} for who, of in samples.items()
        },
    }


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def cell(found: Json, key: str) -> str:
    value = number(found[key]) if key in found else ""
    return f"{value:>10}{' MISSED' if key in found['missed'] else '':7}"


def as_text(summary: Json) -> str:
    lines = []
    for who, measures in summary["measures"].items():
        lines += ["", f"{who:46}{'median':>10}   range"]
        for name, ends in measures.items():
            middle, low, high = (number(ends[end]) for end in ("median", "min", "max"))
            lines.append(f"  {name:44}{middle:>10}   {low} to {high}")
    builds = summary["builds"]
    lines += ["", f"{'':46}{''.join(f'{build:>10}       ' for build in builds)}target"]
    for figure in (figure for figure in FIGURES if figure.key in summary):
        cells = [cell(found, figure.key) for found in builds.values()]
        target = "" if figure.target is None else f"{figure.target[0]} {figure.target[1]}"
        lines.append(f"  {figure.key:44}{''.join(cells)}{target}".rstrip())
    return "\n".join(lines[1:])
