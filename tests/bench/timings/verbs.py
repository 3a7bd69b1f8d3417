"""A step for each verb of the CLI, with what it needs first."""

import json
import re
import time

import inputs
from confluent_kafka.admin import AdminClient
from inputs import player
from play import BUSY
from stack import Stack, find, wait_until

WHY = "--reason benchmark"
OTHER = player(2)


def listed(stack: Stack) -> set[str]:
    """Every verb, from the CLI's own table."""
    manual = stack.verb("manual", "markdown", None).read_text()
    return set(re.findall(r"^### (.+)$", manual, re.MULTILINE))


def run_all(stack: Stack, steps: list[tuple[str, ...]]) -> None:
    """Each step is the verb's words, then any arguments, then any note."""
    for step in steps:
        stack.attempt(Stack.verb, *step)


def offline(stack: Stack) -> None:
    inputs.crazy_crates(stack.folder / "CrazyCrates", stack.size)
    inputs.excellent_crates(stack.folder / "ExcellentCrates", stack.size)
    run_all(
        stack,
        [
            ("check", "config"),
            ("check", "config --against era0", "against the old folder"),
            ("import crates", "CrazyCrates --out crazy", "CrazyCrates"),
            ("import crates", "ExcellentCrates --out excellent", "ExcellentCrates"),
            ("explain", "--config config"),
            ("explain", "--config config --html", "as a page"),
            ("explain boss", "ember_king.yml --config config"),
            ("explain crate", "grand --config config"),
            ("explain enchant", "--weight 10 --config config"),
            ("explain fragments", "--block STONE --config config"),
            ("explain skill", "VeinMiner --config config"),
            ("config show",),
            ("topics acls", "operator"),
            ("help",),
            ("completion", "bash"),
            ("manual", "man"),
        ],
    )


def audit(stack: Stack) -> None:
    run_all(
        stack,
        [
            ("audit index", "", "from nothing"),
            ("audit search", "Player1"),
            ("audit outliers",),
            ("audit export", "--out audit.jsonl"),
            ("audit export", f"--player {BUSY}", "the busy player"),
            ("verify",),
            ("verify", "--file audit.jsonl", "an export"),
            ("report", "--out report.html"),
            ("player history", BUSY),
            ("trace", "step-1"),
            ("tail", "crates audit --all --no-follow"),
            ("fairness show",),
            ("fairness rotate",),
            ("orders remember",),
        ],
    )
    (stack.folder / "audit.jsonl").unlink(missing_ok=True)


def cluster(stack: Stack) -> None:
    stack.verb("doctor", statuses=(0, 1))
    stack.verb("topics accept", "crates", "with nothing to accept", statuses=(0, 1))
    run_all(
        stack,
        [
            ("status",),
            ("topics create",),
            ("topics check",),
            ("pause", WHY),
            ("resume", WHY),
            ("realms show",),
            ("season list",),
        ],
    )


def balances(stack: Stack) -> None:
    run_all(
        stack,
        [
            ("player show", BUSY),
            ("player export", BUSY),
            ("export players", "balances.csv"),
            ("coins give", f"500 {BUSY} --request-id gift-1"),
            ("coins take", f"5 {BUSY} --request-id fine-1"),
            ("undo", f"fine-1 {WHY}"),
            ("coins set", f"0 {BUSY}"),
            ("revoke", f"gift-1 {WHY}"),
            ("debts list",),
            ("debts forgive", f"{BUSY} {WHY}"),
            ("coins show", BUSY),
            ("coins top",),
            ("fragments give", f"5 {BUSY}"),
            ("fragments take", f"1 {BUSY}"),
            ("fragments set", f"900 {BUSY}"),
            ("fragments spend", f"1 {BUSY} {WHY}"),
            ("fragments send", f"1 {BUSY} {OTHER}"),
            ("fragments show", BUSY),
            ("fragments top",),
            ("item give", f"ember_blade 1 {BUSY} --level 10"),
            ("skills select", f"Miner {BUSY}"),
            ("skills set", f"VeinMiner 2 {BUSY}"),
            ("skills show", BUSY),
            ("skills clear-cooldowns", BUSY),
            ("skills deselect", f"Miner {BUSY}"),
            ("skills list",),
            (
                "compensate",
                f"--crate grand --from 2020-01-01 --to {moment_ago()} --give coins=5"
                f" --request-id sorry {WHY}",
            ),
            ("undo", f"sorry {WHY} --all", "a compensation"),
        ],
    )


def moment_ago() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - 1))


def crates(stack: Stack) -> None:
    run_all(
        stack,
        [
            ("crate give", f"launch 5 {BUSY} {OTHER}"),
            ("crate remove", f"launch 1 {BUSY}"),
            ("crate open", f"grand {BUSY} --count 2"),
            ("crate open", f"launch {OTHER}", "with stock and a price"),
            ("crate stats", f"grand {BUSY}"),
            ("crate list", BUSY),
            ("crate odds", f"grand {BUSY}"),
            ("crate pause", "grand"),
            ("crate resume", "grand"),
            ("crate stock",),
            ("crate restock", "launch crown 3"),
            ("daily claim", BUSY),
            ("daily show", BUSY),
            ("daily set", f"3 {BUSY} {WHY}"),
        ],
    )


def events(stack: Stack) -> None:
    started = stack.ask("booster start", "fragments 2 --for 1h")
    run_all(
        stack,
        [
            ("booster list",),
            ("booster end", f"{find(started, 'id')} {WHY}"),
            ("online list",),
            ("online give keys", "vote 1"),
            ("online give coins", "5"),
            ("online give fragments", "5"),
            ("online give item", "elite_lucky_ticket 1"),
            ("online release", "bench"),
            ("boss list",),
            ("boss spawn", "ember_king king --host bench --at world,0,64,0"),
            ("boss hit", f"king 1 {BUSY}"),
            ("boss kill", "king"),
        ],
    )


def open_cases(stack: Stack, count: int) -> str:
    """A stake that is too old to judge opens a case. Returns the id of one."""
    commands = [
        stack.command(player(100 + i), "scrapItems", {}, issuedAtMs=1)
        | {
            "stake": {
                "items": [
                    {"material": "IRON_SWORD", "amount": 1, "serial": f"sword-{stack.requests}"}
                ]
            }
        }
        for i in range(count)
    ]
    stack.flood("workshop", commands[1:], may_refuse=True)
    return find(stack.send("workshop", commands[:1], may_refuse=True), "caseId")


def cases(stack: Stack) -> None:
    case = open_cases(stack, stack.size.of(20))
    blade = {"material": "IRON_SWORD", "amount": 1, "elite": True, "level": 10, "serial": "blade"}
    stack.send("workshop", [stack.command(BUSY, "scrapItems", {}) | {"stake": {"items": [blade]}}])
    run_all(
        stack,
        [
            ("cases list",),
            ("cases show", case),
            ("cases resolve", f"{case} discard {WHY}"),
            ("mailbox reissue", f"blade {WHY}"),
        ],
    )


def mailbox(stack: Stack) -> None:
    for i in range(3):
        stack.verb("coins give", f"5 Stranger{i} --request-id early-{i}", None)
    run_all(
        stack,
        [
            ("grants list",),
            ("grants cancel", f"Stranger0 early-0 {WHY}"),
            ("mailbox list", BUSY),
            ("mailbox waiting",),
            ("mailbox move", f"{BUSY} --to skyblock {WHY}"),
        ],
    )


def dead_letters(stack: Stack) -> None:
    """A sender may not claim to be a worker, so each of these is a dead letter."""
    give = {"amount": 1}
    stack.flood(
        "enchant",
        [
            stack.command(OTHER, "giveCoins", give, origin="crates")
            for _ in range(stack.size.of(20))
        ],
        may_refuse=True,
    )
    letter = find(stack.ask("dead-letters list"), "id")
    stack.verb("dead-letters show", letter)
    inputs.write(stack.folder / "mended.json", json.dumps(stack.command(OTHER, "giveCoins", give)))
    stack.verb("dead-letters replay", f"{letter} --mended mended.json {WHY}")


def orders(stack: Stack) -> None:
    lines = [{"keys": "vote", "amount": 3}, {"coins": 500}, {"item": "ember_blade", "level": 5}]
    inputs.write(stack.folder / "order.json", {"id": "web-1", "player": BUSY, "lines": lines})
    run_all(
        stack,
        [
            ("orders place", "order.json"),
            ("orders show", "web-1"),
            ("orders refund", f"web-1 {WHY}"),
            ("desk token add", "spare --role shop"),
            ("desk token list",),
            ("desk token revoke", "spare"),
        ],
    )


def rare_commands(stack: Stack) -> None:
    """The commands that neither a verb nor a simulated player is sure to send."""
    coins = {"balances": [{"ledger": "coins", "amount": 5}]}
    spawn = {"boss": "zombie0.yml", "location": {"world": "world"}}
    samples: dict[str, list[tuple[str, str, object]]] = {
        "enchant": [(OTHER, "admin", {"restoreBalances": coins})],
        "workshop": [(OTHER, "describeWorkshop", {})],
        "mailbox": [("name:player1", "lookUpName", {}), (OTHER, "listRealms", {})],
        "crates": [
            (OTHER, "pressCrateButton", {"crate": "vote", "button": "0"}),
            (OTHER, "reserveOpening", {"crate": "launch"}),
            (OTHER, "cancelOpening", {}),
            ("bench", "refundServerOpenings", {}),
        ],
        "boss": [
            ("duel", "describeBoss", {"boss": "ember_king.yml"}),
            ("duel", "spawn", spawn),
            ("duel", "join", {}),
            ("duel", "hit", {"hits": [{"body": 1, "player": OTHER, "damage": 1}]}),
            ("duel", "heal", {"body": 1, "amount": 0.5}),
            ("duel", "forgetDamager", {"player": OTHER, "reason": "benchmark"}),
            ("duel", "endCombat", {"body": 1}),
            ("duel", "unload", {}),
        ],
    }
    for worker, commands in samples.items():
        stack.send(worker, [stack.command(*each) for each in commands], may_refuse=True)


def backup(stack: Stack) -> None:
    """This leaves the workers running under another prefix, so it comes last."""
    original = stack.prefix
    stack.verb("state backup", "backup")
    give = {"amount": 5}
    stack.flood(
        "enchant",
        [stack.command(player(100 + i), "giveCoins", give) for i in range(stack.size.online)],
    )
    stack.prefix += "-copy"
    stack.verb("state restore", f"backup --prefix {stack.prefix}")
    stack.start()
    stack.verb("state reconcile", f"backup --from {original}")


def grow(stack: Stack) -> None:
    stack.start("--workers", "none")
    stack.verb("topics grow", f"{2 * int(stack.environment['LOOTWORKS_TOPICS_PARTITIONS'])}")


def mend(stack: Stack) -> None:
    stack.start("--workers", "none")
    admin = AdminClient({"bootstrap.servers": stack.environment["LOOTWORKS_BROKERS"]})
    topic = f"{stack.prefix}.fragments.state"
    admin.delete_topics([topic])[topic].result()
    wait_until("the topic was deleted", lambda: topic not in admin.list_topics(timeout=30).topics)
    stack.verb("topics create", "fragments", None)
    stack.verb("state mend", "fragments")


STEPS = [
    audit,
    cluster,
    balances,
    crates,
    events,
    cases,
    mailbox,
    dead_letters,
    orders,
    rare_commands,
]
