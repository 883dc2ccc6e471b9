"""Every example and benchmark workload is free of warnings and passes its own tests."""
import re

from support import ROOT, CommandTest, for_each_file


class Examples(CommandTest):
    @for_each_file([*ROOT.glob("examples/**/*.skill"), *ROOT.glob("tests/bench/*.skill")])
    def test_script(self, path):
        self.skirmish("check", "--strict", path)
        if count := len(re.findall(r'^test "', path.read_text("utf-8"), re.M)):
            self.assertEqual(self.skirmish("test", path).stdout.splitlines()[-1], f"{count} passed, 0 failed")
