"""odds --best, against published figures and against a game solved here by plain recursion."""
import json
import math
import os
from fractions import Fraction
from functools import cache

from random_programs import random_program
from support import ROOT, CommandTest
from terminal import CONTROL_C, TerminalTest

PIG = ROOT / "tests" / "bench" / "odds" / "pig.skill"
DUEL = """
    const ROUNDS = 100
    pool mana
    skill jab { damage 2 }
    skill swing { chance 50% { damage 5 } }
    skill mend { aim: self; cost: 1 mana; heal 6 to self }
    skill claw { damage d4 }
    tactic timid { cast jab }
    encounter duel {
      rounds: ROUNDS
      team red { ann = hero { hp: 9; mana: 1; skills: jab, swing, mend; tactic: timid } }
      team blue { ogre = hero { hp: 11; skills: claw } }
      fight
      measure pain = 9 - ann.hp
    }"""


def solve_duel(rounds, worth, orders=("jab", "swing", "mend", "end")):
    """The best mean of worth(ann's hp, the ogre's) at the end, after each first order."""

    @cache
    def options(mine, theirs, mana, left):
        ways = {"jab": [(mine, theirs - 2, mana)], "swing": [(mine, theirs - 5, mana), (mine, theirs, mana)],
                "mend": [(min(mine + 6, 9), theirs, 0)] * mana, "end": [(mine, theirs, mana)]}
        return {order: sum(reply(*way, left) for way in ways[order]) / len(ways[order]) for order in orders if ways[order]}

    def reply(mine, theirs, mana, left):
        if theirs <= 0:
            return Fraction(worth(mine, 0))
        return sum(Fraction(worth(max(mine - claw, 0), theirs)) if claw >= mine or left == 1
                   else max(options(mine - claw, theirs, mana, left - 1).values()) for claw in range(1, 5)) / 4

    return options(9, 11, 1, rounds)


def wins(_mine, theirs):
    return theirs == 0


class Best(CommandTest):
    def duel(self, *flags, script=DUEL, **options):
        self.write("duel.skill", script)
        return self.json("odds", "duel.skill", *flags, **options)

    def test_pig_between_two_perfect_players(self):
        for goal, chance in [(2, 6 / 7), (6, 0.7741935484), (30, 0.5679147445)]:
            with self.subTest(goal):
                report = self.json("odds", PIG, "--set", f"GOAL={goal}", "--best", "early", "--best", "late")
                self.assertAlmostEqual(report["outcome"]["wins"]["early"], chance, places=9)
                self.assertEqual(report["best"]["first_choice"]["choice"], "die = d6")

    def test_a_far_limit_on_rounds_costs_nothing(self):
        self.write("pig.skill", PIG.read_text().replace("encounter pig {", "encounter pig {\n  rounds: 1000000"))
        report = self.json("odds", "pig.skill", "--set", "GOAL=6", "--best", "early", "--best", "late", "--max-states", 100_000)
        self.assertAlmostEqual(report["outcome"]["wins"]["early"], 24 / 31)

    def test_it_takes_more_risk_as_time_runs_out(self):
        # A script that reads `round` is solved without the shortcut of treating rounds alike.
        for script in DUEL, DUEL.replace("9 - ann.hp", "round"):
            for rounds in 2, 3, 4, 5, 6, 100:
                with self.subTest(rounds=rounds, reads_round=script != DUEL):
                    report = self.duel("--best", "red", "--set", f"ROUNDS={rounds}", script=script)
                    expected, team = solve_duel(rounds, wins), report["best"]["teams"][0]
                    self.assertAlmostEqual(report["outcome"]["wins"]["red"], max(expected.values()), places=12)
                    self.assertAlmostEqual(team["value"], max(expected.values()), places=12)
                    self.assertAlmostEqual(team["tactic"], solve_duel(rounds, wins, ("jab",))["jab"], places=12)
                    self.assertAlmostEqual(team["given_away"], team["value"] - team["tactic"])
                    found = {option["choice"]: option["value"] for option in report["best"]["first_choice"]["options"]}
                    for order, text in ("jab", "cast jab on ogre"), ("swing", "cast swing on ogre"), ("end", "end"):
                        self.assertAlmostEqual(found[text], expected[order], places=12)

    def test_exact_gives_the_fraction(self):
        report = self.duel("--best", "red", "--exact", "--set", "ROUNDS=6")
        self.assertEqual(Fraction(report["outcome"]["wins"]["red"]), max(solve_duel(6, wins).values()))

    def test_it_can_play_for_another_figure(self):
        for figure, worth in [("hp.ann", lambda mine, _: mine), ("survival.ann", lambda mine, _: mine > 0),
                              ("timeout", lambda mine, theirs: mine > 0 and theirs > 0)]:
            with self.subTest(figure):
                team = self.duel("--best", "red", "--maximise", figure, "--set", "ROUNDS=5")["best"]["teams"][0]
                self.assertEqual(team["figure"], figure)
                self.assertAlmostEqual(team["value"], max(solve_duel(5, worth).values()), places=12)
        report = self.duel("--best", "red", "--maximise", "measure.pain")
        self.assertAlmostEqual(report["measures"]["pain"]["mean"], 9)
        report = self.duel("--best", "red", "--best", "blue", "--maximise", "rounds")
        self.assertEqual([team["minimised"] for team in report["best"]["teams"]], [False, True])
        self.assertAlmostEqual(report["best"]["teams"][0]["value"], report["rounds"]["mean"])
        self.assertAlmostEqual(report["best"]["first_choice"]["options"][0]["value"], report["rounds"]["mean"])

    def test_a_sure_winner_neither_dawdles_nor_fiddles_with_its_weapons(self):
        report = self.duel("--best", "red", script="""
            item twig: sword { power: 1 }
            item blade: sword { power: 5 }
            encounter duel {
              team red { ann = swordmaster { wields: twig; items: blade } }
              team blue { post = alpaca { hp: 15 } }
            }""")
        self.assertEqual((report["outcome"]["wins"]["red"], report["rounds"]["mean"]), (1, 3))
        self.assertEqual(report["best"]["first_choice"]["choice"], "equip blade")

    def test_odd_orders_count_unless_they_make_too_many_states(self):
        script = """
            skill mend { heal 5 to target }
            skill hack { damage d20 }
            skill claw { damage 4 }
            encounter duel {
              rounds: 3
              team red { hero { hp: 60; skills: mend, hack } }
              team blue { alpaca { hp: 70; skills: claw } }
            }"""
        for limit, every_order, hp in [(20_000_000, True, 56), (20_000, False, 48)]:
            best = self.duel("--best", "red", "--maximise", "hp.hero", "--max-states", limit, script=script)["best"]
            self.assertEqual((best["every_order"], round(best["teams"][0]["value"], 9)), (every_order, hp))
        self.assertIn("against their aim", self.skirmish("odds", "duel.skill", "--best", "red", "--max-states", 20_000).stdout)

    def test_it_decides_in_a_tactic_and_wins_with_its_side(self):
        script = """
            skill feint(n) { decide { 2: damage 1; 1: chance 25% { damage n } } }
            tactic sly { cast feint(5) }
            encounter duel {
              rounds: 2
              team lord { alpaca }
              team squire { side: lord; hero { skills: feint; tactic: sly } }
              team blue { alpaca { hp: 5 } }
            }"""
        for flags, chance in ([], 1 - 0.75**2), (["--exact"], "7/16"):
            report = self.duel("--best", "squire", *flags, script=script)
            self.assertEqual(report["outcome"]["wins"]["lord"], chance)
            team = report["best"]["teams"][0]
            self.assertEqual((team["figure"], team["value"], team["tactic"]), ("wins.lord", 7 / 16, 0))
        low, high = self.json("sim", "duel.skill", "--search", "squire", "--runs", 1000)["outcome"]["wins_interval"]["lord"]
        self.assertTrue(0.2 < low < 7 / 16 + 0.01, (low, high))

    def test_the_tactic_is_an_option_since_it_can_give_arguments(self):
        report = self.duel("--best", "red", script="""
            skill blast(n) { damage n }
            tactic loud { cast blast(100) }
            encounter duel { team red { hero { skills: blast; tactic: loud } }; team blue { alpaca } }""")
        self.assertEqual(report["outcome"]["wins"]["red"], 1)

    def test_a_first_choice_that_the_dice_may_put_off_is_the_likeliest(self):
        script = DUEL.replace("fight", "chance 90% { apply incapacitated to ann for 2 turns }; fight").replace("d4", "1")
        first = self.duel("--best", "red", script=script)["best"]["first_choice"]
        self.assertEqual((first["unit"], first["round"], first["certain"]), ("ann", 3, False))

    def test_an_error_keeps_its_share(self):
        report = self.duel("--best", "red", script=DUEL.replace("damage d4", "damage 4 / (d4 - 1)"), status=3)
        self.assertAlmostEqual(sum(report["outcome"]["wins"].values()) + report["errors"][0]["probability"], 1)

    def test_in_random_programs_the_tactic_gets_its_plain_odds_and_best_play_no_less(self):
        checked = 0
        for seed in range(0, 40, 2):
            self.write("game.skill", random_program(seed))
            plain, best = (self.skirmish("odds", "game.skill", "--json", "-q", "--max-states", 100_000, *flags, status=None).stdout
                           for flags in ([], ["--best", "red", "--maximise", "hp.ada"]))
            if not plain or not best or json.loads(plain)["errors"] or json.loads(best)["errors"]:
                continue
            with self.subTest(seed=seed):
                team = json.loads(best)["best"]["teams"][0]
                self.assertTrue(math.isclose(team["tactic"], json.loads(plain)["units"][0]["hp"]["mean"], abs_tol=1e-9))
                self.assertTrue(math.isclose(team["value"], json.loads(best)["units"][0]["hp"]["mean"], abs_tol=1e-9))
                self.assertGreaterEqual(team["value"], team["tactic"] - 1e-9)
                checked += 1
        self.assertGreater(checked, 5)

    def test_every_report_tells_of_it(self):
        self.write("duel.skill", DUEL)
        text = self.skirmish("odds", "duel.skill", "--best", "red", "--html", "page.html").stdout
        for report in text, (self.folder / "page.html").read_text():
            for words in "under best play by red", "Given away", "cast swing on ogre":
                self.assertIn(words, report)
        rows = self.skirmish("odds", "duel.skill", "--best", "red", "--csv", "--sweep", "ROUNDS=3,6").stdout.splitlines()
        self.assertTrue(rows[0].endswith(",given_away.red"))
        self.assertAlmostEqual(float(rows[1].split(",")[-1]), max(solve_duel(3, wins).values()))

    def test_bad_flags_get_the_fix(self):
        self.write("duel.skill", DUEL)
        for flags, words, status in [("--best rde", "--best red or --best blue", 2), ("--maximise rounds", "--best TEAM", 2),
                                     ("--best red --maximise hp.an", "`hp.ann`", 2), ("--best red --best red", "twice", 2),
                                     ("--best red --best blue --best red", "at most twice", 2),
                                     ("--best red --tolerance 1%", "--search red", 2),
                                     ("--best red --max-states 50", "--search red", 3)]:
            with self.subTest(flags):
                self.assertIn(words, self.skirmish("odds", "duel.skill", *flags.split(), status=status).stderr)


class AtATerminal(TerminalTest):
    def test_it_shows_progress_and_stops_on_ctrl_c(self):
        keyboard = self.keyboard("odds", PIG, "--set", "GOAL=100", "--best", "early", "--max-states", 10**9)
        keyboard.expect(" states")
        os.write(keyboard.descriptor, CONTROL_C.encode())
        self.assertEqual(keyboard.wait(), 130)
        self.assertNotIn(b"error", keyboard.raw)
