"""`skirmish test`: its verdicts, what it says of a failure, and its three formats."""
import os

from support import CommandTest

ARENA = """\
skill gamble {
  chance 25% { damage 1d4 }
}
encounter arena {
  team a { me = hero { skills: gamble } }
  team b { dummy = hero { hp: 100 } }
}
"""
HOLDS = 'test "holds": arena { me cast gamble; expect dummy.hp >= 96 }\n'
FAILS = 'test "fails": arena { me cast gamble; expect dummy.hp != 97 }\n'
# Three dice are kept apart until the end, so there are a billion states.
VAST = "let a = d1000; let b = d1000; let c = d1000"


class Verdicts(CommandTest):
    def judge(self, steps, *flags, status=0):
        self.write("game.skill", ARENA + f'test "it": arena {{\n{steps}\n}}\n')
        return self.json("test", "game.skill", *flags, status=status)["tests"][0]

    def test_a_failure_shows_both_sides_its_chance_and_its_rolls(self):
        self.write("game.skill", ARENA + 'test "weak": arena {\n  me cast gamble\n  expect dummy.hp > 90 + 6\n}\n')
        said = self.skirmish("test", "game.skill", status=1).stdout
        self.assertRegex(said, r"game.skill:10:\d+: error: .*96.*96")
        self.assertIn("(1/16)", said)
        self.assertRegex(said, r"a 25% chance comes up +game.skill:2  chance 25% \{ damage 1d4 \}\n +1d4 rolls 4 ")
        self.assertTrue(said.endswith("\n0 passed, 1 failed\n"))

    def test_one_bad_outcome_in_a_million_fails(self):
        test = self.judge("var sixes = 0; repeat 8 { if d6 == 6 { sixes += 1 } }; expect sixes < 8", status=1)
        failure, = test["failures"]
        self.assertEqual((test["method"], failure["kind"], failure["exact_probability"]),
                         ("proved", "expect", "1/1679616"))
        self.assertEqual([roll["outcome"] for roll in failure["rolls"]], [6] * 8)

    def test_the_example_holds_every_roll_of_a_stretch_that_was_worked_out_once(self):
        steps = "repeat 3 { dummy.hp -= max(d6, d6) - min(d4, d4) }; expect dummy.hp > 85"
        failure, = self.judge(steps, status=1)["failures"]
        rolls = [roll["outcome"] for roll in failure["rolls"]]
        self.assertEqual(sum(max(rolls[i:i + 2]) - min(rolls[i + 2:i + 4]) for i in (0, 4, 8)), 15)

    def test_a_long_example_keeps_its_last_rolls(self):
        failure, = self.judge("repeat 30 { damage d2 to dummy }; expect dummy.hp > 40", status=1)["failures"]
        self.assertEqual((failure["earlier_rolls"], len(failure["rolls"])), (18, 12))

    def test_each_way_to_fail_is_listed_with_the_likeliest_first(self):
        failures = self.judge("let die = d6\nsay 1 / (die - 1)\nexpect die < 4", status=1)["failures"]
        self.assertEqual([(failure["kind"], failure["exact_probability"], failure["places"][0]["line"])
                          for failure in failures], [("expect", "1/2", 11), ("error", "1/6", 10)])

    def test_a_mean_must_be_exact(self):
        self.judge("measure harm = 2d6 / 3 expect 7/3")
        failure, = self.judge("measure harm = 2d6 / 3 expect 2.333333333333333", status=1)["failures"]
        self.assertEqual((failure["kind"], failure["measure"], failure["exact_mean"]), ("measure", "harm", "7/3"))

    def test_a_range_includes_its_ends(self):
        self.judge("measure low = d10 == 1 expect 10%..20%; measure high = d10 <= 2 expect 10%..20%")
        failure, = self.judge("measure hit = d20 <= 5 expect 10%..20%", status=1)["failures"]
        self.assertIn("from 10% to 20%, but it is 25%", failure["message"])

    def test_too_many_outcomes_are_sampled(self):
        test = self.judge(f"{VAST}; measure m = a * b - c * a expect 0; expect a + b + c >= 3", "--max-states", 5000)
        self.assertEqual((test["method"], test["runs"]), ("sampled", 20000))

    def test_a_sampled_mean_fails_when_its_interval_misses(self):
        steps = f"{VAST}; measure m = a * b > c * a expect 55%..60%"
        failure, = self.judge(steps, "--max-states", 5000, status=1)["failures"]
        low, high = failure["mean_interval"]
        self.assertTrue(low < 0.4995 < high)
        self.assertAlmostEqual(high - low, 2 * 3.2905 * 0.5 / 20000**0.5, places=4)

    def test_a_sampled_failure_has_rolls_that_really_fail_and_follows_the_seed(self):
        def rolls(*flags):
            failure, = self.judge(f"{VAST}; expect a * b > c * 50", "--max-states", 5000, *flags, status=1)["failures"]
            first, second, third = outcomes = [roll["outcome"] for roll in failure["rolls"]]
            self.assertLessEqual(first * second, third * 50)
            return outcomes

        self.assertEqual(rolls(), rolls())
        self.assertNotEqual(rolls("--seed", 5), rolls("--seed", 6))

    def test_a_small_sample_is_not_ok(self):
        steps = "var total = 0; repeat 2_000_000 { total += d6 }; expect total > 0"
        test = self.judge(steps, "--max-states", 5000)
        self.assertEqual((test["runs"], test["inconclusive"]), (30, True))
        self.assertNotIn("inconclusive", self.judge(f"{VAST}; say a * b + c * a", "--max-states", 5000))
        few = ["test", "game.skill", "--max-states", 5000, "--runs", 400]
        self.assertRegex(self.skirmish(*few, "-q").stdout, r"WEAK  it .*400 runs.* 1 in 100 could be overlooked")
        self.assertIn("# SKIP too few", self.skirmish(*few, "--tap").stdout)

    def test_a_tenth_is_written_as_a_tenth(self):
        self.assertEqual(self.judge("expect d10 > 1", status=1)["failures"][0]["probability"], 0.1)
        self.assertEqual(self.judge("measure m = d5 / 10 expect 1", status=1)["failures"][0]["mean"], 0.3)

    def test_a_failure_found_before_giving_up_stands(self):
        steps = f"chance 1/1_000_000_000 {{ expect false }}; {VAST}; say a * b + c * a"
        failure, = self.judge(steps, "--max-states", 5000, status=1)["failures"]
        self.assertAlmostEqual(failure["least_probability"] * 1e9, 1)

    def test_endless_loops_stop_at_the_work_limit(self):
        for body in ("me.power = -me.power", "me.power = d2"):
            with self.subTest(body):
                failures = self.judge(f"repeat 2_000_000_000 {{ {body} }}", "--max-steps", 5000, status=1)["failures"]
                self.assertEqual({failure["kind"] for failure in failures}, {"limit"})
                self.assertIn("--max-steps", failures[0]["message"])


class Files(CommandTest):
    def test_a_pass_ends_with_the_totals_and_never_says_sampled(self):
        self.write("game.skill", ARENA + HOLDS)
        self.assertTrue(self.skirmish("test", "game.skill").stdout.endswith("holds\n1 passed, 0 failed\n"))
        for flags in ([], ["--json"], ["--tap"]):
            self.assertNotIn("sampled", self.skirmish("test", "game.skill", *flags).stdout)
            self.assertIn("sampled", self.skirmish("test", "game.skill", "--max-states", 1, *flags).stdout)

    def test_directories_are_searched_in_order(self):
        for name in ("rules/b.skill", "rules/a/deep.skill", "rules/.hidden/c.skill", "rules/notes.txt"):
            self.write(name, ARENA + HOLDS)
        os.symlink("..", self.folder / "rules" / "loop")
        files = [test["file"] for test in self.json("test", "rules/")["tests"]]
        self.assertEqual(files, ["rules/a/deep.skill", "rules/b.skill"])

    def test_no_test_is_skipped_in_silence(self):
        for name in "rules/LOUD.SKILL", "rules/.old/draft.skill", "lib/shared.skill", "far/away.skill":
            self.write(name, ARENA + HOLDS)
        self.write("rules/main.skill", 'import "../lib/shared.skill"')
        os.symlink("../far", self.folder / "rules" / "linked")
        os.mkfifo(self.folder / "rules" / "pipe.skill")

        def left_out(*paths):
            report = self.json("test", *paths)
            return report["passed"], [entry["path"].rsplit("/")[-1] for entry in report["left_out"]]

        self.assertEqual(left_out("rules"), (1, ["draft.skill", "linked", "shared.skill", "pipe.skill"]))
        self.assertEqual(left_out("rules", "lib", "far", "rules/.old"), (4, ["pipe.skill"]))
        self.assertIn("left out: rules/linked: it is a link", self.skirmish("test", "rules", "-q").stdout)
        self.assertIn("\n# left out: rules/linked", self.skirmish("test", "rules", "--tap").stdout)
        self.skirmish("compile", "rules/main.skill", "-o", "main.skb")
        self.skirmish("compile", "far/away.skill", "--strip", "-o", "bare.skb")
        self.assertEqual(left_out("far", "main.skb", "bare.skb"), (1, ["bare.skb", "shared.skill"]))

    def test_a_file_that_does_not_compile_is_one_failure_and_the_rest_still_run(self):
        self.write("bad.skill", ARENA + HOLDS + HOLDS.replace("holds", "too") + "skill { ")
        self.write("good.skill", ARENA + HOLDS)
        done = self.skirmish("test", "bad.skill", "good.skill", status=1)
        self.assertTrue(done.stdout.endswith("1 passed, 1 failed\n"))
        self.assertIn("bad.skill:10:", done.stderr)
        broken, = self.json("test", "bad.skill", status=1)["broken_files"]
        self.assertEqual(broken["diagnostics"][0]["severity"], "error")

    def test_a_missing_file_is_wrong_usage(self):
        self.assertIn("absent.skill", self.skirmish("test", "absent.skill", status=2).stderr)

    def test_no_test_to_run_is_a_failure(self):
        self.write("game.skill", ARENA + HOLDS)
        self.skirmish("compile", "game.skill", "--strip", "-o", "game.skb")
        self.assertIn("--strip", self.skirmish("test", "game.skb", status=1).stderr)
        self.assertIn("no test", self.skirmish("test", "-", input=ARENA, status=1).stderr)
        self.assertIn("`zzz`", self.skirmish("test", "game.skill", "--filter", "zzz", status=1).stderr)

    def test_filter_and_quiet(self):
        self.write("game.skill", ARENA + HOLDS + FAILS)
        self.assertNotIn("fails", self.skirmish("test", "game.skill", "--filter", "old").stdout)
        said = self.skirmish("test", "game.skill", "--quiet", status=1).stdout
        self.assertNotIn("holds", said)
        self.assertTrue(said.endswith("1 passed, 1 failed\n"))

    def test_a_title_cannot_forge_a_line_or_a_directive_in_tap(self):
        self.write("game.skill", ARENA + HOLDS + FAILS.replace("fails", r"# TODO\nok 9"))
        lines = self.skirmish("test", "game.skill", "--tap", status=1).stdout.splitlines()
        results = [line for line in lines if not line.startswith("# ")]
        self.assertEqual(results[:2] + results[3:], ["TAP version 13", "ok 1 - game.skill: holds", "1..2"])
        self.assertRegex(results[2], r"^not ok 2 - game.skill: \\# TODO.+ok 9$")
        self.assertEqual(lines[-1], "# 1 passed, 1 failed")
