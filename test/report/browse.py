"""Plays the `DO:` lines of a test in headless Chromium, and prints what the page shows.

    browse.py CHROMIUM TEST

    DO: open FILE[#FRAGMENT]    DO: size WIDTH HEIGHT     DO: scheme light|dark
    DO: press KEY...            DO: type TEXT             DO: click SELECTOR
    DO: text SELECTOR           DO: count SELECTOR        DO: focus
    DO: eval SCRIPT             DO: audit                 DO: scripts off
    DO: tab COUNT               DO: print FILE            DO: screenshot FILE [SELECTOR]

Each line is echoed. So is each error, dialog and request of the page, after `problem:`.
"""

import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

KEY_CODES = {"Tab": 9, "Enter": 13, "Space": 32, "End": 35, "Home": 36,
             "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "/": 191}
KEY_TEXTS = {"Enter": "\r", "Space": " ", "/": "/"}
CONTROLS = {"button", "combobox", "DisclosureTriangle", "image", "link", "radio", "searchbox"}


class Browser:
    """One tab, over the DevTools protocol on a pair of pipes."""

    def __init__(self, chromium: str, profile: str) -> None:
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                 "--disable-background-networking", "--disable-component-update", "--disable-sync",
                 "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND",
                 "--hide-scrollbars", "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads descriptor 3 and writes 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >"$HOME/log" 2>&1', "sh", chromium,
             *flags, "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
            env={**os.environ, "HOME": profile})
        self.log = Path(profile, "log")
        self.unread = b""
        self.last_id = 0
        self.session: dict[str, str] = {}
        self.is_loaded = False
        self.address = ""
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        if self.process.poll() is None:
            self.session = {}
            self.send("Browser.close")
        self.process.wait()

    def send(self, method: str, **params: Any) -> None:
        assert self.process.stdin
        self.last_id += 1
        message = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        while b"\0" not in self.unread:
            if not (more := self.process.stdout.read(1 << 20)):
                sys.exit(f"Chromium has ended:\n{self.log.read_text()}")
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message: dict[str, Any] = json.loads(text)
        self.notice(message.get("method", ""), message.get("params", {}))
        return message

    def notice(self, event: str, params: dict[str, Any]) -> None:
        if event == "Page.loadEventFired":
            self.is_loaded = True
        elif event == "Page.javascriptDialogOpening":
            sys.exit(f"problem: a dialog says {params['message']}")
        elif event == "Runtime.exceptionThrown":
            print("problem:", params["exceptionDetails"])
        elif event == "Log.entryAdded" and params["entry"]["level"] in ("warning", "error"):
            print("problem:", params["entry"]["text"])
        elif event == "Network.requestWillBeSent" and params["request"]["url"] != self.address:
            print("problem: a request for", params["request"]["url"])

    def call(self, method: str, **params: Any) -> Any:
        self.send(method, **params)
        while (reply := self.receive()).get("id") != self.last_id:
            pass
        if "error" in reply:
            sys.exit(f"{method}: {reply['error']}")
        return reply["result"]

    def evaluate(self, script: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                          awaitPromise=True)
        if "exceptionDetails" in reply:
            sys.exit(reply["result"].get("description"))
        return reply["result"].get("value")


class Steps:
    """Each method is a step, and takes the rest of its line."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._runs_scripts = True

    def _each(self, selector: str, expression: str) -> Any:
        return self._browser.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")

    def _settle(self) -> None:
        """Waits for a frame, in which the page's observers run."""
        if self._runs_scripts:
            self._browser.evaluate("new Promise(r => requestAnimationFrame(() => setTimeout(r)))")

    def open(self, name: str) -> None:
        path, mark, fragment = name.partition("#")
        self._browser.address = Path(path).resolve().as_uri()
        # By a blank page, since a new fragment alone would load nothing.
        for url in ("about:blank", self._browser.address + mark + fragment):
            self._browser.is_loaded = False
            self._browser.call("Page.navigate", url=url)
            while not self._browser.is_loaded:
                self._browser.receive()
        self._settle()

    def size(self, sizes: str) -> None:
        width, height = map(int, sizes.split())
        self._browser.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                           deviceScaleFactor=1, mobile=False)
        self._settle()

    def scheme(self, name: str) -> None:
        self._browser.call("Emulation.setEmulatedMedia",
                           features=[{"name": "prefers-color-scheme", "value": name}])

    def scripts(self, state: str) -> None:
        self._runs_scripts = state != "off"
        self._browser.call("Emulation.setScriptExecutionDisabled", value=state == "off")

    def press(self, keys: str) -> None:
        for key in keys.split():
            for kind in ("keyDown", "keyUp"):
                self._browser.call("Input.dispatchKeyEvent", type=kind,
                                   key=" " if key == "Space" else key,
                                   windowsVirtualKeyCode=KEY_CODES[key],
                                   text=KEY_TEXTS.get(key, ""))
        self._settle()

    def type(self, text: str) -> None:
        self._browser.call("Input.insertText", text=text)

    def click(self, selector: str) -> None:
        [box] = self._each(selector, "(e.scrollIntoView(), e.getBoundingClientRect().toJSON())")
        for kind in ("mousePressed", "mouseReleased"):
            self._browser.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                               x=box["x"] + box["width"] / 2, y=box["y"] + box["height"] / 2)
        self._settle()

    def text(self, selector: str) -> None:
        for text in self._each(selector, "e.checkVisibility() && (e.innerText ?? e.textContent)"):
            if text:
                print(" | ".join(filter(None, text.split("\n"))))

    def count(self, selector: str) -> None:
        print(len(self._each(selector, "0")))

    def focus(self, _: str) -> None:
        """Prints what a screen reader would say."""
        element = self._browser.call("Runtime.evaluate", expression="document.activeElement")
        node = self._browser.call("Accessibility.getPartialAXTree", fetchRelatives=False,
                                  objectId=element["result"]["objectId"])["nodes"][0]
        print(f"{node['role']['value']}: {node['name']['value'].strip()}")

    def tab(self, count: str) -> None:
        for _ in range(int(count)):
            self.press("Tab")
            self.focus("")

    def eval(self, script: str) -> None:
        print(self._browser.evaluate(script))

    def audit(self, _: str) -> None:
        """Looks for controls with no name, and for what audit.js does."""
        problems = self._browser.evaluate(Path(__file__).with_name("audit.js").read_text())
        for node in self._browser.call("Accessibility.getFullAXTree")["nodes"]:
            if node["role"]["value"] in CONTROLS and not node["name"]["value"]:
                problems.append(f"a {node['role']['value']} has no name")
        for problem in problems:
            print("problem:", problem)

    def print(self, path: str) -> None:
        Path(path).write_bytes(base64.b64decode(self._browser.call("Page.printToPDF")["data"]))

    def screenshot(self, words: str) -> None:
        path, _, selector = words.partition(" ")
        options = {}
        if selector:
            clip = self._each(selector, "(b => ({x: b.x + scrollX, y: b.y + scrollY, scale: 1, "
                              "width: b.width, height: b.height}))(e.getBoundingClientRect())")[0]
            options = {"clip": clip, "captureBeyondViewport": True}
        image = self._browser.call("Page.captureScreenshot", **options)
        Path(path).write_bytes(base64.b64decode(image["data"]))


def main() -> None:
    chromium, test = sys.argv[1:]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(chromium, profile)
        steps = Steps(browser)
        try:
            steps.size("1280 900")
            for line in Path(test).read_text().splitlines():
                if line.startswith("DO: "):
                    print(">", line[4:])
                    name, _, rest = line[4:].partition(" ")
                    getattr(steps, name)(rest)
        finally:
            browser.close()


if __name__ == "__main__":
    main()
