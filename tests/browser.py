"""Headless Chromium with no network, driven over its debugging pipe."""

import json
import os
import select
import shutil
import subprocess
from base64 import b64decode
from itertools import count

PROGRAM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --enable-unsafe-swiftshader --remote-debugging-pipe"
)
PATIENCE_S = 60
DRAWN = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


class Browser:
    def __init__(self, profile):
        command = [PROGRAM, *QUIET.split(), f"--user-data-dir={profile}", "about:blank"]
        command.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")
        # It reads commands on descriptor 3, and answers on 4.
        piped = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *command]
        self.process = subprocess.Popen(piped, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.events, self._unread, self._ids, self._session = [], b"", count(1), {}
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        session = {} if method.startswith("SystemInfo.") else self._session
        request = {"id": next(self._ids), "method": method, "params": params, **session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self._receive()).get("id") != request["id"]:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def _receive(self):
        pipe = self.process.stdout
        while b"\0" not in self._unread:
            assert select.select([pipe], [], [], PATIENCE_S)[0], "the browser did not answer"
            more = os.read(pipe.fileno(), 2**20)
            assert more, "the browser has gone"
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)

    def open(self, url, width=640, height=560):
        """Waits until the page's view has been drawn."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not any(event.get("method") == "Page.loadEventFired" for event in self.events):
            self.events.append(self._receive())
        assert not self.complaints()
        self.wait_for("document.querySelector('.view').dataset.time")

    def js(self, expression):
        options = {"awaitPromise": True, "returnByValue": True}
        answer = self.call("Runtime.evaluate", expression=expression, **options)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait_for(self, condition):
        for _ in range(20 * PATIENCE_S):
            if self.js(f"new Promise(done => setTimeout(() => done(Boolean({condition})), 50))"):
                return
            assert not self.complaints()
        raise AssertionError(f"never true: {condition}")

    def click(self, selector, across=0.5):
        """With the mouse, that share of the way across the element."""
        box = self.js(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: "nearest"}});
            element.getBoundingClientRect().toJSON() }}""")
        at = {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **at)
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)
        self.js(DRAWN)

    def picture(self, **options):
        self.js(DRAWN)
        return b64decode(self.call("Page.captureScreenshot", **options)["data"])

    def complaints(self):
        """Exceptions, and what the console shows as errors."""
        return [
            event["params"]
            for event in self.events
            if event.get("method") == "Runtime.exceptionThrown"
            or event.get("params", {}).get("type") == "error"
            or event.get("params", {}).get("entry", {}).get("level") == "error"
        ]

    def fetched(self):
        """Every address that the page asked for, apart from those that hold their own data."""
        sent = [e for e in self.events if e.get("method") == "Network.requestWillBeSent"]
        urls = [event["params"]["request"]["url"] for event in sent]
        return [url for url in urls if not url.startswith(("data:", "blob:"))]

    def close(self):
        self.process.communicate(timeout=PATIENCE_S)  # It quits when its pipe closes.
