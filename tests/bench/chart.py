"""Draws a summary as an SVG of bars: the median, with a line from the lowest run to the highest."""

from network import Json
from parts import STREAMS
from report import number

WIDTH, LABEL_WIDTH, BAR_WIDTH, ROW = 760, 250, 420, 24
OURS, OTHER = "#2a78d6", "#9aa3ad"

Bar = tuple[str, str, str]  # A label, whose measure it is, and which.


def panels(summary: Json) -> dict[str, list[Bar]]:
    build = summary["librdkafka"]

    def pair(ours: str, theirs: str) -> list[Bar]:
        return [("Lootworks", build, ours), ("Kafka Streams", STREAMS, theirs)]

    def costs(name: str) -> list[Bar]:
        worker, peer = pair(name, name)
        return [worker, ("Lootworks, with Redis's CPU", build, f"{name}_with_redis"), peer]

    return {
        "Block breaks per CPU-second (more is better)": [
            ("Bare librdkafka loop", build, "bare_loop_per_cpu_second"),
            *costs("blocks_per_cpu_second"),
        ],
        "Key grants per CPU-second (more is better)": costs("grants_per_cpu_second"),
        "Command to result at 5,000 a second, p99 in ms": pair(
            "paced_p99_ms", f"commit_{summary.get('streams_commit_interval_ms')}_p99_ms"
        ),
        "Assignment to first result, in ms": pair("takeover_ms", "takeover_ms"),
        "Peak memory, in MiB": pair("rss_mib", "rss_mib"),
    }


def draw_bar(y: int, label: str, ends: Json, scale: float) -> list[str]:
    colour = OURS if label.startswith("Lootworks") else OTHER
    width = ends["median"] * scale
    low, high = (LABEL_WIDTH + ends[end] * scale for end in ("min", "max"))
    return [
        f'<text x="{LABEL_WIDTH - 10}" y="{y + 13}" text-anchor="end">{label}</text>',
        f'<rect x="{LABEL_WIDTH}" y="{y}" width="{width:.1f}" height="17" fill="{colour}"/>',
        f'<path d="M{low:.1f} {y + 8.5}H{high:.1f}" stroke="#1f2328"/>',
        f'<text x="{high + 8:.1f}" y="{y + 13}">{number(ends["median"])}</text>',
    ]


def draw(summary: Json) -> str:
    measures = summary["measures"]
    shapes: list[str] = []
    y = 0
    for title, bars in panels(summary).items():
        if not all(name in measures.get(who, {}) for _, who, name in bars):
            continue
        scale = BAR_WIDTH / max(measures[who][name]["max"] for _, who, name in bars)
        shapes.append(f'<text x="16" y="{y + 28}" font-weight="bold">{title}</text>')
        y += 40
        for label, who, name in bars:
            shapes += draw_bar(y, label, measures[who][name], scale)
            y += ROW
    frame = f'xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 12}"'
    style = 'font-family="sans-serif" font-size="14" fill="#1f2328"'
    background = '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([f"<svg {frame} {style}>", background, *shapes, "</svg>", ""])
