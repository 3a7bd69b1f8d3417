"""The upgrade from the last release, under load. tests/chaos/upgrade starts it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from process import Process, Trouble, wait_for
from stack import WORKERS

PATIENCE_S = 180
LOAD = ("--servers", 3, "--players", 100, "--pause-ms", 1500, "--actions", 1_000_000)
PLAYERS = ("Alpha", "Beta")
# What the release's example server says when a player has succeeded at each action.
SUCCESSES = (
    "mine: earns",
    "crate: wins",
    "enchant: ends",
    "repair: mends",
    "scrap: makes",
    "skill: reaches",
    "boss: slays",
)
BUYER = "00000000-0000-4000-8000-0000000000b1"
ORDERS = (
    ("crate", "give", "vote", 3, BUYER, "--request-id", "order-1"),
    ("coins", "give", 500, BUYER, "--request-id", "order-1"),
    ("fragments", "give", 7, BUYER, "--request-id", "order-2"),
    ("item", "give", "elite_lucky_ticket", 1, BUYER, "--request-id", "order-3"),
    ("crate", "give", "vote", 2, "Latecomer", "--request-id", "order-4"),
)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Upgrade:
    def __init__(self, release: Path, new: Path, folder: Path) -> None:
        self.release = release
        self.old = release / "build/bin"
        self.new = new
        self.folder = folder
        self.processes: list[Process] = []
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("LOOTWORKS_")}
        self.environment |= {
            "LOOTWORKS_LOCAL_DIR": str(folder / "stack"),
            "LOOTWORKS_LOG_FORMAT": "text",
            "LOOTWORKS_TOPICS_PARTITIONS": "2",
        }
        self.instances: list[tuple[str, Process]] = []
        self.upgraded: list[Process] = []
        self.stopped_at_new_rows = 0

    def call(self, *arguments: object, check: bool = True) -> str:
        words = [str(word) for word in arguments]
        done = subprocess.run(
            words, env=self.environment, capture_output=True, text=True, check=False
        )
        if done.returncode not in ((0,) if check else (0, 1)):
            said = done.stdout[-2000:] + done.stderr[-2000:]
            raise Trouble(f"{' '.join(words)} ended with status {done.returncode}: {said}")
        return done.stdout

    def cli(self, binaries: Path, *arguments: object, check: bool = True) -> dict[str, Any]:
        text = self.call(binaries / "lootworks", *arguments, "--json", check=check)
        document: dict[str, Any] = json.loads(text)
        return document

    def start(self, name: str, arguments: Sequence[object], console: bool = False) -> Process:
        process = Process(name, self.folder, arguments, self.environment)
        process.has_console = console
        if not console:
            process.output = process.log.with_suffix(".out")
        self.processes.append(process)
        process.start()
        return process

    def start_instance(self, binaries: Path, worker: str, name: str) -> Process:
        return self.start(name, [binaries / f"lootworks-{worker}", "--instance", name])

    def await_ready(self, worker: str, *names: str) -> None:
        def are_ready() -> bool:
            status = self.cli(self.new, "status", worker, check=False)
            listed = status["workers"][0]["instances"] if status.get("workers") else []
            return set(names) <= {entry["instance"] for entry in listed if entry["ready"]}

        wait_for(f"{' and '.join(names)} served", PATIENCE_S, are_ready)

    def start_release(self) -> None:
        local = self.release / "deploy/local"
        self.call(local, "up", "--port", "auto", "--workers", "none", "--bin", self.old)
        self.environment |= dict(line.split("=", 1) for line in self.call(local, "env").split())
        self.call(self.old / "lootworks", "topics", "create")
        for worker in WORKERS:
            for number in (1, 2):
                instance = self.start_instance(self.old, worker, f"{worker}-old-{number}")
                self.instances.append((worker, instance))
        for worker in WORKERS:
            self.await_ready(worker, f"{worker}-old-1", f"{worker}-old-2")

    def replace(self, worker: str, old: Process) -> None:
        """As the manual says: start the new one, wait until it is ready, then stop the old one."""
        name = old.name.replace("-old-", "-new-")
        self.upgraded.append(self.start_instance(self.new, worker, name))
        self.await_ready(worker, name)
        old.send(signal.SIGTERM)
        status = old.wait(PATIENCE_S)
        # The release stops by itself, with nothing changed, at a row that it does not know.
        if status == 78 and "does not know" in old.log.read_text():
            self.stopped_at_new_rows += 1
        elif status != 0:
            raise Trouble(f"{old.name} ended with status {status}: see {old.log}")
        self.await_ready(worker, name)
        say(f"{name} has replaced {old.name}")

    def grow(self) -> int:
        """Doubles the partitions as the manual says. Returns the pause in seconds."""
        began = time.monotonic()
        for instance in self.upgraded:
            instance.send(signal.SIGTERM)
        if any(instance.wait(PATIENCE_S) != 0 for instance in self.upgraded):
            raise Trouble("An instance did not stop cleanly before the growth.")
        answer = self.cli(self.new, "topics", "grow", 4, check=False)
        say(f"topics grow, after {time.monotonic() - began:.1f} s: {answer}")
        for instance in self.upgraded:
            instance.start()
        for worker in WORKERS:
            self.await_ready(worker, f"{worker}-new-1", f"{worker}-new-2")
        if "has not reached every partition" in answer.get("error", ""):
            return self.grow()
        if "error" in answer:
            raise Trouble(answer["error"])
        return round(time.monotonic() - began)

    @staticmethod
    def await_every_success(server: Process) -> None:
        before = len(server.logged())
        wait_for(
            "the release's Java client had succeeded at every action",
            PATIENCE_S,
            lambda: all(success in server.logged()[before:] for success in SUCCESSES),
        )

    def audit(self, worker: str) -> list[dict[str, Any]]:
        lines = self.call(self.new / "lootworks", "tail", worker, "audit", "--all", "--no-follow")
        return [json.loads(line) for line in lines.splitlines()]

    def compare_saves(self) -> int:
        """The Java server's saves name each delivery that it gave and each stake that it took."""
        saves = list((self.folder / "saves").glob("*.player"))
        if len(saves) != len(PLAYERS):
            raise Trouble(f"The Java server saved {len(saves)} players.")
        players = {save.stem for save in saves}
        lines = (line for save in saves for line in save.read_text().splitlines())
        saved = Counter(line for line in lines if line.startswith(("got ", "staked ")))
        audited: Counter[str] = Counter()
        for event in (e for name in WORKERS for e in self.audit(name) if e["subject"] in players):
            if any(flow["kind"] == "FLOW_KIND_STAKED" for flow in event.get("flows", [])):
                audited[f"staked {event['requestId']}"] += 1
            for step in event.get("deliverySteps", []):
                if step["kind"] == "DELIVERY_STEP_KIND_CONFIRMED":
                    audited[f"got {step['deliveryId']}"] += 1
        if saved != audited or not saved or max(saved.values()) > 1:
            raise Trouble(f"Only saved: {saved - audited}. Only audited: {audited - saved}.")
        for player in players:
            if self.cli(self.new, "cases", "list", player)["cases"]:
                raise Trouble(f"The Java server's player {player} has an open case.")
        return len(saved)

    def holdings(self) -> list[object]:
        return [
            self.cli(self.new, "crate", "stats", "vote", BUYER)["keys"],
            self.cli(self.new, "coins", "show", BUYER)["coins"],
            self.cli(self.new, "fragments", "show", BUYER)["thousandths"],
            len(self.cli(self.new, "mailbox", "list", BUYER)["deliveries"]),
            len(self.cli(self.new, "grants", "list")["grants"]),
        ]

    def repeat_orders(self) -> None:
        for binaries in (self.old, self.new):
            for order in ORDERS:
                self.cli(binaries, *order)
        holdings = [str(held) for held in self.holdings()]
        if holdings != ["3", "500", "7000", "1", "1"]:
            raise Trouble(f"After the release's orders were sent again, the buyer has {holdings}.")

    def settle(self, network: Process) -> int:
        network.send(signal.SIGINT)
        status = network.wait(2 * PATIENCE_S)
        summary = json.loads(network.output.read_text())
        if status != 0 or summary["lost"] or summary["duplicated"] or summary["problems"]:
            raise Trouble(f"The release's simulated network ended with {summary}")
        return int(summary["commands"])

    def play(self) -> dict[str, int]:
        say(f"starting the release in {self.folder}")
        self.start_release()
        for order in ORDERS:
            self.cli(self.old, *order)
        network = self.start("simulate", [self.old / "lootworks", "simulate", "--json", *LOAD])
        jar = self.release / "clients/java/example/target/example-server.jar"
        (self.folder / "saves").mkdir()
        server = self.start("java", ["java", "-jar", jar, "java", self.folder / "saves"], True)
        for player in PLAYERS:
            server.type(f"{player} join")
            joined = partial(server.has_logged, f"{player} has joined")
            wait_for(f"{player} had joined", PATIENCE_S, joined)
            server.type(f"{player} play")
        self.await_every_success(server)

        for worker, old in self.instances:
            self.replace(worker, old)
        self.await_every_success(server)
        growth_pause_s = self.grow()
        self.await_every_success(server)

        server.type("stop")
        if server.wait(PATIENCE_S) != 0 or "Exception" in server.log.read_text():
            raise Trouble(f"The release's Java server did not settle: see {server.log}")
        commands = self.settle(network)
        self.repeat_orders()
        for process in self.processes:
            process.require_alive()
        letters = self.cli(self.new, "dead-letters", "list")
        if letters["total"]:
            raise Trouble(f"There are dead letters: {letters}")
        return {
            "instances": len(self.instances),
            "stopped_at_new_rows": self.stopped_at_new_rows,
            "growth_pause_s": growth_pause_s,
            "commands": commands,
            "java_deliveries_and_stakes": self.compare_saves(),
            "audit_events": self.cli(self.new, "verify")["events"],
        }

    def stop(self) -> None:
        for process in reversed(self.processes):
            process.kill()
        self.call(self.release / "deploy/local", "down", check=False)


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = Path(tempfile.mkdtemp(prefix="lootworks-upgrade."))
    upgrade = Upgrade(Path(sys.argv[1]), Path(sys.argv[2]), folder)
    try:
        figures = upgrade.play()
    except Trouble as trouble:
        say(f"{trouble}\nThe upgrade FAILED. The logs and the data are in {folder}.")
        return 1
    finally:
        upgrade.stop()
    shutil.rmtree(folder)
    if "--json" in sys.argv[3:]:
        print(json.dumps(figures))
    else:
        print(", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in figures.items()))
        print("Nothing was lost or paid twice.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
