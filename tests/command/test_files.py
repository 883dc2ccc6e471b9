"""Reading source and bytecode, and writing files that are whole or untouched."""
import os
import resource
import signal
import stat
import subprocess
import unittest

from support import INSTRUMENTED, PATIENCE, SKIRMISH, CommandTest

DUEL = """
    const might = 7
    skill zap { damage might + d4 }
    unit mage { skills: zap }
    encounter duel { team red { mage }; team blue { hero }; fight }
    test "zap hurts" : duel { mage cast zap on hero; expect hero.hp < 50 }
"""
CHATTER = 'encounter e { repeat 1000000 { say "on and on" } }'


class Reading(CommandTest):
    def setUp(self):
        super().setUp()
        self.source = self.write("duel.skill", DUEL)

    def fight(self, *arguments, **options):
        return self.skirmish("run", *arguments, "--seed", 5, **options).stdout

    def test_bytecode_is_told_by_content_and_plays_the_same(self):
        self.skirmish("compile", "duel.skill", "-o", "looks like.skill")
        self.skirmish("compile", "duel.skill", "--strip", "-o", "stripped")
        self.write("source.skb", DUEL)
        for form in [], ["--json"]:
            for name in "looks like.skill", "stripped", "source.skb":
                self.assertEqual(self.fight(name, *form), self.fight("duel.skill", *form))

    def test_standard_input_takes_both(self):
        self.assertEqual(self.fight("-", input=DUEL), self.fight("duel.skill"))
        piped = self.command("sh", "-c", '"$0" compile - <duel.skill | "$0" run - --seed 5', SKIRMISH)
        self.assertEqual(piped.stdout, self.fight("duel.skill"))
        self.assertIn("<stdin>:1:", self.skirmish("check", "-", input="unit {", status=1).stderr)

    def test_bytecode_carries_its_source(self):
        self.skirmish("compile", "duel.skill")
        self.skirmish("compile", "duel.skill", "--strip", "-o", "stripped.skb")
        lines = [["run", "--seed=5", "--set", "might=20"], ["run", "--seed=5", "-e", "mage cast zap"],
                 ["run", "--seed=5", "--explain"], ["tree"]]
        wanted = [self.skirmish(*line, "duel.skill").stdout for line in lines]
        self.source.unlink()
        self.assertEqual([self.skirmish(*line, "duel.skb").stdout for line in lines], wanted)
        for line, need in zip(lines, ["--set", "-e", "--explain", "tree"]):
            self.assertIn(f"`{need}` needs the source", self.skirmish(*line, "stripped.skb", status=2).stderr)

    def test_bytecode_can_be_stripped_later(self):
        self.skirmish("compile", "duel.skill")
        self.skirmish("compile", "duel.skill", "--strip", "-o", "direct.skb")
        self.skirmish("compile", "duel.skb", "--strip", "-o", "later.skb")
        self.assertEqual((self.folder / "later.skb").read_bytes(), (self.folder / "direct.skb").read_bytes())

    def test_the_bytes_do_not_depend_on_where_the_source_is(self):
        self.write("deep/down/duel.skill", DUEL)
        self.skirmish("compile", "duel.skill")
        self.skirmish("compile", self.folder / "deep/down/duel.skill")
        self.assertEqual((self.folder / "deep/down/duel.skb").read_bytes(), (self.folder / "duel.skb").read_bytes())

    def test_damaged_bytecode_is_refused_by_name(self):
        self.skirmish("compile", "duel.skill")
        self.write("cut.skb", (self.folder / "duel.skb").read_bytes()[:-9])
        for command in "run", "check", "disasm", "tree":
            self.assertIn("cut.skb: ", self.skirmish(command, "cut.skb", status=1).stderr)

    def test_unreadable_files_name_the_cause(self):
        self.assertIn("cannot read absent.skill: No such file", self.skirmish("absent.skill", status=2).stderr)
        self.assertIn("it is a directory", self.skirmish("run", ".", status=2).stderr)
        self.assertIn("did you mean duel.skill?", self.skirmish("run", "duel", status=2).stderr)

    def test_an_endless_file_meets_the_limit(self):
        self.assertIn("64 MiB", self.skirmish("check", "/dev/zero", status=1).stderr)

    def test_an_unclear_encounter_lists_the_choices(self):
        self.write("two.skill", 'encounter bridge { say "over" }\nencounter cave { say "under" }')
        self.skirmish("compile", "two.skill")
        for name in "two.skill", "two.skb":
            self.assertIn("under", self.fight(name, "cave"))
            for choice in [], ["caev"]:
                self.assertRegex(self.skirmish("run", name, *choice, status=2).stderr, "(?s)bridge.*cave")

    @unittest.skipIf(INSTRUMENTED, "sanitizers need more address space")
    def test_fractions_that_outgrow_memory_end_with_a_message(self):
        self.write("huge.skill", "encounter main { measure total = 1000d100 }")
        little_memory = lambda: resource.setrlimit(resource.RLIMIT_AS, (60 << 20, 60 << 20))
        done = self.skirmish("odds", "huge.skill", "--exact", "--max-states", 2000000000, status=3,
                             preexec_fn=little_memory)
        self.assertEqual(done.stderr, "skirmish: error: out of memory\n")

    def test_deep_source_does_not_depend_on_the_stack_limit(self):
        self.write("deep.skill", "encounter e { say " + "(" * 1900 + "41 + d1" + ")" * 1900 + " }")
        small_stack = lambda: resource.setrlimit(resource.RLIMIT_STACK, (256 << 10, 256 << 10))
        self.assertIn("\n42\n", self.fight("deep.skill", preexec_fn=small_stack))


class Writing(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("duel.skill", DUEL)

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def test_never_over_what_is_being_read(self):
        self.write("main.skill", 'import "duel.skill"')
        (self.folder / "link").symlink_to("duel.skill")
        os.link(self.folder / "main.skill", self.folder / "twin")
        before = self.contents()
        for out in "main.skill", "./duel.skill", "link", "twin":
            for line in ["compile", "main.skill", "-o", out], ["run", "main.skill", "--html", out]:
                self.assertIn("will not write over", self.skirmish(*line, status=2).stderr)
        self.command("sh", "-c", '"$0" compile - -o duel.skill <duel.skill', SKIRMISH, status=2)
        self.assertEqual(self.contents(), before)

    def test_never_over_a_script_or_a_spreadsheet(self):
        for name in "b.skill", "B.SKILL", "rules.txt":
            self.write(name, DUEL)
        self.write("wide", DUEL.encode("utf-16"))
        self.write("draft.Skill", "unit {")
        for name in "units.csv", "UNITS.CSV", "units.tsv", "units.xlsx":
            self.write(name, "name,hp\nimp,3\n")
        (self.folder / "near.html").symlink_to("draft.Skill")
        (self.folder / "far.html").symlink_to("near.html")
        (self.folder / "sheet.html").symlink_to("units.csv")
        self.write("1.json", self.skirmish("sim", "duel.skill", "--runs", 2, "--shard", "1/1").stdout)
        before = self.contents()
        lines = [["compile", "duel.skill", "-o"], ["run", "duel.skill", "--html"], ["sim", "duel.skill", "--html"],
                 ["odds", "duel.skill", "--html"], ["merge", "1.json", "--html"]]
        for out in set(before) - {"duel.skill", "1.json"}:
            refusals = [self.skirmish(*line, out, status=2) for line in lines]
            refusals.append(self.skirmish("play", "duel.skill", "--team", "red", input=f"save {out}\n", status=2))
            for done in refusals:
                self.assertRegex(done.stderr, f"will not write over {out}, which is a (script|spreadsheet)")
        self.assertEqual(self.contents(), before)

    def test_an_earlier_output_is_replaced_whatever_its_name(self):
        self.write("blank", "")
        for out in "odd.skill", "odd.csv", "blank":
            self.skirmish("compile", "duel.skill", "-o", out)
            self.skirmish("run", "duel.skill", "--html", out)
            self.skirmish("compile", "duel.skill", "-o", out)
            self.skirmish("check", out)

    def test_a_descriptor_keeps_its_place_in_a_log(self):
        for command in "run --seed 1", "sim --runs 9":
            page = self.skirmish(*command.split(), "duel.skill", "--html", "-").stdout
            for out, redirection in ("/dev/stdout", ">>"), ("/dev/fd/1", ">>"), ("/dev/fd/5", "5>>"):
                log = self.write("log", "earlier\n")
                self.command("sh", "-c", f'"$0" {command} duel.skill --html {out} {redirection}log', SKIRMISH)
                self.assertEqual(log.read_text(), "earlier\n" + page)

    def test_a_closed_pipe_does_not_lose_the_page(self):
        self.write("long.skill", CHATTER.replace("1000000", "20000"))
        self.skirmish("run", "long.skill", "--seed", 1, "--html", "whole")
        process = self.start("run", "long.skill", "--seed=1", "--html", "out")
        process.stdout.close()
        self.assertEqual(process.wait(PATIENCE), -signal.SIGPIPE)
        self.assertEqual(self.contents()["out"], self.contents()["whole"])

    def test_a_failed_compile_or_a_full_disk_leaves_the_earlier_file(self):
        self.write("out", "earlier")
        self.write("broken.skill", "unit {")
        before = self.contents()
        self.skirmish("compile", "broken.skill", "-o", "out", status=1)
        no_room = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        for line in ["compile", "duel.skill", "-o", "out"], ["run", "duel.skill", "--html", "out"]:
            # A coverage build would write its counters under the same limit, and spoil them.
            done = self.skirmish(*line, status=2, preexec_fn=no_room, env={"GCOV_PREFIX": "/dev/null"})
            self.assertIn("cannot write out: ", done.stderr)
        self.assertEqual(self.contents(), before)

    def start(self, *arguments, **options):
        """Returns once the command has begun to write. It then waits on the pipe, which cannot hold all of it."""
        process = subprocess.Popen([SKIRMISH, *arguments], cwd=self.folder, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE, **options)
        self.addCleanup(process.__exit__, None, None, None)
        process.stdout.readline()
        return process

    def test_an_interrupt_leaves_the_earlier_file(self):
        self.write("long.skill", CHATTER)
        self.write("out", "earlier")
        before = self.contents()
        for number in signal.SIGINT, signal.SIGTERM:
            process = self.start("run", "long.skill", "--html", "out",
                                 preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            process.send_signal(number)
            process.communicate(timeout=PATIENCE)
            self.assertEqual(process.returncode, -number)
            self.assertEqual(self.contents(), before)

    def test_a_closed_pipe_ends_quietly(self):
        self.write("long.skill", CHATTER)
        for inherits_ignoring_it in False, True:
            process = self.start("run", "long.skill", restore_signals=not inherits_ignoring_it)
            process.stdout.close()
            self.assertEqual(process.stderr.read(), b"")
            self.assertEqual(process.wait(PATIENCE), -signal.SIGPIPE)

    @unittest.skipUnless(os.path.exists("/dev/full"), "it needs /dev/full")
    def test_full_standard_output_is_an_error(self):
        done = self.command("sh", "-c", '"$0" run duel.skill >/dev/full', SKIRMISH, status=2)
        self.assertIn("cannot write to standard output: No space left", done.stderr)

    def test_links_and_modes_are_kept(self):
        target = self.write("real.skb", "earlier")
        target.chmod(0o640)
        (self.folder / "link.skb").symlink_to("real.skb")
        self.skirmish("compile", "duel.skill", "-o", "link.skb")
        self.skirmish("compile", "duel.skill", umask=0o022)
        self.assertEqual(target.read_bytes(), (self.folder / "duel.skb").read_bytes())
        self.assertEqual([stat.S_IMODE(path.stat().st_mode) for path in (target, self.folder / "duel.skb")],
                         [0o640, 0o644])

    def test_a_named_pipe_is_written_through(self):
        os.mkfifo(self.folder / "pipe")
        self.command("sh", "-c", 'cat pipe >copy & "$0" compile duel.skill -o pipe; wait', SKIRMISH)
        self.skirmish("check", "copy")
        self.assertTrue((self.folder / "pipe").is_fifo())

    def test_a_bad_destination_is_refused_before_the_fight(self):
        for out, cause in ("absent/out.html", "No such file"), (".", "Is a directory"):
            done = self.skirmish("run", "duel.skill", "--html", out, status=2)
            self.assertIn(f"cannot write {out}: {cause}", done.stderr)
            self.assertEqual(done.stdout, "")
