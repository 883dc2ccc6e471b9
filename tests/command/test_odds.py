"""The reports of `skirmish odds`, and --set and --sweep."""
import csv
import io
from fractions import Fraction

from balance_scripts import WithScripts

FIGHT = ["duel.skill", "-e", "fight"]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


class Odds(WithScripts):
    def test_a_fight(self):
        report = self.json("odds", *FIGHT)
        self.assertAlmostEqual(report["outcome"]["wins"]["red"], 2 / 5)
        self.assertAlmostEqual(report["rounds"]["mean"], 8 / 5)
        self.assertEqual(report["rounds"]["distribution"][0], {"value": 1, "probability": 5 / 8})
        self.assertEqual([bar["value"] for bar in report["units"][1]["hp"]["distribution"]], [0, 20])
        self.assertNotIn("runs", report)
        self.assertEqual(list(report["outcome"]), ["wins", "draw", "timeout"])

    def test_exact_fractions_add_up_to_one(self):
        outcome = self.json("odds", *FIGHT, "--exact")["outcome"]
        self.assertEqual((Fraction(outcome["timeout"]), outcome["draw"]), (Fraction(3, 8) ** 100, "0"))
        self.assertEqual(sum(map(Fraction, [*outcome["wins"].values(), outcome["timeout"]])), 1)

    def test_one_skill(self):
        report = self.json("odds", "duel.skill", "--exact", "-e", "ann cast jab on bob; measure third = bob.hp / 3")
        self.assertNotIn("outcome", report)
        self.assertEqual([(unit["survival"], unit["hp"]["mean"]) for unit in report["units"]], [("1", "10"), ("3/4", "15")])
        bar = report["measures"]["third"]["distribution"][1]
        self.assertEqual((bar["fraction"], bar["probability"]), ("20/3", "3/4"))
        self.assertAlmostEqual(bar["value"], 20 / 3)

    def test_the_text_has_histograms(self):
        text = self.skirmish("odds", "dice.skill", "--exact").stdout
        self.assertIn("harm: mean 7\n", text)
        self.assertRegex(text, r"\n +7 +16\.67% +█{30} +1/6\n +8 +13\.89% +█{25} +5/36\n")
        self.assertIn("dummy's hit points: mean 93\n", text)

    def test_a_wide_distribution_is_grouped_and_keeps_its_tails(self):
        text = self.skirmish("odds", "dice.skill", "-e", "measure sum = 30d20").stdout
        rows = [line.split("%")[0].split() for line in text.split("sum: mean 315\n")[1].splitlines()]
        self.assertEqual((rows[0][0], rows[-1][0]), ("≤", "≥"))
        self.assertLess(len(rows), 28)
        self.assertAlmostEqual(sum(float(row[-1]) for row in rows), 100, delta=0.1)

    def test_an_error_keeps_its_share(self):
        report = self.json("odds", "risky.skill", "--exact", status=3)
        self.assertEqual((report["outcome"]["wins"]["red"], report["errors"][0]["probability"]), ("9/10", "1/10"))
        done = self.skirmish("odds", "risky.skill", status=3)
        self.assertRegex(done.stdout, r"error +10\.00%")
        self.assertRegex(done.stderr, r"risky.skill:3:\d+: error: division by zero")

    def test_too_large_names_the_ways_out(self):
        done = self.skirmish("odds", "duel.skill", "--max-states", 50, "--json", status=3)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"(?s)50 states.*skirmish sim.*--max-states")


class Sweeps(WithScripts):
    def test_each_point_is_what_set_gives(self):
        for command, *work in (["sim", "--runs", 300], ["odds"]):
            report = self.json(command, *FIGHT, *work, "--sweep", "aim=10%..50%:20%", "--sweep", "bob.hp=99..101:2")
            self.assertEqual(report["sweeps"], [{"name": "aim", "values": [0.1, 0.3, 0.5]}, {"name": "bob.hp", "values": [99, 101]}])
            self.assertEqual(len(report["points"]), 6)
            for point in report["points"]:
                settings = [f"--set={name}={value}" for name, value in point.pop("settings").items()]
                self.assertEqual(point, self.json(command, *FIGHT, *work, *settings))

    def test_it_says_where_a_win_rate_crosses_one_half(self):
        arguments = ["odds", *FIGHT, "--sweep", "aim=20%..50%:5%"]
        crossing = self.json(*arguments)["crossings"][0]
        self.assertEqual((crossing["team"], crossing["between"]), ("red", [0.3, 0.35]))
        self.assertAlmostEqual(crossing["settings"]["aim"], 1 / 3, delta=0.001)
        text = self.skirmish(*arguments).stdout
        self.assertRegex(text, r"red wins 50% at aim ≈ 33\.\d\d%, between 30% and 35%\.")
        self.assertRegex(text, r"50% ┤╌.*[●○]")

    def test_a_crossing_on_a_point_and_none_at_all(self):
        self.assertIn("red wins 50% at aim = 1/3.", self.skirmish("odds", *FIGHT, "--sweep", "aim=0..1:1/3").stdout)
        self.assertIn("red wins less than 50% throughout", self.skirmish("odds", *FIGHT, "--sweep", "aim=0.1..0.3:0.1").stdout)

    def test_two_sweeps_make_a_map(self):
        text = self.skirmish("odds", *FIGHT, "--sweep", "aim=0..1:0.5", "--sweep", "dodge=0..0.5:0.5").stdout
        self.assertRegex(text, r"\n +0 +0% +50% +100% +0\.50\n +0\.5 +0% +67% +100% +0\.38\n")

    def test_csv_has_a_header_and_a_row_for_each_point(self):
        rows = rows_of(self.skirmish("odds", "dice.skill", "--csv", "--sweep", "bonus=-2..2:2").stdout)
        self.assertEqual([(row["bonus"], round(float(row["measure.harm"]))) for row in rows], [("-2", 5), ("0", 7), ("2", 9)])
        (row,) = rows_of(self.skirmish("sim", "duel.skill", "--csv").stdout)
        outcome = self.json("sim", "duel.skill")["outcome"]
        self.assertEqual([float(row[f"wins.red{part}"]) for part in ("", ".low", ".high")],
                         [outcome["wins"]["red"], *outcome["wins_interval"]["red"]])

    def test_a_sweep_may_change_the_units(self):
        self.write("pack.skill", "const size = 1\nencounter main { team pack { size alpaca }; measure heads = count(units) }")
        small, large = rows_of(self.skirmish("sim", "pack.skill", "--csv", "--runs", 1, "--sweep", "size=2..3").stdout)
        self.assertEqual([(row["measure.heads"], row["hp.alpaca#3"]) for row in (small, large)], [("2", ""), ("3", "50")])

    def test_a_value_may_have_a_unit(self):
        points = self.json("sim", "duel.skill", "--runs", 5, "--sweep", "meteor.cost=3..4 mana")["points"]
        self.assertEqual([point["skills"][2]["casts"] for point in points], [5, 0])

    def test_standard_input_serves_every_point(self):
        script = (self.folder / "dice.skill").read_text()
        self.assertEqual(len(self.json("odds", "-", "--sweep", "bonus=1..3", input=script)["points"]), 3)

    def test_a_misspelt_name_gets_a_suggestion(self):
        for flag, value, meant in [("--set", "bonsu=1", "bonus"), ("--sweep", "bonsu=1..3", "bonus"), ("--sweep", "hero.hpp=1..3", "hp")]:
            self.assertRegex(self.skirmish("sim", "dice.skill", flag, value, status=2).stderr, rf"did you mean .*{meant}\b")

    def test_a_wrong_sweep_is_refused_with_its_cause(self):
        for sweeps, cause in [(["bonus=3"], "LO..HI"), (["bonus=1..x"], "LO..HI"), (["bonus=1-5"], "LO..HI"),
                              (["bonus=1..2 turns:1%"], "LO..HI"), (["bonus=1..1/0"], "LO..HI"), ([f"bonus=1..{10 ** 30}"], "LO..HI"),
                              (["bonus=5..1"], "lower end"), (["bonus=1..5:0"], "above 0"), (["bonus=0.1..0.9"], ":0.1"),
                              (["bonus=0..10000"], "10,000"), (["a=1..101", "b=1..100"], "10,000"), (["a=1..2"] * 2, "already"),
                              (["a=1..2", "b=1..2", "c=1..2"], "two"), (["x" * 300 + "=1..2"], "too long")]:
            with self.subTest(sweeps=sweeps):
                self.assertIn(cause, self.skirmish("sim", "dice.skill", *(f"--sweep={sweep}" for sweep in sweeps), status=2).stderr)
        self.assertIn("--set", self.skirmish("odds", "dice.skill", "--sweep", "bonus=1..2", "--set", "bonus=3", status=2).stderr)

    def test_a_value_that_the_script_refuses_is_named_before_any_work(self):
        done = self.skirmish("sim", "duel.skill", "--runs", 10 ** 12, "--sweep", "aim=0..2", status=1)
        self.assertIn("stopped at aim=2", done.stderr)
