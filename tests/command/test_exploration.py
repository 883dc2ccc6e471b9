"""That paths merge, shown by what fits under --max-states, and that what does not fit is refused."""
from collections import Counter
from fractions import Fraction
from itertools import product

from support import ROOT, CommandTest

BENCHMARKS = ROOT / "tests" / "bench" / "odds"
TABLE = "stat luck\nencounter table { team a { 12 hero }; team b { dummy = hero { hp: 10000 } } }\n"


class Exploration(CommandTest):
    def odds(self, steps, *flags, **options):
        self.write("table.skill", TABLE)
        return self.json("odds", "table.skill", "--exact", "-e", steps, *flags, **options)

    def shares(self, steps, *flags):
        shares = self.odds(steps, *flags)["measures"]["m"]["distribution"]
        return {share["value"]: Fraction(share["probability"]) for share in shares}

    def test_a_sum_of_dice_is_as_if_each_were_thrown(self):
        for count, sides in [(2, 2), (3, 2), (2, 6), (5, 3), (4, 7), (9, 2)]:
            with self.subTest(count=count, sides=sides):
                ways = Counter(map(sum, product(range(1, sides + 1), repeat=count)))
                self.assertEqual(self.shares(f"measure m = {count}d{sides}"),
                                 {total: Fraction(number, sides**count) for total, number in ways.items()})

    def test_a_hundred_dice_are_one_draw(self):
        shares = self.shares("measure m = 100d100", "--max-states", 1_000_000)
        self.assertEqual((len(shares), sum(shares.values()), shares[101]), (9901, 1, Fraction(100, 100**100)))

    def test_paths_merge_in_mid_skill(self):
        report = self.json("odds", BENCHMARKS / "barrage.skill", "--exact", "--max-states", 400_000)
        self.assertEqual(report["measures"]["harm"]["mean"], "315/2")

    def test_paths_merge_in_every_kind_of_loop(self):
        for steps, mean in [("repeat 6 { repeat 0..4 { damage d2 to dummy } }", 18),
                            ("for each in a { let die = d6; if die > 3 { damage die to dummy } }", 30),
                            ("repeat 3 { for each in a { chance 50% { damage 1 to dummy } } }", 18)]:
            with self.subTest(steps):
                report = self.odds(steps + "; measure m = 10000 - dummy.hp", "--max-states", 10_000)
                self.assertEqual(report["measures"]["m"]["mean"], str(mean))

    def test_paths_merge_across_turns_and_round_events(self):
        self.write("camp.skill", """
            encounter camp {
              team a { 6 hero }
              team b { dummy = hero { hp: 1000 } }
              on round_start { damage d4 to dummy }
              on turn_start { damage d2 to dummy }
              on round_end { damage d4 to dummy }
              wait 10 rounds
            }""")
        report = self.json("odds", "camp.skill", "--max-states", 20_000)
        self.assertAlmostEqual(report["units"][-1]["hp"]["mean"], 845)

    def test_risk_at_fifty_against_fifty(self):
        report = self.json("odds", BENCHMARKS / "risk.skill", "--max-states", 2_000_000)
        self.assertAlmostEqual(report["outcome"]["wins"]["attackers"], 0.7355351313, places=10)

    def test_a_chance_too_small_for_a_double_is_still_listed(self):
        self.write("table.skill", TABLE)
        report = self.json("odds", "table.skill", "-e", "measure m = 1100d2")
        self.assertEqual(len(report["measures"]["m"]["distribution"]), 1101)

    def test_an_error_keeps_its_share(self):
        report = self.odds("repeat 3 { dummy.luck += 6 / (max(d2, d3) - 1) }; measure m = 1", status=3)
        self.assertEqual([error["probability"] for error in report["errors"]], ["91/216"])
        self.assertEqual(report["measures"]["m"]["distribution"], [{"value": 1, "probability": "125/216"}])

    def test_giving_up_names_the_rolls_that_multiplied_the_states(self):
        self.write("once.skill", """\
            stat place
            on spawned { self.place = d20 }
            encounter main { team a { 3 hero }; team b { 3 hero }; chance 50% { say 1 } }""")
        self.assertRegex(self.skirmish("odds", "once.skill", "--max-states", 100_000, status=3).stderr,
                         r"multiplied the states:\n +100% from 1d20 +once.skill:2 .*\n  help")

    def test_a_tolerance_gives_lower_bounds_that_are_at_most_so_short(self):
        duel = "odds", BENCHMARKS / "party.skill", "--set", "SIZE=1", "--set", "HP=12"
        whole = self.json(*duel)
        self.assertNotIn("unexplored", whole)
        for tolerance, flags in [(0.1, []), (1e-8, []), (1e-3, ["--exact"])]:
            with self.subTest(tolerance):
                part = self.json(*duel, "--tolerance", tolerance, *flags)
                left, wins = Fraction(part["unexplored"]), {team: Fraction(rate) for team, rate in part["outcome"]["wins"].items()}
                self.assertTrue(0 < left <= tolerance)
                self.assertAlmostEqual(sum(wins.values()) + left, 1, delta=0 if flags else 1e-14)
                for team, rate in wins.items():
                    self.assertTrue(0 < whole["outcome"]["wins"][team] - rate < left)
        self.assertIn("unexplored", self.skirmish(*duel, "--tolerance", "1%").stdout.splitlines()[0])
        self.assertRegex(self.skirmish(*duel, "--tolerance", "1%", "--csv").stdout, r"^unexplored,wins.red,")

    def assert_same_odds(self, found, expected):
        for team, chance in expected["outcome"]["wins"].items():
            self.assertAlmostEqual(found["outcome"]["wins"][team], Fraction(chance), places=12)
        for spread, wanted in zip(*([report["rounds"], *(unit["hp"] for unit in report["units"])] for report in (found, expected))):
            self.assertEqual(*([share["value"] for share in each["distribution"]] for each in (spread, wanted)))
            for share, other in zip(spread["distribution"], wanted["distribution"]):
                self.assertAlmostEqual(share["probability"] / Fraction(other["probability"]), 1, places=10)

    def test_treating_rounds_alike_changes_no_figure(self):
        """A script that reads `round` cannot be explored in that way. Some of these rounds pass without a roll."""
        script = """
            skill strike { cooldown: 2 turns; chance 70% { damage d6 + 2 } }
            unit soldier { hp: 24; skills: strike }
            encounter main {
              team red { 2 soldier }
              team blue { 2 soldier }
              fight for random(24, 26) rounds
              try { damage d2 to red }
              measure m = SOMETHING
            }"""
        self.write("alike.skill", script.replace("SOMETHING", "1"))
        self.write("apart.skill", script.replace("SOMETHING", "round"))
        self.skirmish("odds", "apart.skill", "--max-states", 350_000, status=3)
        self.assert_same_odds(self.json("odds", "alike.skill", "--max-states", 350_000), self.json("odds", "apart.skill"))

    def test_initiative_is_one_draw_among_the_orders(self):
        self.write("race.skill", """
            const SIDES = 20
            stat speed
            skill strike { chance 70% { damage 1 } }
            unit soldier { hp: 1; skills: strike }
            encounter main {
              rounds: 2
              initiative: (random(1, SIDES) + self.speed) / 2
              team red { soldier { speed: 3 }; soldier }
              team blue { soldier { speed: 1 }; soldier { hp: 2 } }
            }""")
        self.write("tied.skill", (self.folder / "race.skill").read_text() + "\nrules { ties: random }")
        for file, limit in ("race.skill", 150_000), ("tied.skill", 200_000):
            few = "odds", file, "--set", "SIDES=12"
            self.assert_same_odds(self.json(*few, "--max-states", limit), self.json(*few, "--exact"))
        self.json("odds", "race.skill", "--set", "SIDES=100", "--max-states", 2_000_000)

    def test_a_loop_that_ends_by_luck_is_followed_to_its_end(self):
        steps = "repeat until dummy.hp <= 9998 { try { chance 50% { chance 50% { chance 50% { damage 1 to dummy } } } }; dummy.luck = d2 }"
        self.write("table.skill", TABLE)
        self.assertEqual(self.json("odds", "table.skill", "-e", steps, "--max-states", 500_000)["units"][-1]["hp"]["mean"], 9998)
        report = self.json("odds", "table.skill", "-e", "var n = 0; repeat until d6 == 6 { n += 1 }; measure m = n")
        self.assertAlmostEqual(report["measures"]["m"]["mean"], 5)

    def test_the_copies_of_a_card_are_one_outcome(self):
        self.write("cards.skill", """
            pile deck, hand
            skill land { aim: self; say 1 }
            skill spell { aim: self; say 2 }
            encounter main {
              team a { me = hero { deck: 24 land, 36 spell } }
              draw 7 from me.deck to me.hand
              var n = 0
              for card in me.hand { if card == land { n += d2 } }
              measure m = n
            }""")
        self.assertEqual(self.json("odds", "cards.skill", "--exact", "--max-states", 2000)["measures"]["m"]["mean"], "21/5")

    def test_what_is_too_large_is_refused_and_names_the_ways_out(self):
        self.write("table.skill", TABLE)
        for steps in ["measure m = 10000d1000000", "measure m = random(-9223372036854775807, 9223372036854775807)",
                      "for each in a { damage d20 to each }", "repeat 1_000_000_000 { dummy.luck = d2 }"]:
            with self.subTest(steps):
                done = self.skirmish("odds", "table.skill", "-e", steps, "--max-states", 100_000, status=3)
                self.assertIn("sim", done.stderr)
                self.assertIn("--max-states", done.stderr)
