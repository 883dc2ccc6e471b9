"""Properties of random programs. SKIRMISH_SEEDS=100..2000 tries others; random_programs.py prints one by its seed."""
import json
import math
import os
from collections import Counter, defaultdict
from fractions import Fraction

from random_programs import random_program
from support import BUILD, CommandTest

FIRST, LAST = map(int, os.environ.get("SKIRMISH_SEEDS", "0..23").split(".."))
SEEDS = range(FIRST, LAST + 1)
MEASURES = ("total", "fact", "victory", "strength")
OUTCOMES = {"0": "none", "3": "draw", "4": "timeout"}  # by sk_outcome
MOST_PATHS = 3000
MOST_STATES = 50_000
RUNS = 1000


def distributions(report):
    """All that an odds report says, as {result: {value: probability}}, without what cannot happen."""

    def shares(spread):
        return {Fraction(share.get("fraction", share["value"])): Fraction(share["probability"])
                for share in spread["distribution"]}

    errors = sum(Fraction(error["probability"]) for error in report["errors"])
    outcome = dict(report.get("outcome", {"wins": {}, "no_fight": 1 - errors}))
    outcome["none"] = outcome.pop("no_fight", 0)
    endings = {**outcome.pop("wins"), **outcome, "error": errors}
    results = {"outcome": {ending: Fraction(chance) for ending, chance in endings.items() if Fraction(chance)},
               "rounds": shares(report["rounds"]),
               **{unit["name"]: shares(unit["hp"]) for unit in report["units"]},
               **{name: shares(spread) for name, spread in report["measures"].items()}}
    return {name: shares for name, shares in results.items() if shares}


def enumerated(listing, units):
    """The same, from the lines of tests/unit/enumerate.c."""
    results = defaultdict(Counter)
    for line in listing.splitlines():
        chance, outcome, *rest = line.split()
        results["outcome"]["error" if outcome == "error" else OUTCOMES.get(outcome, rest[0])] += Fraction(chance)
        for name, value in zip(("rounds", *units, *MEASURES), rest[1:]):
            results[name][Fraction(value)] += Fraction(chance)
    return {name: dict(shares) for name, shares in results.items()}


class Properties(CommandTest):
    def for_each_program(self, check, least_share=1.0):
        """`check` returns False for a program that is too large for it, which only so many may be."""
        checked = 0
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.write("game.skill", random_program(seed))
                checked += check(seed) is not False
        self.assertGreaterEqual(checked, len(SEEDS) * least_share)

    def events(self, file, seed, *flags):
        done = self.skirmish("run", file, "--json", "--seed", seed, *flags, status=None)
        self.assertIn(done.returncode, (0, 3), done.stderr)
        return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]

    def odds(self, *flags):
        done = self.skirmish("odds", "game.skill", "--json", "--quiet", "--max-states", MOST_STATES, *flags,
                             status=None)
        self.assertIn(done.returncode, (0, 3), done.stderr)
        if done.stdout:
            return json.loads(done.stdout)
        self.assertIn("--max-states", done.stderr)
        return None

    def test_optimising_changes_no_event_and_no_error(self):
        def check(seed):
            for dice in (seed, seed + 1000):
                self.assertEqual(self.events("game.skill", dice), self.events("game.skill", dice, "--no-optimise"))

        self.for_each_program(check)

    def test_optimising_changes_no_total_of_many_battles(self):
        def totals(*flags):
            self.skirmish("compile", "game.skill", "-o", "game.skb", *flags)
            report = json.loads(self.skirmish("sim", "game.skb", "--json", "--runs", 100, status=None).stdout)
            # The optimiser may find that a skill is out of reach, and then it is not listed.
            cast = [skill for skill in report["skills"] if skill["casts"] or skill["refusals"]]
            return {**report, "skills": cast, "never_cast": None}

        self.for_each_program(lambda seed: self.assertEqual(totals(), totals("--no-optimise")))

    def test_explaining_never_changes_the_fight(self):
        def deeds(status, events):
            """Explaining adds traces, refusals, and a place to each event."""
            return status, [{key: value for key, value in event.items() if key != "place"}
                            for event in events if not event["event"].startswith(("trace", "refusal"))]

        def check(seed):
            explained, plain = self.events("game.skill", seed, "--explain"), self.events("game.skill", seed)
            self.assertNotEqual(explained, plain)
            self.assertEqual(deeds(*explained), deeds(*plain))

        self.for_each_program(check)

    def test_bytecode_plays_as_its_source_does(self):
        def check(seed):
            self.skirmish("compile", "game.skill", "-o", "game.skb")
            self.assertEqual(self.events("game.skb", seed), self.events("game.skill", seed))

        self.for_each_program(check)

    def test_odds_sum_to_one_and_agree_with_an_enumeration_of_unoptimised_code(self):
        def check(seed):
            report = self.odds("--exact")
            if not report:
                return False
            results = distributions(report)
            finished = 1 - results["outcome"].get("error", 0)
            for name, shares in results.items():
                self.assertEqual(sum(shares.values()), 1 if name == "outcome" else finished, name)
            self.skirmish("compile", "game.skill", "--no-optimise", "-o", "plain.skb")
            listing = self.command(BUILD / "tests" / "unit" / "enumerate", "plain.skb", MOST_PATHS, status=None)
            if listing.returncode == 3:
                return False
            self.assertEqual(listing.returncode, 0, listing.stderr)
            return self.assertEqual(results, enumerated(listing.stdout, [unit["name"] for unit in report["units"]]))

        self.for_each_program(check, least_share=0.25)

    def test_odds_agree_with_sim(self):
        covered = []

        def check(seed):
            report = self.odds()
            if not report:
                return False
            sample = json.loads(self.skirmish("sim", "game.skill", "--json", "--runs", RUNS, "--seed", seed,
                                              status=None).stdout)
            rates = [(sum(error["probability"] for error in report["errors"]),
                      sum(error["probability"] for error in sample["errors"]), None)]
            rates += [(unit["survival"], seen["survival"], seen["survival_interval"])
                      for unit, seen in zip(report["units"], sample["units"])]
            if "outcome" in report and "outcome" in sample:
                wins, seen = report["outcome"]["wins"], sample["outcome"]
                rates += [(wins[team], seen["wins"][team], seen["wins_interval"][team]) for team in wins]
            if not report["errors"]:
                seen = sample["measures"]["fact"]
                rates.append((report["measures"]["fact"]["mean"], seen["mean"], seen["mean_interval"]))
                self.assert_near(report["measures"]["total"], sample["measures"]["total"]["mean"])
                self.assert_near(report["rounds"], sample["rounds"]["mean"])
                for unit, seen in zip(report["units"], sample["units"]):
                    self.assert_near(unit["hp"], seen["hp"]["mean"])
            for chance, rate, interval in rates:
                self.assert_near({"mean": chance, "distribution": [{"value": 0, "probability": 1 - chance},
                                                                   {"value": 1, "probability": chance}]}, rate)
                if interval and 0.01 < chance < 0.99:
                    covered.append(interval[0] <= chance <= interval[1])
            return True

        self.for_each_program(check, least_share=0.4)
        self.assertGreaterEqual(sum(covered), 0.8 * len(covered), "the 95% intervals miss too often")

    def assert_near(self, spread, sampled_mean):
        """By Bernstein's inequality, a true sample is further off than this less than once in a million times."""
        mean, shares = spread["mean"], spread["distribution"]
        variance = sum(max(share["probability"], 0) * (share["value"] - mean) ** 2 for share in shares)
        reach = max(abs(share["value"] - mean) for share in shares)
        strictness = math.log(2e6) / RUNS
        bound = math.sqrt(2 * variance * strictness) + 2 / 3 * reach * strictness
        self.assertLessEqual(abs(sampled_mean - mean), bound + 1e-9 * (abs(mean) + 1))
