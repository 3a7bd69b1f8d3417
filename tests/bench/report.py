"""Turns the parts' samples into the JSON summary, and that into Markdown."""

from collections.abc import Mapping

from figures import FIGURES, judge, spread
from network import Json
from samples import Samples


def summarise(finished: Mapping[str, Samples], failed: Mapping[str, str]) -> Json:
    """The keys of a part that failed are null. Those of a part that was not run are left out."""
    figures = {f.key: judge(f, finished[f.part]) for f in FIGURES if f.part in finished}
    measures: dict[str, Json] = {}
    for samples in finished.values():
        for who, named in samples.items():
            for name, series in named.items():
                measures.setdefault(who, {})[name] = spread(series.value, series.turns)
    return (
        {key: figure["value"] for key, figure in figures.items()}
        | {figure.key: None for figure in FIGURES if figure.part in failed}
        | {
            "missed": [key for key, figure in figures.items() if figure.get("met") is False],
            "failed": dict(failed),
            "finished": list(finished),
            "figures": figures,
            "measures": measures,
        }
    )


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def with_range(found: Json) -> str:
    ends = f" ({number(found['min'])}–{number(found['max'])})" if found["turns"] > 1 else ""
    return number(found["value"]) + ends


def row(key: str, figure: Json) -> str:
    sides = [number(figure[side]) if side in figure else "" for side in ("ours", "theirs")]
    verdict = {None: "", True: ": met", False: ": **missed**"}[figure.get("met")]
    target = figure.get("target", "") + verdict
    return f"| {' | '.join([figure['meaning'], *sides, with_range(figure), target, f'`{key}`'])} |"


def as_markdown(summary: Json) -> str:
    """The table of docs/performance.md, and the conditions of the run."""
    figures, machine = summary["figures"], summary["machine"]
    rivals: dict[str, list[str]] = {}
    for key, figure in figures.items():
        if ":" in figure.get("against", ""):
            rivals.setdefault(figure["against"], []).append(f"`{key}`")
    return "\n".join(
        [
            "| Measure | Ours | Other | Result | Target | JSON key |",
            "|---|---|---|---|---|---|",
            *(row(key, figure) for key, figure in figures.items()),
            "",
            f"The run took {summary['seconds']} s on {machine['cores']} cores ({machine['cpu']}), "
            f"with a load of {machine['load_before']} before it. The best variants were:",
            "",
            *(f"- {who}: {', '.join(keys)}" for who, keys in rivals.items()),
            *(f"\nThe part {part} failed: {cause}" for part, cause in summary["failed"].items()),
        ]
    )


def as_text(summary: Json) -> str:
    lines = []
    for who, measures in summary["measures"].items():
        lines += [who, *(f"  {name:44}{with_range(found)}" for name, found in measures.items()), ""]
    return "\n".join([*lines, as_markdown(summary)])
