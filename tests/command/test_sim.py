"""`skirmish sim`: its figures, its seeds, its errors, and how it stops."""
import json
import math
import os
import pty
import re
import shlex
import signal
import subprocess
import unittest

from balance_scripts import DUEL, WithScripts
from support import INSTRUMENTED, PATIENCE, ROOT, SKIRMISH, for_each_file


class Figures(WithScripts):
    def test_outcome_and_rounds(self):
        report = self.json("sim", "duel.skill")
        self.assertEqual((report["encounter"], report["runs"], report["seed"]), ("main", 10000, 1))
        outcome = report["outcome"]
        self.assertAlmostEqual(outcome["wins"]["red"], 2 / 5, delta=0.02)
        self.assertAlmostEqual(sum(outcome["wins"].values()), 1)
        for team, (low, high) in outcome["wins_interval"].items():
            self.assertTrue(low < outcome["wins"][team] < high < low + 0.02)
        self.assertEqual((outcome["draw"], outcome["timeout"], outcome["draw_interval"][0]), (0, 0, 0))
        self.assert_estimates(report["rounds"], "mean", 8 / 5)
        self.assert_estimates(report["measures"]["quick"], "mean", 5 / 8)

    def test_units_and_skills_add_up(self):
        report = self.json("sim", "duel.skill", "--runs", 2000)
        red = report["outcome"]["wins"]["red"]
        ann, bob = report["units"]
        self.assertEqual((ann["name"], ann["team"], ann["survival"]), ("ann", "red", red))
        self.assertAlmostEqual(ann["hp"]["mean"], 10 * red)
        self.assertAlmostEqual(ann["damage_dealt"]["mean"], 20 * red)
        self.assertEqual(ann["damage_dealt"], bob["damage_taken"])
        jab = next(skill for skill in report["skills"] if skill["name"] == "jab")
        self.assertEqual(jab["casts"], round(2000 * report["rounds"]["mean"]))
        self.assertEqual((jab["successes"], jab["damage"]), (round(2000 * red), round(2000 * red * 20)))
        self.assert_estimates(jab, "success_rate", 1 / 4)

    def test_healing_and_the_parts_of_a_complex_skill(self):
        self.write("parts.skill", """
            skill stab { damage 7 }
            skill lunge { cast stab }
            skill drain { cast lunge; damage 1; heal 3 to self }
            encounter main {
              team red { ann = hero { skills: drain } }
              team blue { bob = hero }
              ann.hp = 10
              repeat 2 { ann cast drain on bob }
            }""")
        report = self.json("sim", "parts.skill", "--runs", 10)
        self.assertEqual({skill["name"]: (skill["casts"], skill["damage"]) for skill in report["skills"]},
                         {"stab": (20, 140), "lunge": (20, 140), "drain": (20, 160)})
        ann = report["units"][0]
        self.assertEqual((ann["healing_given"]["mean"], ann["healing_received"]["mean_interval"]), (6, [6, 6]))
        self.assertNotIn("outcome", report)

    def test_draws_timeouts_and_battles_without_a_fight(self):
        steps = "choose { 1: { damage 99 to units; fight }; 2: fight for 1 turn; 1: { } }"
        outcome = self.json("sim", "duel.skill", "--set", "aim=0", "--set", "dodge=1", "-e", steps)["outcome"]
        for key, truth in {"draw": 1 / 4, "timeout": 1 / 2, "no_fight": 1 / 4}.items():
            self.assert_estimates(outcome, key, truth)

    def test_a_skill_that_is_never_cast_is_pointed_out_but_a_passive_is_not(self):
        self.assertEqual(self.json("sim", "duel.skill")["never_cast"], [{"name": "meteor", "reason": "cost"}])
        self.assertIn("meteor was known but never cast: cannot pay the cost", self.skirmish("sim", "duel.skill").stdout)
        self.assertEqual(self.json("sim", "duel.skill", "--set", "ann.mana=9")["never_cast"],
                         [{"name": "jab", "reason": None}, {"name": "hook", "reason": None}])

    def test_cast_any_tells_which_check_refused(self):
        self.write("any.skill", """
            skill finish { when: target.hp < 0; damage 1 }
            encounter main { rounds: 2; team red { ann = hero { skills: finish } }; team blue { bob = hero } }""")
        self.assertEqual(self.json("sim", "any.skill", "--runs", 5)["never_cast"], [{"name": "finish", "reason": "condition"}])

    def test_a_measure_with_too_many_values_shares_bins_and_keeps_its_mean(self):
        share = self.json("sim", "duel.skill")["measures"]["share"]
        self.assertLessEqual(len(share["distribution"]), 4096)
        self.assertTrue(any("up_to" in bar for bar in share["distribution"]))
        self.assertAlmostEqual(sum(bar["probability"] for bar in share["distribution"]), 1)
        self.assert_estimates(share, "mean", 500.5 * sum(1 / side for side in range(1, 1000)) / 999)

    def test_the_text_has_a_histogram(self):
        text = self.skirmish("sim", "dice.skill").stdout
        self.assertRegex(text, r"harm: mean [67]\.\d\d ±0\.0[56]\n")
        self.assertRegex(text, r"\n +7 +1[67]\.\d% +█{30}\n")

    @for_each_file(ROOT / "tests" / "bench" / f"{name}.c" for name in ("brawl", "field", "nested"))
    def test_agrees_with_the_peer_in_c(self, source):
        self.command(*shlex.split(os.environ.get("CC", "cc")), "-O1", source, "-o", "peer")
        peer = json.loads(self.command(self.folder / "peer", 40000).stdout)
        report = self.json("sim", source.with_suffix(".skill"), "--runs", 3000 if INSTRUMENTED else 10000)
        for team, rate in peer["wins"].items():
            error = math.sqrt(rate * (1 - rate) * (1 / peer["runs"] + 1 / report["runs"]))
            self.assertAlmostEqual(report["outcome"]["wins"][team], rate, delta=4 * error)
        self.assert_estimates(report["rounds"], "mean", peer["rounds"])


class Seeds(WithScripts):
    def test_any_number_of_jobs_gives_the_same_bytes(self):
        for work in (["--runs", 6001], ["--precision", "1%"], ["--runs", 3]):
            reports = {self.skirmish("sim", "duel.skill", *work, "--jobs", jobs, "--json").stdout for jobs in (1, 2, 7)}
            self.assertEqual(len(reports), 1)

    def test_bytecode_gives_the_same_bytes(self):
        self.skirmish("compile", "duel.skill", "--strip")
        self.assertEqual(*(self.skirmish("sim", name, "--json", "--runs", 500).stdout for name in ("duel.skill", "duel.skb")))

    def test_neighbouring_seeds_share_no_battles(self):
        def shares(seed):
            report = self.json("sim", "dice.skill", "-e", "measure drawn = random(1, 1_000_000_000_000)", "--runs", 200, "--seed", seed)
            return {bar["value"] for bar in report["measures"]["drawn"]["distribution"]}

        self.assertEqual(len(shares(0) | shares(1) | shares(2) | shares(2 ** 64 - 1)), 800)

    def test_a_typical_seed_replays_a_win_of_median_length(self):
        slow = ["--set", "aim=10%", "--set", "dodge=90%"]
        seeds = self.json("sim", "duel.skill", *slow, "--seed", 77)["outcome"]["typical_seeds"]
        self.assertIsNone(seeds["draw"])
        for team, seed in seeds["wins"].items():
            self.assertLess(seed, 2 ** 53)
            told = self.skirmish("run", "duel.skill", *slow, "--seed", seed).stdout
            self.assertRegex(told, rf"{team} wins")
            self.assertEqual(re.findall(r"Round (\d+)", told)[-1], "4")


class Precision(WithScripts):
    def test_it_runs_until_the_rates_are_that_tight_and_no_longer(self):
        report = self.json("sim", "duel.skill", "--precision", "0.5%")
        for low, high in report["outcome"]["wins_interval"].values():
            self.assertTrue(0.0095 < high - low <= 0.01)
        self.assertEqual(report, self.json("sim", "duel.skill", "--runs", report["runs"]))

    def test_both_ends_of_a_lopsided_interval_are_within_it(self):
        sure = ["sim", "duel.skill", "--set", "aim=1", "--precision", "0.2%"]
        self.assertLessEqual(self.json(*sure)["outcome"]["wins_interval"]["blue"][1], 0.002)
        self.assertRegex(self.skirmish(*sure).stdout, r"blue wins +0% +±0\.2\b")

    def test_the_printed_range_covers_the_interval(self):
        for aim, runs in ("1", 100), ("97%", 30), ("1%", 300), ("25%", 7), ("25%", 2000):
            line = ["sim", "duel.skill", "--set", f"aim={aim}", "--runs", runs]
            report, text = self.json(*line), self.skirmish(*line).stdout
            cases = [(f"{team} wins", 100, interval) for team, interval in report["outcome"]["wins_interval"].items()]
            cases += [("quick: true in", 100, report["measures"]["quick"]["mean_interval"]),
                      ("share: mean", 1, report["measures"]["share"]["mean_interval"])]
            for label, scale, (low, high) in cases:
                shown, margin = map(float, re.search(label + r" +([\d.]+)%? +±([\d.]+)", text).groups())
                needed = max(shown - scale * low, scale * high - shown)
                self.assertTrue(needed - 1e-9 <= margin <= needed + 0.1, (label, shown, margin, low, high))

    def test_a_later_point_that_falls_short_is_named(self):
        done = self.skirmish("sim", "duel.skill", "--precision", "1%", "--runs", 1000, "--sweep", "aim=0..0.5:0.5", "-e", "fight")
        self.assertIn("short of --precision, first at aim=0.5", done.stderr)

    def test_runs_is_its_ceiling(self):
        done = self.skirmish("sim", "duel.skill", "--precision", "0.01%", "--runs", 2500, "--json")
        self.assertEqual(json.loads(done.stdout)["runs"], 2500)
        self.assertIn("short of --precision", done.stderr)

    def test_with_no_rate_it_says_so(self):
        self.assertIn("no win rate", self.skirmish("sim", "dice.skill", "--precision", "1%").stderr)


class Settings(WithScripts):
    def setUp(self):
        super().setUp()
        self.write("spare.skill", DUEL + "const spare = 1; unit ogre { hp: 90 }; item pike: spear { power: 5 }")

    def warnings(self, command, *arguments):
        return re.findall(r"warning: (--.*) cannot change", self.skirmish(command, "spare.skill", *arguments).stderr)

    def test_one_that_cannot_change_the_encounter_gets_a_warning(self):
        settings = ["--set=ogre.hp=1", "--set=aim=1", "--set=spare=3", "--set=aim=1/2", "--set=bob.hp=20"]
        for line in ["sim", "--runs=1"], ["odds", "-e", "fight"], ["run"], ["compile"], ["sim", "--runs=1", "--sweep=ann.hp=1..2"]:
            self.assertEqual(self.warnings(*line, *settings), ["--set ogre.hp=1", "--set aim=1", "--set spare=3"])
        self.assertEqual(self.warnings("run", "-q", *settings), [])

    def test_so_does_a_sweep(self):
        for sweeps in ["pike.power=1..3"], ["pike.power=1..3", "ann.hp=1..2"], ["ann.hp=1..2", "pike.power=1..3"]:
            self.assertEqual(self.warnings("sim", "--runs=1", *(f"--sweep={sweep}" for sweep in sweeps)), ["--sweep pike.power=1..3"])

    def test_one_that_matters_at_some_point_gets_none(self):
        steps = "if spare == 2 { damage aim * 100 to ann }"
        self.assertEqual(self.warnings("odds", "-e", steps, "--set", "aim=5%", "--sweep", "spare=1..3"), [])

    def test_adding_to_a_value_is_refused_with_no_offer_of_something_else(self):
        for sign in "+-*/":
            said = self.skirmish("sim", "duel.skill", "--set", f"ann.hp{sign}=10", status=2).stderr
            self.assertIn(f"cannot change one with `{sign}=`", said)
            self.assertNotIn("hp=10", said)


class Errors(WithScripts):
    def replay(self, message):
        (command,) = re.findall(r"^  skirmish (run .*)", message, re.M)
        return self.skirmish(*shlex.split(command), status=3)

    def test_an_error_is_counted_and_its_seed_replays_it(self):
        done = self.skirmish("sim", "risky.skill", "--json", status=3)
        report = json.loads(done.stdout)
        (error,) = report["errors"]
        self.assertEqual((error["file"], error["line"]), ("risky.skill", 3))
        self.assert_estimates(error, "probability", 1 / 10)
        self.assertAlmostEqual(error["probability"] + report["outcome"]["wins"]["red"], 1)
        self.assertRegex(done.stderr, r"risky.skill:3:\d+: error: division by zero")
        self.assertIn(f"--seed {error['seed']}", done.stderr)
        self.assertIn("division by zero", self.replay(done.stderr).stderr)

    def test_the_replay_keeps_settings_and_steps(self):
        self.write("it's here.skill", (self.folder / "risky.skill").read_bytes())
        done = self.skirmish("sim", "it's here.skill", "--sweep", "sides=500..501", "-e", 'say "don\'t"; fight', status=3)
        self.assertIn("division by zero", self.replay(done.stderr).stderr)

    def test_every_battle_may_fail(self):
        for form in ([], ["--csv"], ["--html", "report.html"], ["--sweep", "ann.hp=1..2", "--html", "report.html"]):
            done = self.skirmish("sim", "risky.skill", "--set", "sides=1", "--runs", 20, *form, status=3)
            self.assertIn("20 of 20 battles", done.stderr)
            self.assertNotIn("nan", done.stdout)
        self.assertIsNone(self.json("sim", "risky.skill", "--set", "sides=1", "--runs", 20, status=3)["rounds"]["mean"])

    def test_a_battle_that_never_ends_stops_the_simulation_at_the_same_seed(self):
        steps = "chance 1% { repeat 1_000_000_000 { dummy.hp = d6 } }"
        arguments = ["sim", "dice.skill", "-e", steps, "--max-steps", 10000, "--runs", 10 ** 9]
        alone, shared = (self.skirmish(*arguments, "--jobs", jobs, status=3) for jobs in (1, 5))
        self.assertEqual((alone.stdout, alone.stderr), ("", shared.stderr))
        self.assertIn("--max-steps", self.replay(alone.stderr).stderr)

    def test_the_work_limit_stops_the_simulation_wherever_it_is_met(self):
        """One of these limits is met by a call, which has yet to pay."""
        self.write("endless.skill", f"""
            skill churn {{ {"self.power = d6; " * 40} }}
            encounter main {{ team red {{ a = hero {{ skills: churn }} }}; repeat 1_000_000_000 {{ a cast churn on a }} }}""")
        self.skirmish("compile", "endless.skill", "--no-optimise", "--strip", "-o", "endless.skb")
        for limit in range(1000, 1060, 3):
            self.assertEqual(self.skirmish("sim", "endless.skb", "--runs", 3, "--max-steps", limit, status=3).stdout, "")


class LongRuns(WithScripts):
    def interrupt(self, *arguments):
        """Presses Ctrl-C once the progress bar has counted some battles, and returns the output."""
        screen, errors = pty.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen([SKIRMISH, "sim", "duel.skill", "--runs", str(10 ** 12), *arguments], cwd=self.folder,
                              stdout=subprocess.PIPE, stderr=errors, env={**os.environ, "TERM": "xterm"}) as process:
            os.close(errors)
            try:
                shown = b""
                while not re.search(rb"% +[1-9][\d,]* battles", shown):
                    shown += os.read(screen, 4096)
                process.send_signal(signal.SIGINT)
                output, _ = process.communicate(timeout=PATIENCE)
            finally:
                process.kill()
        self.assertEqual(process.returncode, 130)
        return output.decode()

    def test_ctrl_c_reports_what_it_has(self):
        report = json.loads(self.interrupt("--json"))
        self.assertTrue(report["interrupted"])
        self.assertTrue(0 < report["runs"] < 10 ** 12)
        self.assertAlmostEqual(sum(report["outcome"]["wins"].values()), 1)

    def test_ctrl_c_in_a_sweep_still_writes_the_page(self):
        for sweeps in (["--sweep", "ann.hp=1..3"], ["--sweep", "ann.hp=1..3", "--sweep", "bob.hp=1..3"]):
            text = self.interrupt(*sweeps, "--html", "report.html")
            page = (self.folder / "report.html").read_text("utf-8")
            self.assertTrue(page.endswith("</html>\n"))
            for report in text, page:
                self.assertRegex(report, "interrupted with [28] to go")
                self.assertNotRegex(report, "throughout|most even")

    def test_an_interrupted_shard_is_not_merged(self):
        self.assertIn("interrupted", self.skirmish("merge", "-", input=self.interrupt("--shard", "1/1"), status=1).stderr)

    def test_a_pipe_gets_no_progress_bar(self):
        self.assertEqual(self.skirmish("sim", "duel.skill").stderr, "")

    @unittest.skipIf(INSTRUMENTED, "a sanitizer holds freed memory back")
    def test_memory_does_not_grow_with_the_runs(self):
        def peak_kilobytes(runs):
            with subprocess.Popen([SKIRMISH, "sim", "duel.skill", "--runs", str(runs), "--jobs", "1"], cwd=self.folder,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
                self.assertIn(f"{runs:,} battles".encode(), process.stdout.read())
                return os.wait4(process.pid, 0)[2].ru_maxrss

        self.assertLess(peak_kilobytes(2_000_000), peak_kilobytes(20_000) + 2048)
