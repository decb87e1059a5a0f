"""vary.py SEED FOLDER COMMANDS: checks a project as it is, with its units in other
orders, and with other names for what it declares. Fails if the findings differ.

The folder's sources are rewritten.
"""

import difflib
import json
import random
import re
import string
import subprocess
import sys
from pathlib import Path

ORDERS = 3
SOURCE = re.compile(r"\S+\.(cu|cpp|c)")
WORD = re.compile(r"\b[A-Za-z_]\w*")
DECLARED = re.compile(
    r"\b(?:void|bool|char|short|int|long|unsigned|float|double|size_t|auto|struct|class)\b"
    r"[\s*&]+(?=([A-Za-z]\w*)\s*[(,)=;\[{:])"
)
# A name that also stands in one of these places may not be the project's own.
FOREIGN = re.compile(
    r"(?:\.|->|::)\s*(\w+)|^\s*#\s*include(.*)|^\s*#\s*(\w+)|(\"[^\"\n]*\")|(\w+)::|(\w+)\s*##",
    re.MULTILINE,
)
RESERVED = set("main operator const volatile char short int long unsigned float double".split())


def findings(folder: Path, commands: str, rename: dict[str, str]) -> list[str]:
    run = subprocess.run(
        ["culint", "check", "--commands", "-", "--format", "json", "--enable", "unchecked-launch"],
        input=commands,
        cwd=folder,
        capture_output=True,
        text=True,
    )
    if run.returncode != 1:
        sys.exit(f"status {run.returncode} for:\n{commands}\n{run.stderr}")
    return sorted(
        "{path}:{line}:{column}: ".format(**found["location"])
        + renamed(found["message"], rename)
        + " [{rule}/{pattern}]".format(**found)
        for found in json.loads(run.stdout)["findings"]
    )


def renamed(text: str, names: dict[str, str]) -> str:
    return WORD.sub(lambda word: names.get(word[0], word[0]), text)


def reordered(commands: str, chance: random.Random) -> str:
    """Shuffles the sources of each command, and the commands that only compile."""
    lines = commands.splitlines()
    for number, line in enumerate(lines):
        sources = [match[0] for match in SOURCE.finditer(line)]
        chance.shuffle(sources)
        lines[number] = SOURCE.sub(lambda _: sources.pop(), line)
    compiles = [line for line in lines if re.search(" -d?c ", line)]
    links = [line for line in lines if line not in compiles]
    chance.shuffle(compiles)
    return "\n".join(compiles + links)


def new_names(code: str, chance: random.Random) -> dict[str, str]:
    """Each is as long as the old one, so that no finding moves."""
    taken = set(WORD.findall(code))
    code = re.sub("//.*", "", code)
    foreign = set(WORD.findall(" ".join(" ".join(each) for each in FOREIGN.findall(code))))
    names = {}
    for old in sorted(set(DECLARED.findall(code)) - foreign - RESERVED):
        # A shorter one could too easily become a keyword, or a word of a message.
        if len(old) < 3 or old.startswith("cu"):
            continue
        new = old
        while new in taken:
            letters = chance.choices(string.ascii_lowercase, k=len(old) - 2)
            new = "".join(letters) + "Q" + chance.choice(string.digits)
        taken.add(new)
        names[old] = new
    return names


def compare(before: list[str], after: list[str], change: str) -> None:
    if before != after:
        sys.exit("\n".join([change, *difflib.unified_diff(before, after, lineterm="")]))


def main(seed: str, folder: Path, commands_file: str) -> None:
    chance = random.Random(seed)
    commands = (folder / commands_file).read_text().strip()
    before = findings(folder, commands, {})
    for other in sorted({reordered(commands, chance) for _ in range(ORDERS)} - {commands}):
        compare(before, findings(folder, other, {}), f"in this order:\n{other}")

    sources = sorted(path for path in folder.rglob("*") if re.match(r"\.[ch]", path.suffix))
    names = new_names("\n".join(path.read_text() for path in sources), chance)
    if not names:
        sys.exit("there is nothing to rename")
    for path in sources:
        path.write_text(renamed(path.read_text(), names))
    old_names = {new: old for old, new in names.items()}
    compare(before, findings(folder, commands, old_names), f"with these names: {names}")
    print(f"{len(before)} findings hold with {len(names)} names changed")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
