"""What `sim` and `odds` tell beyond the outcome and the placed units."""
import csv
import io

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
