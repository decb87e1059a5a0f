"""Configures lit. Run it on the build's copy of a path: `lit build/test/cli`.

Tests find culint, culint-probe, FileCheck, split-file, not, count, nvcc and
cmake on PATH, and may use:

  %exits N COMMAND   fails unless COMMAND exits with status N
  %browse            plays the test's DO: lines in Chromium; see report/browse.py
  %cuda_include      the CUDA Toolkit's headers
  %cuda_root         the folder that holds its bin/nvcc
  %python            the Python that runs lit
  %source_root       the top of culint's source tree

A test may hold a whole project, in split-file's parts:

  %project           makes it in %t, and goes there
  %findings FILE     checks the commands in FILE, which must give findings
  %silent FILE       likewise, which must give none
  %matches           FileCheck, failing on a finding that no line expects
"""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats  # type: ignore

# lit runs this file with these two in scope.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

if not hasattr(config, "culint_bin_dir"):
    lit_config.fatal("run lit on the build's test folder: lit build/test")

here = Path(__file__).resolve().parent
config.name = "culint"
config.test_source_root = str(here)
config.suffixes = [".test", ".cu"]
config.excludes = ["Inputs"]
# Each test has a cache of its own, and none touches the user's.
config.test_format = lit.formats.ShTest(
    preamble_commands=["export XDG_CACHE_HOME=%t.cache", "rm -rf %t.cache"]
)

# The nvcc on PATH may be a script that runs the real one.
steps = subprocess.run([config.nvcc, "--dryrun", "-c", "any.cu"], capture_output=True, text=True)
nvcc_folder = re.search("_HERE_=(.*)", steps.stderr)
cuda_root = Path(nvcc_folder[1] if nvcc_folder else Path(config.nvcc).parent).resolve().parent
headers = [
    *cuda_root.glob("include/cuda_runtime_api.h"),
    *cuda_root.glob("targets/*/include/cuda_runtime_api.h"),
]
if not headers:
    lit_config.fatal(f"no CUDA headers are beside {config.nvcc}")

folders = [
    config.culint_bin_dir,
    os.path.dirname(config.filecheck),
    config.llvm_bin_dir,
    os.path.dirname(config.nvcc),
    config.environment["PATH"],
    os.path.dirname(config.cmake),
]
path = config.environment["PATH"] = os.pathsep.join(folders)
# The host compiler that a conda environment's nvcc and CMake are set to use.
for variable in ("CC", "CXX", "NVCC_PREPEND_FLAGS"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]

careless = "null-device-pointer,global-race,uninitialized-memory,device-memory-leak"
config.substitutions += [
    ("%project", "rm -rf %t && split-file --leading-lines %s %t && cd %t"),
    ("%findings", "%exits 1 %culint_check --commands"),
    ("%silent", "%exits 0 %culint_check --commands"),
    # Most examples give a kernel null for each buffer that plays no part in them,
    # let all its threads write one place, and neither fill nor free their buffers.
    ("%culint_check", f"culint check --disable {careless}"),
    ("%matches", "FileCheck %s --implicit-check-not='{{error|warning}}:'"),
]
substitutions: dict[str, list[object]] = {
    "%exits": ["sh", here / "exits.sh"],
    "%cuda_include": [headers[0].resolve().parent],
    "%cuda_root": [cuda_root],
    "%python": [sys.executable],
    "%source_root": [here.parent],
}
for name, words in substitutions.items():
    config.substitutions.append((name, shlex.join(map(str, words))))

if config.sanitized:
    config.available_features.add("sanitized")
for tool in ("bear", "git", "make", "meson", "ninja"):
    if shutil.which(tool, path=path):
        config.available_features.add(tool)
if importlib.util.find_spec("setuptools"):
    config.available_features.add("setuptools")
if nvim := shutil.which("nvim", path=path):
    is_old = [nvim, "--clean", "--headless", '+execute "cquit" !has("nvim-0.11")']
    if subprocess.run(is_old, capture_output=True).returncode == 0:
        config.available_features.add("nvim")
for name in ("chromium", "chromium-browser", "google-chrome"):
    # Ubuntu's may be only a stub, which asks for a snap.
    chromium = shutil.which(name, path=path)
    if chromium and subprocess.run([chromium, "--version"], capture_output=True).returncode == 0:
        config.available_features.add("chromium")
        browse = shlex.join([sys.executable, str(here / "report" / "browse.py"), chromium])
        config.substitutions.append(("%browse", browse + " %s"))
        break
if shutil.which("nvidia-smi", path=path):
    gpus = subprocess.run(["nvidia-smi", "-L"], capture_output=True)
    if gpus.stdout.startswith(b"GPU "):
        config.available_features.add("gpu")
