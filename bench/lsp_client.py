"""A small language client, for the editor's benchmark and the server's tests."""

import contextlib
import json
import queue
import subprocess
import threading
from pathlib import Path
from typing import IO, Any, Callable, Optional, Sequence

Message = dict[str, Any]

CAPABILITIES: Message = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True, "versionSupport": True},
        "hover": {"contentFormat": ["markdown"]},
    },
    "window": {"workDoneProgress": True},
    "workspace": {"workspaceEdit": {"documentChanges": True}},
}


def position_of(text: str, offset: int) -> Message:
    before = text[:offset]
    column = before[before.rfind("\n") + 1:]
    return {"line": before.count("\n"), "character": len(column.encode("utf-16-le")) // 2}


class Client:
    """Grants all that the server asks, and shows `watch` each message that it takes."""

    def __init__(self, command: Sequence[object], folder: Path,
                 watch: Callable[[Message], None] = lambda message: None,
                 errors: Optional[int] = None) -> None:
        self.folder = folder
        self.watch = watch
        self.process = subprocess.Popen(list(map(str, command)), cwd=folder, stderr=errors,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.texts: dict[Path, str] = {}
        self.versions: dict[Path, int] = {}
        self.requests = 0
        self.inbox: queue.Queue[Optional[Message]] = queue.Queue()
        threading.Thread(target=self.read, args=[self.process.stdout], daemon=True).start()

    def read(self, stream: IO[bytes]) -> None:
        try:
            while header := stream.readline():
                stream.readline()
                self.inbox.put(json.loads(stream.read(int(header.split(b":")[1])).decode()))
        finally:
            self.inbox.put(None)

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, body: bytes) -> None:
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def post(self, **members: object) -> None:
        self.send(json.dumps({"jsonrpc": "2.0", **members}).encode())

    def wait(self, wanted: Callable[[Message], bool], seconds: float = 3600) -> Message:
        while message := self.inbox.get(timeout=seconds):
            if "method" in message and "id" in message:
                self.post(id=message["id"], result=None)
            self.watch(message)
            if wanted(message):
                return message
        raise SystemExit(f"the server has ended with status {self.process.wait()}")

    def request(self, method: str, params: object = None) -> Message:
        self.requests += 1
        name = f"request-{self.requests}"
        self.post(id=name, method=method, params=params)
        return self.wait(lambda message: message.get("id") == name)

    def initialize(self, capabilities: Message = CAPABILITIES) -> None:
        self.request("initialize", {"rootUri": self.folder.as_uri(), "capabilities": capabilities})
        self.post(method="initialized", params={})

    def open(self, path: Path, text: str) -> None:
        self.texts[path], self.versions[path] = text, 1
        document = {"uri": path.as_uri(), "languageId": "cuda-cpp", "version": 1, "text": text}
        self.post(method="textDocument/didOpen", params={"textDocument": document})

    def edit(self, path: Path, begin: int, end: int, new: str, **more: object) -> None:
        text = self.texts[path]
        self.texts[path] = text[:begin] + new + text[end:]
        self.versions[path] += 1
        where = {"start": position_of(text, begin), "end": position_of(text, end)}
        more["textDocument"] = {"uri": path.as_uri(), "version": self.versions[path]}
        more["contentChanges"] = [{"range": where, "text": new}]
        self.post(method="textDocument/didChange", params=more)

    def diagnostics(self, path: Path) -> list[Message]:
        """Waits for the next ones for the latest text of `path`."""
        def is_wanted(message: Message) -> bool:
            params = message.get("params", {})
            return bool(params.get("uri") == path.as_uri()
                        and params.get("version") == self.versions[path])
        return list(self.wait(is_wanted)["params"]["diagnostics"])

    def family(self) -> list[int]:
        """The server's process and all below it, parents first."""
        parents = {}
        for status in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                fields = status.read_bytes().split(b")")[-1].split()
                parents[int(status.parent.name)] = int(fields[1])
        found = [self.process.pid]
        for process in found:
            found += [child for child, parent in parents.items() if parent == process]
        return found

    def stop(self) -> int:
        self.request("shutdown")
        self.post(method="exit")
        return self.process.wait()
