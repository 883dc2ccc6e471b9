"""A help, followed, compiles: each fix mends its line, and each piece of code that a help quotes is sound."""
import re

from support import ROOT, CommandTest
from test_language import LANGUAGE, MARK

# Scripts with one mistake each, beside the marked ones in tests/language.
SLIPS = """\
stat lv; unit u { hp: lv }
pool mana; unit u { mana: 2d6 + 1 }
stat might; status s { modify might + might / 2 }
stat might; item i: axe { power: might }
skill s { damage rand(1, 6) + len(enemies) + int(1.5) }
skill s { damage enemies }
skill s { damage target is ally }
skill s { damage nearest }
skill s { damage blow }
skill s { chance 30 { damage 1 } }
skill s { chance 10 + 20 { damage 1 } }
skill s { heal 5 }
skill s { damage 5 enemies }
skill s { damage 5 at target }
skill s { move away target }
skill s { apply "incapacitated" }
skill s { damage .5 + 2D6 }
skill s { self.hp /= 2 }
skill s { self.hp /= 1 + 1 }
skill s { damage (1 + 2 }
skill s { damage 1,5 }
skill s { say 'hi' }
skill s { cooldown: 2; damage 1 }
skill s { cooldown: 2 turn_s; damage 1 }
skill s { aim: alies; damage 1 }
skill s { range = 3; damage 1 }
skill s { about: stab }
unit u { hp: 40, movement: 3 }
unit u { hp: 1,000 }
status s { modify hp + 5 }
status s { modify power + 50% }
status s { on damage_taken { heal 1 } }
func weakest(among: units) = pick(among)
let bonus = 5
"""
STAGE = """
stat atk, might, crit, armour, strength
pool mana
pile hand, discard
tag fire
status poison { max_stacks: 9 }
item potion
item iron_sword: sword
unit wolf
unit goblin
unit bandit
skill fireball { max_level: 3; damage 1 }
skill slash { max_level: 3; damage 1 }
skill parry { damage 1 }
encounter stage { team red { lyn = hero; grom = hero; boss = hero } }
"""
IN_SKILL = "skill host { let x = 1; let a = 1; let b = 1; let foe = target; let before = 1; let lyn = self\n%s\n}"
IN_TEST = 'test "host": stage { %s }'
PLACES = ["%s", "%s { }", IN_TEST, "unit host { %s }", "item host: axe { %s }", "status host { %s }", "role host { %s }",
          "terrain host { %s }", "rules { %s }", "tactic host { %s }", "encounter host { %s }",
          "encounter host { team t { %s } }", "encounter host { map: 9, 9; team t { %s } }", "func host(%s) = 1",
          "unit lyn; unit grom; encounter host { %s }", "unit lyn; encounter host { map: 9, 9; team t { %s } }",
          "status host { on taking_damage { say %s } }", "status host { on turn_end { %s } }", "item host { %s { } }",
          "unit host { skills: %s }", "status host { %s { } }"]
PLACES += [IN_SKILL % step for step in (
    "%s", "%s { }", "say %s", "say target %s", "say 1 %s", "damage 1 %s", "apply poison %s", "apply poison for %s", "move to %s",
    "move %s target", "if true { } %s true { }", "choose { %s }", "say count(units where %s)", "say %s true")]
# What a help's capitals stand for.
BLANKS = {"C": "true", "N": "2", "A": "1", "B": "2", "X": "1", "Y": "1", "LO": "1", "HI": "2", "U": "target",
          "UNIT": "target", "STEP": "damage 1", "SKILL": "slash", "STATUS": "poison", "NAME": "standard",
          "ENCOUNTER": "stage"}
C_STRING = re.compile(r'(?:"(?:[^"\\\n]|\\.)*"\s*)+')


def marked_scripts():
    return [MARK.sub("", path.read_text("utf-8")) for path in sorted(LANGUAGE.glob("*/*.skill"))
            if path.parent.name in ("errors", "warnings", "advice")]


def apply_fixes(source, line, diagnostics):
    text = source.encode()
    for fix in [each["fix"] for each in reversed(diagnostics) if each["fix"] and each["span"]["line"] == line]:
        start = fix["span"]["offset"]
        text = text[:start] + fix["replacement"].encode() + text[start + fix["span"]["length"]:]
    return text.decode()


def quoted_code():
    """Whatever the front end's messages quote that has several words, and no gap to be filled at run time."""
    for path in sorted([*ROOT.glob("src/syntax/*.[ch]"), *ROOT.glob("src/check/*.c")]):
        source = re.sub(r"/\*.*?\*/|'\\?.'", "", path.read_text("utf-8"), flags=re.S)
        for literal in C_STRING.findall(source):
            text = "".join(re.findall(r'"((?:[^"\\]|\\.)*)"', literal)).replace('\\"', '"')
            for code in re.findall(r"(?:^|(?<= ))`([^`]*)`", text):
                if " " in code and code == code.strip() and not re.search(r"%[sdl.]|\.\.\.", code.replace("%%", "")):
                    yield code.replace("%%", "%")


class Helps(CommandTest):
    def check_all(self, sources):
        """The diagnostics of each source."""
        names = [self.write(f"{i}.skill", source.encode()).name for i, source in enumerate(sources)]
        return [file["diagnostics"] for file in self.json("check", *names, status=None)["files"]]

    def test_each_fix_mends_its_line(self):
        sources = marked_scripts() + SLIPS.splitlines()
        patients = [(source, line, diagnostics) for source, diagnostics in zip(sources, self.check_all(sources))
                    for line in {each["span"]["line"] for each in diagnostics if each["fix"]}]
        self.assertGreater(len(patients), 100)
        # A fix may uncover a second slip on its line, as in `Unit Bob { HP: 40 }`, and then that one's must do.
        for _ in range(2):
            mended = [apply_fixes(*patient) for patient in patients]
            patients = [(source, line, diagnostics)
                        for source, (_, line, _), diagnostics in zip(mended, patients, self.check_all(mended))]
        self.assertEqual([f"{source.splitlines()[line - 1]}: {each['message']}" for source, line, diagnostics in patients
                          for each in diagnostics if each["span"]["line"] == line and each["severity"] == "error"], [])

    def test_the_code_that_helps_quote_compiles(self):
        unplaced = {re.sub(r"\b[A-Z]+\b", lambda word: BLANKS.get(word[0], word[0]), code) for code in quoted_code()}
        self.assertGreater(len(unplaced), 80)
        self.write("items.skill", "")
        self.write("units.csv", "name,hp\norc,5\n")
        for stage in STAGE, "":
            for place in PLACES:
                codes = sorted(unplaced)
                results = self.check_all([stage + place.replace("%s", code) for code in codes]) if codes else []
                unplaced = {code for code, diagnostics in zip(codes, results)
                            if any(each["severity"] == "error" for each in diagnostics)}
        self.assertEqual(unplaced, set())

    def test_a_numbered_unit_is_picked_as_the_help_says(self):
        self.write("a.skill", "unit goblin\nencounter main { team a { hero }; team b { 3 goblin } }")
        for number in 1, 3:
            for steps in "damage 5 to goblin#%d", "goblin#%d.hp = 3", "say min(1, goblin#%d.hp)":
                report = self.skirmish("run", "a.skill", "-e", steps % number, status=1).stderr
                self.assertEqual(report.count("error:"), 1, report)
                self.assertIn(f"`goblin#{number}`", report)
            picking = re.findall(r"`([^`]*lowest[^`]*)`", report)[0]
            told = self.skirmish("run", "a.skill", "-e", f"{picking}; damage 5 to goblin_{number}").stdout
            self.assertIn(f"goblin#{number} takes 5 damage", told)
        done = self.skirmish("repl", "a.skill", input="goblin#2.hp\n", status=None)
        self.assertIn("`goblin#2`", done.stderr)

    def test_an_import_that_is_no_script_gives_one_error(self):
        rows = "name,hp\n" + "".join(f"orc{i},{i}\n" for i in range(300))
        for name, text in ("a.csv", rows), ("b.TSV", rows.replace(",", "\t")), ("c.skill", rows), ("d.md", "Notes\n\nOrcs are weak.\nImps are not."):
            self.write(name, text)
            (diagnostics,) = self.check_all([f'import "{name}"\nunit boss: orc3'])
            self.assertEqual([name in each["message"] for each in diagnostics], [True])
        self.write("rules.txt", "tag fire\nunit orc\nunti imp\n")
        (diagnostics,) = self.check_all(['import "rules.txt"'])
        self.assertEqual([(each["span"]["file"], each["span"]["line"]) for each in diagnostics], [("rules.txt", 3)])


class Advice(CommandTest):
    HIDDEN = "stat level\nskill smite { damage level }"

    def test_only_check_gives_it_and_it_can_be_allowed(self):
        self.write("a.skill", self.HIDDEN)
        self.assertNotIn("warning", self.skirmish("compile", "a.skill").stderr)
        self.assertEqual(self.skirmish("check", "--pedantic", "a.skill", "--allow", "hidden-name").stderr, "")
        self.write("a.skill", self.HIDDEN + " // allow: no-effect, hidden-name")
        self.assertEqual(self.skirmish("check", "--pedantic", "a.skill").stderr, "")

    def test_json_has_no_third_severity(self):
        self.write("a.skill", self.HIDDEN)
        report = self.json("check", "--strict", "a.skill")
        (advice,) = report["files"][0]["diagnostics"]
        self.assertEqual((report["ok"], report["warnings"], report["advice"]), (True, 0, 1))
        self.assertEqual((advice["severity"], advice["advice"]), ("warning", True))

    def test_the_examples_get_none(self):
        self.skirmish("check", "--pedantic", *ROOT.glob("examples/**/*.skill"))

    def test_only_a_comment_on_its_line_allows_a_warning(self):
        for before, after in [("", '; say "allow: bare-percent"'), ("", '; say "# allow: bare-percent"'),
                              ("", '; say "allow:" # bare-percent'), ("# allow: bare-percent\n", ""),
                              ("", "\n# allow: bare-percent")]:
            self.write("a.skill", f"skill mend {{ aim: ally\n{before}heal 50%{after}\n}}")
            self.assertIn("bare-percent", self.skirmish("check", "--strict", "a.skill", status=1).stderr)
