"""Tests for a port of the command, which must print what the native one does, to the byte."""
import shutil

from support import ROOT


class SameReports:
    """Mix it into a CommandTest that has `ported(*arguments)`, which runs the port in `self.folder`."""

    def assert_same(self, *arguments):
        ours, native = self.ported(*arguments), self.skirmish(*arguments, status=None)
        self.assertEqual((ours.stderr, ours.stdout, ours.returncode), (native.stderr, native.stdout, native.returncode))
        return ours

    def copy(self, folder):
        shutil.copytree(ROOT / folder, self.folder, dirs_exist_ok=True)

    def test_the_tests_of_the_language_pass(self):
        self.copy("tests/language")
        done = self.assert_same("test", *sorted(path.name for path in self.folder.glob("*.skill")))
        self.assertRegex(done.stdout, r"\n\d{2,} passed, 0 failed\n")

    def test_wrong_scripts_get_the_same_messages(self):
        self.copy("tests/language")
        paths = sorted(path.relative_to(self.folder) for path in self.folder.glob("*/*.skill"))
        self.assertEqual(self.assert_same("check", *paths).returncode, 1)

    def test_the_examples_give_the_same_reports(self):
        self.copy("examples")
        self.assertEqual(self.assert_same("test", ".").returncode, 0)
        for command in ["run", "--seed", "3"], ["sim", "--runs", "500"], ["odds"], ["odds", "--exact"]:
            for form in [], ["--json"]:
                self.assertEqual(self.assert_same(*command, "duel.skill", *form).returncode, 0)

    def test_fractions_past_32_bits_stay_exact(self):
        self.write("a.skill", "encounter main { var a = 0\n chance 1 / 9000000001 { a = 8000000000 }\n measure m = a / 7 }")
        self.assertIn("9000000001", self.assert_same("odds", "a.skill", "--exact", "--json").stdout)

    def test_it_compiles_the_same_bytecode(self):
        self.copy("examples")
        self.assertEqual(self.ported("compile", "boss.skill", "-o", "ported.skb").returncode, 0)
        self.skirmish("compile", "boss.skill", "-o", "native.skb")
        self.assertEqual((self.folder / "ported.skb").read_bytes(), (self.folder / "native.skb").read_bytes())
