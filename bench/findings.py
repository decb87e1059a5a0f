#!/usr/bin/env python3
"""Shows what a change of culint does to real projects: the findings and incomplete units that
came and went, and the CPU time of both programs, each from an empty cache.

The projects are not changed. The status is 1 if anything but the time differs.
"""

import argparse
import json
import shlex
import shutil
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measure import require, run


@dataclass
class Outcome:
    seconds: float
    units: int
    # From what identifies a finding or an incomplete unit, to the line that shows it.
    lines: list[tuple[str, str]]


def program(name: str) -> Path:
    require(name)
    return Path(shutil.which(name) or name).absolute()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=program, help="culint before the change")
    parser.add_argument("new", type=program, help="culint after it")
    parser.add_argument("builds", type=Path, nargs="+", metavar="build",
                        help="a build folder, a compile_commands.json, or a list of commands "
                             "whose paths are from its own folder")
    parser.add_argument("--options", type=shlex.split, default=[],
                        help="more options for culint check, as in --options='--enable all'")
    return parser.parse_args()


def check(culint: Path, build: Path, options: list[str]) -> Outcome:
    option = "-p" if build.is_dir() or build.suffix == ".json" else "--commands"
    result = run([culint, "check", option, build, "--format=json", "--no-cache", "--no-baseline",
                  *options], build.parent)
    if not result.output:
        raise SystemExit(f"{culint} cannot check {build}:\n{result.errors}")
    report = json.loads(result.output)
    lines = []
    for finding in report["findings"]:
        place = "{path}:{line}".format(**finding["location"]) if finding["location"] else "(build)"
        lines.append((f"{place} {finding['rule']}",
                      f"{place}: {finding['message']} [{finding['rule']}]"))
    for unit in report["incompleteUnits"]:
        lines.append((unit["path"], "{path}: incomplete: {message}".format(**unit)))
    return Outcome(result.seconds, report["unitCount"], lines)


def only_in(one: Outcome, other: Outcome) -> list[str]:
    left = Counter(key for key, _ in other.lines)
    lines = []
    for key, line in one.lines:
        left[key] -= 1
        if left[key] < 0:
            lines.append(line)
    return lines


def main() -> int:
    arguments = parse_arguments()
    differs = False
    for build in arguments.builds:
        old, new = (check(culint, build.absolute(), arguments.options)
                    for culint in (arguments.old, arguments.new))
        went, came = only_in(old, new), only_in(new, old)
        print(f"{build}: {len(came)} came, {len(went)} went; {old.units} -> {new.units} units; "
              f"{old.seconds:.1f} -> {new.seconds:.1f} CPU seconds, "
              f"{new.seconds / old.seconds:.2f} times", flush=True)
        for sign, lines in (("+", came), ("-", went)):
            for line in lines:
                print(f"  {sign} {line}")
        differs |= bool(went or came) or old.units != new.units
    return int(differs)


if __name__ == "__main__":
    sys.exit(main())
