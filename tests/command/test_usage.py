"""The command line itself: help, suggestions, values, completion, and a man page that keeps in step with them."""
import re

from support import ROOT, SKIRMISH, CommandTest, needs

COMMANDS = "run check test odds sim tune compare merge play repl tree compile disasm fmt lsp".split()
TWO_ENCOUNTERS = """
    encounter bridge { team red { hero }; team blue { archer } }
    encounter cave { team red { hero } }
"""


class Help(CommandTest):
    def flags(self, command):
        return re.findall(r"^  (?:-\w,| {3}) (--[\w-]+)", self.skirmish(command, "--help").stdout, re.M)

    def test_the_overview_lists_every_command(self):
        overview = self.skirmish("--help").stdout
        self.assertEqual(re.findall(r"^  (\w+)  +[A-Z]", overview, re.M), COMMANDS)
        self.assertEqual(self.skirmish("help").stdout, overview)
        self.assertEqual(self.skirmish(status=2).stderr, overview)

    def test_every_command_has_an_example_that_uses_its_own_flags(self):
        for command in COMMANDS:
            page = self.skirmish(command, "--help").stdout
            examples = page[page.index("\nExample"):]
            self.assertIn(f"  skirmish {command} ", examples)
            self.assertLessEqual(set(re.findall(r"--[\w-]+", examples)), set(self.flags(command)))
            self.assertEqual(self.skirmish("help", command).stdout, page)

    def test_version(self):
        self.assertRegex(self.skirmish("--version").stdout, r"^skirmish \d+\.\d+\.\d+\n$")

    def test_the_man_page_has_every_command_and_flag_and_no_other(self):
        page = (ROOT / "man" / "skirmish.1").read_text().replace("\\-", "-")
        section = lambda title: page.split(f"\n.SH {title}\n")[1].split("\n.SH ")[0]
        usages = [re.search(r"skirmish (.*) \[OPTION", self.skirmish(command, "-h").stdout)[1] for command in COMMANDS]
        self.assertEqual(re.findall(r"^\.SS (.*)", section("COMMANDS"), re.M), usages)

        shorthand = {"all": COMMANDS,
                     "all but merge, fmt, lsp": [command for command in COMMANDS if command not in ("merge", "fmt", "lsp")]}
        documented, offered = {}, {}
        for entry in section("OPTIONS").split(".TP\n")[1:]:
            owners = re.search(r"^For: (.*)\.$", entry, re.M)[1]
            documented[re.search(r"--[\w-]+", entry)[0]] = shorthand.get(owners, owners.split(", "))
        for command in COMMANDS:
            for flag in self.flags(command):
                offered.setdefault(flag, []).append(command)
        self.assertEqual(documented, offered)


class Mistakes(CommandTest):
    def refused(self, line, *words):
        done = self.skirmish(*line.split(), status=2)
        self.assertEqual(done.stdout, "")
        for word in words:
            self.assertIn(word, done.stderr)

    def test_near_misses_get_a_suggestion(self):
        self.refused("rnu a.skill", "`rnu`", "skirmish run")
        self.refused("simulate a.skill --runs 5", "skirmish sim")
        self.refused("run a.skill --sed 3", "`--sed`", "did you mean `--se")
        self.refused("run a.skill --colour=never", "`--color`")
        self.refused("run a.skill --no-optimize", "`--no-optimise`")
        self.refused("odds a.skill -exact", "`--exact`")

    def test_far_misses_point_to_the_help(self):
        self.refused("xyzzy", "skirmish --help")
        self.refused("run a.skill --xyzzy", "skirmish run --help")
        self.refused("check a.skill --allow xyzzy", "no warning named `xyzzy`")

    def test_a_flag_of_another_command_names_that_command(self):
        self.refused("run a.skill --csv", "`run` has no option --csv", "odds, sim, tune, compare, merge")

    def test_operands_are_counted(self):
        self.refused("run", "needs a file", "skirmish run FILE [ENCOUNTER]")
        self.refused("run a.skill duel extra", "`extra`")

    def test_bad_values_say_what_is_wanted(self):
        for flag, values in {"--seed": ["-1", "x", "1.5", "18446744073709551616"], "--runs": ["0", "1e3", "9" * 30],
                             "--jobs": ["0", "100000"], "--shard": ["0/2", "3/2", "1", "1/2/3"],
                             "--precision": ["0%", "100%", "5", "nan", "%"], "--color": ["blue"],
                             "--set": ["power", "=3", "power="]}.items():
            for value in values:
                self.refused(f"sim a.skill {flag} {value}", f"{flag} takes ", f"not `{value}`")

    def test_missing_and_surplus_values(self):
        self.refused("run a.skill --seed", "--seed N")
        self.refused("run a.skill --html --json", "--html OUT")
        self.refused("run a.skill --json=yes", "takes no value")
        self.refused("run a.skill -e fight -e fight", "only once")

    def test_two_formats_cannot_share_standard_output(self):
        self.refused("sim a.skill --json --csv", "--json", "--csv")
        self.refused("run a.skill --json --html -", "standard output")

    def test_what_was_typed_is_echoed_safely(self):
        self.refused("run a.skill --\x1b[2J", "--\\x1b[2J")


class Forms(CommandTest):
    def test_flags_go_anywhere_and_run_is_implied(self):
        self.write("a.skill", "encounter e { say d1000 }")
        self.write("-odd", "encounter e { say d1000 }")
        usual = self.skirmish("run", "a.skill", "--seed", 1000).stdout
        for line in "a.skill --seed 1000", "--seed=1_000 run a.skill e", "--seed 1000 a.skill", "run --seed 1000 -- -odd":
            self.assertEqual(self.skirmish(*line.split()).stdout, usual)

    def test_a_script_can_be_a_program(self):
        script = self.write("fight", f'#!{SKIRMISH}\nencounter e {{ say "it runs" }}\n')
        script.chmod(0o755)
        self.assertIn("it runs", self.command(script, "--seed", 1).stdout)


@needs("bash")
class Completion(CommandTest):
    def complete(self, *words):
        """`words` are split as bash would split them. Returns the candidates, and FILES where paths would be offered."""
        script = """source "$0"; compopt() { echo FILES; }; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _skirmish
                    printf '%s\\n' "${COMPREPLY[@]}" """
        return self.command("bash", "-c", script, ROOT / "src/cli/completion/skirmish", SKIRMISH, *words).stdout.split()

    def test_commands_flags_and_values(self):
        self.assertEqual(self.complete(""), COMMANDS)
        self.assertEqual(self.complete("c"), ["check", "compare", "compile"])
        self.assertEqual(self.complete("check", "--s"), ["--strict", "--set"])
        self.assertEqual(self.complete("run", "--color", "a"), ["auto", "always"])
        self.assertEqual(self.complete("run", "--color", "=", "n"), ["never"])
        self.assertEqual(self.complete("run", "--color", "="), ["auto", "always", "never"])
        self.assertEqual(self.complete("run", "--seed", ""), [])
        self.assertEqual(self.complete("check", "--allow", ""),
                         self.skirmish("check", "-h").stdout.split("Warnings:")[1].split("Example")[0].split())

    def test_paths(self):
        for words in ["run", ""], ["check", "a.skill", ""], ["run", "a.skill", "--html", ""], ["./"]:
            self.assertEqual(self.complete(*words), ["FILES"])

    def test_encounters_and_teams_come_from_the_file(self):
        self.write("two parts.skill", TWO_ENCOUNTERS)
        self.write("broken.skill", "encounter {")
        self.assertEqual(self.complete("sim", "--set", "a", "=", "1", "two\\ parts.skill", ""), ["bridge", "cave"])
        self.assertEqual(self.complete("play", "two\\ parts.skill", "bridge", "--team", "b"), ["blue"])
        self.assertEqual(self.complete("run", "broken.skill", ""), [])
