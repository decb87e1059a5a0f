"""check_pairs.py DIR: checks each side that `culint-probe --sources DIR` wrote.

A faulty side must get findings of its own pattern only, and a fixed side none.
"""

import json
import subprocess
import sys
from pathlib import Path


def problem(side: Path, rules: str) -> str:
    """What is wrong with culint's report on this side, if anything."""
    command = ["culint", "check", "--commands", "build.sh", "--enable", rules]
    run = subprocess.run([*command, "--format", "sarif"], cwd=side, capture_output=True, text=True)
    if run.returncode not in (0, 1):
        return f"exit status {run.returncode}\n{run.stderr}"
    results = json.loads(run.stdout)["runs"][0]["results"]
    found = {result["properties"]["probe"] for result in results}
    wanted = {"/".join(side.parts[-3:-1])} if side.name == "faulty" else set()
    return "" if found == wanted else f"found {sorted(found)}, not {sorted(wanted)}"


def main() -> int:
    listing = subprocess.check_output(["culint", "rules"], text=True)
    rules = ",".join(line.split()[0] for line in listing.splitlines())
    root = Path(sys.argv[1])
    sides = sorted(root.glob("*/*/*"))
    wrong = 0
    for side in sides:
        if text := problem(side, rules):
            print(f"{side.relative_to(root)}: {text}")
            wrong += 1
    print(f"{len(sides) - wrong} of {len(sides)} sides are judged rightly")
    return 1 if wrong or not sides else 0


if __name__ == "__main__":
    sys.exit(main())
