"""How errors and warnings are shown: places, carets, fixes, chains, and check's JSON."""
import json
import unicodedata

from support import CommandTest

TYPO = "skill fireball { damage 5 }\nskill combo { cast firebal }\n"
OVERSTACKED = "status burn { max_stacks: 2 }\nskill singe { apply 5 burn }\n"


def columns(text):
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


class Diagnostics(CommandTest):
    def errors(self, source, *flags):
        self.write("a.skill", source.encode())
        return self.skirmish("check", "a.skill", *flags, status=1).stderr

    def assert_marks(self, message, word):
        _, line, marks = message.splitlines()[:3]
        self.assertEqual(marks.index("^"), columns(line[:line.rindex(word)]), message)
        self.assertEqual(marks.count("^"), columns(word), message)

    def test_the_place_the_line_the_caret_and_the_fix(self):
        lines = self.errors(TYPO).splitlines()
        self.assertRegex(lines[0], r"^a\.skill:2:20: error: .*firebal")
        self.assertEqual(lines[1:3], ["  2 | skill combo { cast firebal }", "    |                    ^^^^^^^"])
        self.assertRegex(lines[3], r"^  help: .*fireball")
        self.assertEqual(lines[4:6], ["  2 | skill combo { cast fireball }", "    |                    ~~~~~~~~"])

    def test_carets_line_up_under_tabs_and_wide_characters(self):
        for before in "\t", " \t\t", 'say "火の玉";\t', 'say "cafe\u0301"; ', 'say "\x1b[2J"; ':
            for word in "unknown", "無い物":
                self.assert_marks(self.errors(f"skill s {{\n{before}cast {word}\n}}"), word)

    def test_a_long_line_is_cut_to_a_window(self):
        message = self.errors("skill s { " + 'say "火"; ' * 5000 + "cast unknown" + "; say 2" * 5000 + " }")
        self.assert_marks(message, "unknown")
        self.assertRegex(message.splitlines()[1], r"^  1 \| \.\.\..{20,120}\.\.\.$")

    def test_dice_that_keep_some_are_asked_for_a_count(self):
        for dice in "d20kh1", "d6kl":
            self.assertIn("how many dice to roll", self.errors(f"skill s {{ damage {dice} }}"))
        self.assertNotIn("dice", self.errors("skill s { damage dkh }"))

    def test_colour_only_when_asked_for(self):
        self.assertNotIn("\x1b", self.errors(TYPO))
        self.assertIn("\x1b[1;31m error: ", self.errors(TYPO, "--color=always"))


class Check(CommandTest):
    def test_applying_the_fix_from_json_mends_the_file(self):
        path = self.write("a.skill", "# é\n" + TYPO)
        done = self.skirmish("check", "a.skill", "--json", status=1)
        self.assertEqual(done.stderr, "")
        (diagnostic,) = json.loads(done.stdout)["files"][0]["diagnostics"]
        span, source = diagnostic["fix"]["span"], path.read_bytes()
        self.assertEqual(diagnostic["span"], {"file": "a.skill", "line": 3, "column": 20, "end_line": 3,
                                              "end_column": 27, "offset": source.rindex(b"firebal"), "length": 7})
        path.write_bytes(source[:span["offset"]] + diagnostic["fix"]["replacement"].encode() +
                         source[span["offset"] + span["length"]:])
        self.assertEqual(self.json("check", "a.skill"), {"ok": True, "errors": 0, "warnings": 0, "files": [
            {"file": "a.skill", "ok": True, "diagnostics": []}]})

    def test_every_file_is_checked_and_the_worst_status_wins(self):
        self.write("good.skill", "tag t")
        self.write("bad.skill", TYPO)
        self.assertEqual(self.skirmish("check", "bad.skill", "good.skill", status=1).stdout,
                         "bad.skill: 1 error\ngood.skill: ok\n")
        report = self.json("check", "absent.skill", "bad.skill", "good.skill", status=2)
        self.assertEqual([file["ok"] for file in report["files"]], [False, False, True])
        self.assertIn("No such file", report["files"][0]["diagnostics"][0]["message"])

    def test_a_path_that_is_not_utf8_still_gives_json(self):
        self.write("caf\udce9.skill", TYPO)
        self.assertEqual(self.json("check", "caf\udce9.skill", status=1)["files"][0]["file"], "caf\ufffd.skill")

    def test_a_warning_fails_only_under_strict_and_can_be_allowed(self):
        self.write("a.skill", OVERSTACKED)
        name = self.json("check", "a.skill")["files"][0]["diagnostics"][0]["name"]
        done = self.skirmish("check", "a.skill", "--quiet")
        self.assertRegex(done.stderr, rf"(?s)^a\.skill:2:\d+: warning: .*--allow {name}")
        self.assertEqual(done.stdout, "")
        self.skirmish("check", "a.skill", "--strict", status=1)
        self.assertEqual(self.skirmish("check", "a.skill", "--strict", "--allow", name).stderr, "")
        self.assertEqual(self.skirmish("compile", "a.skill", "--quiet").stderr, "")


class RunTimeErrors(CommandTest):
    def test_the_chain_names_each_skill_and_handler(self):
        self.write("a.skill", """\
            stat luck
            status cursed { on damage_taken { say 1 / self.luck } }
            skill hit { damage 1 }
            skill hex { apply cursed; cast hit }
            unit witch { skills: hex }
            encounter e { team a { witch }; team b { hero }; witch cast hex }
        """)
        done = self.skirmish("run", "a.skill", status=3)
        self.assertIn("hero takes 1 damage", done.stdout)
        self.assertRegex(done.stderr, r"^a\.skill:2:\d+: error: .*zero\n  2 \| status cursed.*\n +\| +\^")
        self.assertRegex(done.stderr, r"in .*damage_taken.*:2:.*\n  from skill hit .*:3:.*\n  from skill hex .*:4:")

        last = json.loads(self.skirmish("run", "a.skill", "--json", status=3).stdout.splitlines()[-1])
        self.assertEqual((last["event"], [place["line"] for place in last["places"]]), ("error", [2, 3, 4, 6]))
        self.skirmish("compile", "a.skill", "--strip")
        self.assertRegex(self.skirmish("run", "a.skb", status=3).stderr, r"^a\.skb: error: .*zero\n$")

    def test_a_long_chain_keeps_its_ends(self):
        skills = "".join(f"skill s{i} {{ cast s{i + 1}; say {i} }}\n" for i in range(300))
        self.write("a.skill", skills + "skill s300 { say 1 / self.power }\nunit u { skills: s0 }\n"
                   "encounter e { team a { u }; u cast s0 on u }")
        done = self.skirmish("run", "a.skill", status=3)
        self.assertRegex(done.stderr, r"(?s)in skill s300 .*\.\.\. 286 more \.\.\..*from skill s0 ")
        self.assertLess(len(done.stderr.splitlines()), 25)
        self.assertLess(max(map(len, done.stdout.splitlines())), 120)

    def test_max_steps(self):
        self.write("a.skill", "encounter e { team a { hero }; repeat 5000 { hero.power += d2 } }")
        self.skirmish("run", "a.skill", "--quiet")
        self.assertIn("--max-steps", self.skirmish("run", "a.skill", "--quiet", "--max-steps", 1000, status=3).stderr)
