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

    def test_a_percentage_saved_as_a_fraction_is_told_how_to_be_saved(self):
        for path in (ROOT / "examples" / "monsters").iterdir():
            self.write(path.name, path.read_text("utf-8").replace(",95%,", ",0.95,"))
        self.assertRegex(self.skirmish("check", "battle.skill", status=1).stderr, r"(?s)moves.csv:5:16.*`95%` is read as 95")
