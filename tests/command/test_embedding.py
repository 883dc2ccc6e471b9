"""A game programmer's view: the installed libraries, found with pkg-config and used from C, C++ and an FFI."""
import ctypes
import json
import os
import re
import shlex
import unittest
import unittest.mock

from support import INSTRUMENTED, ROOT, needs
import test_install
from test_install import LIBRARIES, Installed, interface

EXAMPLES = ROOT / "examples" / "embed"
setUpModule = test_install.setUpModule


@needs("pkg-config")
class Hosts(Installed):
    def setUp(self):
        super().setUp()
        self.skirmish("compile", EXAMPLES / "mirror.skill", "--strip", "-o", "mirror.skb")

    def build(self, compiler, source, package, *options):
        """Builds a copy of the source outside the checkout, with nothing but what pkg-config gives."""
        found = self.file(f"{package}.pc").parent
        search = {"PKG_CONFIG_PATH": os.pathsep.join([str(found), os.environ.get("PKG_CONFIG_PATH", "")])}
        places = [f"--define-variable=includedir={self.file('skirmish.h').parent}",
                  f"--define-variable=libdir={found.parent}"]
        linking = [] if (found.parent / f"lib{package}.so").exists() else ["--static"]
        flags = self.command("pkg-config", *places, *linking, "--cflags", "--libs", package, env=search).stdout
        self.command(*shlex.split(compiler), *shlex.split(os.environ.get("CFLAGS", "")), *options, "-Wall", "-Wextra",
                     "-Wpedantic", "-Werror", source, *shlex.split(flags), f"-Wl,-rpath,{found.parent}",
                     *shlex.split(os.environ.get("LDFLAGS", "")), "-o", "host")

    def build_example(self, name, package="skirmish"):
        source = self.write(name, (EXAMPLES / name).read_bytes())
        self.build(os.environ.get("CC", "cc"), source, package, "-std=c99")

    def host(self, bytecode, **options):
        return self.command("sh", "-c", f"./host < {bytecode}", **options)

    def test_the_minimal_host_plays_a_battle_and_refuses_a_cut_file(self):
        self.build_example("minimal.c")
        story = self.host("mirror.skb").stdout
        self.assertRegex(story, r"(?m)^(ada|bram|cora) loses \d+ hp$")
        self.assertRegex(story, r"(?m)^(xan|yara|zed) loses \d+ hp$")
        self.assertRegex(story, r"winner: (red|blue)\n$")
        self.write("cut.skb", (self.folder / "mirror.skb").read_bytes()[:-9])
        self.assertIn("cut short", self.host("cut.skb", status=1).stderr)

    def test_monte_carlo_beats_the_standard_tactic_in_a_fair_fight(self):
        wins = self.json("sim", "mirror.skb", "--runs", 4000)["outcome"]["wins"]
        self.assertAlmostEqual(wins["red"], wins["blue"], delta=0.08)
        self.build_example("monte_carlo.c")
        won, played = map(int, re.fullmatch(r"Monte Carlo won (\d+) of (\d+) battles.\n", self.host("mirror.skb").stdout).groups())
        # An even player gets this far about once in a thousand matches.
        self.assertGreaterEqual(played, 40)
        self.assertGreaterEqual(won / played, 0.75)
        self.assertIn(f"wins {won} of its {played} battles", " ".join((ROOT / "docs" / "embedding.md").read_text().split()))

    def gauntlet(self, commands, before="", after="", **options):
        self.write("rules.skill", (EXAMPLES / "gauntlet.skill").read_text().replace(before, after))
        self.skirmish("compile", "rules.skill", "--open", "--strip", "-o", "rules.skb")
        return self.command("./host", "rules.skb", "game.save", 4, input=commands, **options)

    def test_the_gauntlet_carries_its_party_on_and_outlives_a_patch(self):
        self.build_example("gauntlet.c", "skirmish-forecast")
        story = self.gauntlet("a\n? C\n" * 300).stdout
        self.assertRegex(story, r"Fire Bolt on [D-H]: 85% to hit for \d+ to \d+, \d+% to kill")
        self.assertIn("Fire Bolt: May miss, and may set its target alight (level 2, range 4, costs 4 mana)", story)
        self.assertRegex(story, "The gauntlet is won|The party is lost")
        ended, began = re.search(r"clear.\n((?:  .*\n)+)\nFloor 3\n((?:  [A-C] .*\n)+)", story).groups()
        wounds = [(int(hp), int(most)) for hp, most in re.findall(r"(\d+)/(\d+)", ended)]
        self.assertTrue(any(hp < most for hp, most in wounds))
        self.assertEqual(re.findall(r"(\d+)/", began), [str((hp + most) // 2) for hp, most in wounds])

        unbroken = self.gauntlet("a\n" * 20 + "s\n" + "a\n" * 300).stdout.split("Saved.\n")[1]
        self.assertTrue(self.gauntlet("a\n" * 300).stdout.endswith(unbroken))
        patched = self.gauntlet("? A\n", "armour: 2; movement", "armour: 7; movement").stdout
        self.assertRegex(patched, r"Holds the line \(armour [79]\)")
        self.assertEqual(re.findall(r"\d+/\d+ hp", patched)[:3], re.findall(r"\d+/\d+ hp", unbroken)[:3])
        self.assertIn("`ranger`", self.gauntlet("", "ranger", "hunter", status=1).stderr)

    @needs("c++")
    @unittest.skipIf(INSTRUMENTED, "the C++ compiler may not share the C compiler's instrumentation")
    def test_both_headers_work_from_cpp(self):
        source = self.write("host.cpp", r"""
            #include <skirmish-compiler.h>
            #include <cstdio>
            #include <cstring>

            int main() {
              const char *text = "encounter main { say 6 * 7 }";
              sk_compilation *compilation = nullptr;
              sk_program *program = nullptr;
              sk_battle *battle = nullptr;
              size_t size = 0;
              if (sk_compile_text("text", text, std::strlen(text), nullptr, &compilation) != SK_OK) return 1;
              const void *bytes = sk_compilation_bytecode(compilation, &size);
              if (sk_program_load(bytes, size, nullptr, &program, nullptr) != SK_OK) return 1;
              if (sk_battle_new(program, 0, 0, &battle) != SK_OK) return 1;
              sk_battle_listen(battle, [](void *, sk_battle *, const sk_event *event) { std::puts(event->text); }, nullptr);
              return sk_advance(battle) != SK_FINISHED;
            }
        """)
        with unittest.mock.patch.dict(os.environ, CFLAGS=""):
            self.build("c++", source, "skirmish-compiler", "-std=c++11")
        self.assertEqual(self.command("./host").stdout, "42\n")

    @unittest.skipIf(INSTRUMENTED, "Python cannot load an instrumented library")
    def test_an_ffi_hears_the_fight_that_the_command_plays(self):
        class Event(ctypes.Structure):
            _fields_ = [*[(name, ctypes.c_int32) for name in ("kind", "unit", "other", "x", "y")],
                        ("amount", ctypes.c_int64), ("value", ctypes.c_int64),
                        ("name", ctypes.c_char_p), ("text", ctypes.c_char_p)]

        finished, damage_event, unit_sort = 1, 10, 0
        library = ctypes.CDLL(str(self.library("libskirmish.so")))
        library.sk_name.restype = ctypes.c_char_p
        bytecode = (self.folder / "mirror.skb").read_bytes()
        program, battle, hits = ctypes.c_void_p(), ctypes.c_void_p(), []

        @ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.POINTER(Event))
        def listen(_context, _battle, event):
            if event[0].kind == damage_event:
                hits.append((library.sk_name(battle, unit_sort, event[0].unit).decode(), event[0].amount))

        self.assertEqual(library.sk_program_load(bytecode, ctypes.c_size_t(len(bytecode)), None, ctypes.byref(program), None), 0)
        self.assertEqual(library.sk_battle_new(program, 0, ctypes.c_uint64(7), ctypes.byref(battle)), 0)
        library.sk_battle_listen(battle, listen, None)
        self.assertEqual(library.sk_advance(battle), finished)
        library.sk_battle_free(battle)
        library.sk_program_free(program)

        events = map(json.loads, self.skirmish("run", "mirror.skb", "--seed", 7, "--json").stdout.splitlines())
        self.assertGreater(len(hits), 5)
        self.assertEqual(hits, [(event["unit"], event["amount"]) for event in events if event["event"] == "damage"])


class Manual(unittest.TestCase):
    def test_the_man_page_has_the_prototype_of_every_function(self):
        page = re.sub(r"\\f[BIR]", "", (ROOT / "man" / "skirmish.3").read_text())
        functions = page.split("\n.SH FUNCTIONS\n")[1].split("\n.SH ")[0]
        documented = re.findall(r"^\.TP\n(.*)\n(?!\.)", functions, re.M)
        declared = [" ".join(prototype.split()) for header in LIBRARIES.values()
                    for prototype in re.findall(r"^SK_API ([^;]*);", (ROOT / "src" / header).read_text(), re.M)]
        self.assertGreater(len(declared), 30)
        self.assertCountEqual(documented, declared)

    def test_the_unit_tests_call_every_function(self):
        tests = "".join(path.read_text() for path in (ROOT / "tests" / "unit").glob("*.c"))
        names = set.union(*map(interface, LIBRARIES.values()))
        self.assertEqual({name for name in names if f"{name}(" not in tests}, set())
