"""Sweeps over lists of numbers and names, groups such as @blade, and the matrix that two of them make."""
import csv
import io
import json
import re

from balance_scripts import WithScripts
from browser import BrowserTest

# A blow of power P ends the fight with chance P/4, and Left strikes first.
ARMS = """
    tag blade
    skill swing { chance self.power / 4 { damage 99 } }
    item twig: sword { power: 1; tags: blade }
    item sabre: sword { power: 4; tags: blade }
    item hatchet: axe { power: 2; tags: blade }
    item rod: spear { power: 3 }
    unit duellist { hp: 9; skills: swing; can_wield: sword, axe, spear; wields: rod; tags: blade }
    encounter main { rounds: 200; team red { left = duellist }; team blue { right = duellist } }
"""
POWERS = {"twig": 1, "sabre": 4, "hatchet": 2}
MATRIX = ["arms.skill", "--sweep", "left.wields=@blade", "--sweep", "right.wields=@blade"]


def first_wins(left, right):
    aim, answer = POWERS[left] / 4, POWERS[right] / 4
    return aim / (1 - (1 - aim) * (1 - answer))


def beats(one, other):
    return (first_wins(one, other) + 1 - first_wins(other, one)) / 2


class WithArms(WithScripts):
    def setUp(self):
        super().setUp()
        self.write("arms.skill", ARMS)

    def values(self, sweep, script="arms.skill"):
        return self.json("sim", script, "--runs", 1, "--sweep", sweep)["sweeps"][0]["values"]


class Lists(WithArms):
    def test_each_name_gives_what_its_setting_does(self):
        report = self.json("sim", "arms.skill", "--runs", 50, "--sweep", "left.wields=twig, hatchet")
        self.assertEqual(report["crossings"], [])
        for name, point in zip(["twig", "hatchet"], report["points"], strict=True):
            self.assertEqual(point.pop("settings"), {"left.wields": name})
            self.assertEqual(point, self.json("sim", "arms.skill", "--runs", 50, "--set", f"left.wields={name}"))
        self.assertIn("red wins most at left.wields = sabre, and least at twig.",
                      self.skirmish("odds", "arms.skill", "--sweep", "left.wields=@blade").stdout)

    def test_numbers_stay_numbers_and_cross_between_neighbours(self):
        report = self.json("odds", "duel.skill", "-e", "fight", "--sweep", "aim=0,20%,1")
        self.assertEqual(report["sweeps"][0]["values"], [0, 0.2, 1])
        self.assertEqual(report["crossings"][0]["between"], [0.2, 1])
        self.assertAlmostEqual(report["crossings"][0]["settings"]["aim"], 0.4)
        self.assertEqual(self.json("odds", "duel.skill", "-e", "fight", "--sweep", "aim=0,1,20%")["crossings"], [])

    def test_dice_ranges_and_calls_are_values(self):
        for values in ["1d4", "2d4"], ["max(1, 2)", "3"]:
            self.assertEqual(self.values(f"rod.power={','.join(values)}"), values)
        self.assertEqual(self.values("rod.range=1..2,1..3"), ["1..2", "1..3"])

    def test_a_group_is_a_tag_or_an_ancestor_and_mixes_with_names(self):
        self.assertEqual(self.values("left.wields=@blade"), list(POWERS))
        self.assertEqual(self.values("left.wields=rod,@sword,@blade"), ["rod", "twig", "sabre", "hatchet"])
        self.assertEqual(self.values("left.wields=@axe"), ["hatchet"])
        self.skirmish("compile", "arms.skill")
        self.assertEqual(self.values("left.wields=@blade", "arms.skb"), list(POWERS))

    def test_a_wrong_list_is_refused_before_any_work(self):
        for values, cause in [("@blad", "did you mean `@blade`"), ("blade", "write --sweep left.wields=@blade"),
                              ("twig,,rod", "empty"), ("twig,twig", "repeated"),
                              ("twig,sabr,rod", "sabre"), ("1,000", "1_000"), ("0,5..1,5", "LO..HI"), ("x" * 200 + ",y", "too long")]:
            done = self.skirmish("sim", "arms.skill", "--runs", 10 ** 12, "--sweep", f"left.wields={values}", status=2)
            self.assertIn(cause, done.stderr)

    def test_a_list_too_wide_for_the_terminal_loses_no_value(self):
        values = [str(1000 + value) for value in range(30)]
        text = self.skirmish("sim", "arms.skill", "--runs", 1, "--sweep", f"left.hp={','.join(values)}", "--sweep", "right.hp=1,2").stdout
        self.assertEqual(re.findall(r" (10\d\d)\b", text), values)
        self.assertLessEqual(max(map(len, text.splitlines())), 80)


class Matrix(WithArms):
    def test_its_figures_are_those_worked_out_on_paper(self):
        # The order of the sweeps, and of their names, makes no difference.
        for line in MATRIX, ["arms.skill", "--sweep", "right.wields=hatchet,twig,sabre", "--sweep", "left.wields=@blade"]:
            matrix = self.json("odds", *line)["matrix"]
            self.assertEqual([row["name"] for row in matrix["ranking"]], ["sabre", "hatchet", "twig"])
            self.assertEqual([row["worst_against"] for row in matrix["ranking"]], ["hatchet", "sabre", "sabre"])
            for row in matrix["ranking"]:
                self.assertAlmostEqual(row["wins"], sum(beats(row["name"], other) for other in POWERS if other != row["name"]) / 2)
            self.assertEqual((matrix["beats_everything"], matrix["loses_to_everything"]), (["sabre"], ["twig"]))
            worst = matrix["worst_matchups"][0]
            self.assertEqual((worst["winner"], worst["loser"], worst["wins"]), ("sabre", "twig", 7 / 8))
            self.assertEqual(matrix["first_mover"]["team"], "red")
            self.assertAlmostEqual(matrix["first_mover"]["edge"], sum(2 * first_wins(a, b) - 1 for a in POWERS for b in POWERS) / 9)

    def test_a_small_sample_crowns_nobody(self):
        self.assertEqual(self.json("sim", *MATRIX, "--runs", 2)["matrix"]["beats_everything"], [])
        self.assertEqual(self.json("sim", *MATRIX, "--runs", 2000)["matrix"]["beats_everything"], ["sabre"])

    def test_text_and_csv(self):
        text = self.skirmish("odds", *MATRIX).stdout
        self.assertRegex(text, r"\n  sabre +· +75% +88%\n")
        self.assertIn("twig loses to everything.", text)
        rows = list(csv.DictReader(io.StringIO(self.skirmish("odds", *MATRIX, "--csv").stdout)))
        self.assertEqual([rows[1][key] for key in ("left.wields", "right.wields", "wins.red", "rank.left.wields", "rank.right.wields")],
                         ["twig", "sabre", "0.25", "3", "1"])

    def test_other_names_or_one_team_make_only_a_grid(self):
        self.write("allies.skill", ARMS.replace("}; team blue {", "; right = duellist }; team blue { other =").replace("other = right", "other"))
        for line in [*MATRIX[:-1], "right.wields=twig,sabre,rod"], ["allies.skill", *MATRIX[1:]]:
            self.assertNotIn("matrix", self.json("sim", *line, "--runs", 5))

    def test_shards_give_the_bytes_of_one_run(self):
        names = self.make_shards(2, *MATRIX, "--runs", 41)
        for form in ["--json"], ["--csv"], ["--html", "-"], []:
            self.assertEqual(self.skirmish("merge", *names, *form).stdout, self.skirmish("sim", *MATRIX, "--runs", 41, *form).stdout)


# Each knows a skill of its own, and the last divides by zero against the one before it.
BEASTS = "tag monster; status venom { duration: 2 turns; on turn_end { damage 1 to self } }\n" + "".join(f"""
    skill bite{i} {{ chance 70% {{ damage d6 + {i} / (target.max_hp - (if {i} == 7 then 26 else 0)); {'apply venom' * (i % 3 == 0)} }} }}
    unit beast{i} {{ tags: monster; hp: {20 + i}; skills: bite{i} }}""" for i in range(8)) + """
    encounter main { team red { left = beast0 }; team blue { right = beast1 } }
"""
SWAPS = ["beasts.skill", "--sweep", "left=@monster", "--sweep", "right=@monster"]


class Swaps(WithScripts):
    def setUp(self):
        super().setUp()
        self.write("beasts.skill", BEASTS.encode())

    def test_each_point_is_what_its_own_compilation_gives(self):
        for script in BEASTS, BEASTS.replace("left = beast0", "left = beast0 { hp: 9 }"):
            self.write("beasts.skill", script.encode())
            flags = ["--runs", 60, "--given", "round > 2"]
            report = self.json("sim", *SWAPS, *flags, status=3)
            for point in report["points"][1::7] + report["points"][55:56]:
                settings = [f"--set={name}={value}" for name, value in point.pop("settings").items()]
                self.assertEqual(point, self.json("sim", "beasts.skill", *settings, *flags, status=None))

    def test_an_error_is_described_at_its_point(self):
        self.assertRegex(self.skirmish("sim", *SWAPS, "--runs", 20, status=3).stderr,
                         "(?s)division by zero.*--set left=beast6 --set right=beast7")
        stopped = self.skirmish("sim", *SWAPS, "--runs", 20, "--max-steps", 200, "-e", "if right is beast3 { repeat 999 { left.hp = d6 } }", status=3)
        self.assertIn("The sweep stopped at left=beast0, right=beast3.", stopped.stderr)

    def test_threads_and_shards_give_the_same_bytes(self):
        names = self.make_shards(2, *SWAPS, "--runs", 30, status=3)
        reports = {self.skirmish("sim", *SWAPS, "--runs", 30, "--jobs", jobs, "--json", status=3).stdout for jobs in (1, 5)}
        self.assertEqual(reports, {self.skirmish("merge", *names, "--json", status=3).stdout})
        self.assertEqual(len(json.loads(reports.pop())["matrix"]["ranking"]), 8)

    def test_what_is_no_unit_is_refused(self):
        self.assertIn("venom", self.skirmish("sim", *SWAPS[:-1], "right=@monster,venom", "--runs", 1, status=2).stderr)


class Page(WithArms, BrowserTest):
    def show(self, *arguments):
        self.skirmish(*arguments, "--html", "report.html")
        self.browser.open(self.folder / "report.html")
        self.assertTrue(self.browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))

    def test_a_matrix(self):
        self.show("odds", *MATRIX)
        self.assertEqual(self.browser.texts("#ranking .name"), ["sabre", "hatchet", "twig"])
        self.assertEqual(self.browser.texts(".matrix tbody tr:first-child td"), ["", "75%", "88%"])
        self.assertEqual(self.browser.texts("#findings .notice")[0], "sabre beats everything.")

    def test_one_list_gives_bars_and_no_curve(self):
        self.show("odds", "arms.skill", "--sweep", "left.wields=@blade")
        self.assertEqual(self.browser.texts(".bars > span"), list(POWERS))
        self.assertEqual(self.browser.texts(".bars .tint-0")[1], "100%")
        self.assertEqual(self.browser.texts(".curve"), [])

    def test_names_stay_text(self):
        hostile = "<img src=x>"
        shard = self.json("sim", *MATRIX, "--runs", 5, "--shard", "1/1")["shard"]
        self.write("hostile.json", json.dumps({"shard": shard}).replace("sabre", hostile))
        self.show("merge", "hostile.json")
        self.assertIn(hostile, self.browser.texts(".matrix tbody th"))
        self.assertEqual(self.browser.evaluate("document.images.length"), 0)
