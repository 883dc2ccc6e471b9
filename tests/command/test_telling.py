"""Piles, variables, hexes, ground, reactions, the bench and decisions, as `run`, `play`, the REPL and the replay show them."""
import json
import re

from browser import BrowserTest
from support import ROOT, CommandTest

SIEGE = (ROOT / "tests" / "fixtures" / "siege.skill").read_text()
STAGED = SIEGE.replace("  fight\n", """
  draw 8 from gambler.deck to gambler.hand
  gambler cast sift
  mage cast fireball on (4, 2)
  mage cast blink on (2, 2)
  mage cast rally on gambler
  damage 5 to gambler
  apply mirror to mage
  spare.hp = 9
  deploy spare at (3, 2)
  spare cast shove on mage
  mage cast charm on spare
  mage push spare by 9 from (2, 2)
  bench spare
  fight for 1 round
""").replace("  rounds: 10", "  on round_start { hasten mage }")


class Run(CommandTest):
    def events(self, source, *flags):
        self.write("a.skill", source)
        return list(map(json.loads, self.skirmish("run", "a.skill", "--seed", 1, "--json", *flags).stdout.splitlines()))

    def test_the_story(self):
        self.write("a.skill", STAGED)
        story = self.skirmish("run", "a.skill", "--seed", 1).stdout
        for line in ["gambler draws 4 strike, 2 defend, 2 sift from deck to hand.", "mage casts fireball at (4, 2).",
                     "weather is now fire.", "mage's element is now fire.", "mage lays flames at (3, 1), (4, 1), (3, 2), (4, 2), (5, 2).",
                     "mage appears at (2, 2).", "mage takes the hit for gambler.", "spare takes the field at (3, 2).",
                     "mage's mirror turns the skill on spare.", "spare joins team keep.", "spare leaves the field.",
                     "mage gets an extra turn.", "spare slams into raider#3.",
                     "gambler casts sift.\n  gambler takes sift from hand.\n  gambler adds sift to discard.\nmage", "weather: frost, blasts: 0",
                     "     0   1   2   3   4   5\n  0  G   .   .   .   .   R1\n  1    .   .   #   .   .   R2\n"]:
            self.assertIn(line, story)
        self.assertRegex(story, r"spare +horde +30/30 +█+ +the bench")

    def test_the_man_page_lists_every_further_event_with_its_keys(self):
        page = (ROOT / "man" / "skirmish.1").read_text().split(".SS Further events of run")[1].split(".PP")[0]
        documented = {}
        for entry in page.split(".TP\n")[1:]:
            names, keys = entry.split("\n", 1)
            keys = re.findall(r"\w+", re.sub(r"\(.*?\)", "", keys.split(".")[0], flags=re.S))
            documented.update({name: {"event", "round", *keys} for name in re.findall(r"[a-z_]+", names)})
        seen = {event["event"]: set(event) for event in self.events(STAGED) + self.events(SIEGE, "--search", "guests=4")}
        self.assertEqual({name: seen.get(name) for name in documented}, documented)

    def test_json_gives_values_by_name(self):
        start, *events, end = self.events(STAGED)
        self.assertEqual((start["map"]["grid"], start["sides"]), ("hex", {"guests": "keep"}))
        self.assertEqual((start["variables"], end["variables"]["weather"]), ({"weather": "frost", "blasts": 0}, "fire"))
        self.assertEqual(start["units"][0]["piles"]["deck"], {"strike": 4, "defend": 2, "sift": 2})
        self.assertEqual(start["units"][1]["values"], {"element": "frost", "rival": None})
        self.assertEqual([start["units"][5][key] for key in ("benched", "x")], [True, None])
        cast = next(event for event in events if event.get("skill") == "fireball")
        self.assertEqual([cast[key] for key in ("target", "x", "y")], [None, 4, 2])


class Play(CommandTest):
    def play(self, orders, *flags):
        self.write("a.skill", SIEGE.replace("draw 2 from", "draw 8 from"))
        return self.skirmish("play", "a.skill", "--team", "keep,guests", "--seed", 1, *flags, input=orders)

    def test_a_hand_is_listed_and_a_decision_is_asked(self):
        done = self.play("cast sift\nend\ndecide 4\nsave kept\nhint\ndefend\nundo\nauto\n")
        self.assertIn("hand: 4 strike, 2 defend, 2 sift\ngambler can:", done.stdout)
        self.assertIn("gambler decides:\n  1  strike\n  2  defend\n  3  sift  (auto)\n", done.stdout)
        self.assertEqual(re.findall(r"decides on (\w+)", done.stdout), ["defend", "sift"])
        self.assertRegex(done.stderr, "(?s)decision to make first.*`4` is not one of the options")
        self.assertIn("decides on strike", self.skirmish("play", "a.skill", "--load", "kept", input="1\n").stdout)

    def test_a_skill_aims_at_a_cell_and_its_area_is_forecast(self):
        done = self.play("end\nforecast cast fireball on 1 0\ncast fireball on 9 9\ncast fireball on (4, 2)\nlook mage\n")
        self.assertRegex(done.stdout, r"cast fireball on 4 \d +raider#\d loses 5.0 hp")
        self.assertRegex(done.stdout, r"cast fireball on X Y  \(\d+ cells in reach\)")
        self.assertIn("> forecast cast fireball on 1 0\n  gambler loses 5.0 hp (37 to 43 left)", done.stdout)
        self.assertIn("(9, 9) is off the map", done.stderr)
        self.assertRegex(done.stdout, r"(?s)casts fireball at \(4, 2\).*element +fire.*fireball +level 1, [^\n]*1 use left")

    def test_arguments_may_be_names_and_cells(self):
        self.write("a.skill", """
            tag fire, frost
            skill tell(what: tag, spot: cell) { say what, spot }
            encounter main { map: 3, 1; team a { x = hero at (0, 0) { skills: tell } }; team b { y = hero at (2, 0) } }""")
        done = self.skirmish("play", "a.skill", "--team", "a", input="cast tell(fier, 1, 0)\ncast tell(frost, (1, 0))\n")
        self.assertIn("cast tell(TAG, X Y) on UNIT", done.stdout)
        self.assertIn("frost (1, 0)\n", done.stdout)
        self.assertIn("did you mean `fire`?", done.stderr)


class Repl(CommandTest):
    def answers(self, *entries):
        done = self.skirmish("repl", "--seed", 1, "--quiet", input="\n".join(entries))
        self.assertEqual(done.stderr, "")
        return done.stdout.splitlines()

    def test_it_takes_every_sort_of_declaration(self):
        self.write("gear.csv", "Name,Power\nIron Sword,12\n")
        self.assertEqual(self.answers('import "gear.csv" as item', "iron_sword.power", "host func luck(n) = n + 1", "luck(2)",
                                      "host func luck(n) = n + 5", "luck(2)", 'table cost(n) { rows: """', "n, cost", "1, 7", '""" }',
                                      "cost(1)", "pile deck, hand", "skill jab { damage 1 }", "put 2 jab in caster.deck",
                                      "draw from caster.deck to caster.hand", "caster.hand", "1d1 + 0 * d6!"),
                         ["12", "3", "By the new rules the steps so far go differently; `:state` shows the result.", "7",
                          "7", "caster adds 2 jab to deck.", "caster draws jab from deck to hand.", "jab", "1"])

    def test_a_variable_is_the_battle_s_once_a_declaration_needs_it(self):
        self.assertEqual(self.answers("var third = 1/3", "var rage = 2", "rage += 1", "func twice() = 2 * rage", "twice()", "third",
                                      "var last: skill = nothing", "last")[-3:], ["6", "1/3", "nothing"])

    def test_new_words_are_still_names(self):
        self.assertEqual(self.answers("var draw = 3", "draw = 4", "draw + 1", "let place = dummy", "place.hp", "let table = caster",
                                      "table damage 0 to place")[:2], ["5", "1000"])


class Replay(BrowserTest):
    def test_hexes_changing_ground_and_the_bench_go_both_ways(self):
        self.write("a.skill", STAGED)
        story = self.skirmish("run", "a.skill", "--seed", 1, "--html", "replay.html").stdout
        self.browser.open(self.folder / "replay.html")
        self.assertIn("mage lays flames at (3, 1)", story)
        for text in self.browser.texts("#log li")[1:-1]:
            self.assertIn(text, story)

        def token(index):
            return self.browser.evaluate("document.querySelectorAll('.token')[arguments[0]].style.transform", index)

        self.assertEqual(token(3), "translate(6px, 1.44338px)")
        self.assertEqual((self.browser.texts(".symbol"), self.browser.texts(".unit.benched .called")), ([], ["spare"]))
        self.browser.press("Down")
        self.assertEqual(self.browser.texts(".symbol"), ["^"] * 5)
        self.assertEqual(self.browser.texts("#teams section:first-child .called"), ["gambler", "spare"])
        self.browser.press("Home")
        self.assertEqual(self.browser.texts(".symbol"), [])
        self.assertEqual(self.browser.texts("#teams section:first-child .called"), ["gambler"])
