"""skirmish tune: the search against brute force, its confirmation by repetition, the levers, and bad flags."""
import csv
import io
import os

import balance_scripts
from balance_scripts import DICE, FORD, RISKY
from support import ROOT, CommandTest
from terminal import CONTROL_C, TerminalTest

DUEL = balance_scripts.DUEL.replace("measure share = d1000 / d999", "")
# No odds are cheap within one state.
SAMPLED = ["--max-states", "1"]
# The red team wins with a chance that is the weighted sum of some numbers, so every setting's odds are known.
WEIGHTED = """
    const a = 10
    const b = 10
    const c = 10
    const d = 10
    encounter main {
      team red { ann = hero }
      team blue { bob = hero }
      measure hit = d1000 <= 20 * a + 5 * b + 2 * c - 3 * d
      measure cost = a + d
    }
"""


class TuneTest(CommandTest):
    def setUp(self):
        super().setUp()
        for name, script in {"duel": DUEL, "dice": DICE, "ford": FORD, "weighted": WEIGHTED}.items():
            self.write(f"{name}.skill", script)

    def tune(self, line, *more, **options):
        return self.json("tune", *line.split(), *more, **options)

    def text(self, line, **options):
        return self.skirmish("tune", *line.split(), **options).stdout


class Search(TuneTest):
    def test_it_finds_the_least_change_that_brute_force_does(self):
        ranges = ["iron_axe.power=8..18", "lyn.hp=40..70:5"]
        points = self.json("odds", "ford.skill", "--sweep", ranges[0], "--sweep", ranges[1])["points"]
        change = lambda settings: abs(settings["iron_axe.power"] / 10 - 1) + abs(settings["lyn.hp"] / 55 - 1)
        for low, high, most_rounds in (48, 52, 6), (90, 95, 4.1):
            fit = [point["settings"] for point in points
                   if low <= 100 * point["outcome"]["wins"]["horde"] <= high and point["rounds"]["mean"] <= most_rounds]
            found = self.tune(f"ford.skill --vary {ranges[0]} --vary {ranges[1]} --goal wins.horde={low}%..{high}% "
                              f"--goal rounds=..{most_rounds}")
            self.assertEqual((found["met"], found["method"], found["thorough"]), (True, "exact", True))
            self.assertIn(found["settings"], fit)
            self.assertAlmostEqual(change(found["settings"]), min(map(change, fit)))
            self.assertEqual([(goal["figure"], goal["met"]) for goal in found["goals"]],
                             [("wins.horde", True), ("rounds", True)])

    def test_a_large_grid_is_searched_and_not_swept(self):
        line = "weighted.skill " + " ".join(f"--vary {name}=1..100" for name in "abcd")
        found = self.tune(line + " --goal measure.hit=60%..60.5% --goal measure.cost=..30")
        self.assertEqual(found["settings"], {"a": 27, "b": 10, "c": 10, "d": 3})
        self.assertLess(found["tried"], 500)

    def test_a_script_that_meets_its_goals_is_left_alone(self):
        line = "duel.skill --vary aim=5%..95% --goal wins.red=35..45%"
        self.assertEqual(self.tune(line)["settings"], {"aim": 0.25})
        self.assertIn("needs no change", self.text(line))
        self.assertNotIn("--set", self.text(line))

    def test_settings_are_on_the_steps_even_if_the_script_is_not(self):
        self.assertEqual(self.tune("duel.skill --vary aim=2%..92%:10 --goal wins.red=30%..50%")["settings"], {"aim": 0.22})

    def test_the_steps_can_be_listed(self):
        self.assertEqual(self.tune("dice.skill --vary bonus=1,2,4,8,16 --goal measure.harm=12..")["settings"], {"bonus": 8})

    def test_one_value_asks_for_the_nearest(self):
        found = self.tune("duel.skill --vary aim=0%..100% --goal wins.red=50%")
        self.assertEqual((found["met"], found["settings"]), (True, {"aim": 0.33}))
        self.assertAlmostEqual(found["goals"][0]["value"], 0.33 / (1 - 0.67 / 2))
        far = self.tune("dice.skill --vary bonus=0..5 --goal measure.harm=40")
        self.assertEqual((far["met"], far["in_the_way"]), (True, [{"name": "bonus", "bound": "upper"}]))

    def test_the_set_line_gives_the_figure(self):
        flags = self.text("duel.skill --set dodge=40% --vary aim=0%..100% --goal wins.red=50%").splitlines()[-1].split()
        self.assertEqual(flags[:2], ["--set", "dodge=40%"])
        self.assertAlmostEqual(self.json("odds", "duel.skill", *flags)["outcome"]["wins"]["red"], 0.5, delta=0.006)

    def test_a_goal_out_of_reach_names_the_bound(self):
        line = "duel.skill --vary aim=10%..30% --vary ann.hp=5..15 --goal wins.red=80%..90%"
        for method in [], SAMPLED + ["--runs", "4000"]:
            found = self.tune(line, *method, status=1)
            self.assertEqual((found["met"], found["goals"][0]["met"]), (False, False))
            self.assertEqual(found["settings"], {"aim": 0.3, "ann.hp": 10})
            self.assertEqual(found["in_the_way"], [{"name": "aim", "bound": "upper"}])
        self.assertIn("The lower bound of aim, 10%, is in the way",
                      self.text("duel.skill --vary aim=10%..30% --goal wins.red=..5%", status=1))

    def test_a_goal_between_two_steps_says_so(self):
        self.assertIn("take finer ones", self.text("dice.skill --vary bonus=0..9:3 --goal measure.harm=11..12", status=1))

    def test_one_tuning_serves_several_encounters(self):
        self.write("two.skill", """
            const bonus = 1
            encounter low { measure harm = d4 + bonus }
            encounter high { measure harm = d12 + 2 * bonus }
        """)
        found = self.tune("two.skill low --vary bonus=0..20 --goal measure.harm=6.. --goal high:measure.harm=16..")
        self.assertEqual(found["settings"], {"bonus": 5})
        self.assertEqual([(goal["encounter"], goal["value"]) for goal in found["goals"]], [("low", 7.5), ("high", 16.5)])

    def test_it_crosses_ground_where_nothing_changes(self):
        self.write("cliff.skill", "const a = 1\nconst b = 1\nencounter main { measure far = a > 150 and b > 120 }")
        found = self.tune("cliff.skill --vary a=1..200 --vary b=1..200 --goal measure.far=100%..")
        self.assertGreater(found["settings"]["a"], 150)
        self.assertLess(found["settings"]["a"] + found["settings"]["b"], 290)

    def test_steps_and_bytecode_can_be_tuned(self):
        self.skirmish("compile", "dice.skill")
        found = self.tune("dice.skb --vary bonus=0..9 --goal hp.dummy=80", "-e", "damage 5 * bonus to dummy")
        self.assertEqual(found["settings"], {"bonus": 4})

    def test_settings_that_give_an_error_are_passed_over(self):
        self.write("pit.skill", "const n = 1\nencounter main { measure x = n + 0 / (n - 3 + d2 - 1) }")
        for method in [], SAMPLED:
            self.assertEqual(self.tune("pit.skill --vary n=1..9 --goal measure.x=2..", *method)["settings"], {"n": 4})
        done = self.skirmish(*"tune pit.skill --vary n=2..3 --goal measure.x=2".split(), status=3)
        self.assertIn("division by zero", done.stderr)

    def test_a_script_with_an_error_is_not_tuned(self):
        self.write("risky.skill", RISKY)
        for more in [], SAMPLED, ["--vary", "sides=5..20"]:
            done = self.skirmish("tune", "risky.skill", "--goal", "wins.red=50%", *more, status=3)
            self.assertEqual(done.stdout, "")
            self.assertIn("division by zero", done.stderr)

    def test_csv_is_one_row(self):
        rows = list(csv.DictReader(io.StringIO(self.text("dice.skill --vary bonus=0..9 --goal measure.harm=10 --csv"))))
        self.assertEqual(rows, [{"bonus": "3", "measure.harm": "10", "method": "exact", "met": "true"}])


class Sampling(TuneTest):
    def test_over_200_seeds_an_answer_meets_its_goal_under_exact_odds(self):
        """The setting that would be the least change misses the goal by only 0.1%."""
        line = "weighted.skill --vary c=10..70:6 --goal measure.hit=27.7%..40% --runs 1000 --jobs 1"
        answers = [self.tune(line, *SAMPLED, "--seed", seed, status=None) for seed in range(200)]
        self.assertEqual({answer["method"] for answer in answers}, {"sampled"})
        good = [answer["met"] and 277 <= 220 + 2 * answer["settings"]["c"] <= 400 for answer in answers]
        self.assertGreaterEqual(sum(good), 190)

    def test_the_figure_comes_from_battles_that_the_search_did_not_see(self):
        found = self.tune("duel.skill --vary aim=25%..25% --goal wins.red=30%..50%", *SAMPLED)["goals"][0]
        searched = self.json("sim", "duel.skill", "--runs", 16000)["outcome"]["wins"]["red"]
        self.assertAlmostEqual(found["script"], searched)
        self.assertNotAlmostEqual(found["value"], searched)
        self.assertAlmostEqual(found["value"], 0.4, delta=2 * found["margin"])

    def test_a_figure_on_the_end_of_its_goal_is_not_called_met(self):
        done = self.skirmish(*"tune duel.skill --vary aim=25%..25% --goal wins.red=40%..50% --runs 500".split(), *SAMPLED,
                             status=1)
        self.assertIn("too close to tell", done.stdout)

    def test_never_is_met_by_a_sample_that_never_sees_it(self):
        found = self.tune("duel.skill --vary aim=20%..100%:20 --goal wins.blue=..0%", *SAMPLED)
        self.assertEqual(found["settings"], {"aim": 1})

    def test_a_figure_that_odds_lack_is_sampled(self):
        found = self.tune("dice.skill --vary bonus=0..9 --goal damage_taken.dummy=11.5..12.5")
        self.assertEqual((found["method"], found["settings"]), ("sampled", {"bonus": 5}))

    def test_threads_change_no_byte(self):
        search = "--vary iron_axe.power=5..25 --vary lyn.hp=40..80 --goal wins.horde=30%..35%"
        for line in f"ford.skill {search}", "ford.skill":
            self.assertEqual(len({self.text(f"{line} --max-states 1 --runs 1000 --json -j {jobs}") for jobs in (1, 3)}), 1)


class Levers(TuneTest):
    def test_each_effect_is_that_of_a_tenth_more_or_one_more(self):
        found = self.tune("ford.skill")
        self.assertEqual((found["figure"], found["method"]), ("wins.horde", "exact"))
        raised = {"aim": "82.5%", "iron_axe.power": 11, "rapier.power": 8, "grom.hp": 66, "lyn.hp": 61, "lyn.mana": 6,
                  "flourish.cost": 9}
        self.assertEqual({lever["name"] for lever in found["levers"]}, set(raised))
        wins = lambda *settings: self.json("odds", "ford.skill", *settings)["outcome"]["wins"]["horde"]
        for lever in found["levers"]:
            self.assertAlmostEqual(lever["effect"], wins("--set", f"{lever['name']}={raised[lever['name']]}") - wins())
            self.assertEqual(lever["within_noise"], lever["effect"] == 0)
        sizes = [abs(lever["effect"]) for lever in found["levers"]]
        self.assertEqual(sizes, sorted(sizes, reverse=True))
        self.assertEqual({lever["name"]: lever["value"] for lever in found["levers"]}["aim"], 0.75)

    def test_only_what_the_encounter_reaches_is_listed(self):
        self.write("reach.skill", "".join(f"const spare_{i} = {i}\n" for i in range(40)) + """
            const base = 20
            const doubled = 2 * base
            const sure = 100%
            const column = 3
            status dazed { duration: 2 turns }
            class soldier { hp: doubled; movement: 4 }
            unit guard: soldier { movement: 1 }
            unit absent { hp: 7 }
            encounter other { team red { absent } }
            encounter main {
              map: 4, 1
              team red { guard at (0, 0); boss = guard at (column, 0) { hp: 90 } }
              chance sure { apply dazed to boss }
              measure total = guard.hp + boss.hp
            }
        """)
        found = self.tune("reach.skill --goal measure.total")
        self.assertEqual([(lever["name"], lever["value"], lever["effect"]) for lever in found["levers"]],
                         [("boss.hp", 90, 9), ("base", 20, 4), ("doubled", 40, 4), ("soldier.hp", 40, 4),
                          ("dazed.duration", 2, 0), ("guard.movement", 1, 0)])
        self.assertEqual(found["unplayable"], ["column", "sure"])

    def test_a_chance_is_raised_no_further_than_certainty(self):
        self.write("sure.skill", "const a = 95%\nconst b = 0.5\nencounter main { var n = 0; chance a { chance b { n = 1 } }; measure n = n }")
        self.assertEqual({lever["name"]: lever["raised"] for lever in self.tune("sure.skill --goal measure.n")["levers"]},
                         {"a": 1, "b": 0.55})

    def test_noise_is_set_apart(self):
        self.write("noise.skill", """
            const aim = 50%
            const sides = 10
            encounter main { repeat random(1, sides) { chance 50% { say "shuffle" } }; measure hit = d100 <= 100 * aim }
        """)
        line = "noise.skill --goal measure.hit=50% --max-states 1"
        self.assertEqual([(lever["name"], lever["within_noise"]) for lever in self.tune(line)["levers"]],
                         [("aim", False), ("sides", True)])
        self.assertRegex(self.text(line), r"(?s)Levers.*\n  aim .*Within noise.*\n  sides ")
        self.assertEqual([row["within_noise"] for row in csv.DictReader(io.StringIO(self.text(line + " --csv")))],
                         ["false", "true"])

    def test_shards_merge_to_the_same_bytes(self):
        for method in "", "--max-states 1 --runs 500":
            shards = [self.write(f"{i}.json", self.text(f"ford.skill {method} --shard {i}/3")) for i in (2, 3, 1)]
            for form in "", "--json", "--csv", "--html -":
                self.assertEqual(self.skirmish("merge", *shards, *form.split()).stdout,
                                 self.text(f"ford.skill {method} {form}"))


class GoodPlayers(TuneTest):
    """By her tactic Ann wastes her turns. Looking ahead, she wins as often as her one chance comes up."""

    SCRIPT = """
        const aim = 30%
        skill dither { say "Hm." }
        skill strike { chance aim { damage 100 } }
        skill smash { damage 100 }
        encounter main { team red { ann = hero { skills: dither, strike } }; team blue { bob = hero { skills: smash } } }
        encounter aside { measure roll = d6 }
    """

    def setUp(self):
        super().setUp()
        self.write("slow.skill", self.SCRIPT)

    def test_tuning_is_for_the_player_who_searches(self):
        line = "slow.skill --vary aim=10%..90%:20 --goal wins.red=60%..80% --goal aside:measure.roll=3..4"
        self.assertFalse(self.tune(line, status=1)["met"])
        found = self.tune(line + " --search red=60")
        self.assertEqual((found["settings"], found["method"]), ({"aim": 0.7}, "sampled"))

    def test_levers_are_too(self):
        found = self.tune("slow.skill --search red=60 --runs 1000")
        self.assertEqual([(lever["name"], lever["within_noise"]) for lever in found["levers"]], [("aim", False)])

    def test_and_so_is_a_comparison(self):
        self.write("sharp.skill", self.SCRIPT.replace("30%", "70%"))
        moved = lambda *flags: [change["figure"] for each in self.json("compare", "slow.skill", "sharp.skill", *flags)["encounters"]
                                for change in each["changes"]]
        self.assertEqual(moved(), [])
        self.assertIn("wins.red", moved("--search", "red=60"))

    def test_a_team_that_no_encounter_has_is_a_mistake(self):
        for line in "tune slow.skill", "compare slow.skill slow.skill":
            self.assertIn("no team of that name", self.skirmish(*line.split(), "--search", "green", status=2).stderr)


class Mistakes(TuneTest):
    def test_each_gets_its_fix(self):
        aim = "--vary aim=10%..90%"
        for line, advice in {
            aim: "--goal wins.TEAM=",
            "--write": "--vary NAME=",
            f"{aim} --goal wins.red": "wins.red=45%..55%",
            f"{aim} --goal wins.red>=50%": "FIGURE=LO..",
            f"{aim} --goal wins.red=45..55": "with a % sign",
            f"{aim} --goal wins.red=55%..45%": "lower end must come first",
            f"{aim} --goal wins.red=45%-55%": "LO..HI",
            f"{aim} --goal rounds=..": "LO..HI",
            f"{aim} --goal rounds=1/0": "LO..HI",
            f"{aim} --goal win.red=50%": "did you mean `wins.red`?",
            f"{aim} --goal speed=3": "wins.red, wins.blue, draw",
            f"{aim} --goal cave:rounds=3": "choose one of: main",
            f"{aim} {aim} --goal rounds=3": "varied already",
            f"{aim} --set aim=5% --goal rounds=3": "--set gives that name a value too",
            f"{aim} --goal rounds=3 --shard 1/2": "leave out --shard",
            "--shard 1/2 --csv": "give --csv to `merge`",
            "--vary aim=10..90 --goal rounds=3": "give the range in % too",
            "--vary aim=50% --goal rounds=3": "NAME=LO..HI",
            "--vary aim=fast,slow --goal rounds=3": "NAME=LO..HI",
            "--vary aims=1..2 --goal rounds=3": "`aim`",
            "--vary ann.hp=0..9 --goal rounds=3": "at least 1",
            "--vary ann.hp=1..9:0.5 --goal rounds=3": "whole number",
        }.items():
            with self.subTest(line):
                done = self.skirmish("tune", "duel.skill", *line.split(), status=2)
                self.assertEqual(done.stdout, "")
                self.assertIn(advice, done.stderr)

    def test_a_number_that_nothing_uses_gets_a_warning(self):
        self.write("idle.skill", DICE + "const spare = 1\n")
        done = self.skirmish(*"tune idle.skill --vary spare=1..3 --goal measure.harm=9..".split(), status=1)
        self.assertIn("nothing that is played uses `spare`", done.stderr)
        self.assertIn("vary another number", done.stdout)


class Interrupts(TerminalTest):
    def test_progress_shows_and_control_c_reports_and_writes_nothing(self):
        path = self.write("duel.skill", DUEL)
        script = path.read_bytes()
        for line, report in {
            "tune duel.skill --max-states 1": "interrupted",
            "tune duel.skill --vary aim=1%..99% --goal wins.red=50% --write --max-states 1": "nterrupted",
            "compare duel.skill duel.skill": "; interrupted",
        }.items():
            keyboard = self.keyboard(*line.split(), "--runs", 10**11)
            keyboard.expect(" battles")
            os.write(keyboard.descriptor, CONTROL_C.encode())
            keyboard.expect(report)
            self.assertEqual(keyboard.wait(), 130)
        self.assertEqual(path.read_bytes(), script)


class DuringExactOdds(TerminalTest):
    def test_it_shows_progress_and_stops_on_ctrl_c(self):
        keyboard = self.keyboard("tune", ROOT / "tests" / "bench" / "brawl.skill", "--max-states", 10 ** 10,
                                 "--vary", "main.rounds=50..51", "--goal", "rounds=..60")
        keyboard.expect(" 0 battles")
        os.write(keyboard.descriptor, CONTROL_C.encode())
        self.assertEqual(keyboard.wait(), 130)
        self.assertIn(b"interrupted", keyboard.raw)
