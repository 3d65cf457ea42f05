#!/usr/bin/env python3
"""Checks that each target in Package.swift depends on exactly the targets that it imports.

SwiftPM lets a target import whatever its dependencies do, so without this nothing would keep the layers apart.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
IMPORT = re.compile(r"^\s*(?:@\w+\s+)*(?:\w+\s+)?import\s+(?:[a-z]+\s+)?([A-Z]\w*)", re.MULTILINE)


def main() -> int:
    command = ["swift", "package", "describe", "--type", "json"]
    targets = json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)["targets"]
    names = {target["name"] for target in targets}
    mistakes = []
    for target in targets:
        if target["module_type"] != "SwiftTarget":
            continue
        texts = [(ROOT / target["path"] / source).read_text() for source in target["sources"]]
        imported = names & {name for text in texts for name in IMPORT.findall(text)}
        declared = set(target.get("target_dependencies", []))
        mistakes += [f"{target['name']} imports {name} without depending on it" for name in imported - declared]
        mistakes += [f"{target['name']} depends on {name} without importing it" for name in declared - imported]
    for mistake in sorted(mistakes):
        print(f"Package.swift: {mistake}", file=sys.stderr)
    return 1 if mistakes else 0


if __name__ == "__main__":
    sys.exit(main())
