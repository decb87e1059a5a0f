#!/usr/bin/env python3
"""Measures culint's CPU time on a configured build, beside clang-tidy's and nvcc's.

culint checks every unit. The other two get every Nth, in the order of their
names, and their time is scaled to the whole. The project is not changed, unless
--edits is given.
"""

import argparse
import re
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable

from measure import Run, check, list_units, reported, require, run

Unit = dict[str, Any]

KERNEL_START = re.compile(rb"__global__[^;{#]*\{")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder of the project to check")
    parser.add_argument("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin",
                        help="the folder with culint and culint-list-units")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--nvcc", default="nvcc")
    parser.add_argument("--every", type=int, default=10, metavar="N")
    parser.add_argument("--nvcc-every", type=int, metavar="N", help="if not as for clang-tidy")
    parser.add_argument("--no-nvcc", action="store_true")
    parser.add_argument("--edits", type=int, default=0, metavar="N",
                        help="add a line to a kernel in N sources, one at a time, and take it out")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    return parser.parse_args()


def tidy_command(program: str, unit: Unit, prelude: tuple[str, Path]) -> list[str]:
    """One pass, on the host's side, with culint's flags: its own do not parse."""
    flags = [flag.replace(prelude[0], str(prelude[1])) for flag in unit["clang"][1:-2]]
    return [program, "--quiet", "--config={Checks: '-*,bugprone-*'}", unit["source"], "--", *flags]


def nvcc_command(program: str, unit: Unit) -> list[str]:
    """One architecture, and no optimisation of host code, which is in nvcc's favour."""
    command = [program, "-c", unit["source"], "-o", "/dev/null", "-w"]
    if unit["cuda"]:
        command += ["-x", "cu", f"-arch=sm_{unit['arch']}", "--extended-lambda"]
        command += ["--expt-relaxed-constexpr", f"-rdc={str(unit['relocatable']).lower()}"]
    if unit["standard"] and not unit["c"]:
        command.append("-std=" + unit["standard"].replace("gnu", "c"))
    if unit["toolkit"]:
        command += ["-isystem", unit["toolkit"]]
    for flag in unit["flags"]:
        command.append(flag if flag[:2] in ("-D", "-I", "-U") else f"-Xcompiler={flag}")
    return command


def time_edits(units: list[Unit], count: int, culint: Callable[[], Run]) -> list[float]:
    """The sources are evenly spread over those that define a kernel themselves."""
    sources = sorted({Path(unit["source"]) for unit in units})
    sources = [each for each in sources if KERNEL_START.search(each.read_bytes())]
    count = min(count, len(sources))
    times = []
    for index in range(count):
        source = sources[(2 * index + 1) * len(sources) // (2 * count)]
        text = source.read_bytes()
        try:
            source.write_bytes(KERNEL_START.sub(rb"\g<0>\n__threadfence();", text, count=1))
            times.append(culint().seconds)
        finally:
            source.write_bytes(text)
        culint()
    return times


def main() -> None:
    options = parse_arguments()
    build = options.build.resolve()
    programs = options.bin.resolve()
    require(options.clang_tidy, *([] if options.no_nvcc else [options.nvcc]))
    project = list_units(programs, build)
    units = sorted(project["units"], key=lambda unit: str(unit["source"]))
    for_tidy, for_nvcc = (units[min(every, len(units)) // 2::every]
                          for every in (options.every, options.nvcc_every or options.every))

    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(options.jobs) as pool:
        scratch = Path(name)
        prelude = (project["prelude_path"], scratch / "prelude.h")
        prelude[1].write_text(project["prelude"])

        def culint() -> Run:
            arguments = ["-p", build, "-j", options.jobs, "--cache-dir", scratch / "cache"]
            return check(programs / "culint", arguments, scratch)

        def whole_time(command: Callable[[Unit], list[str]],
                       sample: list[Unit]) -> tuple[float, int]:
            runs = list(pool.map(lambda unit: run(command(unit), scratch), sample))
            scaled = sum(each.seconds for each in runs) * len(units) / len(sample)
            return scaled, sum(each.status != 0 for each in runs)

        cold, warm = culint(), culint()
        edits = time_edits(units, options.edits, culint)
        again = culint()
        others = {"clang-tidy": whole_time(
            lambda unit: tidy_command(options.clang_tidy, unit, prelude), for_tidy)}
        if not options.no_nvcc:
            others["nvcc -c"] = whole_time(lambda unit: nvcc_command(options.nvcc, unit), for_nvcc)

    if not cold.output == warm.output == again.output:
        raise SystemExit("the findings differ between runs")
    print(cold.output + cold.errors[cold.errors.index("culint: CPU"):])
    print(f"{len(units)} units\n{'':24}{'CPU s':>9}", *(f"{'of ' + name:>14}" for name in others))
    for (name, (seconds, failed)), sample in zip(others.items(), (for_tidy, for_nvcc)):
        print(f"{name:24}{seconds:9.1f}   from {len(sample)} units, {failed} with errors")
    rows = {"empty cache": cold.seconds, "no change": warm.seconds}
    if edits:
        rows |= {"median edit": statistics.median(edits), "slowest edit": max(edits)}
    for label, own in rows.items():
        ratios = (f"1/{seconds / own:.1f}" for seconds, _ in others.values())
        print(f"{'culint, ' + label:24}{own:9.1f}", *(f"{each:>14}" for each in ratios))
    print(f"largest worker: {reported(cold, '# MiB in a worker'):.0f} MiB")


if __name__ == "__main__":
    main()
