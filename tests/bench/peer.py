"""The Kafka Streams peer, its variants, and the search for the best of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from network import DICE_SECRET, Json, Network
from process import Process
from programs import ask

STREAMS = "streams"
ASSIGNED = "to PARTITIONS_ASSIGNED"


@dataclass(frozen=True)
class Variant:
    store: str = "memory"
    compression: str = "none"
    threads: int = 1
    batch_bytes: int = 200_000
    commit_ms: int = 100  # The default with exactly_once_v2.

    def __str__(self) -> str:
        return (
            f"{STREAMS}: {self.store}, {self.compression}, threads {self.threads}, "
            f"batch {self.batch_bytes // 1000} kB, commit {self.commit_ms} ms"
        )


def open_peer(
    jvm: Process,
    network: Network,
    variant: Variant,
    worker: str = "fragments",
    config_version: str = "0" * 12,
    standbys: int = 0,
) -> None:
    """Ends what the JVM ran before, and returns once the variant serves that network."""
    ask(
        jvm,
        "open",
        brokers=network.site.brokers,
        prefix=network.prefix,
        worker=worker,
        state_dir=network.site.folder / f"streams-{jvm.name}",
        config_version=config_version,
        dice_secret=DICE_SECRET,
        **asdict(variant),
    )
    ask(jvm, "await", standbys=standbys)


def search(
    first: Variant,
    choices: Mapping[str, Sequence[Any]],
    trial: Callable[[Variant], Json],
    cost: Callable[[Json], float],
) -> dict[Variant, Json]:
    """Changes one setting at a time, starting from the cheapest so far. Returns all trials."""
    tried = {first: trial(first)}
    for setting, values in choices.items():
        for value in values:
            variant = replace(cheapest(tried, cost), **{setting: value})
            tried[variant] = trial(variant)
    return tried


def cheapest(tried: Mapping[Variant, Json], cost: Callable[[Json], float]) -> Variant:
    return min(tried, key=lambda variant: cost(tried[variant]))
