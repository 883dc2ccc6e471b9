"""The built site, served from a folder below the root as on any static host, in a real browser."""
import base64
import functools
import gzip
import http.server
import json
import os
import re
import threading
import time
import zipfile
import zlib
from pathlib import Path

from browser import BrowserTest
from support import PATIENCE, ROOT

SITE = Path(os.environ["SKIRMISH_SITE"])
DUEL = (ROOT / "examples" / "duel.skill").read_text()
FRAME = "document.querySelector('iframe').contentDocument"
CONTROL, ENTER, F1 = "\ue009", "\ue007", "\ue031"
# Its work is limited for each battle, and ten thousand of them take minutes.
SLOW = """unit a: fighter { hp: 5 }
encounter slow {
  team red { a }
  repeat 200000 { a.hp = 1 + d4 }
  measure total = 50d100 * 50d100 * 50d100
}
"""


def link_to(files, **more):
    project = {"name": "linked", "main": next(iter(files)), "files": files, **more}
    return "#project=" + base64.urlsafe_b64encode(zlib.compress(json.dumps(project).encode())).decode().rstrip("=")


class Handler(http.server.SimpleHTTPRequestHandler):
    asked = set()

    def log_message(self, *_):
        self.asked.add(self.path)


class Playground(BrowserTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        # The editor draws only the lines that are in sight.
        cls.browser.call("/window/rect", {"width": 1280, "height": 1200})
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=SITE.parent))
        cls.addClassCleanup(server.server_close)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cls.addClassCleanup(server.shutdown)
        cls.origin = f"http://127.0.0.1:{server.server_port}"
        cls.address = f"{cls.origin}/{SITE.name}/"

    def setUp(self):
        super().setUp()
        self.forget_everything()
        self.visit()

    def devtools(self, command, **parameters):
        return self.browser.call("/goog/cdp/execute", {"cmd": command, "params": parameters})

    def forget_everything(self):
        self.browser.call("/url", {"url": self.address + "licences.txt"})
        self.browser.evaluate("[localStorage.clear(), sessionStorage.clear()]")
        self.browser.errors()  # A text file has no icon.

    def visit(self, fragment=""):
        self.browser.call("/url", {"url": "about:blank"})
        self.browser.call("/url", {"url": self.address + fragment})
        self.wait_for("#projects option")
        if fragment:
            self.until("/^linked|^my /.test(projects.selectedOptions[0].text) || !notice.hidden")

    def until(self, expression, *arguments):
        deadline = time.monotonic() + PATIENCE
        guarded = f"(() => {{ try {{ return {expression}; }} catch {{ return null; }} }})()"
        while not (value := self.browser.evaluate(guarded, *arguments)):
            if time.monotonic() > deadline:
                self.fail(f"never true: {expression} {arguments}\n{self.browser.evaluate('document.body.innerText')}")
            time.sleep(0.02)
        return value

    def wait_for(self, selector, text="", root="document"):
        return self.until(f"[...{root}.querySelectorAll(arguments[0])].map(found => found.textContent || ' ')"
                          ".find(text => text.includes(arguments[1]))", selector, text)

    def settle(self):
        self.until("document.getElementById('stop').hidden")

    def press_button(self, text):
        self.until("[...document.querySelectorAll('button')].find(it => it.textContent.startsWith(arguments[0]))", text)
        self.browser.evaluate("[...document.querySelectorAll('button')]"
                              ".find(it => it.textContent.startsWith(arguments[0])).focus()", text)
        self.browser.press(ENTER)

    def choose(self, name):
        self.browser.evaluate("[projects.value = [...projects.options].find(it => it.text == arguments[0]).value,"
                              "projects.dispatchEvent(new Event('change'))]", name)

    def shortcut(self, key):
        strokes = [{"type": kind, "value": value} for kind, value in
                   [("keyDown", CONTROL), ("keyDown", key), ("keyUp", key), ("keyUp", CONTROL)]]
        self.browser.call("/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": strokes}]})

    def rewrite(self, text):
        self.browser.click(".cm-content")
        self.shortcut("a")
        self.devtools("Input.insertText", text=text)

    def assert_script(self, text):
        self.until(r"[...document.querySelectorAll('.cm-line')].map(line => line.textContent).join('\n') === arguments[0]", text)

    def drop(self, name, content):
        self.browser.evaluate("""{
            0: ((files) => {
                files.items.add(new File([Uint8Array.from(arguments[1])], arguments[0]));
                document.querySelector(".cm-content").dispatchEvent(new DragEvent("drop", {dataTransfer: files, bubbles: true, cancelable: true}));
            })(new DataTransfer())}""", name, list(content))

    def click_on_board(self, selector, index=0):
        time.sleep(0.4)  # A token glides to its cell.
        x, y = self.browser.evaluate(f"""((outer, inner) => [outer.x + inner.x + inner.width / 2, outer.y + inner.y + inner.height / 2])(
            document.querySelector("iframe").getBoundingClientRect(),
            {FRAME}.querySelectorAll(arguments[0])[arguments[1]].getBoundingClientRect())""", selector, index)
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}, {"type": "pointerDown", "button": 0},
                 {"type": "pointerUp", "button": 0}]
        self.browser.call("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]})

    def native_rate(self, text, command="odds", *flags):
        self.write("native.skill", text)
        report = self.json(command, "native.skill", *flags)
        team, share = next(iter(report["outcome"]["wins"].items()))
        return f"{team} {100 * share:.1f}%"

    def test_it_opens_on_exact_odds_and_asks_only_for_its_own_files(self):
        self.assertIn("exactly", self.wait_for("#headline", self.native_rate(DUEL)))
        self.wait_for("#outcome", "raiders wins", FRAME)
        self.wait_for(".token-keyword", "item")
        own = {f"/{SITE.name}/{name}" for name in ["", *os.listdir(SITE)]}
        self.assertLessEqual(Handler.asked - {"/favicon.ico"}, own)
        self.assertLess(sum(len(gzip.compress(path.read_bytes())) for path in SITE.iterdir()), 1_000_000)

    def test_an_edit_moves_the_odds_and_survives_a_reload_an_example_and_a_link(self):
        edited = DUEL.replace("power: 8", "power: 12")
        self.rewrite(edited)
        self.wait_for("#headline", self.native_rate(edited))
        self.visit()
        self.assert_script(edited)
        self.choose("duel")
        self.assert_script(DUEL)
        self.rewrite("# another\n")
        self.visit(link_to({"duel.skill": "# from a friend\n"}, name="my duel"))
        self.wait_for(".cm-line", "from a friend")
        self.choose("my duel")
        self.assert_script(edited)

    def test_the_slider_edits_the_number_and_moves_the_win_rate(self):
        self.browser.evaluate("slider.focus()")
        for _ in range(10):
            self.browser.press("Left")
        edited = DUEL.replace("power: 25", "power: 15")
        self.assert_script(edited)
        self.assertNotEqual(self.native_rate(edited), self.native_rate(DUEL))
        self.wait_for("#headline", self.native_rate(edited))

    def test_an_error_is_shown_in_place_and_mended_by_one_click(self):
        self.rewrite(DUEL.replace("wields: iron_axe", "wields: iron_axx"))
        self.wait_for(".cm-lintRange-error", "iron_axx")
        self.wait_for("#output a", "duel.skill:12")
        self.browser.click("#problems .fix")
        self.assert_script(DUEL)
        self.until("output.hidden && !problems.textContent")

    def test_completion_hover_and_format(self):
        self.rewrite(DUEL + "unit   extra: fighter { skills: haym")
        self.shortcut(" ")
        self.wait_for(".cm-completionLabel", "haymaker")
        time.sleep(0.2)  # A list that has just opened ignores Enter.
        self.browser.press(ENTER)
        self.devtools("Input.insertText", text=" }")
        for _ in range(4):
            self.browser.press("Left")
        self.browser.press(F1)
        self.wait_for(".cm-tooltip-hover", "skill haymaker")
        self.browser.click("#format")
        self.wait_for(".cm-line", "unit extra: fighter { skills: haymaker }")

    def test_a_large_fight_is_simulated(self):
        self.choose("boss")
        self.wait_for("#headline", self.native_rate((ROOT / "examples" / "boss.skill").read_text(), "sim", "--runs=10000") + ",")
        self.wait_for("#headline", "10,000 battles")

    def test_a_long_run_can_be_stopped_and_gives_way_to_an_edit(self):
        self.rewrite(SLOW)
        self.wait_for("#status", "Simulating")
        self.browser.click("#stop")
        self.wait_for("#status", "Stopped")
        self.browser.click("#again")
        self.wait_for("#status", "Simulating")
        edited = DUEL.replace("power: 25", "power: 15")
        self.rewrite(edited)
        self.wait_for("#headline", self.native_rate(edited))

    def test_every_example_opens_and_can_be_played(self):
        examples = json.loads((SITE / "examples.json").read_text())
        listed = {text for example in examples for text in example["files"].values()}
        for path in (ROOT / "examples").rglob("*"):
            if path.suffix in (".skill", ".csv", ".tsv"):
                self.assertTrue(path.read_text() in listed, f"{path} is in no example")
        self.browser.click("#play")
        for example in examples:
            with self.subTest(example["name"]):
                # The game before must be showing, or its offers could be taken for this one's.
                self.wait_for("#offers button")
                self.browser.evaluate("offers.replaceChildren()")
                self.choose(example["name"])
                self.wait_for("#offers button")
                self.wait_for(".unit.active", self.wait_for("#prompt b"), FRAME)
                self.assertEqual(self.browser.texts("#files button"), list(example["files"]))
                self.assertEqual(self.browser.texts("#output, #problems .error"), [""])

    def test_the_replay_is_the_fight_that_the_seed_plays_anywhere(self):
        self.browser.click("#replay")
        self.assertIn(self.wait_for("#verdict", "wins", FRAME), self.skirmish("run", ROOT / "examples/duel.skill", "--seed=1").stdout)

    def test_a_team_is_played_by_clicking_on_the_board_and_by_keyboard(self):
        self.browser.click("#play")
        self.wait_for(".offered", "move 1 1", FRAME)
        cells = self.browser.evaluate(f"[...{FRAME}.querySelectorAll('.offered')].map(cell => cell.textContent)")
        self.click_on_board(".offered", cells.index("move 1 1"))
        self.wait_for("#log", "(1, 1)", FRAME)
        self.settle()
        self.press_button("End turn")
        self.wait_for("#offers small", "isolde")
        self.wait_for("#caption", "brakka to play", FRAME)
        self.click_on_board(".token.target .body")
        self.press_button("cast haymaker on isolde")
        self.wait_for("#log", "casts haymaker", FRAME)
        self.browser.click("#undo")
        self.until(f"!{FRAME}.getElementById('log').textContent.includes('haymaker')")
        self.browser.click("#order")
        self.devtools("Input.insertText", text="move to (2, 0)")
        self.browser.press(ENTER)
        self.wait_for("#output", "cannot move")
        while "over" not in self.browser.texts("#prompt")[0]:
            self.browser.click("#auto")
            self.settle()
        self.wait_for("#verdict", "wins", FRAME)

    def test_the_tests_run(self):
        self.browser.click("#tests")
        self.wait_for("#output", "1 passed, 0 failed")
        self.rewrite(DUEL.replace("chance 70%", "chance 60%"))
        self.wait_for("#output", "0 passed, 1 failed")

    def test_a_link_holds_every_file_and_its_text_stays_text(self):
        markup = "</script><img src=x onerror=top.pwned=1>é🎲"
        files = {"main.skill": f'import "{"<i>"}.skill"\n# {markup}\n', "<i>.skill": DUEL.replace("swings at thin air.", markup)
                 .replace("chance 70%", "chance 0%").replace("; wields: iron_axe", "")}
        self.visit(link_to(files, name="linked " + markup))
        self.browser.click("#share")
        link = self.until("document.querySelector('#notice input').value")
        self.forget_everything()
        self.visit(link[link.index("#"):])
        self.assertEqual(self.browser.texts("#files button"), list(files))
        self.assert_script(files["main.skill"])
        self.browser.click("#play")
        self.wait_for("#prompt", "brakka")
        for move in ["move to (1, 1)", "end", "cast haymaker on isolde"]:
            self.settle()
            self.browser.click("#order")
            self.devtools("Input.insertText", text=move)
            self.browser.press(ENTER)
        self.wait_for("#log", markup, FRAME)
        self.assertEqual(self.browser.evaluate(f"[window.pwned, document.images.length, {FRAME}.images.length]"), [None, 0, 0])

    def test_a_bad_link_says_why(self):
        for fragment, cause in [(link_to({"a.skill": DUEL})[:-20], "cut short"), (link_to({"../a.skill": ""}), "damaged"),
                                (link_to({"a.skill": " " * 3_000_000}), "2 MB")]:
            self.visit(fragment)
            self.wait_for("#notice", cause)
            self.assert_script(DUEL)

    def test_dropped_files_replace_nothing_and_come_back_as_downloads(self):
        self.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder))
        self.drop("game.skill", b'\xef\xbb\xbfimport "rules.skill"\r\n')
        self.wait_for("#problems", "rules.skill")
        self.drop("rules.skill", b"# empty\n")
        self.wait_for("#output", "no encounter")
        self.drop("rules.skill", DUEL.encode())
        self.wait_for("#notice", 'still in "game"')
        self.wait_for("#headline", self.native_rate(DUEL))
        self.drop("latin.csv", b"name\ncaf\xe9\n")
        self.wait_for("#notice", "latin.csv is not UTF-8")
        for button, name in [("#source", "game.zip"), ("#bytecode", "game.skb")]:
            self.browser.click(button)
            deadline = time.monotonic() + PATIENCE
            while not (self.folder / name).exists() and time.monotonic() < deadline:
                time.sleep(0.02)
        with zipfile.ZipFile(self.folder / "game.zip") as archive:
            self.assertEqual(archive.read("rules.skill").decode(), DUEL)
        self.assertRegex(self.skirmish("odds", "game.skb").stdout, r"raiders wins")
        self.choose("game")
        self.press_button("rules.skill")
        self.assert_script("# empty\n")

    def test_it_fits_a_phone_in_the_dark(self):
        self.devtools("Emulation.setDeviceMetricsOverride", width=360, height=740, deviceScaleFactor=1, mobile=False)
        self.addCleanup(self.devtools, "Emulation.clearDeviceMetricsOverride")
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}])
        self.addCleanup(self.devtools, "Emulation.setEmulatedMedia", features=[])
        for view, mark in [("#odds", "#outcome"), ("#replay", "#log"), ("#play", ".offered")]:
            self.browser.click(view)
            self.wait_for(mark, root=FRAME)
            for root in ["document", FRAME]:
                self.assertEqual(self.browser.evaluate(f"{root}.documentElement.scrollWidth - {root}.documentElement.clientWidth"), 0)
                colour = self.browser.evaluate(f"getComputedStyle({root}.body).backgroundColor")
                self.assertLess(max(map(int, re.findall(r"\d+", colour))), 64)
