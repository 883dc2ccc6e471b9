"""tune --write changes the numbers, and no other byte of files as people really save them."""
import os
import resource

from support import CommandTest

GAME = """\
# Café prices: 10, 20 and 30.
import "gear/items.skill"
const aim = ({aim})   # was 10
const gap = {gap}
status dazed {{ duration: {turns} turns }}
unit ann: fighter {{ hp: {hp}; wields: club }}
encounter main {{
  team red {{ ann }}
  apply dazed to ann
  measure aimed = aim
  measure gapped = gap
  measure turns = turns_left(ann, dazed)
  measure power = ann.power
}}
"""
ITEMS = "item club: axe {{ power: {power} }}  # 10 is too many"
BEFORE = {"aim": "10%", "gap": "-1.50", "turns": 2, "hp": "1_000", "power": 10}
AFTER = {"aim": "12.5%", "gap": "0.25", "turns": 3, "hp": 99, "power": 100}
TUNING = ["--vary", "aim=0.1..0.2:0.005", "--goal", "measure.aimed=12.5%..", "--vary", "gap=0.25..0.25",
          "--vary", "dazed.duration=3..3 turns", "--vary", "ann.max_hp=99..99", "--vary", "club.power=100..100", "--write"]


class Write(CommandTest):
    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def test_only_the_numbers_change(self):
        for encoding, mark, ending in (("utf-8", "", "\n"), ("utf-8", "\ufeff", "\r\n"), ("latin-1", "", "\r"),
                                       ("utf-16-le", "\ufeff", "\r\n"), ("utf-16-be", "\ufeff", "\n")):
            with self.subTest(encoding=encoding, ending=ending):
                saved = lambda text, values: (mark + text.format(**values).replace("\n", ending)).encode(encoding)
                game = self.write("game.skill", saved(GAME, BEFORE))
                items = self.write("gear/items.skill", saved(ITEMS, BEFORE))
                done = self.skirmish("tune", "game.skill", *TUNING)
                self.assertEqual(self.files(), {game: saved(GAME, AFTER), items: saved(ITEMS, AFTER)})
                self.assertIn("Changed gear/items.skill.", done.stderr)
                self.assertIn("needs no change", self.skirmish("tune", "game.skill", *TUNING).stdout)

    def test_a_file_that_cannot_be_written_leaves_all_as_they_were(self):
        self.write("game.skill", GAME.format(**BEFORE))
        self.write("gear/items.skill", ITEMS.format(**BEFORE) + "\n# padding" * 1000)
        before = self.files()
        # A coverage build would write its counters under the same limit, and spoil them.
        done = self.skirmish("tune", "game.skill", *TUNING, status=2, env={"GCOV_PREFIX": "/dev/null"},
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assertIn("cannot write gear/items.skill", done.stderr)
        self.assertEqual(self.files(), before)

    def test_a_link_and_a_mode_are_kept(self):
        real = self.write("real.skill", "const n = 1.00\nencounter main { measure x = n }\n")
        real.chmod(0o640)
        (self.folder / "link.skill").symlink_to("real.skill")
        self.skirmish(*"tune link.skill --vary n=1..9 --goal measure.x=4 --write".split())
        self.assertEqual(real.read_text(), "const n = 4.00\nencounter main { measure x = n }\n")
        self.assertEqual((real.stat().st_mode & 0o777, os.readlink(self.folder / "link.skill")), (0o640, "real.skill"))

    def test_a_placed_unit_changes_in_every_encounter(self):
        script = "encounter main {{ team a {{ boss = hero {{ hp: {} }} }} }}\nencounter more {{ team a {{ boss = hero {{ hp: {} }} }} }}"
        path = self.write("placed.skill", script.format(5, 6))
        self.skirmish(*"tune placed.skill --vary boss.hp=1..20 --goal hp.boss=12 --write".split())
        self.assertEqual(path.read_text(), script.format(12, 12))

    def test_nothing_is_written_unless_the_goals_are_met(self):
        self.write("far.skill", "const n = 1\nencounter main { measure x = n }\n")
        before = self.files()
        done = self.skirmish(*"tune far.skill --vary n=1..9 --goal measure.x=40.. --write".split(), status=1)
        self.assertIn("Nothing was written", done.stderr)
        self.assertEqual(self.files(), before)

    def test_what_is_not_a_number_in_a_file_is_refused_before_the_search(self):
        script = self.write("kin.skill", """
            const base = 10
            class soldier { hp: base + 5 }
            unit guard: soldier
            encounter main { team red { guard } }
        """)
        self.skirmish("compile", "kin.skill")
        before = self.files()
        for file, name, advice in (("kin.skill", "guard.hp", "vary `soldier.hp`"), ("kin.skill", "soldier.hp", "`base + 5`"),
                                   ("kin.skill", "guard.movement", "give `guard` a `movement`"),
                                   ("kin.skb", "base", "bytecode"), ("-", "base", "standard input")):
            done = self.skirmish("tune", file, "--vary", f"{name}=1..30", "--goal", "hp.guard=20", "--write", status=2,
                                 input=script.read_text())
            self.assertEqual(done.stdout, "")
            self.assertIn(advice, done.stderr)
        self.assertEqual(self.files(), before)


class Spreadsheets(CommandTest):
    GAME = """
        import "gear.csv" as item: axe
        import "units.csv" as unit: fighter
        stat aim
        encounter main {
          team red { cave_troll }
          measure power = cave_troll.power
          measure aim = cave_troll.aim
        }
    """
    TUNING = ["--vary", "war_club.power=2.5..22.5:5", "--goal", "measure.power=12..13", "--vary", "cave_troll.hp=1200..1200",
              "--vary", "cave_troll.aim=80..80", "--write"]

    def test_only_the_cells_change(self):
        for name, separator, ending, encoding, mark, old, new in (
                ("commas", ",", "\n", "utf-8", "", "7", "12.5"),
                ("quotes", ",", "\r\n", "utf-8", "\ufeff", '"7.00"', '"12.50"'),
                ("decimal commas", ";", "\r\n", "latin-1", "", "7,00", "12,50"),
                ("a first decimal comma", ";", "\r\n", "utf-8", "\ufeff", " 7 ", " 12,5 "),
                ("tabs", "\t", "\r\n", "utf-16-le", "\ufeff", "7", "12.5")):
            price, hp, more_hp = ("0,5", "1100", "1200") if separator == ";" else ("0.5", '"1,100"', '"1,200"')

            def sheet(*rows):
                return (mark + "".join(separator.join(row) + ending for row in rows)).encode(encoding)

            gear = lambda power: sheet(["Name", "# Notes", "Power"], ["Rapier", '"Épée; 7 in\nstock, mark 1.2"', f'"{price}"'], ["War Club", "", power])
            units = lambda hp, aim: sheet(["Army of 1066", "", "", ""], ["Name", "Max HP", "Aim", "Wields"],
                                          ["Cave Troll", hp, aim, "War Club"], ["", "", "", ""])
            with self.subTest(name):
                script = self.write("game.skill", self.GAME).read_bytes()
                paths = self.write("gear.csv", gear(old)), self.write("units.csv", units(hp, "95%"))
                self.skirmish("tune", "game.skill", *self.TUNING)
                self.assertEqual([path.read_bytes() for path in paths], [gear(new), units(more_hp, "80%")])
                self.assertEqual((self.folder / "game.skill").read_bytes(), script)

    def test_a_number_keeps_its_marks(self):
        self.write("game.skill", 'import "units.csv" as unit\nstat gold\nencounter main { team red { troll } }')
        for separator, old, value, new in ((";", "1.200,0", 1350, "1.350,0"), (";", "1.200,0", 950, "950,0"),
                                           (";", "1.200.000", 2500000, "2.500.000"), (";", "1.200.000", 5000, "5000"),
                                           (";", "1 200", 135000, "135 000"), (";", "12,000", 1300, "1300,000"),
                                           (",", '"1,200.00"', 1350, '"1,350.00"'), (",", '"-1,200"', -135, '"-135"'),
                                           (",", '"-1,200"', -1350, '"-1,350"'), (",", "1_200", 1350, "1_350")):
            with self.subTest(old=old, value=value):
                sheet = lambda cell: f"name{separator}gold\r\ntroll{separator}{cell}\r\n".encode()
                path = self.write("units.csv", sheet(old))
                self.skirmish("tune", "game.skill", "--vary", f"troll.gold={value}..{value}", "--goal", "rounds=0..", "--write")
                self.assertEqual(path.read_bytes(), sheet(new))
