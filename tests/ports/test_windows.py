"""The command and the compiler's DLL, cross-compiled and run under Wine."""
import json
import shutil

from platforms import MINGW, WINDOWS
from same_reports import SameReports
from support import CommandTest

RULES = "unit zoë { hp: 7 }\n"
MAIN = 'import "règles/héros.skill"\nimport "other.skill"\nencounter main { team 火 { zoë }\n say zoë, zoë.hp }\n'


class Windows(SameReports, CommandTest):
    def ported(self, *arguments, status=None, **options):
        return self.command("wine", WINDOWS / "bin" / "skirmish.exe", *arguments, status=status, **options)

    def write_project(self):
        self.write("戦い/règles/héros.skill", RULES)
        self.write("戦い/other.skill", "const other = 1\n")
        self.write("戦い/начало.skill", MAIN)

    def test_paths_and_names_outside_ascii(self):
        self.write_project()
        for _ in "made", "replaced":
            self.ported("compile", "戦い\\начало.skill", "--set", "zoë.hp=9", status=0)
        self.assertEqual({path.name for path in (self.folder / "戦い").iterdir()},
                         {"règles", "other.skill", "начало.skill", "начало.skb"})
        self.assertIn("zoë 9", self.ported("run", "戦い/начало.skb", status=0).stdout)
        self.assertIn("zoë 7", self.ported("run", f"Z:{self.folder}/戦い/начало.skill".replace("/", "\\"), status=0).stdout)

    def test_a_file_that_is_imported_under_two_spellings_is_read_once(self):
        self.write("rules.skill", RULES)
        self.write("main.skill", 'import "rules.skill"\nimport "RULES.skill"\nencounter main { team a { zoë } }\n')
        self.ported("check", "main.skill", status=0)

    def test_an_input_is_not_written_over(self):
        self.write("rules.txt", RULES)
        self.assertIn("being read", self.ported("compile", "rules.txt", "-o", "RULES.TXT", status=2).stderr)
        self.assertIn("cannot write", self.ported("compile", "rules.txt", "-o", "nowhere\\a.skb", status=2).stderr)

    def test_shards_that_powershell_saved_as_utf16_merge(self):
        self.copy("examples")
        for index, encoding in (1, "utf-16-le"), (2, "utf-16-be"):
            shard = self.ported("sim", "duel.skill", "--runs", 40, "--shard", f"{index}/2", status=0).stdout
            self.write(f"{index}.json", f"\ufeff{shard}".encode(encoding))
        self.assertEqual(json.loads(self.assert_same("merge", "1.json", "2.json", "--json").stdout)["runs"], 40)

    def test_the_repl_reads_a_pipe(self):
        self.assertIn("42", self.ported("repl", input="6 * 7\r\n", status=0).stdout)

    def test_a_game_with_no_manifest_compiles_a_path_outside_ascii(self):
        self.write_project()
        self.write("host.c", """
            #include <skirmish-compiler.h>
            int main(void) {
              sk_compilation *compilation;
              return sk_compile_file("戦い\\\\начало.skill", NULL, &compilation);
            }""")
        shutil.copy(WINDOWS / "bin" / "libskirmish-compiler-0.dll", self.folder)
        self.command(MINGW, f"-I{WINDOWS}/include", "host.c", f"-L{WINDOWS}/lib", "-lskirmish-compiler", "-o", "host.exe")
        self.command("wine", "host.exe")
