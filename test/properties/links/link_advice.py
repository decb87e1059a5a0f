"""Does to a generated project what a finding's help says, as a user would."""

import re
from typing import Any

from link_features import EXPORT, EXPORT_HERE
from link_projects import Project


def follow(project: Project, finding: dict[str, Any]) -> bool:
    """Takes one of the alternatives, and returns whether there was any that a script can."""
    alternatives: list[list[str]] = []
    for step in finding["help"]:
        if step.startswith("or ") or not alternatives:
            alternatives.append([])
        alternatives[-1].append(step)
    project.random.shuffle(alternatives)
    return any(all(take(project, finding, step) for step in each) for each in alternatives)


def take(project: Project, finding: dict[str, Any], step: str) -> bool:
    sentence, *lines = step.split("\n")
    if sentence.endswith("CMakeLists.txt:"):
        append(project, "CMakeLists.txt", lines)
    elif named := re.search("at the end of '(.*)':$", sentence):
        append(project, named[1], lines)
    elif lines == [EXPORT]:
        header = project.folder / f"feature{project.feature_named(finding['message'])[0]}.h"
        header.write_text(header.read_text().replace(EXPORT_HERE, EXPORT))
    elif lines:
        replace_commands(project, lines)
    elif sentence.startswith("drop the device link"):
        drop_outputs(project, re.findall("'(.*?)'", sentence))
    elif re.search("move the definition into|include its definition", sentence):
        return move_to_header(project, finding["message"])
    else:
        return False
    return True


def append(project: Project, name: str, lines: list[str]) -> None:
    with (project.folder / name).open("a") as file:
        file.writelines(line + "\n" for line in lines)


def output_of(command: str) -> str:
    words = command.split()
    return words[words.index("-o") + 1] if "-o" in words else ""


def replace_commands(project: Project, new: list[str]) -> None:
    """Each replaces the command with the same output, and a first one precedes the last."""
    old = (project.folder / "build.sh").read_text().splitlines()
    if len(new) == 2 and " -dlink " in new[0]:
        old = [each for each in old if output_of(each) != output_of(new[0])]
        old.insert([output_of(each) for each in old].index(output_of(new[1])), new[0])
    for command in new:
        old[[output_of(each) for each in old].index(output_of(command))] = command
    project.write("build.sh", "".join(line + "\n" for line in old))


def drop_outputs(project: Project, outputs: list[str]) -> None:
    old = (project.folder / "build.sh").read_text().splitlines()
    project.write("build.sh", "".join(
        " ".join(word for word in line.split(" ") if word not in outputs) + "\n"
        for line in old if output_of(line) not in outputs))


def move_to_header(project: Project, message: str) -> bool:
    number, feature = project.feature_named(message)
    if not feature.in_header:
        return False
    for source in project.folder.glob("*.cu"):
        source.write_text(re.sub(f"(?s)// begin {number}.*// end {number}", "", source.read_text()))
    append(project, f"feature{number}.h", [feature.in_header.replace("@", str(number))])
    return True
