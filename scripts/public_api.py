#!/usr/bin/env python3
"""Holds the libraries to their public API, which Tests/public-api.txt lists, a declaration or conformance a line.

Usage: scripts/public_api.py [--update]
It fails if a line of the list has gone from the code, since programs depend on it, and if the code has one that the
list lacks. --update adds those. A line has not gone if it has only changed in a way that `earlier_form` knows to be
harmless. SWIFT_FLAGS are passed to the build.

SwiftPM's own diagnose-api-breaking-changes looks at products only, and so misses the types of Documents and
Timekeeping that Feeds exposes.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LIST = ROOT / "Tests/public-api.txt"


def symbol_graphs() -> Iterator[dict[str, Any]]:
    flags = shlex.split(os.environ.get("SWIFT_FLAGS", ""))
    command = ["swift", "package", *flags, "dump-symbol-graph", "--skip-synthesized-members"]
    output = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    folder = Path(output.rpartition("Files written to ")[2].strip())
    for file in sorted(folder.glob("*.symbols.json")):
        graph = json.loads(file.read_text())
        if (ROOT / "Sources" / graph["module"]["name"]).is_dir():
            yield graph


def declaration(symbol: dict[str, Any]) -> str:
    """Without the inner names of parameters, which no caller sees."""
    fragments = [part["spelling"] for part in symbol["declarationFragments"] if part["kind"] != "internalParam"]
    text = " ".join("".join(fragments).split()).replace(" :", ":")
    # To a caller, a computed property that can be set is the same as a stored one.
    if symbol["kind"]["identifier"] == "swift.property":
        text = text.removesuffix(" { get set }")
    constraints = symbol.get("swiftExtension", {}).get("constraints", [])
    return text + conditions(constraints)


def conditions(constraints: list[dict[str, str]]) -> str:
    parts = [f"{it['lhs']} {'==' if it['kind'] == 'sameType' else ':'} {it['rhs']}" for it in constraints]
    return f" [where {', '.join(parts)}]" if parts else ""


def present_api() -> set[str]:
    graphs = list(symbol_graphs())
    names = {
        symbol["identifier"]["precise"]: ".".join([graph["module"]["name"], *symbol["pathComponents"]])
        for graph in graphs
        for symbol in graph["symbols"]
    }
    lines = set()
    for graph in graphs:
        for symbol in graph["symbols"]:
            lines.add(f"{names[symbol['identifier']['precise']]}: {declaration(symbol)}")
        for relation in graph["relationships"]:
            protocol = names.get(relation["target"]) or relation.get("targetFallback")
            if relation["kind"] == "conformsTo" and relation["source"] in names and protocol:
                constraints = conditions(relation.get("swiftConstraints", []))
                lines.add(f"{names[relation['source']]}: conforms to {protocol}{constraints}")
    return lines


def earlier_form(line: str) -> str:
    """The line without what a declaration may gain while its callers go on compiling."""
    name, _, text = line.partition(": ")
    # On such a declaration, a closure or key path that is not `Sendable` draws only a warning.
    if "@preconcurrency " in text:
        text = re.sub(r"@preconcurrency |@isolated\(any\) |@Sendable | & Sendable|(?<=to: )any ", "", text)
    text = text.replace("-> AnyPublisher<[Self.Output]", "-> AnyPublisher<Array<Self.Output>")
    text = text.replace("-> AnyPublisher<", "-> some Publisher<")
    # Every `Scheduler` is a `SchedulerProvider`, with no work for those who wrote one.
    text = re.sub(r"(?<=Scheduler)Provider(?=[,)])|(?<=: )SchedulerProvider, (?=Sendable$)", "", text)
    for label in ("options", "tolerance"):
        text, count = re.subn(rf", {label}: \w+\? = nil", "", text)
        name = name.replace(f"{label}:", "") if count else name
    return f"{name}: {text}"


def main() -> int:
    listed = set(LIST.read_text().splitlines())
    present = present_api()
    if sys.argv[1:] == ["--update"]:
        listed |= present
        LIST.write_text("".join(f"{line}\n" for line in sorted(listed)))
    gone = listed - present - {earlier_form(line) for line in present}
    for line in sorted(gone):
        print(f"Gone from the public API: {line}", file=sys.stderr)
    for line in sorted(present - listed):
        print(f"New, and to be listed with scripts/public_api.py --update: {line}", file=sys.stderr)
    return 1 if gone or present - listed else 0


if __name__ == "__main__":
    sys.exit(main())
