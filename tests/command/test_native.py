"""Native code: that it plays the interpreter's fights to the byte, and how it is compiled, cached and linked."""
import os
import shlex
import shutil
import subprocess

from random_programs import random_program
from support import BUILD, PATIENCE, ROOT, SKIRMISH, CommandTest, needs

CC = shlex.split(os.environ.get("CC", "cc"))
RANDOM_PROGRAMS = int(os.environ.get("SKIRMISH_NATIVE_PROGRAMS", 3))
DUEL = """
const bonus = 3
stat guard
status marked_zq { on taking_damage { amount *= 125% } }
skill jab_zq { chance 80% { damage (d6 + bonus) * 10 / (10 + target.guard); apply marked_zq; say "*/ zq" } }
tactic jabbing { cast jab_zq on pick(enemies) }
unit boxer { hp: 30; guard: 2; skills: jab_zq; tactic: jabbing }
encounter main { team red { left = boxer { guard: 3 } }; team blue { right = boxer }; fight }
"""


@needs("cc")
class Caching(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("duel.skill", DUEL)
        self.cache = self.folder / "cache" / "skirmish"
        # It counts its runs, and spares them the optimiser.
        self.write("counting-cc", '#!/bin/sh\necho >> "$0.log"\nexec cc "$@" -O0\n').chmod(0o755)
        self.env = {"XDG_CACHE_HOME": str(self.cache.parent), "SKIRMISH_CC": str(self.folder / "counting-cc")}

    def compiles(self):
        log = self.folder / "counting-cc.log"
        return len(log.read_text()) if log.exists() else 0

    def same_both_ways(self, *arguments, warning="", **env):
        native = self.skirmish(*arguments, "--native", env={**self.env, **env})
        self.assertEqual(native.stdout, self.skirmish(*arguments, "--no-native", env=self.env).stdout)
        self.assertIn(warning, native.stderr)
        self.assertEqual("--native had no effect" in native.stderr, bool(warning), native.stderr)

    def sim(self, *more, **options):
        self.same_both_ways("sim", "duel.skill", "--runs", 200, "--json", *more, **options)

    def test_it_compiles_once_and_again_if_the_file_is_damaged(self):
        self.sim()
        self.sim("--seed", 2, "--jobs", 3)
        self.assertEqual(self.compiles(), 1)
        [library] = self.cache.iterdir()
        library.write_bytes(library.read_bytes()[:5000])
        self.sim()
        self.assertEqual((self.compiles(), list(self.cache.iterdir())), (2, [library]))

    def test_a_short_run_is_interpreted(self):
        self.skirmish("sim", "duel.skill", "--runs", 50, env=self.env)
        self.assertEqual(self.compiles(), 0)

    def test_a_long_run_compiles_by_itself(self):
        self.write("counting-cc", '#!/bin/sh\necho >> "$0.log"\nkill -INT $PPID\n')
        self.skirmish("sim", "duel.skill", "--runs", 10 ** 11, "--jobs", 1, env=self.env, status=130)
        self.assertEqual(self.compiles(), 1)

    def test_a_sweep_shares_its_code(self):
        self.sim("--sweep", "bonus=1..12")
        self.assertEqual(self.compiles(), 2)

    def test_search_and_compare_use_it(self):
        self.same_both_ways("run", "duel.skill", "--seed", 1, "--search", "red=20")
        self.assertEqual(self.compiles(), 1)
        self.write("new.skill", DUEL.replace("bonus = 3", "bonus = 4"))
        self.same_both_ways("compare", "duel.skill", "new.skill", "--runs", 200, "--json")
        self.assertGreater(self.compiles(), 1)

    def test_random_programs(self):
        for seed in range(RANDOM_PROGRAMS):
            with self.subTest(seed=seed):
                # Two programs that do nothing can come to the same code.
                shutil.rmtree(self.cache, ignore_errors=True)
                source, before = random_program(1000 + seed), self.compiles()
                command = ["sim", self.write("random.skill", source), "--runs", 100, "--json"]
                native, interpreted = (self.skirmish(*command, flag, env=self.env, status=None)
                                       for flag in ("--native", "--no-native"))
                self.assertEqual((native.stdout, native.stderr), (interpreted.stdout, interpreted.stderr))
                # A battle of more than 63 units is always interpreted.
                self.assertEqual(self.compiles() - before, "63 imp" not in source)

    def test_two_runs_at_once_leave_one_file(self):
        command = [SKIRMISH, "sim", "duel.skill", "--runs", "200", "--json", "--native"]
        runs = [subprocess.Popen(command, cwd=self.folder, env={**os.environ, **self.env}, stdout=subprocess.PIPE,
                                 stderr=subprocess.PIPE, text=True) for _ in range(2)]
        wanted = (self.skirmish(*command[1:-1], "--no-native").stdout, "")
        self.assertEqual([run.communicate(timeout=PATIENCE) for run in runs], [wanted, wanted])
        self.assertEqual(len(list(self.cache.iterdir())), 1)

    def test_without_a_compiler_it_interprets(self):
        self.sim(SKIRMISH_CC="no-such-compiler", warning="cannot run the C compiler `no-such-compiler`")
        self.sim(SKIRMISH_CC="false", warning="the C compiler `false` failed")
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_a_cache_that_others_can_write_to_is_not_used(self):
        self.cache.mkdir(parents=True)
        self.cache.chmod(0o777)
        self.sim(warning="writable by nobody else")
        self.assertEqual(self.compiles(), 0)

    def test_the_two_flags_exclude_each_other(self):
        self.assertIn("choose one", self.skirmish("sim", "duel.skill", "--native", "--no-native", status=2).stderr)


class Linking(CommandTest):
    def link(self, script, *flags):
        """A game's build: the C file alone, with no header of the project in reach."""
        self.skirmish("compile", script, "--emit-c", "-o", "rules.c")
        self.command(*CC, "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *flags, "-c", "rules.c")
        libraries = self.command("pkg-config", "--libs", "libutf8proc", "jansson", "gmp").stdout.split()
        self.command(*CC, *shlex.split(os.environ.get("CFLAGS", "")), f"-I{ROOT / 'src'}", "-o", "host",
                     ROOT / "tests/command/native_host.c", "rules.o", BUILD / "tests/fuzz/libtarget.a",
                     BUILD / "libcommand.a", BUILD / ".libs/libcompiler.a", BUILD / ".libs/libruntime.a", *libraries,
                     "-lcsv", "-lm", "-pthread", *shlex.split(os.environ.get("LDFLAGS", "")))

    def play(self, script, status=0):
        self.skirmish("compile", script, "--strip", "-o", "rules.skb")
        return set(self.command("./host", "rules.skb", status=status).stdout.split())

    def test_it_plays_its_own_rules_and_refuses_others(self):
        self.link(self.write("duel.skill", DUEL), "-O2")
        self.assertNotIn("zq", (self.folder / "rules.c").read_text())
        self.assertEqual(self.play("duel.skill"), {"native"})
        self.assertEqual(self.play(self.write("mod.skill", DUEL.replace("80%", "70%")), status=1), {"interpreted"})

    def test_random_programs(self):
        for seed in range(RANDOM_PROGRAMS):
            with self.subTest(seed=seed):
                self.link(self.write("random.skill", random_program(seed)))
                self.assertEqual(self.play("random.skill"), {"native"})

    def test_a_game_on_a_map(self):
        self.link(ROOT / "tests/bench/field.skill")
        self.assertEqual(self.play(ROOT / "tests/bench/field.skill"), {"native"})
