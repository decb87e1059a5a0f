"""Plays an editor's session against `culint lsp`, and prints what the editor would show.

Each line of the script is a method of Session with its arguments, quoted as in
the shell, in which \\n and \\r stand for line ends. A place is given as the text
that is there. A range is printed with the text that it covers in UTF-16.
"""

import json
import os
import shlex
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlparse

from lsp_client import CAPABILITIES, Client, Message, position_of

SEVERITIES = ["", "error", "warning", "info", "hint"]


def path_of(uri: str) -> Path:
    return Path(unquote(urlparse(uri).path))


def offset_of(text: str, position: Message) -> int:
    lines = text.split("\n")
    column = lines[position["line"]].encode("utf-16-le")[:2 * position["character"]]
    return sum(len(line) + 1 for line in lines[:position["line"]]) + len(column.decode("utf-16-le"))


class Session:
    def __init__(self) -> None:
        self.root = Path.cwd()
        self.shown: dict[Path, list[Message]] = {}
        self.toggles: Counter[tuple[str, str]] = Counter()
        self.bars: list[str] = []

    def watch(self, message: Message) -> None:
        method, params = message.get("method"), message.get("params", {})
        if method == "window/showMessage":
            print(f"{SEVERITIES[params['type']]} message: {params['message']}")
        elif method == "$/progress":
            self.bars.append(json.dumps(params["value"], sort_keys=True))
        elif method == "textDocument/publishDiagnostics":
            path = path_of(params["uri"])
            before, after = ({(each["code"], path.name) for each in diagnostics if "code" in each}
                             for diagnostics in (self.shown.get(path, []), params["diagnostics"]))
            self.toggles.update(before ^ after)
            self.shown[path] = params["diagnostics"]

    def text_of(self, path: Path) -> str:
        saved = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        return self.client.texts.get(path, saved)

    def span_of(self, path: Path, where: Message) -> tuple[int, int]:
        text = self.text_of(path)
        return offset_of(text, where["start"]), offset_of(text, where["end"])

    def describe(self, path: Path, where: Message) -> str:
        begin, end = self.span_of(path, where)
        line, character = where["start"]["line"], where["start"]["character"]
        return (f"{os.path.relpath(path, self.root)}:{line + 1}:{character + 1} "
                f"`{self.text_of(path)[begin:end]}`")

    def show(self, path: Path) -> None:
        for each in self.shown[path]:
            print(f"{self.describe(path, each['range'])} {SEVERITIES[each['severity']]}:",
                  each["message"], f"[{each['code']}]" if "code" in each else "")
            for step in each.get("relatedInformation", []):
                place = step["location"]
                print(f"  {self.describe(path_of(place['uri']), place['range'])} {step['message']}")
            if "code" in each:
                page = path_of(each["codeDescription"]["href"]).read_text()
                assert page.startswith(f"# {each['code']}\n")

    def ask(self, method: str, file: str, text: str) -> Message:
        path = self.root / file
        at = position_of(self.text_of(path), self.text_of(path).index(text))
        return self.client.request(method, {"textDocument": {"uri": path.as_uri()}, "position": at,
                                            "range": {"start": at, "end": at}})

    def tell(self, method: str, file: str) -> None:
        self.client.post(method=method,
                         params={"textDocument": {"uri": (self.root / file).as_uri()}})

    # The commands.

    def folder(self, name: str) -> None:
        self.root = self.root / name

    def launch(self, *options: str) -> None:
        self.client = Client(["culint", "lsp", "-j1", *options], self.root, self.watch)

    def start(self, *options: str) -> None:
        self.launch(*options)
        self.client.initialize(CAPABILITIES)

    def open(self, file: str) -> None:
        self.client.open(self.root / file, self.text_of(self.root / file))

    def replace(self, file: str, old: str, new: str) -> None:
        begin = self.text_of(self.root / file).index(old)
        self.client.edit(self.root / file, begin, begin + len(old), new)

    def type(self, file: str, before: str, text: str) -> None:
        """A character at a time, without waiting."""
        begin = self.text_of(self.root / file).index(before)
        for offset, character in enumerate(text, begin):
            self.client.edit(self.root / file, offset, offset, character)

    def save(self, file: str) -> None:
        (self.root / file).write_bytes(self.text_of(self.root / file).encode())
        self.tell("textDocument/didSave", file)

    def close(self, file: str) -> None:
        del self.client.texts[self.root / file]
        self.tell("textDocument/didClose", file)

    def shell(self, command: str) -> None:
        subprocess.run(command, shell=True, check=True, cwd=self.root)

    def first(self, file: str) -> None:
        """Prints the first answer about the latest text of a file."""
        self.client.diagnostics(self.root / file)
        print("== first answer")
        self.show(self.root / file)

    def until(self, severity: str) -> None:
        """Waits, asking nothing, until such a diagnostic is shown."""
        self.client.wait(lambda _: any(SEVERITIES[each["severity"]] == severity
                                       for shown in self.shown.values() for each in shown))

    def settle(self, title: str) -> None:
        """Prints all diagnostics once the server is idle, and those that came and went."""
        self.client.request("culint/settle")
        print(f"== {title}")
        for path in sorted(self.shown):
            self.show(path)
        for finding, count in self.toggles.items():
            if count > 1:
                print("error: flickered:", *finding)
        self.toggles.clear()

    def progress(self) -> None:
        print(*self.bars, sep="\n")

    def hover(self, file: str, text: str) -> None:
        result = self.ask("textDocument/hover", file, text)["result"]
        print(result["contents"]["value"] if result else "no hover")

    def actions(self, file: str, text: str) -> None:
        for action in self.ask("textDocument/codeAction", file, text)["result"]:
            print("action:", action["title"])

    def apply(self, file: str, text: str, title: str) -> None:
        """As editors do, it opens the files that the action changes."""
        offered = self.ask("textDocument/codeAction", file, text)["result"]
        action = next(each for each in offered if each["title"].startswith(title))
        if "command" in action:
            print(json.dumps(self.client.request("workspace/executeCommand", action["command"])))
        for change in action.get("edit", {}).get("documentChanges", []):
            path = path_of(change["textDocument"]["uri"])
            is_open = path in self.client.texts
            assert change["textDocument"]["version"] == (is_open and self.client.versions[path]
                                                         or None)
            if not is_open:
                self.open(str(path))
            edits = [(*self.span_of(path, each["range"]), each["newText"])
                     for each in change["edits"]]
            for begin, end, new in sorted(edits, reverse=True):
                print(f"edit {path.name}: {self.text_of(path)[begin:end]!r} -> {new!r}")
                self.client.edit(path, begin, end, new)

    def crash(self) -> None:
        """Ends all the server's workers, with a signal that no sanitizer reports."""
        workers = self.client.family()[1:]
        assert workers
        for process in workers:
            try:
                os.kill(process, signal.SIGABRT)
            except ProcessLookupError:
                continue

    def write(self, data: str) -> None:
        self.client.write(data.encode())

    def send(self, *words: str) -> None:
        self.client.send(" ".join(words).replace("ROOT", self.root.as_uri()).encode())

    def nest(self, depth: str) -> None:
        self.client.send(b"[" * int(depth))

    def receive(self, method: str = "") -> None:
        """Prints the next message with that method, or the next reply."""
        message = self.client.wait(lambda each: str(each.get("method", "")) == method)
        print(json.dumps(message, sort_keys=True).replace(self.root.as_uri(), "ROOT"))

    def status(self) -> None:
        print("exit status", self.client.process.wait())


def main() -> None:
    signal.alarm(300)
    session = Session()
    for line in Path(sys.argv[1]).read_text().splitlines():
        if words := shlex.split(line, comments=True):
            arguments = [word.replace("\\n", "\n").replace("\\r", "\r") for word in words[1:]]
            getattr(session, words[0])(*arguments)
            sys.stdout.flush()
    if session.client.process.poll() is None:
        assert session.client.stop() == 0
        print("== end")


if __name__ == "__main__":
    main()
