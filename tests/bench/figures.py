"""The figures that a run reports: how each comes from the samples, and its target."""

from dataclasses import dataclass

from network import Json
from peer import STREAMS
from samples import BARE_LOOP, OURS, Samples, Series


@dataclass(frozen=True)
class Figure:
    """One of our measures, or its ratio to the best variant of another side."""

    key: str
    part: str
    meaning: str
    ours: str
    against: str = ""  # A side.
    theirs: str = ""  # That side's measure, if it has another name than ours.
    inverted: bool = False  # The ratio is theirs over ours, and their lowest value is their best.
    at_least: float | None = None
    at_most: float | None = None


# fmt: off
FIGURES = (
    Figure("cpu_ratio_vs_streams_with_redis", "blocks",
           "Block breaks for each CPU-second, with Redis's",
           "blocks_per_cpu_second_with_redis", STREAMS, "blocks_per_cpu_second", at_least=2),
    Figure("cpu_ratio_vs_streams", "blocks", "The same, for the worker alone",
           "blocks_per_cpu_second", STREAMS),
    Figure("cpu_ratio_vs_bare_loop", "blocks", "The worker alone, against the bare loop",
           "blocks_per_cpu_second", BARE_LOOP, at_least=0.55),
    Figure("drain_ratio_vs_streams", "blocks", "Block breaks a second, from a backlog",
           "blocks_per_second", STREAMS, at_least=2),
    Figure("broker_cpu_ratio_vs_streams", "blocks", "The broker's CPU for each of them, in µs",
           "blocks_broker_cpu_us", STREAMS, inverted=True),
    Figure("disk_ratio_vs_streams", "blocks", "The broker's disk for each of them, in bytes",
           "blocks_disk_bytes", STREAMS, inverted=True),
    Figure("p99_ratio_vs_streams", "latency", "Command to result at 5,000 a second, p99 in ms",
           "paced_p99_ms", STREAMS, inverted=True, at_least=1.25),
    Figure("p50_ratio_vs_streams", "latency", "The same, p50 in ms",
           "paced_p50_ms", STREAMS, inverted=True),
    Figure("p99_ms", "latency", "The p99 against a game tick, in ms", "paced_p99_ms", at_most=50),
    Figure("rebuild_ratio_vs_streams", "rebuild", "Rebuilding 1,000,000 players, in seconds",
           "rebuild_seconds", STREAMS, inverted=True, at_least=1),
    Figure("memory_ratio_vs_streams", "rebuild", "Peak memory for them, with Redis's, in MiB",
           "memory_mib", STREAMS, inverted=True),
    Figure("worker_rss_mib", "rebuild", "The worker's own peak, in MiB",
           "worker_rss_mib", at_most=64),
    Figure("redis_bytes_per_player", "rebuild", "Redis for a ranked player, in bytes",
           "redis_bytes_per_player"),
    Figure("growth_ratio_with_redis", "growth",
           "Block breaks for each CPU-second, with Redis's: 1,000,000 players against 10,000",
           "many_per_cpu_second_with_redis", OURS, "few_per_cpu_second_with_redis",
           inverted=True, at_most=1.25),
    Figure("growth_ratio", "growth", "The same, for the worker alone",
           "many_per_cpu_second", OURS, "few_per_cpu_second", inverted=True),
    Figure("query_p50_ratio", "queries", "A read against a write, p50 in ms",
           "read_p50_ms", OURS, "write_p50_ms", at_most=0.4),
    Figure("disk_bytes_per_block", "miners", "Disk for a miner's block, in bytes",
           "disk_bytes_per_block", at_most=35),
    Figure("redis_bytes_per_opening", "receipts", "Redis for a settled opening, in bytes",
           "redis_bytes_per_opening", at_most=50),
    Figure("disk_bytes_per_opening", "receipts", "Disk for an opening, in bytes",
           "disk_bytes_per_opening"),
    Figure("idle_cpu_percent", "idle", "An idle worker, in percent of a core",
           "idle_cpu_percent", at_most=1),
    Figure("takeover_ratio_vs_streams", "takeover", "The longest wait in a takeover, in ms",
           "takeover_ms", STREAMS, inverted=True),
    Figure("grants_cpu_ratio_vs_streams", "grants", "Key grants for each CPU-second of the worker",
           "grants_per_cpu_second", STREAMS, at_least=2),
    Figure("grants_cpu_ratio_vs_streams_with_redis", "grants", "The same, with Redis's",
           "grants_per_cpu_second_with_redis", STREAMS, "grants_per_cpu_second"),
    Figure("delivery_p99_ms", "crates", "Reveal to delivery at 500 openings a second, p99 in ms",
           "delivery_p99_ms", at_most=100),
)
# fmt: on


def spread(value: float, turns: list[float]) -> Json:
    ends = {"value": value, "min": min(value, *turns), "max": max(value, *turns)}
    return {name: round(end, 3) for name, end in ends.items()} | {"turns": len(turns)}


def best_rival(figure: Figure, samples: Samples) -> tuple[str, Series]:
    name = figure.theirs or figure.ours
    rivals = [
        (who, measures[name])
        for who, measures in samples.items()
        if who.startswith(figure.against) and name in measures
    ]
    return (min if figure.inverted else max)(rivals, key=lambda rival: rival[1].value)


def judge(figure: Figure, samples: Samples) -> Json:
    """A ratio's range is over the rounds, each of which pairs one turn of both sides."""
    ours = samples[OURS][figure.ours]
    value, turns = ours.value, ours.turns
    found: Json = {"meaning": figure.meaning}
    if figure.against:
        who, theirs = best_rival(figure, samples)
        above, below = (theirs, ours) if figure.inverted else (ours, theirs)
        value = above.value / below.value
        turns = [one / other for one, other in zip(above.turns, below.turns)]
        found |= {"ours": round(ours.value, 3), "theirs": round(theirs.value, 3), "against": who}
    if figure.at_least is not None:
        found |= {"target": f"at least {figure.at_least}", "met": value >= figure.at_least}
    if figure.at_most is not None:
        found |= {"target": f"at most {figure.at_most}", "met": value <= figure.at_most}
    return spread(value, turns) | found
