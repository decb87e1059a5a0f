#!/usr/bin/env python3
"""Measures the time from an edit to new diagnostics, in `culint lsp` and in clangd.

Both get the same edits to a function that is added to a CUDA source, in turns: at
its start, in its middle and at its end. Each edit adds or removes a fault that
both must report. Then culint gets many more, at all three places, and its memory
is measured. The project is not changed.
"""

import argparse
import itertools
import json
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from lsp_client import Client
from measure import list_units, require

# For culint, a free that does not match. For clangd, a division by zero.
ADDED = """
int edited_{0}() {{
  void *memory = nullptr;
  cudaMalloc(&memory, {0} + 1);
  {1}(memory);
  return {0} / {2};
}}
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder of the project")
    parser.add_argument("files", type=Path, nargs="+", help="the CUDA sources to edit")
    parser.add_argument("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin",
                        help="the folder with culint and culint-list-units")
    parser.add_argument("--clangd", default="clangd-22")
    parser.add_argument("--cache-dir", type=Path, help="culint's cache; by default, the user's")
    parser.add_argument("--edits", type=int, default=30, help="that are timed at each place")
    parser.add_argument("--whole-edits", type=int, default=2, metavar="N",
                        help="that are timed until the whole project is checked; with none, "
                             "the run does not wait for the index")
    parser.add_argument("--memory-edits", type=int, default=500, metavar="N")
    return parser.parse_args()


def places_in(source: str) -> dict[str, int]:
    """After the first includes, after the function nearest to the middle, and after all."""
    includes = re.search(r"(^#include.*\n+)+", source, re.MULTILINE)
    ends = [each.end() for each in re.finditer(r"^}\n\n", source, re.MULTILINE)] + [len(source)]
    return {"start": includes.end() if includes else 0,
            "middle": min(ends, key=lambda end: abs(end - len(source) // 2)),
            "end": len(source)}


class Typist:
    def __init__(self, client: Client, file: Path, fault: str) -> None:
        self.client, self.file, self.fault = client, file, fault
        saved = file.read_text()
        self.places = places_in(saved)
        self.count = 0
        self.added = range(0)
        client.open(file, saved)
        self.at_first = client.diagnostics(file)

    def move(self, place: str) -> None:
        if self.added:
            self.client.edit(self.file, self.added.start, self.added.stop, "")
        self.added = range(self.places[place], self.places[place])

    def edit(self) -> float:
        """Returns the seconds until the diagnostics show the edit."""
        self.count += 1
        is_faulty = self.count % 2 == 1
        text = ADDED.format(self.count, *(("cudaFreeHost", 0) if is_faulty else ("cudaFree", 1)))
        start = time.perf_counter()
        # This spares clangd its wait for further edits.
        self.client.edit(self.file, self.added.start, self.added.stop, text, wantDiagnostics=True)
        self.added = range(self.added.start, self.added.start + len(text))
        while is_faulty != any(each.get("code") == self.fault
                               for each in self.client.diagnostics(self.file)):
            pass
        return time.perf_counter() - start

    def close(self) -> None:
        self.client.post(method="textDocument/didClose",
                         params={"textDocument": {"uri": self.file.as_uri()}})


def mebibytes(processes: list[int]) -> float:
    """Pages that several share are counted once."""
    total = 0
    for process in processes:
        try:
            found = re.search(r"^Pss: *(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text(),
                              re.MULTILINE)
        except OSError:
            continue
        total += int(found[1]) if found else 0
    return total / 1024


def start_clangd(program: str, project: dict[str, Any], scratch: Path) -> Client:
    """With culint's flags, since the build's own do not parse, and with nothing else to do."""
    prelude = scratch / "prelude.h"
    prelude.write_text(project["prelude"])
    (scratch / "compile_commands.json").write_text(json.dumps([
        {"directory": str(scratch), "file": unit["source"],
         "arguments": [*(flag.replace(project["prelude_path"], str(prelude))
                         for flag in unit["clang"] if flag not in ("-w", "-Wno-everything")),
                       "-Wno-everything", "-Wdivision-by-zero"]}
        for unit in project["units"]]))
    client = Client([program, f"--compile-commands-dir={scratch}", "--background-index=false",
                     "--clang-tidy=false", "--enable-config=false", "--pch-storage=memory"],
                    scratch, errors=subprocess.DEVNULL)
    client.initialize()
    return client


def compare(culint: Client, clangd: Client, file: Path, options: argparse.Namespace) -> None:
    ours = Typist(culint, file, "mismatched-deallocation")
    theirs = Typist(clangd, file, "-Wdivision-by-zero")
    errors = sum(each["severity"] == 1 for each in theirs.at_first)
    print(f"{file.name}, in which clangd finds {errors} errors")
    for place in ours.places:
        ours.move(place)
        theirs.move(place)
        times = [(ours.edit(), theirs.edit()) for _ in range(options.edits)]
        own, other = (1000 * statistics.median(each) for each in zip(*times))
        print(f"  {place:22}{own:10.0f}{other:10.0f}{own / other:7.2f}"
              f"{1000 * times[0][0]:21.0f}", flush=True)
    whole = []
    for _ in range(options.whole_edits):
        start = time.perf_counter()
        ours.edit()
        culint.request("culint/settle")
        whole.append(time.perf_counter() - start)
    if whole:
        print(f"  until the whole project is checked: {statistics.median(whole):.1f} s")
    ours.close()
    theirs.close()


def watch_memory(culint: Client, file: Path, edits: int) -> None:
    typist = Typist(culint, file, "mismatched-deallocation")
    print(f"\n{'edits of ' + file.name:24}{'server MiB':>12}{'with its workers':>18}")
    places = itertools.cycle(typist.places)
    while typist.count < edits:
        if typist.count % 10 == 0:
            typist.move(next(places))
        typist.edit()
        if typist.count % max(edits // 5, 1) == 0 or typist.count == 1:
            # Between the edit's own check and the project's.
            time.sleep(0.1)
            family = culint.family()
            print(f"{typist.count:<24}{mebibytes(family[:1]):12.1f}{mebibytes(family):18.1f}",
                  flush=True)


def main() -> None:
    options = parse_arguments()
    build, programs = options.build.resolve(), options.bin.resolve()
    files = [file.resolve() for file in options.files]
    require(options.clangd)
    project = list_units(programs, build)
    for file in files:
        if not any(unit["cuda"] and unit["source"] == str(file) for unit in project["units"]):
            raise SystemExit(f"the build does not compile {file} as CUDA")

    cache = ["--cache-dir", options.cache_dir.resolve()] if options.cache_dir else []
    culint = Client([programs / "culint", "lsp", "-p", build, *cache], build)
    culint.initialize()
    if options.whole_edits:
        culint.request("culint/settle")
    with tempfile.TemporaryDirectory() as scratch:
        clangd = start_clangd(options.clangd, project, Path(scratch))
        print(f"{'median':24}{'culint ms':>10}{'clangd ms':>10}{'ratio':>7}"
              f"{'culint, first edit':>21}")
        for file in files:
            compare(culint, clangd, file, options)
        clangd.stop()
    if options.memory_edits:
        watch_memory(culint, files[0], options.memory_edits)
    culint.stop()


if __name__ == "__main__":
    main()
