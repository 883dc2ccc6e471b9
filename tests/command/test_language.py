"""The scripts in tests/language, which carry their own expectations.

A script at the top, or in data/, board/ or turns/, holds `test` blocks, all to be proved from source and from bytecode. In errors/, warnings/ and
advice/, comments mark every diagnostic that is due, and no other may appear:

    # error: A, B            an error on this line, whose message, help or fix includes A and B
    # error anywhere: A, B   the same on any line
    # warning: NAME          the warning of that name on this line
"""
import re
from typing import NamedTuple

from support import ROOT, CommandTest, for_each_file

LANGUAGE = ROOT / "tests" / "language"
SCRIPTS_WITH_TESTS = [path for folder in ("", "data", "board", "turns") for path in (LANGUAGE / folder).glob("*.skill")]
MARK = re.compile(r"[ \t]*# (error|warning)( anywhere)?: (.*)")
HEADING = re.compile(r"^\S+?:(\d+):\d+: (error|warning):", re.M)


class Mark(NamedTuple):
    severity: str
    line: int  # 0 for any
    words: list

    def fits(self, severity, line, text):
        return severity == self.severity and self.line in (0, line) and all(word in text for word in self.words)


def read_marks(source):
    found = ((number, MARK.search(line)) for number, line in enumerate(source.split("\n"), 1))
    return [Mark(mark[1], 0 if mark[2] else number, mark[3].split(", ")) for number, mark in found if mark]


def read_diagnostics(report, source):
    """Each diagnostic's severity, line and own words: quoting the source must not be enough to satisfy a mark."""
    lines = [line.strip() for line in source.split("\n")] + [""]
    _, *parts = HEADING.split(report)
    return [(severity, int(line), text.replace(f"| {lines[int(line) - 1]}", "", 1))
            for line, severity, text in zip(parts[0::3], parts[1::3], parts[2::3])]


class Scripts(CommandTest):
    def assert_proved(self, program, source):
        count = len(re.findall(r'^test "', source.read_text("utf-8"), re.M))
        report = self.skirmish("test", program).stdout
        self.assertEqual(report.splitlines()[-1], f"{count} passed, 0 failed")
        self.assertNotIn("sampled", report)

    def assert_marks_hold(self, path, status):
        marked = path.read_text("utf-8")
        unmet, source = read_marks(marked), MARK.sub("", marked)
        self.assertTrue(unmet, "the file has no marks")
        self.write("case.skill", source.encode())
        report = self.skirmish("check", "case.skill", status=status).stderr
        unmet.sort(key=lambda mark: mark.line == 0)
        for diagnostic in read_diagnostics(report, source):
            met = [mark for mark in unmet if mark.fits(*diagnostic)]
            self.assertTrue(met, f"the {diagnostic[0]} on line {diagnostic[1]} fits none of {unmet}:\n{report}")
            unmet.remove(met[0])
        self.assertFalse(unmet, f"not reported:\n{report}")

    @for_each_file(SCRIPTS_WITH_TESTS)
    def test_source(self, path):
        self.assert_proved(path, path)

    @for_each_file(SCRIPTS_WITH_TESTS)
    def test_bytecode(self, path):
        self.skirmish("compile", path, "-o", "case.skb")
        self.assert_proved("case.skb", path)

    @for_each_file(LANGUAGE.glob("errors/*.skill"))
    def test_errors(self, path):
        self.assert_marks_hold(path, status=1)

    @for_each_file(LANGUAGE.glob("warnings/*.skill"))
    def test_warnings(self, path):
        self.assert_marks_hold(path, status=0)
        self.skirmish("check", "--strict", "case.skill", status=1)

    @for_each_file(LANGUAGE.glob("advice/*.skill"))
    def test_advice(self, path):
        self.assert_marks_hold(path, status=0)
        self.skirmish("check", "--strict", "case.skill")
        self.skirmish("check", "--pedantic", "case.skill", status=1)
