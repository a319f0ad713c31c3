"""Headless Chromium, driven through a pipe by its DevTools protocol."""

import base64
import io
import json
import select
import subprocess

from matplotlib.image import imread

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    # Containers run as root and have no GPU.
    "--no-sandbox",
    "--disable-dev-shm-usage",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    # No name resolves, and Chromium asks for none of its own.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--no-first-run",
    # A sandboxed frame then stays in its page's process, whose errors are heard.
    "--disable-features=IsolateSandboxedIframes",
]


class Browser:
    def __init__(self, program, profile, size=(800, 600)):
        # Chromium reads from descriptor 3 and writes to descriptor 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program]
        self.process = subprocess.Popen(
            [*command, *FLAGS, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread, self.events, self.session, self.count = b"", [], {}, 0
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ["Page", "Runtime", "Log", "Network"]:
            self.call(f"{domain}.enable")
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)

    def close(self):
        """Chromium ends when its pipe does."""
        try:
            self.process.communicate(timeout=30)
        finally:
            self.process.kill()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 120)[0], "Chromium is silent"
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **params):
        self.count += 1
        request = {"id": self.count, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.count:
            pass
        assert "result" in answer, answer
        return answer["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.heard("Page.loadEventFired"):
            self.receive()
        self.settle()

    def evaluate(self, expression):
        options = {"awaitPromise": True, "returnByValue": True}
        answer = self.call("Runtime.evaluate", expression=expression, **options)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        self.evaluate("new Promise(go => requestAnimationFrame(() => requestAnimationFrame(go)))")

    def mouse(self, kind, spot, **more):
        x, y = map(float, spot)
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **more)

    def drag(self, start, end):
        button = {"button": "left", "buttons": 1}
        self.mouse("Pressed", start, **button)
        self.mouse("Moved", end, **button)
        self.mouse("Released", end, button="left")

    def pixels(self):
        """The window, indexed [y, x, channel], from 0 to 255."""
        self.settle()
        png = base64.b64decode(self.call("Page.captureScreenshot", optimizeForSpeed=True)["data"])
        return 255 * imread(io.BytesIO(png))[..., :3]

    def errors(self):
        entries = [told["entry"] for told in self.heard("Log.entryAdded")]
        return self.heard("Runtime.exceptionThrown") + [
            entry for entry in entries if entry["level"] == "error" or "INVALID" in entry["text"]
        ]
