"""nvcc_options.py TABLE: compares NvccOptions.def with `nvcc --help` on standard input."""

import re
import sys
from pathlib import Path

rows = re.findall(r'^NVCC_OPTION\("(.*?)", "(.*?)", (\w+)', Path(sys.argv[1]).read_text(), re.M)
known = {long: (short, kind) for long, short, kind in rows}
listed = re.findall(r"^(--\S+) *(.*?) *\(?(-[\w-]+)\)? *$", sys.stdin.read(), re.M)
for long, value, short in listed:
    kind = "List" if "..." in value else "Value" if value else "Flag"
    if known.get(long) != (short, kind):
        print(f"differs: {long} {short} {kind}")
print(f"{len(listed)} options")
