"""Files as editors and word processors save them play the same fight as clean ones, or are refused with the cause."""
import codecs
import re
import unicodedata

from support import CommandTest

CLEAN = '''\
# A duel at the café.
tag orc, fire
stat armour, élan
func share(whole, parts) = max(1, whole / parts)

skill flambé(heat) {
  range: 1..3
  damage share(heat, 2) + 1d6 as fire, orc
}

skill rush {
  cooldown: 2 turns
  choose {
    2: cast flambé(8)
    1: say "olé", self.élan
  }
  if self is orc {
    damage 3
  } else {
    damage 1
  }
}

item cleaver: axe { power: 9 }
unit grom: fighter {
  tags: orc, fire
  wields: cleaver
  skills: rush
}
unit zoé {
  élan: 4
  skills: rush
}

encounter duel {
  map: """
    G . # .
    . . . Z
  """
  team horde {
    grom at "G"
  }
  team guard {
    zoé at "Z"
  }
  fight
}
'''


def outside_strings(old, new):
    return re.sub(rf'("[^"\n]+")|{old}', lambda found: found[1] or new, CLEAN)


SAME = {
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "mixed line ends": CLEAN.replace("{\n", "{\r\n").replace("}\n", "}\r").encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "a mark where two files were joined": CLEAN.replace("item", "\ufeffitem").encode("utf-8-sig"),
    "UTF-16 LE": codecs.BOM_UTF16_LE + CLEAN.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "tabs": outside_strings(" ", "\t").encode(),
    "non-breaking spaces": outside_strings(" ", "\u00a0").encode(),
    "narrow spaces": outside_strings(" ", "\u202f").encode(),
    "ideographic spaces": outside_strings(" ", "\u3000").encode(),
    "zero-width spaces": CLEAN.replace("\n", "\u200b\n").encode(),
    "trailing spaces": CLEAN.replace("\n", " \t\n").encode(),
    "blank lines": CLEAN.replace("\n", "\n\n").encode(),
    "no indentation": re.sub(r"(?m)^ +", "", CLEAN).encode(),
    "no final newline": CLEAN.rstrip().encode(),
    "a final Ctrl-Z": CLEAN.encode() + b"\x1a",
    "a #! line": b"#!/usr/bin/env skirmish\n" + CLEAN.encode(),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN).encode(),
    "both forms of one name": CLEAN.replace("cast flambé", "cast flambe\u0301").encode(),
    "Latin-1 in a comment": CLEAN.encode().replace("café".encode(), "café".encode("latin-1")),
    "braces on their own line": CLEAN.replace(" {\n", "\n{\n").replace("} else", "}\nelse").encode(),
    "semicolons": re.sub(r"(?m)(?<=[\w)])$", ";", CLEAN.replace('. Z\n', '. Z \n')).encode(),
    "trailing commas": re.sub(r"(?m)^( *(tag|stat|tags:|skills:|range:|élan:|1:|2:|damage share) ?.*)$", r"\1,",
                              CLEAN).replace("parts)", "parts,)").encode(),
}


class Text(CommandTest):
    def fight(self, content, name="duel.skill"):
        self.write(name, content)
        done = self.skirmish("run", name, "--seed", 3, "--json")
        self.assertEqual(done.stderr, "")
        return done.stdout

    def refusal(self, content):
        self.write("duel.skill", content)
        return self.skirmish("check", "duel.skill", status=1).stderr

    def test_ordinary_files_play_the_same_fight(self):
        clean = self.fight(CLEAN.encode())
        self.assertIn("flambé", clean)
        self.assertIn("olé", clean)
        for name, content in SAME.items():
            with self.subTest(name):
                self.assertNotEqual(content, CLEAN.encode())
                self.assertEqual(self.fight(content), clean)

    def test_names_in_any_script(self):
        clean = self.fight(CLEAN.encode())
        for name in "Гром", "雷神", "かみなり", "번개", "رعد", "רעם", "बिजली", "ฟ้าร้อง", "Βροντή", "𐌸𐌿𐌽", "تندر\u200cها":
            with self.subTest(name):
                self.assertEqual(self.fight(CLEAN.replace("grom", name).encode()), clean.replace("grom", name))

    def test_paths_with_spaces_and_accents(self):
        self.write("mes jeux/règles de base.skill", CLEAN.encode())
        self.assertEqual(self.fight('import "règles de base.skill"', "mes jeux/l'été.skill"), self.fight(CLEAN.encode()))

    def test_an_import_finds_a_name_with_decomposed_accents(self):
        name = unicodedata.normalize("NFD", "règles.skill")
        self.write(name, CLEAN.encode())
        self.assertEqual(self.fight(f'import "{name}"'), self.fight(CLEAN.encode()))

    def test_positions_hold_in_every_encoding(self):
        wrong = CLEAN.replace("self.élan", "self.élam")
        for content in wrong.encode("utf-8-sig"), wrong.replace("\n", "\r").encode(), wrong.replace("\n", "\r\n").encode("utf-16"):
            self.assertRegex(self.refusal(content), r"^duel.skill:15:24: error: .*élam")

    def test_a_pasted_colour_code_is_one_mistake(self):
        report = self.refusal(b"skill jab { \x1b[31mdamage 3 }")
        self.assertIn("colour code", report)
        self.assertEqual(report.count("error:"), 1)

    def test_doubtful_files_are_refused_with_the_cause(self):
        for cause, content in [("Latin-1", "unit zoé".encode("latin-1")),
                               ("Latin-1", 'skill cheer { say "olé" }'.encode("latin-1")),
                               ("Latin-1", "skill cheer { say “hello” }".encode("cp1252")),
                               ("UTF-16", CLEAN.encode("utf-16-le")),
                               ("ragged", CLEAN.replace(". . . Z", ". . Z").encode()),
                               ("binary", b"\x7fELF\x02\x01\x01\x00\x00\x00"),
                               ("rich text", rb"{\rtf1\ansi unit grom \{ hp: 10 \}\par}"),
                               ("control character", b"unit grom\x1b[H")]:
            with self.subTest(cause):
                report = self.refusal(content)
                self.assertIn(cause, report)
                self.assertEqual(report.count("error:"), 1, report)
                self.assertNotIn("\x1b", report)

    def test_an_empty_file_is_a_program_with_nothing_to_play(self):
        for content in b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, b"# nothing yet":
            self.write("empty.skill", content)
            self.skirmish("check", "empty.skill")
            self.assertIn("no encounter", self.skirmish("run", "empty.skill", status=2).stderr)
