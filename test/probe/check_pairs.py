"""check_pairs.py DIR [--run]: checks each side that `culint-probe --sources DIR` wrote.

A faulty side must get findings of its own pattern only, and a fixed side none.
If culint has a fix for it, that must make it check clean and build, and with
--run also pass.
"""

import json
import subprocess
import sys
from pathlib import Path


def run_in(side: Path, *command: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, cwd=side, capture_output=True, text=True)


def sources(side: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in side.iterdir()}


def problem_with_fix(side: Path, check: list[str]) -> str:
    """What is wrong with this faulty side once culint has fixed it, if anything."""
    run = run_in(side, *check, "--fix", "--unsafe-fixes")
    if run.returncode != 0:
        return f"not clean after --fix\n{run.stdout}{run.stderr}"
    steps = [["sh", "-e", "build.sh"]]
    if "--run" in sys.argv:
        steps.append(["./app"])
    elif sources(side) == sources(side.with_name("fixed")):
        steps = []  # pairs.test builds these very sources.
    for step in steps:
        if (run := run_in(side, *step)).returncode != 0:
            return f"{step[-1]} fails after --fix\n{run.stdout}{run.stderr}"
    print(f"--fix mends {side.parts[-3]}/{side.parts[-2]}")
    return ""


def problem(side: Path, rules: str) -> str:
    """What is wrong with culint's report on this side, if anything."""
    check = ["culint", "check", "--commands", "build.sh", "--enable", rules]
    run = run_in(side, *check, "--format", "sarif")
    if run.returncode not in (0, 1):
        return f"exit status {run.returncode}\n{run.stderr}"
    results = json.loads(run.stdout)["runs"][0]["results"]
    found = {result["properties"]["probe"] for result in results}
    wanted = {"/".join(side.parts[-3:-1])} if side.name == "faulty" else set()
    if wanted and side.parts[-3] == "unchecked-launch":
        # A launch can only be refused for a cause, which has a rule of its own.
        wanted.add("invalid-launch-config/block-size")
    if found != wanted:
        return f"found {sorted(found)}, not {sorted(wanted)}"
    return problem_with_fix(side, check) if any("fixes" in result for result in results) else ""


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
