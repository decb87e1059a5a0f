"""What the driver of a PyTorch extension's reproducer uses.

Run by itself, it writes the options with which nvcc finds this Python's PyTorch.
"""
import importlib.machinery
import importlib.util
import math
import sys
import sysconfig
from pathlib import Path
from typing import Any, Callable, Sequence

import torch  # type: ignore

LIBRARY = str(Path(__file__).resolve().with_name("app.so"))


def write_options() -> None:
    top = Path(torch.__file__).parent
    folders = [top / "include", top / "include/torch/csrc/api/include"]
    Path("torch-compile.txt").write_text(
        " ".join(f'-isystem "{each}"' for each in [*folders, sysconfig.get_path("include")])
        + f" -D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}\n"
    )
    Path("torch-link.txt").write_text(
        f'-L"{top / "lib"}" -lc10 -lc10_cuda -ltorch_cpu -ltorch_cuda -ltorch_python\n'
    )


def load(module: str, function: str) -> Callable[..., Any]:
    """Finds what pybind11 or TORCH_LIBRARY binds under this name. Call it before tensor()."""
    if not torch.cuda.is_available():
        sys.exit("cannot run: PyTorch finds no GPU")
    known = set(torch._C._dispatch_get_all_op_names())
    memory = torch.cuda.memory
    memory.change_current_allocator(
        memory.CUDAPluggableAllocator(LIBRARY, "repro_allocate", "repro_free")
    )
    found: Any = None
    for each in set(torch._C._dispatch_get_all_op_names()) - known:
        space, _, name = each.partition("::")
        if name.partition(".")[0] == function:
            found = getattr(getattr(torch.ops, space), function)
    if found is None and module:
        loader = importlib.machinery.ExtensionFileLoader(module, LIBRARY)
        spec = importlib.machinery.ModuleSpec(module, loader, origin=LIBRARY)
        loaded = importlib.util.module_from_spec(spec)
        loader.exec_module(loaded)
        found = getattr(loaded, function, None)
    if found is None:
        sys.exit(f"cannot run: the extension binds no function '{function}'")
    bound: Callable[..., Any] = found
    return bound


def tensor(sizes: Sequence[int], dtype: Any, spare_bytes: int = 0, integers: int = 0) -> Any:
    """A dense tensor on the GPU, whose storage goes on for spare_bytes past its end."""
    count = math.prod(sizes)
    storage = torch.zeros(count + spare_bytes // dtype.itemsize, dtype=dtype, device="cuda")
    if dtype.is_floating_point or dtype.is_complex:
        values = [1, 2, 3, 4, 5, 6, 7]
    else:
        # As in reproduce.h, an argument asks for other data.
        values = [32, 64, 96] if len(sys.argv) > 1 else [integers]
    for first, value in enumerate(values):
        storage[first::len(values)] = value
    return storage[:count].view(sizes)


def call(function: Callable[..., Any], *arguments: Any) -> None:
    try:
        function(*arguments)
        torch.cuda.synchronize()
    except TypeError:
        sys.exit("cannot run: the function takes other arguments; edit the driver")
    except (RuntimeError, ValueError, IndexError) as error:
        print("the call raises:", str(error).partition("\n")[0], flush=True)


if __name__ == "__main__":
    write_options()
