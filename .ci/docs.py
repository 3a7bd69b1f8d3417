"""Checks that the manual names only what exists, and leaves out no refusal code."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

FENCE = re.compile(r"^ *```.*?^ *```", re.M | re.S)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
NAME = re.compile(r"[A-Z][A-Za-z0-9_]+|[a-z]+([A-Z_][A-Za-z0-9]+)+")
OUR_PATH = re.compile(r"(\.ci|clients|config|deploy|lib|proto|tests|tools|workers)/[\w./-]*")
# Redis's and Paper's own names, and those that the code puts together. The stage `monitoring`
# checks metrics.
NOT_IN_THE_CODE = re.compile(
    r"OOM|SLOWLOG|evicted_keys|uptime_in_seconds|LEGACY_NAME|OXYGEN|lootworks_.*|integration_.*"
    r"|(Block|Entit|Inventory|Player|ServerTick)\w+Event|EntityScheduler|onEnable|onDisable"
)


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def spans(text: str) -> list[str]:
    """What stands between backticks in prose."""
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", FENCE.sub("", text))]


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def check_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", FENCE.sub("", page.read_text())):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link {link} leads nowhere"


def check_names(page: Path, words: set[str]) -> Iterator[str]:
    for span in spans(page.read_text()):
        if OUR_PATH.fullmatch(span) and "NAME" not in span and not Path(span).exists():
            yield f"there is no {span}"
        if NAME.fullmatch(span) and span not in words and not NOT_IN_THE_CODE.fullmatch(span):
            yield f"no source file has {span}"


def read_verbs(cli: str) -> dict[str, set[str]]:
    """Each verb's flags, with the common ones and the settings."""
    common, *sections = output(cli, "manual", "markdown").split("\n### ")
    shared = FLAG.findall(common + output(cli, "help", "settings"))
    return {text.partition("\n")[0]: {*shared, *FLAG.findall(text)} for text in sections}


def check_verbs(page: Path, verbs: dict[str, set[str]]) -> Iterator[str]:
    text = page.read_text()
    lines = re.findall(r"^(?: {3,}|\$ |sudo |build/bin/|(?=l))+(.*)", text, re.M) + spans(text)
    for line in lines:
        use = re.match(r"lootworks ([a-z][^|>#]*)", line)
        if use is None:
            continue
        typed = use[1].strip() + " "
        known = [verb for verb in verbs if typed.startswith(verb + " ")]
        if known:
            for flag in set(FLAG.findall(typed)) - verbs[max(known, key=len)]:
                yield f"'lootworks {typed.strip()}' does not take {flag}"
        elif not any(verb.startswith(typed) for verb in verbs):
            yield f"'lootworks {typed.strip()}' is not a verb"


def check_refusals() -> Iterator[str]:
    lists = {
        rules: Path(f"docs/{rules.parent.name}.md") for rules in Path().glob("workers/*/rules.h")
    }
    lists[Path("lib/decision/refusal.h")] = Path("docs/architecture.md")
    for header, page in lists.items():
        for code in re.findall(r"\bX\(([A-Z_]+),", header.read_text()):
            if f"`{code}`" not in page.read_text():
                yield f"{page}: the refusal {code} is missing"


def check_settings(cli: str) -> Iterator[str]:
    page = Path("docs/settings.md")
    table = page.read_text().partition("## Reference")[2].partition("\n## ")[0]
    names = re.findall(r"^\| `([a-z.-]+)` \|", table, re.M)
    listed = {"--" + name.replace(".", "-") for name in names}
    real = set(re.findall(r"^ +(--[a-z-]+) ", output(cli, "help", "settings"), re.M))
    for flag in listed - real:
        yield f"{page}: {flag} is not a setting"


def check(cli: str) -> Iterator[str]:
    sources = output("git", "grep", "-hI", "", "--", ":!*.md", ":!.ci/docs.py")
    words = set(re.findall(r"\w+", sources))
    # The manual leaves the prefix off an enum's values.
    words |= {
        word[cut.end() :] for word in words if word.isupper() for cut in re.finditer("_", word)
    }
    verbs = read_verbs(cli)
    for page in map(Path, output("git", "ls-files", "*.md").split()):
        faults = [*check_links(page), *check_names(page, words), *check_verbs(page, verbs)]
        yield from (f"{page}: {fault}" for fault in faults)
    yield from check_refusals()
    yield from check_settings(cli)


if __name__ == "__main__":
    sys.exit("\n".join(sorted(set(check(sys.argv[1])))) or 0)
