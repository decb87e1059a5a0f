"""generate.py SHAPE SIZE: prints an input that is far larger than people write.

Each program ends in a fault, so that a test sees whether the analysis got there.
"""

import sys
from collections.abc import Callable, Iterator

Lines = Iterator[str]
SHAPES: dict[str, Callable[[int], Lines]] = {}
DIVERGENT_BARRIER = "if (threadIdx.x < 16) __syncthreads(); __syncthreads();"


def shape(function: Callable[[int], Lines]) -> Callable[[int], Lines]:
    SHAPES[function.__name__.replace("_", "-")] = function
    return function


def launch_with_host_memory() -> Lines:
    yield "int main() { int onHost[64]; kernel<<<1, 64>>>(onHost); return cudaGetLastError(); }"


@shape
def long_kernel(lines: int) -> Lines:
    yield "__global__ void kernel(int *data) {"
    yield "  int sum = 0;"
    for line in range(lines):
        yield f"  sum += data[{line}];"
    yield f"  {DIVERGENT_BARRIER}"
    yield "}"


@shape
def branching_kernel(branches: int) -> Lines:
    """Each pair of tests doubles the ways, since the two are first met far apart."""
    yield "__global__ void kernel(int *data, int size) {"
    for branch in range(2 * branches):
        yield f"  bool test{branch} = threadIdx.x + {branch} < size;"
    pairs = (f"(test{branch} && test{branch + branches})" for branch in range(branches))
    yield f"  if ({' || '.join(pairs)}) data[threadIdx.x] = 1;"
    yield f"  {DIVERGENT_BARRIER}"
    yield "}"


def launch(blocks: int) -> Lines:
    yield "int main() {"
    yield "  int *data;"
    yield "  cudaMalloc(&data, 1 << 24);"
    yield f"  kernel<<<{blocks}, 32>>>(data);"
    yield "  return cudaGetLastError();"
    yield "}"


@shape
def shared_stores(stores: int) -> Lines:
    """Each store has a row of its own, and no barrier lies between two."""
    yield "__global__ void kernel(int *data) {"
    yield f"  __shared__ int rows[{stores}][32];"
    for row in range(stores):
        yield f"  rows[{row}][threadIdx.x] = threadIdx.x;"
    yield "  data[threadIdx.x] = rows[0][31 - threadIdx.x];"
    yield "}"
    yield from launch(1)


@shape
def global_stores(stores: int) -> Lines:
    """Each thread stores to its own element, again and again."""
    yield "__global__ void kernel(int *data) {"
    for store in range(stores):
        yield f"  data[blockIdx.x * 32 + threadIdx.x] = threadIdx.x + {store};"
    yield f"  {DIVERGENT_BARRIER}"
    yield "}"
    yield from launch(2)


@shape
def pending_launches(launches: int) -> Lines:
    """The last launch races with the first, and nothing is waited for between."""
    yield "__global__ void kernel(int *data) { data[threadIdx.x] = 1; }"
    yield "int main() {"
    yield "  int *data;"
    yield "  cudaMalloc(&data, 1 << 24);"
    yield "  cudaStream_t first, second;"
    yield "  cudaStreamCreate(&first);"
    yield "  cudaStreamCreate(&second);"
    for row in range(launches):
        yield f"  kernel<<<1, 32, 0, first>>>(data + {row} * 32);"
    yield "  kernel<<<1, 32, 0, second>>>(data);"
    yield "  return cudaGetLastError();"
    yield "}"


@shape
def chain(depth: int) -> Lines:
    yield f"__device__ void link0(int *data) {{ *data = 1; {DIVERGENT_BARRIER} }}"
    for link in range(1, depth):
        yield f"__device__ void link{link}(int *data) {{ link{link - 1}(data); }}"
    yield f"__global__ void kernel(int *data) {{ link{depth - 1}(data); }}"
    yield from launch_with_host_memory()


@shape
def host_chain(depth: int) -> Lines:
    yield "int total;"
    for link in range(depth):
        yield f"void link{link}(int *data);"
    for link in range(depth - 1):
        yield f"void link{link}(int *data) {{ link{link + 1}(data); }}"
    yield f"void link{depth - 1}(int *data) {{ total = *data; }}"
    yield "int main() { int *data; cudaMalloc(&data, 4 * sizeof(int)); link0(data); }"


@shape
def dense(functions: int) -> Lines:
    """Each function calls all before it."""
    for caller in range(functions):
        calls = " ".join(f"node{callee}(data);" for callee in range(caller))
        yield f"__device__ void node{caller}(int *data) {{ data[threadIdx.x]++; {calls} }}"
    yield f"__device__ void last() {{ {DIVERGENT_BARRIER} }}"
    yield f"__global__ void kernel(int *data) {{ node{functions - 1}(data); last(); }}"
    yield from launch_with_host_memory()


@shape
def dense_cycle(functions: int) -> Lines:
    """Each function calls all."""
    calls = " ".join(f"node{callee}(depth - 1);" for callee in range(functions))
    for caller in range(functions):
        yield f"__device__ void node{caller}(int depth);"
    for caller in range(functions):
        yield f"__device__ void node{caller}(int depth) {{ if (depth > 0) {{ {calls} }} }}"
    yield f"__global__ void kernel(int depth) {{ node0(depth); {DIVERGENT_BARRIER} }}"


@shape
def doubling(times: int) -> Lines:
    """Assignments that a shell and Ninja both read."""
    yield "word=0123456789"
    for _ in range(times):
        yield "word=$word$word"


@shape
def brackets(depth: int) -> Lines:
    yield "[" * depth


if __name__ == "__main__":
    for text in SHAPES[sys.argv[1]](int(sys.argv[2])):
        print(text)
