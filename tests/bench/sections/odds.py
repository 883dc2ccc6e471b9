"""Exact odds and best play"""
import json
import sys

from harness import HERE, Bench, measure, report

TOLERANCE = "--tolerance 0.00000001"
SCATTER = "party.skill --set SIZE=2 --set SCATTER=true --set HP=20"
# Each with the CPU seconds that it should stay under, or 0.
CASES: list[tuple[str, str, int]] = [
    ("a barrage, in fractions", "barrage.skill --exact", 0),
    ("100d100, in fractions", "hundred_dice.skill --exact", 0),
    ("Risk", "risk.skill", 0),
    ("Risk, in fractions", "risk.skill --exact", 0),
    ("3 against 3", "party.skill", 0),
    ("3 against 3, with a tolerance", f"party.skill {TOLERANCE}", 1),
    ("4 against 4", "party.skill --set SIZE=4", 0),
    ("4 against 4, with a tolerance", f"party.skill --set SIZE=4 {TOLERANCE}", 3),
    ("2 against 2, d20 initiative", "party.skill initiative --set SIZE=2", 0),
    ("2 against 2, d20 initiative, with a tolerance", f"party.skill initiative --set SIZE=2 {TOLERANCE}", 0),
    ("2 against 2, random targets, 20 hp, with a tolerance", f"{SCATTER} {TOLERANCE}", 0),
]
PIG = {2: 6 / 7, 6: 0.7741935484, 30: 0.5679147445}


def run(bench: Bench) -> None:
    def command(words: str) -> list[object]:
        file, *flags = words.split()
        return [bench.skirmish, "odds", HERE / "odds" / file, "--json", *flags]

    for what, words, limit in CASES:
        seconds = bench.best(command(words))[0].cpu
        report(what, f"{seconds:.2f} s", f"< {limit} s" if limit else "", not limit or seconds < limit)
    for goal, expected in PIG.items():
        timing = measure(command(f"pig.skill --set GOAL={goal} --best early --best late"))
        chance = json.loads(timing.output)["outcome"]["wins"]["early"]
        if abs(chance - expected) > 1e-10:
            sys.exit(f"the first player should win {expected:.10f} of Pig to {goal}, not {chance:.10f}")
        report(f"Pig to {goal}, both at their best, in {timing.cpu:.2f} s", f"{chance:.10f}", f"{expected:.9f}", True)
