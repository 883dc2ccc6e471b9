"""The page that sim, odds and merge write with --html, in a real browser; and hostile names in every report."""
import csv
import io
import json

from balance_scripts import WithScripts
from browser import BrowserTest

HOSTILE = ['=1+1', '</title></svg><script>throw 1</script>', '"><img src=x onerror="throw 1">', '@a,"b"\n\x1b[2J$']


class WithHostileShard(WithScripts):
    def hostile_shard(self, *sweeps):
        """Source cannot name things so, but a shard or bytecode from elsewhere can."""
        shard = self.json("sim", "duel.skill", "--runs", 50, "--shard", "1/1", *sweeps)["shard"]
        shard["settings"], shard["steps"] = HOSTILE, HOSTILE[1]
        shard["sweeps"] = [f"{name}=1..2" for name, _ in zip(["+<b>", "-<img>"], shard["sweeps"])]
        for point in shard["points"]:
            point["encounter"] = HOSTILE[1]
            for key in ("teams", "units", "skills", "measures"):
                for member, name in zip(point[key], HOSTILE if key in ("teams", "skills") else HOSTILE[::-1]):
                    member["name"] = name
        return self.write("hostile.json", json.dumps({"shard": shard}))


class Text(WithHostileShard):
    def test_json_keeps_names_as_they_are(self):
        report = self.json("merge", self.hostile_shard())
        self.assertEqual(list(report["outcome"]["wins"]), HOSTILE[:2])
        self.assertEqual([unit["name"] for unit in report["units"]], HOSTILE[:1:-1])

    def test_csv_has_no_formula_and_no_broken_row(self):
        text = self.skirmish("merge", self.hostile_shard("--sweep", "ann.hp=1..2"), "--csv").stdout
        header, *rows = csv.reader(io.StringIO(text))
        self.assertEqual([len(row) for row in rows], [len(header)] * 2)
        self.assertEqual(header[:3], ["'+<b>", "runs", "wins.=1+1"])
        self.assertIn(f"survival.{HOSTILE[2]}", header)
        self.assertEqual([cell for cell in header if cell[0] in "=+-@"], [])

    def test_the_terminal_gets_no_control_character(self):
        self.assertNotIn("\x1b", self.skirmish("merge", self.hostile_shard()).stdout)

    def test_a_page_that_cannot_be_written_is_refused_before_any_work(self):
        for path in ("absent/report.html", "duel.skill"):
            self.skirmish("sim", "duel.skill", "--runs", 10 ** 12, "--html", path, status=2)
        self.skirmish("sim", "duel.skill", "--html", "-", "--json", status=2)


class Page(WithHostileShard, BrowserTest):
    def show(self, *arguments, status=0):
        report = self.json(*arguments, "--html", "report.html", status=status)
        self.assertNotRegex((self.folder / "report.html").read_text("utf-8"), r"https?:|\bnan\b|\binf\b")
        self.browser.open(self.folder / "report.html")
        self.assertTrue(self.browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
        return report

    def heights(self, selector):
        return self.browser.evaluate("[...document.querySelectorAll(arguments[0])].map(found => found.getBoundingClientRect().height)", selector)

    def test_a_simulation(self):
        wins = self.show("sim", "duel.skill", "--runs", 1000)["outcome"]["wins"]
        self.assertEqual(self.browser.texts(".ending h3"), ["red wins", "blue wins"])
        self.assertEqual(self.browser.texts(".ending b"), [f"{rate:.1%}" for rate in wins.values()])
        self.assertEqual(self.browser.texts("#skills .name"), ["jab", "hook"])
        self.assertRegex(self.browser.texts("#skills .notice")[0], "meteor was known but never cast")

    def test_a_heading_sorts_its_table(self):
        self.show("sim", "duel.skill", "--runs", 1000)
        for order in (["bob", "ann"], ["ann", "bob"]):
            self.browser.click("#units th:nth-child(3) button")
            self.assertEqual(self.browser.texts("#units .name"), order)

    def test_a_histogram_is_drawn_to_scale(self):
        self.show("odds", "dice.skill", "--exact")
        heights = self.heights(".spread:first-child .column")
        self.assertEqual([round(height / heights[0]) for height in heights], [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])
        self.assertEqual(self.browser.texts(".column title")[5], "7: 16.67% = 1/6")

    def test_one_sweep_gives_curves(self):
        self.show("odds", "duel.skill", "-e", "fight", "--sweep", "aim=10%..50%:10%")
        levels = self.browser.evaluate("[...document.querySelectorAll('#sweep .tint-0 .dot')].map(dot => dot.cy.baseVal.value)")
        self.assertEqual((len(levels), levels), (5, sorted(levels, reverse=True)))
        self.assertIn("between 30% and 40%", self.browser.texts("#sweep .notice")[0])
        self.assertEqual(self.browser.texts(".part code"), ["aim=30%"])

    def test_two_sweeps_give_a_heat_map(self):
        self.show("odds", "duel.skill", "-e", "fight", "--sweep", "aim=0..1:0.5", "--sweep", "dodge=0..0.5:0.5")
        first = "body > .series:first-of-type"
        self.assertEqual(self.browser.texts(f"{first} .figure"), ["0%", "0%", "50%", "67%", "100%", "100%"])
        self.assertEqual(len(self.heights(f"{first} .cell.tint-1")), 2)
        self.assertGreater(self.heights(f"{first} .frontier")[0], 0)

    def test_errors_are_on_the_page(self):
        (error,) = self.show("sim", "risky.skill", status=3)["errors"]
        self.assertRegex(self.browser.texts("#errors .notice")[0], f"risky.skill:3.*division by zero.*--seed {error['seed']}")

    def test_names_stay_text(self):
        sweeps = ["--sweep", "ann.hp=1..2", "--sweep", "bob.hp=1..2"]
        for count in (0, 2, 4):
            self.show("merge", self.hostile_shard(*sweeps[:count]))
            self.assertEqual(self.browser.texts("h1"), [HOSTILE[1]])
            self.assertEqual(self.browser.texts("#units .name")[1], HOSTILE[2])
            self.assertEqual(self.browser.evaluate("[document.scripts.length, document.images.length]"), [1, 0])
