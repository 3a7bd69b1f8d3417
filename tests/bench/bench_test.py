"""The benchmark's verdicts, on made-up samples. It starts no server."""

import json
import tempfile
import unittest
from dataclasses import replace
from datetime import date
from pathlib import Path
from unittest.mock import Mock, patch

import agreement
from bench import EXIT_FAILED, EXIT_MISSED, Part, exit_status, measure
from network import Json, Site
from peer import Variant, search
from process import Trouble
from samples import OURS
from session import CHECK, FULL, Session

WRITTEN = {"results": {"records": 5}, "balances": {"players": 2, "hash": "a"}}


def measured(*parts: Part) -> Json:
    """Returns the summary as it was saved."""
    with tempfile.TemporaryDirectory() as name, patch("sys.stderr"):
        folder = Path(name)
        measure(parts, Site(folder, "", 0, folder), CHECK, folder)
        return dict(json.loads((folder / "bench.json").read_text()))


def latency(session: Session) -> None:
    for who, p99_ms in ((OURS, 20), (str(Variant()), 90), (str(Variant("rocksdb")), 22)):
        session.note(who, "paced_p99_ms", p99_ms)
        session.note(who, "paced_p50_ms", 10)


def miners(session: Session) -> None:
    session.note(OURS, "disk_bytes_per_block", 35)


class Verdicts(unittest.TestCase):
    def test_the_best_variant_counts_and_a_miss_fails_the_run(self) -> None:
        summary = measured(latency)
        self.assertEqual(summary["p99_ratio_vs_streams"], 1.1)
        self.assertEqual(summary["missed"], ["p99_ratio_vs_streams"])
        self.assertEqual(exit_status(summary, FULL), EXIT_MISSED)
        self.assertEqual(exit_status(summary, CHECK), 0)
        self.assertEqual(exit_status(measured(miners), FULL), 0)

    def test_a_costly_last_turn_is_not_dropped_as_an_outlier(self) -> None:
        def idle(session: Session) -> None:
            for used in (0, 0, 9):
                session.note(OURS, "idle_cpu_percent", used, per=1)

        self.assertEqual(measured(idle)["idle_cpu_percent"], 3)

    def test_a_failed_part_loses_only_its_own_figures(self) -> None:
        def queries(session: Session) -> None:
            raise Trouble("The server ended.")

        summary = measured(latency, queries, miners)
        self.assertEqual((summary["p99_ms"], summary["disk_bytes_per_block"]), (20, 35))
        self.assertIsNone(summary["query_p50_ratio"])
        self.assertEqual(exit_status(summary, CHECK), EXIT_FAILED)

    def test_the_search_keeps_each_change_that_helps(self) -> None:
        def trial(variant: Variant) -> Json:
            return {"cost": variant.threads - (variant.compression == "lz4")}

        choices: dict[str, list[object]] = {"threads": [2], "compression": ["lz4"], "store": ["x"]}
        tried = search(Variant(), choices, trial, lambda run: run["cost"])
        self.assertEqual(list(tried)[-1], replace(Variant(), compression="lz4", store="x"))


class Agreement(unittest.TestCase):
    def compared(self, days: list[int], written: list[Json]) -> Json:
        def miners(session: Session) -> None:
            agreement.require_agreement(Mock(), [Mock()], "fragments", 5)
            session.note(OURS, "disk_bytes_per_block", 1)

        with (
            patch("agreement.today", side_effect=[date(2027, 1, day) for day in days]),
            patch("agreement.written", side_effect=written),
        ):
            return measured(miners)

    def test_other_balances_fail_the_part(self) -> None:
        other = WRITTEN | {"balances": {"players": 2, "hash": "b"}}
        self.assertIn(
            "The worker wrote", self.compared([1, 1], [WRITTEN, other])["failed"]["miners"]
        )

    def test_a_comparison_across_midnight_starts_again(self) -> None:
        self.assertEqual(self.compared([1, 2, 2, 2], [WRITTEN, WRITTEN])["finished"], ["miners"])


if __name__ == "__main__":
    unittest.main()
