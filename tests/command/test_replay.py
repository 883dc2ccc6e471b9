"""The replay page, driven in a real browser."""
import json

from browser import BrowserTest
from test_run import AMBUSH


class Replay(BrowserTest):
    def show(self, source, *flags, name="a.skill", status=0):
        self.write(name, source)
        done = self.skirmish("run", name, "--seed", 1, "--html", "replay.html", *flags, status=status)
        self.browser.open(self.folder / "replay.html")
        return done.stdout

    def caption(self):
        return self.browser.texts("#caption")[0]

    def step_to(self, words):
        for _ in self.browser.texts("#log li"):
            if words in self.caption():
                return
            self.browser.press("Right")
        self.fail(f"no step says {words}")

    def cell_of(self, token):
        return self.browser.evaluate("document.querySelectorAll('.token')[arguments[0]].style.transform", token)

    def test_the_log_tells_what_the_terminal_told(self):
        story = self.show(AMBUSH)
        told = [line.lstrip("• ") for line in story.splitlines() if line.startswith("Round") or
                line.endswith(".") and " . " not in line]
        self.assertEqual(self.browser.texts("#log li")[1:-1], told)
        self.assertRegex(self.browser.texts("#verdict")[0], "^Team horde wins")
        self.assertEqual(self.browser.texts("#command, #measures td"), ["skirmish run a.skill --seed 1", "share", "0.8"])

    def test_stepping_moves_tokens_bars_and_statuses_both_ways(self):
        self.show(AMBUSH)
        self.assertEqual((self.browser.texts(".hp"), self.cell_of(0)), (["15/15", "30/30"], "translate(0.5px, 0.5px)"))
        self.step_to("gains incapacitated")
        self.assertEqual((self.browser.texts(".hp"), self.cell_of(0)), (["15/15", "26/30"], "translate(1.5px, 0.5px)"))
        self.assertCountEqual(self.browser.texts(".chips span"), ["mana 4/10", "burn ×2 · 1 turn", "incapacitated · 1 turn"])
        self.browser.click("#last")
        self.assertEqual(self.browser.texts(".hp"), ["0/15", "24/30"])
        self.assertEqual(self.browser.texts(".unit.defeated .called"), ["witch"])
        self.browser.press("Home")
        self.assertEqual((self.browser.texts(".hp, .chips span"), self.cell_of(0)),
                         (["15/15", "mana 10/10", "30/30"], "translate(0.5px, 0.5px)"))

    def test_rounds_the_log_and_play(self):
        self.show(AMBUSH)
        self.browser.click("#next-round")
        self.browser.press("Down")
        self.assertEqual(self.caption(), "Round 2")
        self.browser.click("#previous-round")
        self.assertEqual(self.caption(), "Round 1")
        self.browser.click("#log li:nth-child(4)")
        self.assertEqual(self.caption(), "witch casts blaze on ogre.")
        self.browser.evaluate("document.getElementById('speed').value = 10")
        self.browser.click("#play")
        self.browser.evaluate("""new Promise(done => setInterval(
            () => document.getElementById('play').textContent == 'Play' && done(), 20))""")
        self.assertEqual(self.caption(), "The end.")

    def test_an_idle_turn_is_marked_as_its_unit_s(self):
        self.show(AMBUSH)
        self.step_to("witch did nothing")
        self.assertEqual(self.browser.texts(".unit.active .called"), ["witch"])

    def test_a_summoned_unit_appears_at_its_step(self):
        self.show("unit imp\nencounter e { team a { hero }; hero summon imp }")
        self.assertEqual(self.browser.texts(".unit:not([hidden]) .called"), ["hero"])
        self.browser.press("End")
        self.assertEqual(self.browser.texts(".unit:not([hidden]) .called"), ["hero", "imp#1"])

    def test_a_team_named_for_a_colour_has_it(self):
        self.show("encounter e { team red { hero }; team pirates { cleric }; team blue { archer }; say 1 }")
        for colour, team in (5, "red"), (1, "pirates"), (0, "blue"):
            self.assertEqual(self.browser.texts(f"#teams .team-{colour} .name"), [team])

    def test_text_stays_text(self):
        text = '</script><!--<script><img src=x onerror="document.title=1">&amp;'
        self.show(f"encounter e {{ say {json.dumps(text)} }}", name="<b>&.skill")
        self.assertEqual(self.browser.texts("#log li")[1], text)
        self.assertEqual(self.browser.texts("#command"), ["skirmish run '<b>&.skill' --seed 1"])
        self.assertEqual(self.browser.texts("img, b"), [])

    def test_an_error_ends_the_log(self):
        self.show("encounter e { say 7; say 1 / round }", status=3)
        self.assertRegex(self.browser.texts("#log li")[-1], r"^a\.skill:1:\d+: error: .*zero")

    def test_a_long_log_can_be_reached_throughout(self):
        self.show("encounter e { var n = 0; repeat 5000 { n += 1; say n } }", "--quiet")
        self.browser.press("End")
        self.browser.press("Left")
        self.assertEqual(self.browser.texts("#log .current"), ["5000"])
