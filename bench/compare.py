#!/usr/bin/env python3
"""Measures culint's CPU time on a configured build, beside clang-tidy's and nvcc's.

culint checks every unit. The other two get every Nth, in the order of their
names, and their time is scaled to the whole. The project is not changed.
"""

import argparse
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable

from measure import Run, check, list_units, reported, require, run

Unit = dict[str, Any]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder of the project to check")
    parser.add_argument("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin",
                        help="the folder with culint and culint-list-units")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--nvcc", default="nvcc")
    parser.add_argument("--every", type=int, default=10, metavar="N")
    parser.add_argument("--nvcc-every", type=int, metavar="N", help="if not as for clang-tidy")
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


def forget_one_unit(cache: Path) -> None:
    """Removes the entry of median size and the findings, as an edit of its source would."""
    entries = sorted(cache.glob("llvmcache-unit-*"), key=lambda entry: entry.stat().st_size)
    entries[len(entries) // 2].unlink()
    for verdict in cache.glob("llvmcache-verdict-*"):
        verdict.unlink()


def main() -> None:
    options = parse_arguments()
    build = options.build.resolve()
    programs = options.bin.resolve()
    require(options.clang_tidy, options.nvcc)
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
        forget_one_unit(scratch / "cache")
        edited = culint()
        tidy, _ = whole_time(lambda unit: tidy_command(options.clang_tidy, unit, prelude), for_tidy)
        nvcc, refused = whole_time(lambda unit: nvcc_command(options.nvcc, unit), for_nvcc)

    if not cold.output == warm.output == edited.output:
        raise SystemExit("the findings differ between runs")
    print(cold.output + cold.errors[cold.errors.index("culint: CPU"):])
    print(f"{len(units)} units; clang-tidy got {len(for_tidy)},",
          f"and nvcc {len(for_nvcc)}, of which it refused {refused}")
    print(f"{'':24}{'CPU s':>9}{'of clang-tidy':>15}{'of nvcc':>10}")
    print(f"{'clang-tidy':24}{tidy:9.1f}\n{'nvcc -c':24}{nvcc:9.1f}")
    for label, each in (("empty cache", cold), ("one unit changed", edited), ("no change", warm)):
        ratios = [f"1/{other / each.seconds:.1f}" for other in (tidy, nvcc)]
        print(f"{'culint, ' + label:24}{each.seconds:9.1f}{ratios[0]:>15}{ratios[1]:>10}")
    print(f"largest worker: {reported(cold, '# MiB in a worker'):.0f} MiB")


if __name__ == "__main__":
    main()
