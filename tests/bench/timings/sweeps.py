"""Work on many rows at once, while bystanders keep asking the worker that does it."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Callable

import inputs
from inputs import player
from stack import SUITES, Failure, Stack, wait_until
from verbs import WHY

WARM_ROUNDS = 5


def beside(stack: Stack, name: str, worker: str, sweep: Callable[[], object]) -> None:
    with subprocess.Popen(
        [SUITES / "bench_bystander", worker],
        env=stack.environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as bystander:
        assert bystander.stdout is not None
        for _ in range(WARM_ROUNDS):
            bystander.stdout.readline()
        stack.forget_peak(f"worker-{worker}")
        before = time.monotonic()
        sweep()
        took_ms = (time.monotonic() - before) * 1000
        waits = [float(line) for line in bystander.communicate()[0].split()]
    if bystander.returncode != 0 or not waits:
        raise Failure(f"The {worker} worker did not answer during {name}.")
    stack.record(
        name,
        {
            "ms": took_ms,
            "median_wait_ms": statistics.median(waits),
            "longest_wait_ms": max(waits),
            "mib": stack.peak_mib(f"worker-{worker}"),
        },
    )


def verb_beside(stack: Stack, worker: str, words: str, arguments: str) -> None:
    beside(stack, f"`{words}`", worker, lambda: stack.verb(words, arguments, None))
    stack.verbs_run.add(words)


def no_sweep(stack: Stack) -> None:
    beside(stack, "No sweep, for comparison", "fragments", lambda: time.sleep(2))


def season(stack: Stack) -> None:
    verb_beside(stack, "fragments", "season start", f"spring --reset fragments {WHY}")
    verb_beside(stack, "fragments", "season undo", f"spring {WHY}")


def second_import(stack: Stack) -> None:
    verb_beside(stack, "enchant", "import players", "players.csv --source another-server")


def erasure(stack: Stack) -> None:
    verb_beside(stack, "crates", "player erase", f"{player(3)} {WHY}")


def fill_the_erased(stack: Stack) -> None:
    give = {"crate": "vote", "amount": 1}
    stack.flood(
        "crates", [stack.command(player(3), "giveKeys", give) for _ in range(stack.size.backlog)]
    )


def reload_with(stack: Stack, realms: list[str], separate: list[str]) -> None:
    inputs.write(stack.config / "realms.yml", {"realms": realms, "separate": separate})
    stack.note_config()
    verb_beside(stack, "crates", "reload", "")


def realms(stack: Stack) -> None:
    reload_with(stack, ["survival", "skyblock", "prison"], ["fragments"])
    verb_beside(stack, "fragments", "realms split", f"fragments --into prison {WHY}")
    reload_with(stack, ["survival", "skyblock"], ["fragments"])
    verb_beside(stack, "fragments", "realms retire", f"prison --into survival {WHY}")
    reload_with(stack, ["survival", "skyblock"], [])
    verb_beside(stack, "fragments", "realms merge", f"fragments {WHY}")


def push(stack: Stack) -> None:
    pushed = shutil.copytree(stack.config, stack.folder / "pushed")
    inputs.write(pushed / "crates/new.yml", (pushed / "crates/extra0.yml").read_text())
    verb_beside(stack, "crates", "config push", f"pushed {WHY}")
    stack.part = "verbs"
    stack.attempt(Stack.verb, "config history")
    stack.attempt(Stack.verb, "config pull", "pulled")
    stack.part = "sweeps"
    verb_beside(stack, "crates", "config rollback", f"--to-folders {WHY}")


def mass_expiry(stack: Stack) -> None:
    """Many players reserve an opening at once, and none reveals it."""
    numbers = range(100, 100 + stack.size.openings)
    stack.flood(
        "crates", [stack.command(player(n), "reserveOpening", {"crate": "quick"}) for n in numbers]
    )

    def all_expired() -> bool:
        last = [stack.command(player(n), "getCrateStats", {"crate": "quick"}) for n in numbers[-8:]]
        return not any("openingId" in each["crateStats"] for each in stack.send("crates", last))

    beside(
        stack,
        "Openings expire together",
        "crates",
        lambda: wait_until("the openings expired", all_expired),
    )


STEPS = [no_sweep, season, second_import, fill_the_erased, erasure, mass_expiry, realms, push]
