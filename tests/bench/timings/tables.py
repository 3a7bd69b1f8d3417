"""Prints the figures of both sizes as Markdown."""

from stack import Figures

PROGRAM = {"ms": "Time, ms", "cpu_ms": "CPU, ms", "mib": "Peak MiB"}
PARTS = {
    "config": ("Config and importers", PROGRAM),
    "clients": ("Playing", PROGRAM),
    "java": (
        "The Java client",
        {"ms": "Time, ms", "cpu_ms": "Game thread's CPU, ms", "mib": "Live heap, MiB"},
    ),
    "verbs": ("Audit and staff verbs", PROGRAM),
    "desk": ("The desk", PROGRAM),
    "sweeps": (
        "Sweeps",
        {
            "ms": "Time, ms",
            "median_wait_ms": "Bystanders' median wait, ms",
            "longest_wait_ms": "Their longest, ms",
            "mib": "Worker's peak MiB",
        },
    ),
    "backup": ("Backup, restore and growing", PROGRAM),
    "commands": (
        "Commands",
        {
            "mean_us": "Mean CPU, µs",
            "most_us": "Most, µs",
            "kib": "Peak KiB",
            "audit_bytes": "Audit bytes",
        },
    ),
}


def number(figures: Figures | None, key: str) -> str:
    if figures is None:
        return "-"
    value = figures[key]
    return f"{value:,.0f}" if value >= 10 or value == 0 else f"{value:.1f}"


def markdown(parts: dict[str, dict[str, list[Figures | None]]]) -> str:
    lines = []
    for part, (title, columns) in PARTS.items():
        if part not in parts:
            continue
        lines += [
            f"## {title}",
            "",
            f"| | {' | '.join(columns.values())} |",
            "|---" * (len(columns) + 1) + "|",
        ]
        for name, sizes in parts[part].items():
            marks = [
                f", {mark}"
                for mark in ("refused", "empty")
                if any(figures and figures.get(mark) for figures in sizes)
            ]
            cells = [" / ".join(number(figures, key) for figures in sizes) for key in columns]
            lines.append(f"| {name}{''.join(marks)} | {' | '.join(cells)} |")
        lines.append("")
    return "\n".join(lines)
