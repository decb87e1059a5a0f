"""fixes.py SEED...: for each seed, writes a source of many small functions, runs
`culint check --fix` on it in the current folder, and judges each edit.

A function is written with one open place, such as a size. A correct one must stay
as it is. A faulty one may stay, or become one of the right forms, and nothing else.
"""

import random
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FUNCTIONS = 120
MARK = "// ----\n"
PRELUDE = """#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#define MUST(call) do { if ((call) != cudaSuccess) abort(); } while (0)
static __global__ void touch(void *p) { *static_cast<char *>(p) = 1; }
"""
SIZES = {"short": 2, "int": 4, "float": 4, "double": 8, "float4": 16}


@dataclass
class Variant:
    """Statements with `@` at the open place."""

    body: str
    written: str
    # Empty if it is correct as it is written.
    right: list[str]
    globals: str = ""


def count_of(chance: random.Random, name: str) -> tuple[str, str]:
    """A declaration, and the count that it declares."""
    value = chance.choice([16, 64, 100, 256])
    return chance.choice(
        [
            ("", "n"),
            ("", "n * m"),
            (f"const int {name} = {value};", name),
            (f"int {name} = {value};", name),
            (f"enum {{ {name} = {value} }};", name),
        ]
    )


def size(chance: random.Random) -> Variant:
    kind = chance.choice(list(SIZES))
    declared, count = count_of(chance, "count")
    made = chance.choice([f"{count} * sizeof({kind})", f"sizeof({kind}) * {count}"])
    use = chance.choice(
        ["cudaMemset(d, 0, @);", "MUST(cudaMemcpy(h.data(), d, @, cudaMemcpyDeviceToHost));"]
    )
    body = f"{declared} {kind} *d; cudaMalloc(&d, {made}); std::vector<{kind}> h({count});\n{use}"
    if chance.random() < 0.5:
        return Variant(body, made, [])
    return Variant(body, count, [f"{count} * sizeof(*d)"])


def coincidence(chance: random.Random) -> Variant:
    """Part of a buffer, with as many bytes as the whole has elements."""
    kind, value = chance.choice(list(SIZES)), chance.choice([32, 64, 256])
    slots = chance.choice(["slots", str(value)])
    part = chance.choice(["header", "headerBytes", str(value), f"{value // 2} * 2"])
    return Variant(
        f"const int slots = {value}; size_t header = {value}, headerBytes = {value};\n"
        f"{kind} *d; cudaMalloc(&d, {slots} * sizeof({kind})); cudaMemset(d, 0, @);",
        part,
        [],
    )


def oversized(chance: random.Random) -> Variant:
    kind = chance.choice(list(SIZES))
    bytes_ = f"n * sizeof({kind})"
    made, start, amount = chance.choice(
        [
            (f"auto *h = new {kind}[{bytes_}];", "h", bytes_),
            (f"std::vector<{kind}> h({bytes_});", "h.data()", "h.size()"),
            (f"auto *h = ({kind} *)malloc({bytes_} * sizeof({kind}));", "h", bytes_),
        ]
    )
    return Variant(
        f"{kind} *d; cudaMalloc(&d, {bytes_}); {made}\n"
        f"cudaMemcpy({start}, d, @, cudaMemcpyDeviceToHost);",
        amount,
        [],
    )


def table(chance: random.Random) -> Variant:
    kind, name = chance.choice(list(SIZES)), f"table{chance.getrandbits(32)}"
    shape = chance.choice([["128"], ["8", "16"], ["2", "4", "16"]])
    count = " * ".join(f"{name}_{axis}" for axis in range(len(shape)))
    extents = ", ".join(f"{name}_{axis} = {each}" for axis, each in enumerate(shape))
    declared = "".join(f"[{name}_{axis}]" for axis in range(len(shape)))
    right = [f"{count} * sizeof(*h)"]
    return Variant(
        f"auto *h = new {kind}[{count}](); cudaMemcpyToSymbol({name}, h, @);",
        *((right[0], []) if chance.random() < 0.3 else (count, right)),
        globals=f"const int {extents}; __constant__ {kind} {name}{declared};",
    )


def offset(chance: random.Random) -> Variant:
    kind = chance.choice(["short", "float", "double"])
    factors = chance.choice([["n"], ["n", "m"], ["n", "m", "n"]])
    at = chance.randrange(len(factors) + 1)
    body = f"{kind} *d; cudaMalloc(&d, 64); touch<<<1, 1>>>(d + @);"
    if chance.random() < 0.3:
        return Variant(body, " * ".join(factors), [])
    wide = list(factors)
    # What was multiplied in 64 bits must still be.
    if at < len(factors) and len(factors) > 1:
        wide[at] = "(size_t)" + wide[at]
    scaled = [*factors[:at], f"sizeof({kind})", *factors[at:]]
    return Variant(body, " * ".join(scaled), [" * ".join(wide)])


ALLOCATORS = {
    "cudaMalloc(&p, 64);": "cudaFree",
    "cudaMallocManaged(&p, 64);": "cudaFree",
    "cudaMallocHost(&p, 64);": "cudaFreeHost",
    "p = (float *)malloc(64);": "free",
}


def deallocation(chance: random.Random) -> Variant:
    made, right = chance.choice(list(ALLOCATORS.items()))
    written = chance.choice(["cudaFree", "cudaFreeHost", "free"])
    place = chance.choice(["@(p);", "if (p) @(p);", "return (void)@(p);", "[&] { @(p); }();"])
    if written == "free" and chance.random() < 0.3:
        place = "return @(p);"
    forms = ["(void)" + right if place.startswith("return @") else right]
    return Variant(f"float *p; {made}\n{place}", written, [] if written == right else forms)


def placement(chance: random.Random) -> Variant:
    """A flag that culint may not be able to read keeps the wrong call from the pointer."""
    flag, test = chance.choice(
        [
            ("struct { bool on : 1; } flag; flag.on = true;", "flag.on"),
            ('std::string where = "gpu";', 'where == "gpu"'),
            ("float share = 1;", "share > 0.5f"),
        ]
    )
    choice = chance.choice(
        ["if (TEST) cudaFree(p); else @(p);", "if (!(TEST)) @(p);", "if (TEST) return; @(p);"]
    )
    return Variant(
        f"{flag} float *p; cudaMalloc(&p, 64);\n{choice.replace('TEST', test)}", "free", []
    )


def direction(chance: random.Random) -> Variant:
    fill = chance.choice(["h[0] = 1;", "fread(h, 1, sizeof h, stdin);"])
    clear = chance.choice(["", "cudaMemset(d, 0, sizeof h);"])
    right = "d, h, sizeof h, cudaMemcpyHostToDevice"
    written = right.replace("HostToDevice", chance.choice(["HostToDevice", "DeviceToHost"]))
    return Variant(
        f"float h[8], *d; {fill} cudaMalloc(&d, sizeof h); {clear}\n"
        "cudaMemcpy(@); touch<<<1, 1>>>(d);",
        written,
        [] if written == right else [right],
    )


PATTERNS: list[Callable[[random.Random], Variant]] = [
    size,
    coincidence,
    oversized,
    table,
    offset,
    deallocation,
    placement,
    direction,
]


def surround(variant: Variant, number: int, chance: random.Random) -> tuple[str, list[str]]:
    """Returns the code, and the library's functions that something in it hides."""
    function = f"void f{number}(int n, int m) {{\n{variant.body}\n}}"
    hidden = [each for each in ("cudaFree", "cudaFreeHost", "free") if each not in variant.body]
    hidden = [each for each in hidden if each not in variant.written]
    rivals = " ".join(f"void {each}(void *);" for each in hidden)
    caller = f"void g{number}(S{number} s, int n, int m) {{ s.f{number}(n, m); }}"
    settings: list[tuple[str, list[str]]] = [
        (function, []),
        (f"template <class T> {function}\ntemplate void f{number}<int>(int, int);", []),
        (f"struct S{number} {{ {rivals}\n{function} }};\n{caller}", hidden),
        (f"namespace n{number} {{ {rivals}\n{function} }}", hidden),
    ]
    code, hides = chance.choice(settings)
    return f"{variant.globals}\n{code}\n", hides


def squeezed(code: str) -> str:
    return re.sub(r"\s", "", code)


def check(seed: str) -> None:
    chance = random.Random(seed)
    variants = [chance.choice(PATTERNS)(chance) for _ in range(FUNCTIONS)]
    functions = [surround(each, number, chance) for number, each in enumerate(variants)]
    source = Path(f"seed{seed}.cu")
    written = [code.replace("@", each.written) for each, (code, _) in zip(variants, functions)]
    source.write_text(MARK.join([PRELUDE, *written]))
    run = subprocess.run(["culint", "check", "--fix", str(source)], capture_output=True, text=True)
    if run.returncode not in (0, 1):
        sys.exit(f"seed {seed}: status {run.returncode}\n{run.stderr}")

    mended = 0
    results = source.read_text().split(MARK)[1:]
    for variant, (code, hides), before, after in zip(variants, functions, written, results):
        allowed = [squeezed(code.replace("@", each)) for each in variant.right]
        # A member or a namespace's own function would be called in place of the right one.
        if any(each.removeprefix("(void)") in hides for each in variant.right):
            allowed = []
        if after != before and squeezed(after) not in allowed:
            sys.exit(f"seed {seed}: this\n{before}\nhas become\n{after}")
        mended += after != before
    subprocess.run(["nvcc", "-w", "-c", str(source)], check=True)
    faulty = sum(bool(each.right) for each in variants)
    print(f"seed {seed}: {mended} of {faulty} faulty functions are mended")
    if 2 * mended < faulty:
        sys.exit("that is too few for the properties to mean much")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        check(argument)
