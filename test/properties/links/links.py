"""Compares culint with the real toolchain on generated projects.

For each seed, culint must report an error exactly if the project fails to build, to load or,
on a GPU of compute capability 9.0, to give the right results. Then its fixes and its advice are
followed until it is silent, and the project must work.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from link_advice import follow
from link_projects import Project

MOST_ROUNDS = 12
# These link, and show only when a kernel is launched.
AT_RUN_TIME = {"kernel-dropped", "shared-overlap", "link-architecture"}


class Disagreement(Exception):
    pass


class Trial:
    def __init__(self, seed: int, folder: Path, arguments: argparse.Namespace) -> None:
        folder.mkdir()
        self.project = Project(seed, folder, arguments.toolkit)
        self.arguments = arguments
        self.generator = ("Ninja", "Unix Makefiles")[seed % 2]
        self.on_gpu = arguments.gpu and self.project.runs_on_hopper
        self.is_link_put_off = False
        self.is_judged = True
        self.patterns: list[str] = []
        self.log: list[str] = []

    def call(self, *command: object) -> "subprocess.CompletedProcess[str]":
        folders = [".", f"{self.arguments.toolkit}/lib64", os.environ.get("LD_LIBRARY_PATH", "")]
        return subprocess.run(
            list(map(str, command)), cwd=self.project.folder, capture_output=True, text=True,
            timeout=600,
            env={**os.environ, "LD_LIBRARY_PATH": ":".join(folders), "LD_BIND_NOW": "1"})

    def configure(self) -> None:
        done = self.call("cmake", "-S.", "-Bbuild", "-G", self.generator)
        if done.returncode != 0:
            raise Disagreement("CMake refuses it:\n" + done.stderr)

    def failure(self) -> str:
        """Empty if the project works."""
        if self.project.uses_cmake:
            built, app = self.call("cmake", "--build", "build", "--clean-first"), "build/app"
        else:
            for archive in self.project.folder.glob("*.a"):
                archive.unlink()
            built, app = self.call("sh", "-e", "build.sh"), "./app"
        said = built.stdout + built.stderr
        # The program would read a variable of its own.
        if built.returncode != 0 or "treated as a static definition" in said:
            pattern = "(?i).*(?:error|undefined|multiple|fatal|static definition).*"
            return "\n".join(re.findall(pattern, said)[:4]) or said
        self.is_link_put_off = "SM Arch" in said
        ran = self.call(app) if self.on_gpu else self.call(app, "--only-load")
        return f"it ends with status {ran.returncode}. {ran.stderr}" * (ran.returncode != 0)

    def check(self, *options: str) -> list[dict[str, Any]]:
        if self.project.uses_cmake:
            self.configure()
        build = ["-p", "build"] if self.project.uses_cmake else ["--commands", "build.sh"]
        done = self.call(self.arguments.culint, "check", "-j1", "--format=json", *build, *options)
        if done.returncode not in (0, 1):
            raise Disagreement("culint cannot check it:\n" + done.stderr)
        # That one warns of a library's future users, and breaks no build.
        return [each for each in json.loads(done.stdout)["findings"]
                if each["pattern"] != "never-instantiated"]

    def run(self) -> None:
        findings = self.check()
        failure = self.failure()
        if failure and not findings:
            raise Disagreement("missed: " + failure)
        if findings and not failure:
            if self.could_show(findings):
                raise Disagreement("false alarm: " + findings[0]["message"])
            self.is_judged = False
        for _ in range(MOST_ROUNDS):
            if not findings:
                break
            findings = self.mend(self.project.random.choice(findings))
        if findings:
            raise Disagreement("the advice does not end")
        if self.patterns and (failure := self.failure()):
            raise Disagreement("after the advice: " + failure)

    def could_show(self, findings: list[dict[str, Any]]) -> bool:
        """Whether this machine would have seen the project fail, if the findings are true."""
        patterns = {each["pattern"] for each in findings}
        if not self.on_gpu:
            # nvlink leaves an object for another architecture to the driver.
            is_mixed = len({target.options.arch for target in self.project.targets}) > 1
            return not (self.is_link_put_off or is_mixed or patterns <= AT_RUN_TIME)
        # For a newer GPU the driver links the PTX anew, with every kernel.
        return patterns != {"kernel-dropped"} or all(
            "90" in target.options.arch for target in self.project.targets)

    def mend(self, finding: dict[str, Any]) -> list[dict[str, Any]]:
        self.patterns.append("{rule}/{pattern}".format(**finding))
        self.log += [finding["message"], *finding["help"]]
        if finding["fix"]:
            return self.check("--fix", "--unsafe-fixes")
        if not follow(self.project, finding):
            raise Disagreement("the advice has nothing to type")
        return self.check()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--culint", default="culint")
    parser.add_argument("--toolkit", type=Path, default=Path("/usr/local/cuda"),
                        help="the folder with the toolkit's include and lib64")
    parser.add_argument("--gpu", action="store_true", help="also run the programs")
    parser.add_argument("--keep", type=Path, help="a folder for the projects that disagree")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    tally: Counter[str] = Counter()
    patterns: Counter[str] = Counter()

    def attempt(seed: int) -> tuple[Trial, str]:
        with tempfile.TemporaryDirectory() as scratch:
            trial = Trial(seed, Path(scratch) / "project", arguments)
            try:
                trial.run()
            except Disagreement as problem:
                print(f"seed {seed}: {problem}", *trial.log, sep="\n    ", flush=True)
                if arguments.keep:
                    shutil.copytree(trial.project.folder, arguments.keep / str(seed),
                                    dirs_exist_ok=True,
                                    ignore=shutil.ignore_patterns("build", "app", "*.[oa]", "*.so"))
                return trial, "disagree"
            if not trial.is_judged:
                return trial, "not judged"
            return trial, "faulty and mended" if trial.patterns else "correct"

    seeds = range(arguments.first, arguments.first + arguments.count)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for trial, verdict in pool.map(attempt, seeds):
            tally[verdict] += 1
            tally["with CMake"] += trial.project.uses_cmake
            patterns.update(trial.patterns)
    for pattern, count in sorted(patterns.items()):
        print(f"{count:6} {pattern}")
    print(f"{arguments.count} projects, {tally['with CMake']} with CMake: {tally['correct']} "
          f"correct, {tally['faulty and mended']} faulty and mended, "
          f"{tally['not judged']} not judged, {tally['disagree']} disagree")
    return int(tally["disagree"] != 0)


if __name__ == "__main__":
    sys.exit(main())
