"""Fills the network: the import, both clients, a busy player, and a boss with many attackers."""

import json
import subprocess
import sys

import inputs
from inputs import ROOT, player
from stack import Failure, Json, Stack, find

BUSY = player(1)
JAR = ROOT / "clients/java/example/target/example-server.jar"


def import_players(stack: Stack) -> None:
    inputs.balances(stack.folder / "players.csv", stack.size)
    stack.verb("import players", "players.csv --dry-run", "dry run")
    stack.verb("import players", "players.csv --request-id the-import")


def c_client(stack: Stack) -> None:
    arguments = f"--players {stack.size.online} --servers 3 --pause-ms 100 --seed 7 --alone"
    stack.verb("simulate", arguments, "the C client")


def build_java() -> None:
    command = [
        "mvn",
        "--quiet",
        "--batch-mode",
        "--file",
        str(ROOT / "clients/java"),
        "--projects",
        "example",
        "--also-make",
        "-Dmaven.test.skip",
        "package",
    ]
    subprocess.run(command, stdout=sys.stderr, check=True)


def java_client(stack: Stack) -> None:
    source = ROOT / "tests/bench/timings/ClientTiming.java"
    quiet = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"
    output, _ = stack.measure(["java", quiet, "-cp", JAR, source, stack.size.online, "journal"])
    for line in output.read_text().splitlines():
        figures = json.loads(line)
        stack.record(figures.pop("name"), figures)


def join(stack: Stack, number: int) -> Json:
    return stack.command(
        player(number), "claimPlayer", {"name": f"Player{number}"}, realm="survival"
    )


def joins(stack: Stack) -> None:
    numbers = range(100 + stack.size.online, 100 + 2 * stack.size.online)
    stack.flood("mailbox", [join(stack, number) for number in numbers], "Everybody joins")


def busy_player(stack: Stack) -> None:
    """One player gets many orders while offline, opens as many crates, and then joins."""
    count = stack.size.backlog
    give = {"crate": "grand", "amount": 1}
    stack.flood("crates", [stack.command(BUSY, "giveKeys", give) for _ in range(count)])
    opening = {"crate": "grand", "revealNow": True}
    commands = [
        stack.command(BUSY, "reserveOpening", opening, realm="survival") for _ in range(count)
    ]
    stack.flood("crates", commands, "One player opens the large crate")
    stack.send("mailbox", [join(stack, 1)], "a join with a full mailbox")
    stack.send("mailbox", [stack.command(BUSY, "releasePlayer", {}, realm="survival")])


def openings(stack: Stack) -> None:
    opening = {"crate": "grand", "revealNow": True}
    numbers = range(stack.size.stored - stack.size.openings, stack.size.stored)
    commands = [
        stack.command(player(n), "reserveOpening", opening, realm="survival") for n in numbers
    ]
    stack.flood("crates", commands, "Many players open the large crate")


def raid(stack: Stack) -> None:
    """Everybody hits the boss five times, and then the last hit kills it."""
    spawn = {"boss": "zombie0.yml", "location": {"world": "world"}}
    [spawned] = stack.send("boss", [stack.command("raid", "spawn", spawn, realm="survival")])
    body = find(spawned, "body")

    def hit(number: int, damage: float) -> Json:
        hits = [{"body": body, "player": player(100 + number), "damage": damage}]
        return stack.command("raid", "hit", {"hits": hits}, realm="survival")

    attackers = stack.size.attackers
    stack.flood(
        "boss",
        [hit(i % attackers, 0.2 / attackers) for i in range(5 * attackers)],
        "A boss takes five hits from each attacker",
    )
    stack.verb("boss show", "raid")
    stack.verb("boss encounters")
    [last] = stack.send("boss", [hit(0, 1e9)], "the boss dies")
    if "refusal" in last["header"]:
        raise Failure(f"The boss did not die: {last}")


STEPS = [c_client, joins, busy_player, openings, raid]
