"""Every example and benchmark workload is free of warnings and passes its own tests."""
import re

from support import ROOT, CommandTest, for_each_file


class Examples(CommandTest):
    @for_each_file([*ROOT.glob("examples/**/*.skill"), *ROOT.glob("tests/bench/*.skill")])
    def test_script(self, path):
        self.skirmish("check", "--strict", path)
        if count := len(re.findall(r'^test "', path.read_text("utf-8"), re.M)):
            self.assertEqual(self.skirmish("test", path).stdout.splitlines()[-1], f"{count} passed, 0 failed")

    def test_a_dozen_turns_of_the_deck_builder_have_exact_odds(self):
        odds = self.skirmish("odds", ROOT / "examples" / "deck_builder.skill", "first_steps").stdout
        self.assertRegex(odds, r"(?s)exact odds.*\n +12 +\d+\.\d+%")

    def test_the_campaign_keeps_the_curve_that_it_was_tuned_to_and_has_a_use_for_every_skill(self):
        folder = ROOT / "examples" / "campaign"
        goals = re.findall(r"^tune_battle +(\w+) +\w+ +(\d+)%\.\.(\d+)%", (folder / "README.md").read_text("utf-8"), re.M)
        self.assertEqual([goal[0] for goal in goals],
                         re.findall(r"^encounter (\w+)", (folder / "campaign.skill").read_text("utf-8"), re.M))
        easier = 1
        for battle, least, most in goals:
            with self.subTest(battle):
                report = self.json("sim", folder / "campaign.skill", battle, "--runs", 1000)
                low, high = report["outcome"]["wins_interval"]["party"]
                self.assertTrue(int(least) <= 100 * high and 100 * low <= int(most), (low, high))
                self.assertLess(high, easier)
                self.assertFalse(report["never_cast"])
                easier = low

    def test_between_them_they_use_every_verb_event_and_built_in_name(self):
        scripts = "".join(path.read_text("utf-8") for path in ROOT.glob("examples/**/*.skill"))
        used = set(re.findall(r"\w+", re.sub(r'"[^"\n]*"|#.*', "", scripts)))
        for source in "syntax/verbs.h", "check/model.h":
            words = set(re.findall(r"X\(\w+, +([a-z_]+),", (ROOT / "src" / source).read_text()))
            self.assertTrue(words, source)
            self.assertEqual(words - used, set(), source)

    def test_a_percentage_saved_as_a_fraction_is_told_how_to_be_saved(self):
        for path in (ROOT / "examples" / "monsters").iterdir():
            self.write(path.name, path.read_text("utf-8").replace(",95%,", ",0.95,"))
        self.assertRegex(self.skirmish("check", "battle.skill", status=1).stderr, r"(?s)moves.csv:5:16.*`95%` is read as 95")
