"""Writes a project with 5,000 findings in 50 headers, into the current folder."""

from pathlib import Path

for part in range(50):
    lines = [f"void part{part}() {{"]
    for number in range(100 * part, 100 * part + 100):
        fault = "free(p{0});" if number % 500 == 0 else "*p{0} = 0; cudaFree(p{0});"
        lines.append(("  int *p{0}; cudaMalloc(&p{0}, 4); " + fault).format(number))
    Path(f"part{part:02}.cuh").write_text("\n".join([*lines, "}\n"]))
Path("many.cu").write_text("".join(f'#include "part{part:02}.cuh"\n' for part in range(50)))
