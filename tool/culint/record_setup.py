"""Runs a setup.py, and writes down the commands of its build in place of running them.

Usage: record_setup.py SETUP_PY SCRATCH_FOLDER COMMANDS_FILE
"""

import importlib
import importlib.util
import os
import re
import runpy
import shlex
import subprocess
import sys
from typing import Any, List, Optional

# What a machine without a GPU is taken to have.
CAPABILITY = (9, 0)


class Refusal(BaseException):
    """Not an Exception, so that no handler in setup.py swallows it."""


def say(text: str) -> None:
    print("culint: " + text, file=sys.stderr)


class Recorder:
    """Tells the steps of the build from the questions that setup.py asks of its tools."""

    def __init__(self, scratch: str) -> None:
        self.scratch = scratch
        self.lines: List[str] = []

    def takes(self, command: Any, folder: Optional[str]) -> bool:
        if isinstance(command, (str, bytes, os.PathLike)):
            line = os.fsdecode(command)
            words = line.split()
        else:
            words = [os.fsdecode(word) for word in command]
            line = " ".join(map(shlex.quote, words))
        folder = os.path.abspath(folder or ".")
        program = os.path.basename(words[0]) if words else ""
        if {"--version", "-V", "--help"} & set(words) or words[1:2] == ["-t"]:
            return False
        if program in ("cmake", "make", "gmake", "meson"):
            raise Refusal(f"it builds with {program}; give culint that build, as "
                          "'culint check --help' shows")
        if program == "ninja":
            line = self.ninja_commands(words, folder)
        elif self.scratch not in line and not re.search(r"\bnvcc\s.*\.(cu|o)\b", line):
            return False
        # The same names in every run keep the cache and the baseline good.
        self.lines += ["cd " + shlex.quote(os.getcwd() if folder == self.scratch else folder),
                       line.replace(self.scratch, "build")]
        return True

    def ninja_commands(self, words: List[str], folder: str) -> str:
        ninja = subprocess.run([words[0], "-t", "commands"], cwd=folder, stdout=subprocess.PIPE)
        if ninja.returncode != 0 or {"-C", "-f"} & set(words):
            raise Refusal("it runs ninja on a build of its own; name that build with -p")
        return os.fsdecode(ninja.stdout).rstrip()

    def install(self) -> None:
        start, system = subprocess.Popen.__init__, os.system

        def start_unless_taken(process: Any, args: Any, *rest: Any, **options: Any) -> None:
            if self.takes(args, options.get("cwd")):
                args = "true"
            start(process, args, *rest, **options)

        setattr(subprocess.Popen, "__init__", start_unless_taken)
        setattr(os, "system", lambda line: 0 if self.takes(line, None) else system(line))


def pretend_gpu() -> None:
    """Many a setup.py leaves out its CUDA sources unless it sees a GPU."""
    os.environ.setdefault("FORCE_CUDA", "1")
    if not importlib.util.find_spec("torch"):
        return
    cuda = importlib.import_module("torch").cuda
    extension = importlib.import_module("torch.utils.cpp_extension")
    # Nothing is compiled, so the toolkit need not be the one that PyTorch was built with.
    setattr(extension, "_check_cuda_version", lambda *_: None)
    if not extension.CUDA_HOME:
        setattr(extension, "CUDA_HOME", extension._find_cuda_home())
    if cuda.is_available():
        return
    if "TORCH_CUDA_ARCH_LIST" not in os.environ:
        os.environ["TORCH_CUDA_ARCH_LIST"] = "%d.%d" % CAPABILITY
        say("note: there is no GPU, so setup.py is shown one of compute capability %d.%d; "
            "TORCH_CUDA_ARCH_LIST names others" % CAPABILITY)
    cuda.is_available = lambda: True
    cuda.device_count = lambda: 1
    cuda.current_device = lambda: 0
    cuda.get_device_capability = lambda device=None: CAPABILITY


def run_setup(script: str, scratch: str) -> None:
    command = importlib.import_module("setuptools.command.build_ext").build_ext
    build = command.run
    has_built = False

    def build_and_note(self: Any) -> None:
        nonlocal has_built
        # A build in place would copy libraries that were never made over the user's own.
        self.inplace = False
        build(self)
        has_built = True

    command.run = build_and_note
    sys.path[0] = os.getcwd()
    sys.argv = [script, "--quiet", "build_clib", "--build-temp", scratch, "--build-clib", scratch,
                "build_ext", "--force", "--build-temp", scratch, "--build-lib", scratch]
    try:
        runpy.run_path(script, run_name="__main__")
    except (Exception, SystemExit) as failure:
        if isinstance(failure, SystemExit) and not failure.code:
            return
        # What follows the build may miss the files that it would have made.
        if not has_built:
            raise
        say(f"note: setup.py stopped after its extensions were built: {failure}")


def main() -> None:
    script, scratch, output = sys.argv[1:]
    sys.dont_write_bytecode = True
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    folder, script = os.path.split(script)
    os.chdir(folder)
    # conda's PyTorch finds CUDA's headers by this, and --python activates no environment.
    if os.path.isdir(os.path.join(sys.prefix, "conda-meta")):
        os.environ["CONDA_PREFIX"] = sys.prefix
    pretend_gpu()
    recorder = Recorder(scratch)
    recorder.install()
    try:
        run_setup(script, scratch)
    except Refusal as refusal:
        say(f"error: cannot follow {script}: {refusal}")
        sys.exit(1)
    with open(output, "wb") as file:
        file.write(os.fsencode("".join(line + "\n" for line in recorder.lines)))


if __name__ == "__main__":
    main()
