"""The ways in which one unit of a generated project can need another's code."""

from dataclasses import dataclass
from random import Random
from typing import Callable, TypeVar

T = TypeVar("T")

# Where the advice to export a symbol is to be followed.
EXPORT_HERE = "/* export */"
EXPORT = '__attribute__((visibility("default")))'


@dataclass
class Feature:
    """`@` stands for the feature's number, which is in all of its names."""

    header: str
    provider: str
    # Defines `static void use@(int *out)`, which must leave 7 there.
    user: str
    # What the header needs for the provider to go away.
    in_header: str
    needs_rdc: bool = False
    user_is_cuda: bool = True
    stays_in_target: bool = False


def mostly(random: Random, usual: T, *others: T) -> T:
    return usual if random.random() < 0.75 else random.choice(others)


def from_kernel(body: str) -> str:
    return (f"static __global__ void caller@(int *out) {{ {body} }}\n"
            "static void use@(int *out) { caller@<<<1, 1>>>(out); }")


def device_call(random: Random) -> Feature:
    space = random.choice(["__device__", "__host__ __device__"])
    plain = f"{space} int get@(int x) {{ return x + 7; }}"
    used = "\n__global__ void local@(int *out) { *out = get@(*out); }"
    provider = mostly(random, plain, "inline " + plain, "inline " + plain + used,
                      "inline __noinline__ " + plain + used, "")
    return Feature(f"{space} int get@(int x);", provider, from_kernel("*out = get@(*out);"),
                   f"inline {plain}", needs_rdc=True)


def device_template(random: Random) -> Feature:
    definition = "template <class T> __device__ T get@(T x) { return x + 7; }\n"
    instance = mostly(random, "template __device__ int get@(int);", "",
                      "template __device__ float get@(float);",
                      "__global__ void local@(int *out) { *out = get@(*out); }")
    return Feature("template <class T> __device__ T get@(T x);", definition + instance,
                   from_kernel("*out = get@(*out);"), definition, needs_rdc=True)


def device_variable(random: Random) -> Feature:
    space = random.choice(["__device__", "__constant__"])
    return Feature("", f"{space} int seven@ = 7;",
                   f"extern {space} int seven@;\n" + from_kernel("*out = seven@;"), "",
                   needs_rdc=True, stays_in_target=True)


def device_runtime(random: Random) -> Feature:
    call = random.choice(["child@<<<1, 1>>>(out);", "*out = 7 + cudaGetLastError();"])
    return Feature("", "", "__global__ void child@(int *out) { *out = 7; }\n" + from_kernel(call),
                   "", needs_rdc=True)


def virtual_function(random: Random) -> Feature:
    is_called = random.random() < 0.5
    definition = "__device__ int Shape@::get() const { return size; }"
    return Feature("struct Shape@ { int size; __device__ Shape@(int s) : size(s) {}\n"
                   "  __device__ virtual int get() const; };", definition,
                   from_kernel("Shape@ shape(*out + 7); *out = shape."
                               + ("get();" if is_called else "size;")),
                   "inline " + definition, needs_rdc=is_called)


def kernel_template(random: Random) -> Feature:
    export = random.choice([EXPORT_HERE, EXPORT])
    opens, closes = "", ""
    if random.random() < 0.3:
        opens, closes = f"inline namespace {EXPORT} space@ {{\n", "\n}"
        export = EXPORT_HERE
    declaration = f"template <class T> {export} __global__ void put@(T *out);"
    definition = "template <class T> __global__ void put@(T *out) { *out = 7; }\n"
    instance = mostly(random, "template __global__ void put@(int *);", "",
                      "void local@(int *out) { put@<<<1, 1>>>(out); }")
    provider, needs_rdc = definition + instance, True
    if random.random() < 0.25:
        declaration += "\ntemplate <> __global__ void put@(int *out);"
        provider, needs_rdc = "template <> __global__ void put@(int *out) { *out = 7; }", False
        definition = ""
    return Feature(opens + declaration + closes, opens + provider + closes,
                   "static void use@(int *out) { put@<<<1, 1>>>(out); }",
                   definition and opens + definition + closes, needs_rdc)


KERNEL = "template <class T> __global__ void store@(T *out, T x) { *out = x; }\n"


def launcher(random: Random) -> Feature:
    export = mostly(random, EXPORT, EXPORT_HERE)
    header = f"template <class T> {export} void put@(T *out, T x);"
    if random.random() < 0.2:
        header += "\nextern template void put@(float *, float);"
    instance = mostly(random, "template void put@(int *, int);",
                      "template void put@(float *, float);",
                      "void local@(int *out) { put@(out, 0); }")
    user = "static void use@(int *out) { put@(out, 7); }"
    if random.random() < 0.2:
        user += "\nvoid unused@(double *out) { put@(out, 1.0); }"
    return Feature(header, KERNEL + "template <class T> void put@(T *out, T x) "
                   "{ store@<<<1, 1>>>(out, x); }\n" + instance, user, "", user_is_cuda=False)


def launcher_class(random: Random) -> Feature:
    export = mostly(random, EXPORT, EXPORT_HERE)
    members = (KERNEL + "template <class T> Cell@<T>::Cell@(T *place) : at(place) {}\n"
               "template <class T> Cell@<T>::~Cell@() {}\n"
               "template <class T> void Cell@<T>::set(T x) { store@<<<1, 1>>>(at, x); }\n")
    instance = f"template struct Cell@<{mostly(random, 'int', 'float')}>;\n"
    return Feature(f"template <class T> struct {export} Cell@ "
                   "{ explicit Cell@(T *place); ~Cell@(); void set(T x); T *at; };",
                   random.choice([members + instance, instance + members]),
                   "static void use@(int *out) { Cell@<int>(out).set(7); }", "",
                   user_is_cuda=False)


KINDS: list[Callable[[Random], Feature]] = [
    device_call, device_call, device_template, device_variable, device_runtime, virtual_function,
    kernel_template, kernel_template, launcher, launcher, launcher_class]
