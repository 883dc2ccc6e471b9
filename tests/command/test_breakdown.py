"""What `sim` and `odds` tell beyond the outcome and the placed units."""
import csv
import io
import json

from balance_scripts import WithScripts

# Red has one imp or two, and blue has a wisp half the time, which dies at once.
SUMMONS = """
    unit imp { hp: 5; power: 10; role: damage_dealer }
    unit wisp { hp: 3 }
    encounter main {
      team red { x = hero }
      team blue { y = hero }
      repeat d2 { x summon imp }
      chance 50% { y summon wisp; damage 3 to units where it is wisp }
      fight
    }
"""


class WithReports(WithScripts):
    def rows(self, *arguments):
        return list(csv.DictReader(io.StringIO(self.skirmish(*arguments, "--csv").stdout)))

    def assert_divides(self, *arguments):
        """Shards and threads give the bytes of one run."""
        names = self.make_shards(3, *arguments, "--runs", 40)
        for form in ["--json"], ["--csv"], ["--html", "-"], []:
            self.assertEqual(self.skirmish("merge", *names, *form).stdout,
                             self.skirmish("sim", *arguments, "--runs", 40, "--jobs", 3, *form).stdout)


class Summoned(WithReports):
    def setUp(self):
        super().setUp()
        self.write("summons.skill", SUMMONS)

    def test_odds_have_a_row_for_each_sort(self):
        report = self.json("odds", "summons.skill", "--exact")
        self.assertEqual([unit["name"] for unit in report["units"]], ["x", "y"])
        self.assertEqual(report["summoned"], [{"name": "imp", "team": "red", "count": "3/2", "survival": "1", "hp": {"mean": "15/2"}},
                                              {"name": "wisp", "team": "blue", "count": "1/2", "survival": "0", "hp": {"mean": "0"}}])
        self.assertRegex(self.skirmish("odds", "summons.skill").stdout, r"\n  imp +red +1\.50 +100% +7\.5\n")

    def test_the_damage_of_a_simulation_adds_up(self):
        report = self.json("sim", "summons.skill", "--runs", 500)
        imp, wisp = report["summoned"]
        self.assert_estimates(imp, "count", 3 / 2)
        self.assertEqual((imp["damage_dealt"]["mean"], report["units"][1]["damage_taken"]["mean"]), (50, 50))
        self.assertAlmostEqual(wisp["damage_taken"]["mean"], 3 * wisp["count"])
        (row,) = self.rows("sim", "summons.skill", "--runs", 500)
        self.assertEqual((float(row["summoned.red.imp"]), row["damage_dealt.summoned.red.imp"]), (imp["count"], "50"))

    def test_they_divide(self):
        self.assert_divides("summons.skill")


class Figures(WithReports):
    def test_hit_points_that_are_assigned_are_accounted_for(self):
        self.write("doom.skill", """
            skill doom { target.hp = 30; target.hp += d6; target.hp = 0 }
            encounter main { team a { x = hero { skills: doom } }; team b { y = hero } }""")
        y = self.json("sim", "doom.skill", "--runs", 50)["units"][1]
        self.assertAlmostEqual(y["damage_taken"]["mean"] - y["healing_received"]["mean"], 50)

    def test_a_battle_that_stops_on_an_error_adds_no_cast(self):
        for runs in 3, 45, 700:
            report = self.json("sim", "risky.skill", "--runs", runs, "--jobs", 1, status=None)
            finished = round(runs * report["outcome"]["wins"]["red"])
            self.assertEqual([(skill["casts"], skill["damage"]) for skill in report["skills"]], [(finished, finished)])

    def test_a_team_on_the_side_of_another_has_no_wins_of_its_own(self):
        self.write("sides.skill", "encounter main { team red { hero }; team pink { hero }; team blue { hero } }")
        shard = self.json("sim", "sides.skill", "--runs", 1, "--shard", "1/1")["shard"]
        shard["points"][0]["teams"][1]["team"] = 0
        self.write("sides.json", json.dumps({"shard": shard}))
        self.assertEqual(list(self.json("merge", "sides.json")["outcome"]["wins"]), ["red", "blue"])
        self.assertNotIn("pink wins", self.skirmish("merge", "sides.json").stdout)
        self.assertNotIn("wins.pink", self.rows("merge", "sides.json")[0])


# Half the time a second fight follows. In it, x is dazed for one of its two turns.
TWICE = """
    status dazed { duration: 1 turn }
    encounter main {
      team red { x = hero }
      team blue { y = hero }
      fight for 3 rounds
      chance 50% { apply dazed to x; fight for 2 rounds }
    }
"""


class Breakdown(WithReports):
    def setUp(self):
        super().setUp()
        self.write("twice.skill", TWICE)

    def test_each_fight_has_its_own_length(self):
        first, second = self.json("sim", "twice.skill", "--runs", 400)["fights"]
        self.assertEqual((first["probability"], first["rounds"]["mean"], second["rounds"]["mean"]), (1, 3, 2))
        self.assert_estimates(second, "probability", 1 / 2)
        self.assertEqual(second["outcome"]["timeout"], 1)
        self.assertEqual(self.rows("sim", "twice.skill")[0]["fight.2.rounds"], "2")
        self.assertNotIn("fights", self.json("sim", "duel.skill", "--runs", 9))

    def test_the_share_of_turns_under_a_status(self):
        (dazed,) = self.json("sim", "twice.skill")["statuses"]
        self.assert_estimates(dazed, "share", 1 / 16)
        self.assertEqual(dazed["units"], {"x": dazed["units"]["x"]})
        self.assertAlmostEqual(dazed["units"]["x"], 2 * dazed["share"])
        # The share is p / (6 + 4p), whose slope at one half is 6 / 64.
        self.assertAlmostEqual(dazed["share_interval"][1] - dazed["share"], 1.96 * 6 / 64 * 0.005, places=4)
        self.assertRegex(self.skirmish("sim", "twice.skill").stdout, r"\n  dazed +6\.\d% +±0\.\d +x 1[23]%\n")

    def test_they_divide(self):
        self.assert_divides("twice.skill")


class Given(WithReports):
    FIGHT = ["duel.skill", "-e", "fight; measure quick = round == 1"]

    def test_odds_are_conditional(self):
        report = self.json("odds", "dice.skill", "--exact", "--given", "dummy.hp <= 89")
        self.assertEqual(report["given"], {"condition": "dummy.hp <= 89", "probability": "1/12"})
        self.assertEqual(report["measures"], {"harm": {"mean": "34/3", "distribution": [{"value": 11, "probability": "2/3"},
                                                                                        {"value": 12, "probability": "1/3"}]}})
        self.assertEqual(report["units"][0]["survival"], "1")

    def test_sim_agrees_with_odds(self):
        line = [*self.FIGHT, "--given", "won(red) or round == 1"]
        exact, sample = self.json("odds", *line), self.json("sim", *line)
        self.assertAlmostEqual(exact["given"]["probability"], 2 / 5 + 3 / 8)
        self.assertAlmostEqual(exact["outcome"]["wins"]["red"], 16 / 31)
        self.assert_estimates(sample["given"], "probability", 2 / 5 + 3 / 8)
        self.assert_estimates(sample["units"][0], "survival", 16 / 31)
        self.assert_estimates(sample["measures"]["quick"], "mean", exact["measures"]["quick"]["mean"])
        jab = next(skill for skill in sample["skills"] if skill["name"] == "jab")
        self.assertEqual(jab["casts"], round(sample["given"]["runs"] * sample["rounds"]["mean"]))
        self.assertEqual(float(self.rows("sim", *line)[0]["given"]), sample["given"]["probability"])

    def test_the_precision_is_that_of_the_battles_kept(self):
        report = self.json("sim", *self.FIGHT, "--given", "round == 2", "--precision", "2%")
        low, high = report["outcome"]["wins_interval"]["red"]
        self.assertTrue(0.035 < high - low <= 0.04)

    def test_a_condition_that_never_holds_gives_no_figure(self):
        for command in "sim", "odds":
            line = [command, *self.FIGHT, "--given", "round < 0"]
            report = self.json(*line)
            self.assertEqual((report["given"]["probability"], report["units"][0]["survival"]), (0, None))
            self.assertIn("nothing to report", self.skirmish(*line, "--html", "page.html").stdout)
            self.assertNotIn("nan", self.skirmish(*line, "--sweep", "aim=0..1", "--html", "page.html").stdout)

    def test_errors_stay_out_of_all_battles(self):
        report = self.json("odds", "risky.skill", "--exact", "--given", "won(red)", status=3)
        self.assertEqual((report["given"]["probability"], report["outcome"]["wins"]["red"], report["errors"][0]["probability"]),
                         ("9/10", "1", "1/10"))

    def test_a_wrong_condition_is_named(self):
        for condition in "won(rde)", "round", "won(":
            self.assertIn("--given:1:", self.skirmish("sim", "duel.skill", "--given", condition, status=1).stderr)

    def test_it_divides_and_shards_must_agree_on_it(self):
        self.assert_divides(*self.FIGHT, "--given", "won(red)")
        self.write("shard-2.json", self.skirmish("sim", *self.FIGHT, "--runs", 40, "--shard", "2/3").stdout)
        self.assertIn("differ in --given", self.skirmish("merge", "shard-1.json", "shard-2.json", status=1).stderr)
