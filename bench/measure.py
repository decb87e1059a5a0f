"""What both benchmarks need in order to time a command."""

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence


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
