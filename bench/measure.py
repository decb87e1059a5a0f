"""What the benchmarks need in order to read a build and time a command."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence


@dataclass
class Run:
    seconds: float
    status: int
    output: str
    errors: str


def run(command: Sequence[object], folder: Path) -> Run:
    """Runs a command. Its time is CPU time, that of its children included."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        words = list(map(str, command))
        process = subprocess.Popen(words, cwd=folder, stdout=output, stderr=errors)
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        return Run(
            used.ru_utime + used.ru_stime,
            process.returncode,
            output.read().decode(errors="replace"),
            errors.read().decode(errors="replace"),
        )


def require(*programs: str | Path) -> None:
    for program in programs:
        if not shutil.which(program):
            raise SystemExit(f"cannot find {program}")


def list_units(programs: Path, build: Path) -> dict[str, Any]:
    """The build as culint reads it."""
    require(programs / "culint-list-units")
    listed = run([programs / "culint-list-units", build], build)
    if listed.status != 0:
        raise SystemExit(listed.errors)
    project: dict[str, Any] = json.loads(listed.output)
    return project


def check(culint: Path, arguments: Sequence[object], folder: Path) -> Run:
    """Runs `culint check --timings`, which must get as far as reporting."""
    result = run([culint, "check", "--timings", "--allow-incomplete", *arguments], folder)
    if result.status not in (0, 1):
        raise SystemExit(result.errors)
    return result


def reported(result: Run, pattern: str) -> float:
    """The number that stands for `#` in a line of --timings."""
    found = re.search(pattern.replace("#", r"([\d.]+)"), result.errors)
    if not found:
        raise SystemExit(f"culint's timings have no line like '{pattern}'")
    return float(found[1])
