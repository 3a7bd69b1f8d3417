"""The chaos run: rounds of faults under load, then the accounts. tests/chaos/run starts it."""

import argparse
import json
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from random import Random, SystemRandom
from typing import Any

from faults import FAULTS, Fault, Target, rounds
from process import Process, Trouble
from stack import PARTITIONS, WORKERS, Stack

STALL_LIMIT_S = 30
STALL_GIVE_UP_S = 120
SETTLE_S = 240
LOAD = ("--servers", 6, "--players", 300, "--pause-ms", 3500, "--actions", 1_000_000)


@dataclass
class Report:
    seed: int
    commands: int = 0
    faults: int = 0
    lost: int = 0
    duplicated: int = 0
    violations: int = 0
    longest_stall_s: float = 0
    audit_events: int = 0
    seconds: int = 0
    faults_by_kind: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not (self.lost or self.duplicated or self.violations or self.problems)


def parse_json(what: str, text: str, errors: str) -> dict[str, Any]:
    try:
        document: dict[str, Any] = json.loads(text)
    except ValueError:
        raise Trouble(f"{what} printed no JSON: {errors[-2000:]}") from None
    return document


class Run:
    def __init__(self, stack: Stack, seed: int, kinds: list[Fault]) -> None:
        self.stack = stack
        self.random = Random(seed)
        self.rounds = rounds(self.random, kinds)
        self.report = Report(seed)
        self.started = time.monotonic()

    def say(self, text: str) -> None:
        print(f"{time.strftime('%H:%M:%S', time.gmtime())}  {text}", file=sys.stderr, flush=True)

    def await_answers(self, worker: str, since: float) -> float:
        """Seconds until each partition has answered. Any worker refuses a command with no body."""
        lines = "".join(
            json.dumps({"header": {"subject": f"$p{partition}"}}) + "\n"
            for partition in range(PARTITIONS)
        )
        while time.monotonic() < since + STALL_GIVE_UP_S:
            sent = self.stack.cli("send", worker, "--wait", "--json", lines=lines)
            if len(parse_json("send", sent.stdout, sent.stderr).get("results", [])) == PARTITIONS:
                return time.monotonic() - since
            self.stack.require_alive()
            time.sleep(0.2)
        raise Trouble(f"A partition of {worker} has not answered for {STALL_GIVE_UP_S} s.")

    def stall(self) -> tuple[float, str]:
        since = time.monotonic()
        with ThreadPoolExecutor(len(WORKERS)) as pool:
            return max(pool.map(lambda name: (self.await_answers(name, since), name), WORKERS))

    def inject(self, afterwards: ExitStack) -> None:
        hand = next(self.rounds)
        workers = self.random.sample(WORKERS, len(hand))
        kafka_is_faulty = any(fault.part == "kafka" for fault in hand)
        with ExitStack() as faults:
            for fault, worker in zip(hand, workers):
                target = Target(self.stack, self.random, worker, kafka_is_faulty, afterwards)
                detail = faults.enter_context(fault.inject(target))
                self.say(f"{fault.name} {detail}")
                self.report.faults += 1
                self.report.faults_by_kind[fault.name] += 1
                time.sleep(self.random.uniform(0, 0.7))
            time.sleep(max(self.random.uniform(0.5, 6), *(fault.least_s for fault in hand)))

    def play_round(self) -> None:
        with ExitStack() as afterwards:
            self.inject(afterwards)
            seconds, worker = self.stall()
        self.say(f"  all partitions answer {seconds:.1f} s after the faults ended; {worker} last")
        self.report.longest_stall_s = max(self.report.longest_stall_s, round(seconds, 1))
        if seconds > STALL_LIMIT_S:
            self.report.problems.append(f"A partition of {worker} stalled for {seconds:.1f} s.")
        self.stack.await_whole()
        time.sleep(self.random.uniform(1, 4))
        self.stack.require_alive()

    def start_network(self) -> Process:
        seed = self.random.randrange(2**31)
        flags = ("--seed", seed, "--timeout", SETTLE_S, "--json", "--alone", *LOAD)
        network = self.stack.add(
            f"simulate-{seed}", [self.stack.binaries / "lootworks", "simulate", *flags]
        )
        network.output = network.log.with_suffix(".json")
        network.start()
        time.sleep(5)
        return network

    def settle(self, network: Process) -> None:
        """The simulated servers compare what they hold with the ledgers and the audit log."""
        self.say("settling")
        network.send(signal.SIGINT)
        status = network.wait(2 * SETTLE_S)
        summary = parse_json("simulate", network.output.read_text(), network.log.read_text())
        if "commands" not in summary:
            raise Trouble(f"simulate failed: {summary.get('error')}")
        self.report.commands += summary["commands"]
        self.report.lost += summary["lost"]
        self.report.duplicated += summary["duplicated"]
        self.report.problems += summary["problems"]
        if status != 0:
            raise Trouble(f"simulate ended with status {status}: {summary.get('error')}")

    def verify(self) -> None:
        # A late wake-up can put a command in flight. A true violation is still there afterwards.
        for _ in range(3):
            self.stall()
            verified = self.stack.cli("verify", "--settled", "--json")
            if verified.returncode == 0:
                break
        summary = parse_json("verify", verified.stdout, verified.stderr)
        if not summary.get("events"):
            raise Trouble(f"verify checked no event: {verified.stderr}")
        self.report.audit_events = summary["events"]
        self.report.violations = len(summary["violations"])
        self.report.problems += [json.dumps(found) for found in summary["violations"][:20]]
        if verified.returncode != 0:
            raise Trouble(f"verify ended with status {verified.returncode}: {verified.stderr}")

    def play(self, faults: int, commands: int) -> None:
        self.say(f"seed {self.report.seed}: starting the cluster in {self.stack.folder}")
        self.stack.start()
        self.stall()
        while self.report.faults < faults or self.report.commands < commands:
            network = self.start_network()
            self.play_round()
            while self.report.faults < faults:
                self.play_round()
            self.settle(network)
            faults = self.report.faults + (3 if self.report.commands < commands else 0)
        self.verify()
        self.stack.require_alive()


def fault_kinds(text: str) -> list[Fault]:
    known = {fault.name: fault for fault in FAULTS}
    for name in text.split(","):
        if name not in known:
            raise argparse.ArgumentTypeError(
                f"no fault is '{name}'. Choose from: {' '.join(known)}"
            )
    return [known[name] for name in dict.fromkeys(text.split(","))]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tests/chaos/run", usage="see %(prog)s --help", add_help=False, allow_abbrev=False
    )
    parser.add_argument("--seed", type=int, default=SystemRandom().randrange(1_000_000))
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--short", action="store_true")
    parser.add_argument("--only", type=fault_kinds, default=FAULTS)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--parse-only", action="store_true")
    return parser.parse_args()


def show(report: Report) -> None:
    print(f"Seed {report.seed}, {report.seconds} s")
    for name in ("commands", "faults", "audit_events", "lost", "duplicated", "violations"):
        print(f"  {name.replace('_', ' '):<14}{getattr(report, name):>10,}")
    print(f"  {'longest stall':<14}{report.longest_stall_s:>8.1f} s")
    for problem in report.problems:
        print(problem)
    print("Nothing was lost or paid twice." if report.passed else "The run FAILED.")


def main() -> int:
    options = parse_arguments()
    if options.parse_only:
        return 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = Path(tempfile.mkdtemp(prefix="lootworks-chaos."))
    run = Run(Stack(folder, options.bin.resolve()), options.seed, options.only)
    report = run.report
    try:
        run.play(*((len(options.only), 1000) if options.short else (50, 100_000)))
    except Trouble as trouble:
        report.problems.append(str(trouble))
    except KeyboardInterrupt:
        report.problems.append("The run was interrupted.")
    finally:
        run.stack.stop()
    report.seconds = round(time.monotonic() - run.started)

    if options.json:
        print(json.dumps(vars(report) | {"passed": report.passed}))
    else:
        show(report)
    if report.passed:
        shutil.rmtree(folder)
    else:
        run.say(f"the logs and the data are in {folder}")
    return 0 if report.passed else 1


if __name__ == "__main__":
    sys.exit(main())
