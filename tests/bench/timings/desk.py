"""A request to each of the desk's routes."""

import contextlib
import hashlib
import hmac
import http.client
import json
import re
import time
from urllib.parse import quote

from play import BUSY
from stack import Failure, Json, Stack
from verbs import OTHER, moment_ago, open_cases

WHY = {"reason": "benchmark"}


class Desk:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.address = stack.environment["LOOTWORKS_DESK_URL"].removeprefix("http://")
        self.admin = self.token("admin")
        self.routes_run: set[str] = set()
        self.cookie = ""

    def token(self, role: str) -> str:
        return str(self.stack.ask("desk token add", f"{role} --role {role}", None)["token"])

    def call(
        self,
        route: str,
        body: Json = None,
        name: str = "",
        query: str = "",
        headers: dict[str, str] | None = None,
    ) -> Json:
        """The route is "GET /v1/orders/{id}", and the name fills its braces."""
        method, path = route.split()
        path = re.sub(r"\{\w+\}", quote(name, safe=""), path) + query
        stack = self.stack
        stack.forget_peak("desk")
        cpu_before, before = stack.cpu_ms("desk", "worker-*", "redis"), time.monotonic()
        with contextlib.closing(
            http.client.HTTPConnection(self.address, timeout=120)
        ) as connection:
            usual = {"Content-Type": "application/json"}
            sent = usual | (
                headers if headers is not None else {"Authorization": f"Bearer {self.admin}"}
            )
            connection.request(method, path, None if body is None else json.dumps(body), sent)
            response = connection.getresponse()
            content = response.read()
        if response.status >= 300:
            raise Failure(f"{method} {path} gave {response.status}: {content[:400]!r}")
        stack.record(
            f"`{route}`",
            {
                "ms": (time.monotonic() - before) * 1000,
                "cpu_ms": stack.cpu_ms("desk", "worker-*", "redis") - cpu_before,
                "mib": stack.peak_mib("desk"),
            },
        )
        self.routes_run.add(route)
        self.cookie = response.getheader("Set-Cookie", "").split(";")[0]
        return json.loads(content) if content.startswith(b"{") else content

    def listed(self) -> set[str]:
        """Every route, from the desk's own description."""
        routes = set()
        description = self.call("GET /v1/openapi.yaml").decode()
        for path, text in re.findall(r"^  (/\S+):\n((?:    .*\n)+)", description, re.MULTILINE):
            methods = re.findall(r"^    (get|post|put|delete):", text, re.MULTILINE)
            routes |= {f"{method.upper()} {path}" for method in methods}
        return routes


def views(_: Stack, desk: Desk) -> None:
    # The first view brings the index up to date, which `audit index` times.
    for _round in range(2):
        desk.call("GET /v1/search", query="?q=Player1")
    desk.call("GET /v1/players/{player}", name=BUSY)
    desk.call("GET /v1/players/{player}/timeline", name=BUSY)
    desk.call("GET /v1/trace", query="?id=step-1")
    desk.call("GET /v1/exports/audit.csv", query=f"?player={BUSY}")
    for path in "economy", "economy/outliers", "economy/balances", "events", "health":
        desk.call(f"GET /v1/{path}")
    desk.call("GET /v1/odds", headers={})
    desk.call("GET /readyz", headers={})
    desk.call("GET /{file}", name="main.js", headers={})


def session(_: Stack, desk: Desk) -> None:
    signed_in = desk.call("POST /v1/session", {"token": desk.admin}, headers={})
    headers = {"Cookie": desk.cookie, "X-CSRF-Token": signed_in["csrf_token"]}
    desk.call("GET /v1/session", headers=headers)
    desk.call("DELETE /v1/session", headers=headers)


def orders(stack: Stack, desk: Desk) -> None:
    lines = [{"keys": "vote", "amount": 3}, {"coins": 500}]
    desk.call("POST /v1/orders", {"id": "web-2", "player": BUSY, "lines": lines})
    desk.call("GET /v1/orders/{id}", name="web-2")
    desk.call("POST /v1/orders/{id}/refund", WHY, "web-2")
    buyer = {"id": OTHER.replace("-", ""), "username": "Player2"}
    payment = {
        "transaction_id": "tbx-1",
        "customer": {"username": buyer},
        "products": [{"id": 1, "quantity": 1, "username": buyer}],
    }
    webhook = {"id": "hook-1", "type": "payment.completed", "subject": payment}
    digest = hashlib.sha256(json.dumps(webhook).encode()).hexdigest()
    secret = (stack.folder / "tebex-secret").read_bytes()
    signature = hmac.new(secret, digest.encode(), "sha256").hexdigest()
    desk.call("POST /v1/tebex", webhook, headers={"X-Signature": signature})


def changes(_: Stack, desk: Desk) -> None:
    lines = {"lines": [{"coins": 5}]}
    given = desk.call("POST /v1/give", WHY | lines | {"player": BUSY})
    desk.call("POST /v1/take", WHY | {"player": BUSY, "ledger": "coins", "amount": 1})
    desk.call("POST /v1/undo", WHY | {"target": given["id"]})
    period = {"from": "2020-01-01", "to": moment_ago(), "crate": "grand"}
    desk.call("POST /v1/compensations", WHY | lines | period)
    desk.call("POST /v1/crates/{id}/pause", WHY, "grand")
    desk.call("POST /v1/crates/{id}/resume", WHY, "grand")
    desk.call("POST /v1/boosters", WHY | {"booster": "coins", "multiplier": 2, "duration": "1h"})
    desk.call("POST /v1/boosters/{id}/end", WHY, desk.call("GET /v1/events")["boosters"][0]["id"])


def queue(stack: Stack, desk: Desk) -> None:
    case = open_cases(stack, 1)
    desk.call("GET /v1/cases")
    desk.call("GET /v1/cases/{id}", name=case)
    desk.call("POST /v1/cases/{id}/resolve", WHY | {"resolution": "pay"}, case)
    support = {"Authorization": f"Bearer {desk.token('support')}"}
    too_much = WHY | {"player": BUSY, "lines": [{"coins": 1000000}]}
    for decision in "approve", "reject":
        action = desk.call("POST /v1/give", too_much, headers=support)
        desk.call("GET /v1/approvals")
        desk.call(f"POST /v1/approvals/{{id}}/{decision}", {"note": "benchmark"}, action["id"])


def run(stack: Stack) -> None:
    desk = Desk(stack)
    for step in views, session, orders, queue, changes:
        stack.attempt(step, desk)
    missing = desk.listed() - desk.routes_run
    if missing:
        raise Failure(f"These routes were not timed: {', '.join(sorted(missing))}")
