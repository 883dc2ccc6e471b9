"""Headless Chromium for the tests of the HTML pages, driven through ChromeDriver's WebDriver interface."""
import base64
import json
import os
import re
import shutil
import subprocess
import unittest
import urllib.error
import urllib.request
from pathlib import Path

from support import PATIENCE, CommandTest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--window-size=1280,900"]
KEYS = {"End": "\ue010", "Home": "\ue011", "Left": "\ue012", "Up": "\ue013", "Right": "\ue014", "Down": "\ue015"}


class Browser:
    def __init__(self):
        self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            port = next(found[1] for line in self.driver.stdout if (found := re.search(r"successfully on port (\d+)", line)))
            self.address = f"http://127.0.0.1:{port}/session"
            # Chromium refuses to start its sandbox as root.
            chromium = {"binary": CHROMIUM, "args": FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)}
            wanted = {"goog:chromeOptions": chromium, "goog:loggingPrefs": {"browser": "ALL"}}
            self.address += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        except BaseException:
            self.stop_driver()
            raise

    def stop_driver(self):
        self.driver.terminate()
        self.driver.wait()
        self.driver.stdout.close()

    def close(self):
        try:
            self.call("", method="DELETE")
        finally:
            self.stop_driver()

    def call(self, path, body=None, method=None):
        request = urllib.request.Request(self.address + path, None if body is None else json.dumps(body).encode(),
                                         {"Content-Type": "application/json"}, method=method)
        try:
            with self.opener.open(request, timeout=PATIENCE) as reply:
                return json.load(reply)["value"]
        except urllib.error.HTTPError as error:
            raise AssertionError(json.load(error)["value"]["message"]) from None

    def open(self, path):
        self.call("/url", {"url": "about:blank"})
        self.call("/url", {"url": Path(path).resolve().as_uri()})

    def evaluate(self, expression, *arguments):
        return self.call("/execute/sync", {"script": f"return {expression}", "args": arguments})

    def texts(self, selector):
        """The text of every element that matches."""
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map(found => found.textContent)", selector)

    def click(self, selector):
        (element,) = self.call("/element", {"using": "css selector", "value": selector}).values()
        self.call(f"/element/{element}/click", {})

    def press(self, key):
        strokes = [{"type": kind, "value": KEYS.get(key, key)} for kind in ("keyDown", "keyUp")]
        self.call("/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": strokes}]})

    def errors(self):
        """What has gone wrong since the last call: script errors, and anything that a page tried to fetch."""
        return [entry["message"] for entry in self.call("/se/log", {"type": "browser"}) if entry["level"] == "SEVERE"]

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("/screenshot")))


@unittest.skipUnless(CHROMIUM and shutil.which("chromedriver"), "it needs chromium and chromedriver")
class BrowserTest(CommandTest):
    """The tests of one class share `self.browser`. A test fails if a page has logged an error."""

    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.errors(), [])
