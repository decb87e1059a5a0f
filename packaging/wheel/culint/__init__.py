"""Starts culint's programs, which the wheel keeps in this package.

They find their files from where they are, and only within a package is the layout
the same for every way of installing.
"""

import importlib.util
import os
import signal
import sys
from typing import NoReturn

PACKAGE = os.path.dirname(os.path.abspath(__file__))


def _is_projects_python() -> bool:
    """Whether this Python, and not the one on PATH, is the one for a setup.py."""
    has_torch = importlib.util.find_spec("torch") is not None
    if os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX"):
        is_conda = os.path.isdir(os.path.join(sys.prefix, "conda-meta"))
        return has_torch and (is_conda or sys.prefix != sys.base_prefix)
    # pipx and uv give culint an environment that holds nothing else.
    return has_torch or os.path.isdir(os.path.join(PACKAGE, os.pardir, "setuptools"))


def _become(name: str, arguments: list[str]) -> NoReturn:
    # Python ignores these two signals, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(PACKAGE, "bin", name)
    try:
        os.execv(program, [program, *arguments])
    except OSError as failure:
        # A traceback would end with status 1, which means findings.
        print(f"{name}: error: cannot start '{program}': {failure.strerror}", file=sys.stderr)
        sys.exit(2)


def run_culint() -> NoReturn:
    arguments = sys.argv[1:]
    if arguments[:1] == ["setup-py"] and _is_projects_python():
        # The last --python counts, so the user's own still does.
        arguments[1:1] = ["--python", sys.executable]
    _become("culint", arguments)


def run_probe() -> NoReturn:
    _become("culint-probe", sys.argv[1:])
