"""`python -m culint`."""

from culint import run_culint

run_culint()
