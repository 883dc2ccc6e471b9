"""skirmish tree and skirmish disasm: two views of a program that is not running."""
import re
import textwrap
from xml.etree import ElementTree

from support import ROOT, CommandTest, for_each_file, needs

SKILLS = """
    status burn
    skill spark { max_level: 3; damage 1d6 }
    skill gust(force) { push target by force }
    skill blaze {
      range: 2
      needs: spark level 2
      sequential {
        chance 80% { cast spark } else { say "missed" }
        cast spark
      }
      if level > 2 { apply burn } else if level > 1 { damage 1 }
    }
    skill storm {
      needs: blaze, gust
      choose { 3: cast gust(2); 1: { repeat 1..3 { damage 1 } } }
    }
    skill thorns { modify power + 1; on damage_taken late { damage 2 to target } }
"""


class Tree(CommandTest):
    def tree(self, source, *flags):
        return self.skirmish("tree", self.write("a.skill", source), *flags).stdout

    def test_parts_and_prerequisites(self):
        self.assertEqual(self.tree(SKILLS), textwrap.dedent("""\
            Skills, and their parts

            spark  max_level: 3
            └─ damage 1d6

            gust(force)
            └─ push target by force

            blaze  range: 2; needs: spark level 2
            ├─ sequential
            │  ├─ chance 80%
            │  │  └─ cast spark
            │  │     └─ damage 1d6
            │  ├─ else
            │  │  └─ say "missed"
            │  └─ cast spark  (as above)
            ├─ if level > 2
            │  └─ apply burn
            └─ else if level > 1
               └─ damage 1

            storm  needs: blaze, gust
            └─ choose
               ├─ weight 3:
               │  └─ cast gust(2)
               │     └─ push target by force
               └─ weight 1:
                  └─ repeat 1..3
                     └─ damage 1

            thorns
            ├─ modify power + 1
            └─ on damage_taken late
               └─ damage 2 to target

            Prerequisites, and what they unlock

            spark
            └─ at level 2: blaze
               └─ storm  (needs 2 skills)

            gust(force)
            └─ storm  (needs 2 skills; see above)
        """))

    def test_output_grows_in_step_with_the_source(self):
        def doubling(count):
            skills = "".join(f"skill s{i} {{ needs: s{i + 1}, s{i + 2}; cast s{i + 1}; cast s{i + 1} }}\n" for i in range(count))
            return self.tree(skills + f"skill s{count} {{ damage 1 }}\nskill s{count + 1} {{ damage 1 }}")

        self.assertLess(len(doubling(600)), 15 * len(doubling(60)))

    def drawn(self, source):
        picture = self.command("dot", "-Tsvg", input=self.tree(source, "--dot"))
        self.assertEqual(picture.stderr, "")
        root = ElementTree.fromstring(picture.stdout)
        texts = [text.text.strip("\xa0") for text in root.iterfind(".//{*}text")]
        return texts, root.findall(".//{*}g[@class='edge']")

    @needs("dot")
    def test_graphviz_draws_a_card_for_each_skill_and_an_arrow_for_each_link(self):
        texts, arrows = self.drawn(SKILLS)
        self.assertLessEqual({"spark", "gust(force)", "if level > 2", "range: 2", "level 2 unlocks"}, set(texts))
        self.assertEqual(len(arrows), 6)

    @needs("dot")
    def test_text_stays_text_in_a_graph(self):
        texts, _ = self.drawn('skill node { say "</td>>] &amp; \\\\N \\" \x1b" }')
        self.assertEqual(texts, ["node", 'say "</td>>] &amp; \\\\N \\" \\x1b"'])


class Disassembly(CommandTest):
    SOURCE = """
        stat luck
        status hex { max_stacks: 9 }
        encounter one {
          team a { hero }
          apply d4 hex to hero
          hero.luck = stacks_of(hero, hex) + 3d6
        }
        encounter two { say "second" }
        test "a title" { expect d6 > 0 }
    """

    def test_instructions_stand_under_their_lines_with_names(self):
        listing = self.skirmish("disasm", self.write("a.skill", self.SOURCE)).stdout
        self.assertEqual(re.findall(r"^(.*): \d+ instructions?", listing, re.M),
                         ["encounter one", "encounter two", 'test "a title"'])
        under_line = listing.split("; a.skill:7  hero.luck = stacks_of(hero, hex) + 3d6")[1].split("\n\n")[0]
        for wanted in r"DICE +r\d+, 3, 6\n", r"\.stacks\(hex\)", r"\.luck":
            self.assertRegex(under_line, wanted)

    def test_one_encounter_and_stripped_bytecode(self):
        self.skirmish("compile", self.write("a.skill", self.SOURCE), "--strip")
        for name in "a.skill", "a.skb":
            listing = self.skirmish("disasm", name, "two").stdout
            self.assertEqual(re.findall(r"^encounter \w+", listing, re.M), ["encounter two"])
            self.assertIn('"second"', listing)
            self.assertEqual("; a.skill:9" in listing, name == "a.skill")

    @for_each_file(ROOT.glob("tests/bench/*.skill"))
    def test_every_jump_lands_in_its_own_function(self, path):
        for flags in [], ["--no-optimise"]:
            functions = self.skirmish("disasm", path, *flags).stdout.split("\nfunction ")[1:]
            jumps = [(target, function) for function in functions for target in re.findall(r"->(\d+)", function)]
            self.assertGreater(len(jumps), 10)
            for target, function in jumps:
                self.assertIn(f" {target}  ", function)
