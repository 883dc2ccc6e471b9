"""`skirmish fmt`: its layout, its promises on every script to hand, and how it treats files."""
import os
import re
import textwrap
from random import Random

from random_programs import random_program
from support import ROOT, CommandTest

FIRST, LAST = map(int, os.environ.get("SKIRMISH_SEEDS", "0..23").split(".."))
SEEDS = range(FIRST, LAST + 1)
TEXT = r'"""(?:.|\n)*?"""|"(?:\\.|[^"\\\n])*"|(?:#|//).*'


def texts_and_comments(script):
    return [piece.rstrip() for piece in re.findall(TEXT, script)]


class Layout(CommandTest):
    def assert_laid_out(self, typed, wanted=None):
        wanted = textwrap.dedent(wanted or typed)
        self.assertEqual(self.skirmish("fmt", "-", input=textwrap.dedent(typed)).stdout, wanted)
        self.assertEqual(self.skirmish("fmt", "-", input=wanted).stdout, wanted)

    def test_spaces(self):
        self.assert_laid_out("""\
            unit  a :b{hp :1;skills:x ,y level(1+1);modify hp-2}
            func f ( a,b : unit )=-a*( b . hp- -1 ) %
            skill s{range:1 .. 3;cooldown:30s;damage(2d6)to target;move away   from a;move to(1,- 2)}
            const c=x*2 / 3+x/2/3+1/50%
        """, """\
            unit a: b { hp: 1; skills: x, y level (1 + 1); modify hp - 2 }
            func f(a, b: unit) = -a * (b.hp - -1)%
            skill s { range: 1..3; cooldown: 30s; damage (2d6) to target; move away from a; move to (1, -2) }
            const c = x * 2/3 + x / 2 / 3 + 1 / 50%
        """)

    def test_a_word_that_is_a_verb_or_a_name(self):
        self.assert_laid_out("skill s{draw(2)from self.deck to self.hand;draw=draw (1);put 2(f(x))in a.b;say d6!=d6!}",
                             "skill s { draw (2) from self.deck to self.hand; draw = draw(1); put 2 (f(x)) in a.b;"
                             " say d6 != d6! }\n")

    def test_braces_and_blank_lines(self):
        self.assert_laid_out("""\


            skill a
            {

            \tif x { damage 1
                 }
              else
              if y {damage 2} else {
                 damage 3 }; say 1


              chance 5% { heal 1 }
              else { heal 2 }
              { say 2 }

            }
            status b {
            }

        """, """\
            skill a {
              if x {
                damage 1
              } else if y { damage 2 } else {
                damage 3
              }
              say 1

              chance 5% { heal 1 }
              else { heal 2 }
              { say 2 }
            }
            status b { }
        """)

    def test_punctuation_that_does_nothing_goes(self):
        self.assert_laid_out("tag a;; tag b;\n;\nunit u {; tags: a, ; hp: max(1, 2,);\nitems: i,\n}",
                             "tag a; tag b\nunit u {\n  tags: a; hp: max(1, 2)\n  items: i\n}\n")

    def test_long_steps_keep_their_breaks(self):
        self.assert_laid_out("""\
            func f(a) =
              if a > 1 then max(
                1,
                # the greater
                min(2,
                  3),
              )
              else 0
            skill s {
              if a and
                b {
                say 1
              }
            }
        """)

    def test_comments(self):
        self.assert_laid_out("""\
            #!/usr/bin/env skirmish
              #  as   typed\t
            skill 火 {// why
            damage 1 # one
                    # before the brace
            }
            status s # header
            {
            }
            tag 火火 #a
            tag b       # b
              # last""", """\
            #!/usr/bin/env skirmish
            #  as   typed
            skill 火 {  // why
              damage 1  # one
              # before the brace
            }
            status s  # header
            { }
            tag 火火  #a
            tag b     # b
            # last
        """)

    def test_a_drawing_is_kept_to_the_byte(self):
        drawing = '"""  \n\t  # { ;\n\n\n       . //  \n """'
        self.assert_laid_out(f"encounter e {{map:{drawing};fight}}", f"encounter e {{\n  map: {drawing}; fight\n}}\n")

    def test_nothing_stays_nothing(self):
        self.assertEqual(self.skirmish("fmt", "-", input="\n ;\n").stdout, "")


class Promises(CommandTest):
    def bytecode(self, path):
        done = self.skirmish("compile", "--strip", path, "-o", "-", status=None)
        return done.returncode, done.stdout

    def assert_kept(self, paths):
        """Those that parse keep their bytecode, texts and comments, and a second run changes nothing."""
        before = {path: (path.read_bytes(), self.bytecode(path)) for path in paths}
        done = self.skirmish("fmt", *paths, status=None)
        self.assertIn(done.returncode, (0, 1))
        self.assertEqual(self.skirmish("fmt", "--check", *paths, status=None).stdout, "")
        for path, (text, bytecode) in before.items():
            if f"{path}:" in done.stderr:
                self.assertEqual((path.read_bytes(), bytecode[0]), (text, 1), path)
            elif path.read_bytes() != text:
                self.assertEqual(self.bytecode(path), bytecode, path)
                self.assertEqual(texts_and_comments(path.read_text("utf-8")), texts_and_comments(text.decode()), path)

    def scrambled(self, script, random):
        """The same tokens and line breaks, with other spaces."""
        blank = lambda least: random.choice(["", " ", "  ", "\t", " \u00a0"][least:])

        def scramble(found):
            if found["text"]:
                return found[0]
            if found["sign"]:
                return blank(0) + found["sign"] + blank(0)
            return blank(1) if found[0][0] == " " else blank(0) + "\n" + blank(0)

        return re.sub(rf"(?P<text>{TEXT})| *(?P<sign>[{{}}(),;:]|[-+*<>=!]=|\.\.) *| +|\n *", scramble, script)

    def assert_one_layout(self, scripts):
        """Scrambles each file in place. It must come out as the original does."""
        random = Random(1)
        plain = [self.write(f"plain/{index}.skill", path.read_bytes()) for index, path in enumerate(scripts)]
        broken = self.skirmish("fmt", *plain, status=None).stderr
        sound = {path: copy for path, copy in zip(scripts, plain) if f"{copy}:" not in broken}
        self.assertGreater(len(sound), len(scripts) // 2)
        for path in sound:
            path.write_text(self.scrambled(path.read_text("utf-8"), random), "utf-8")
        self.assert_kept(scripts)
        for path, copy in sound.items():
            self.assertEqual(path.read_text("utf-8"), copy.read_text("utf-8"), path)

    def test_every_script_of_the_project(self):
        for path in (path for folder in ("examples", "src", "tests") for path in (ROOT / folder).rglob("*")):
            if path.suffix in (".skill", ".csv", ".tsv") and path.is_file():
                self.write(path.relative_to(ROOT), path.read_bytes())
        self.assert_one_layout(sorted(self.folder.rglob("*.skill")))

    def test_random_programs(self):
        self.assert_one_layout([self.write(f"{seed}.skill", random_program(seed)) for seed in SEEDS])

    def test_random_programs_with_comments_and_breaks_anywhere(self):
        random = Random(2)
        filler = lambda: random.choice(["", "", "", "\n", " # {\n", "\n\n// ;\n\n"])
        loosen = lambda found: found[0] if found["text"] else found[0] + filler() if found[0] != "}" else filler() + "}"
        pattern = re.compile(rf"(?P<text>{TEXT})|[{{}}(;]| [+*] | and ")
        self.assert_kept([self.write(f"{seed}.skill", pattern.sub(loosen, random_program(seed))) for seed in SEEDS])
        self.skirmish("check", "--quiet", *self.folder.glob("*.skill"))


class Files(CommandTest):
    def test_check_names_the_files_and_changes_none(self):
        good, bad = self.write("good.skill", "tag a\n"), self.write("bad.skill", "tag a\ntag  b\n")
        self.assertEqual(self.skirmish("fmt", "--check", "good.skill").stdout, "")
        self.assertEqual(
            self.skirmish("fmt", "--check", "bad.skill", "good.skill", status=1).stdout, "bad.skill:2: not formatted\n")
        self.assertEqual(bad.read_text(), "tag a\ntag  b\n")
        os.utime(good, (1, 1))
        self.assertEqual(self.skirmish("fmt", "bad.skill", "good.skill").stdout, "bad.skill: formatted\n")
        self.assertEqual((bad.read_text(), good.stat().st_mtime), ("tag a\ntag b\n", 1))

    def test_a_syntax_error_stops_only_its_own_file(self):
        broken = self.write("broken.skill", "tag  a\nskill {\n")
        unsound = self.write("unsound.skill", 'import  "gone"\nunit u: v\n')
        self.assertIn("broken.skill:2:7: error:",
                      self.skirmish("fmt", "broken.skill", "unsound.skill", status=1).stderr)
        self.assertEqual((broken.read_text(), unsound.read_text()), ("tag  a\nskill {\n", 'import "gone"\nunit u: v\n'))
        self.assertEqual(self.skirmish("fmt", "-", input="skill {", status=1).stdout, "")
        self.assertIn("gone.skill", self.skirmish("fmt", "gone.skill", status=2).stderr)

    def test_however_it_was_saved(self):
        script = 'skill é {\nabout: """a\nb"""\n}'
        for ending, encoding in ("\r\n", "utf-8"), ("\r", "utf-8-sig"), ("\n", "utf-16"):
            path = self.write("a.skill", script.replace("\n", ending).encode(encoding))
            self.skirmish("fmt", path)
            self.assertEqual(path.read_bytes().decode(), 'skill é {\n  about: """a\nb"""\n}\n')

    def test_what_is_not_utf8_text_is_left_alone(self):
        self.skirmish("compile", self.write("a.skill", "tag a"), "-o", "a.skb")
        bytecode = (self.folder / "a.skb").read_bytes()
        for saved, cause in ("tag  a # я".encode("cp1251"), "not UTF-8"), (bytecode, "bytecode"), (b"\0", "binary"):
            path = self.write("b.skill", saved)
            self.assertIn(cause, self.skirmish("fmt", path, status=1).stderr)
            self.assertEqual(path.read_bytes(), saved)

    def test_a_link_and_the_permissions_stay(self):
        path = self.write("a.skill", "tag  a")
        path.chmod(0o750)
        (self.folder / "link.skill").symlink_to("a.skill")
        self.skirmish("fmt", "link.skill")
        self.assertEqual((path.read_text(), path.stat().st_mode & 0o777), ("tag a\n", 0o750))
