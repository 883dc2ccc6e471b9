"""The npm package, installed outside the checkout, in Node and in a browser."""
import functools
import http.server
import os
import shutil
import threading

from browser import Browser
from platforms import HERE, install_npm_package, scratch
from same_reports import SameReports
from support import CommandTest

PAGE = """<!DOCTYPE html><link rel="icon" href="data:,">
<script type="importmap">
{"imports": {"skirmish": "./node_modules/skirmish/index.js", "skirmish/tools": "./node_modules/skirmish/tools.js"}}
</script>"""


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class JavaScript(SameReports, CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.project = scratch(cls)
        install_npm_package(cls.project)
        shutil.copytree(HERE / "behaviour", cls.project, dirs_exist_ok=True)
        cls.package = cls.project / "node_modules" / "skirmish"
        shutil.copy(cls.package / "example.mjs", cls.project)

    def ported(self, *arguments):
        return self.command("node", self.project / "command.mjs", *arguments, status=None)

    def run_example(self):
        return self.command("node", "example.mjs", cwd=self.project).stdout

    def test_its_habits(self):
        self.command("node", "behaviour.mjs", cwd=self.project)

    def test_the_example_runs(self):
        self.assertRegex(self.run_example(), r"\Athe heroes win \d+\.\d% of the time\n(\w+ loses \d+ hp\n)+winner: \w+\n\Z")

    def test_the_example_does_the_same_in_a_browser(self):
        (self.project / "index.html").write_text(PAGE)
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=self.project))
        self.addCleanup(server.server_close)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        browser = Browser()
        self.addCleanup(browser.close)
        browser.call("/url", {"url": f"http://127.0.0.1:{server.server_port}/"})
        lines = browser.evaluate("""(async () => {
            const lines = [];
            console.log = (line) => lines.push(line);
            await import("./example.mjs");
            return lines;
        })()""")
        self.assertEqual((lines, browser.errors()), (self.run_example().splitlines(), []))

    def test_its_types_take_the_example_and_refuse_a_mistake(self):
        check = [os.environ["TSC"], "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.mts"]
        example = (self.project / "example.mjs").read_text()
        (self.project / "typed.mts").write_text(f'{example}// @ts-expect-error\nbattle.get("rounds");\n')
        self.command(*check, cwd=self.project)
