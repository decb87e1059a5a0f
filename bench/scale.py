#!/usr/bin/env python3
"""Measures how linking and the rules grow, on generated projects of two sizes.

Nine units in ten are one library, whose files call each other as a tree. Each
of the others is a program that links it and calls a few of its files. The tree
is as deep at both sizes, unless --fan-in is given: then the larger one is
deeper, and each of its programs also runs more code.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median
from typing import Optional, Sequence

from measure import Run, check, reported

HEADER = """#pragma once
#include <cuda_runtime.h>
template <class T> struct Buffer {
  T *data;
  int count;
  explicit Buffer(int count) : count(count) { cudaMalloc(&data, count * sizeof(T)); }
  ~Buffer() { cudaFree(data); }
};
"""

LIBRARY_FILE = """#include "buffer.h"
void stage{callee}(Buffer<float> &);
__device__ float scale{number}(float x) {{ return x * {number}; }}
__global__ void kernel{number}(float *data, int count) {{
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    data[i] = scale{number}(data[i]);
}}
void stage{number}(Buffer<float> &buffer) {{
  kernel{number}<<<1, 64>>>(buffer.data, buffer.count);
  {call}
}}
"""

PROGRAM = """#include "buffer.h"
{declarations}
int main() {{
  Buffer<float> buffer(256);
  {calls}
}}
"""

LEVELS = 5


def generate(folder: Path, units: int, kind: str, fan_in: Optional[int]) -> int:
    """Returns how many calls of the library all programs make."""
    programs = units // 10
    files = units - programs
    callees = [int(number / (fan_in or files ** (1 / LEVELS))) for number in range(files)]
    depths = [1]
    for callee in callees[1:]:
        depths.append(depths[callee] + 1)
    (folder / "buffer.h").write_text(HEADER)
    commands = []
    for number, callee in enumerate(callees):
        call = f"stage{callee}(buffer);" if number else ""
        text = LIBRARY_FILE.format(number=number, callee=callee, call=call)
        (folder / f"stage{number}.cu").write_text(text)
        commands.append(f"nvcc -Xcompiler -fPIC -c stage{number}.cu")
    objects = " ".join(f"stage{number}.o" for number in range(files))
    library = "libstages.a" if kind == "static" else "libstages.so"
    commands.append(f"nvcc {'-lib' if kind == 'static' else '-shared'} {objects} -o {library}")
    for number in range(programs):
        used = range(number, files, programs)
        (folder / f"main{number}.cpp").write_text(PROGRAM.format(
            declarations="\n".join(f"void stage{each}(Buffer<float> &);" for each in used),
            calls="\n  ".join(f"stage{each}(buffer);" for each in used)))
        commands.append(f"nvcc main{number}.cpp {library} -o main{number}")
    (folder / "commands").write_text("\n".join(commands) + "\n")
    return sum(depths)


def check_anew(culint: Path, arguments: Sequence[object], folder: Path) -> Run:
    """Keeps the cached facts, but not the findings."""
    for verdict in folder.glob("cache/llvmcache-verdict-*"):
        verdict.unlink()
    return check(culint, arguments, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin")
    parser.add_argument("--units", type=int, default=1000, help="and then ten times as many")
    parser.add_argument("--fan-in", type=int, choices=range(2, 100), metavar="N",
                        help="how many of the library's files call each one")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    options = parser.parse_args()
    culint = options.bin.resolve() / "culint"

    sizes = (options.units, 10 * options.units)
    arguments = ["--commands", "commands", "-j", options.jobs, "--cache-dir", "cache"]
    rows: dict[str, list[tuple[float, float]]] = {"static": [], "shared": []}
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        folders = [Path(small), Path(large)]
        for kind, row in rows.items():
            calls = []
            for folder, units in zip(folders, sizes):
                calls.append(generate(folder, units, kind, options.fan_in))
                first = check(culint, arguments, folder)
                if f"no findings; {units} units analysed" not in first.errors:
                    raise SystemExit(first.output + first.errors)
            # In turns, since a shared machine's speed drifts.
            turns = [[check_anew(culint, arguments, folder) for folder in folders]
                     for _ in range(7)]
            for runs in zip(*turns):
                row.append((median(reported(each, "# +linking and rules") for each in runs),
                            max(reported(each, "peak memory # MiB") for each in runs)))

    print(f"{sizes[0]} and {sizes[1]} units, with {calls[0]} and {calls[1]} calls of the library",
          f"({calls[1] / calls[0]:.1f} times)")
    for kind, ((time, memory), (more_time, more_memory)) in rows.items():
        print(f"{kind} library: linking and rules {time:.3f} s and {more_time:.3f} s",
              f"({more_time / max(time, 0.001):.1f} times); main process {memory:.0f} MiB",
              f"and {more_memory:.0f} MiB ({more_memory / memory:.1f} times)")


if __name__ == "__main__":
    main()
