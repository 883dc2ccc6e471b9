"""Walls: the time of a turn with a fifth of the map solid, against open ground"""
import json
import random
import sys

from harness import measure, report

MIXED = "rules { initiative: d20 }"
# Counting the turns takes time, so it is done in a run of its own.
COUNTING = "stat turns\non turn_start { self.turns += 1 }\n"
COUNT = "measure played = sum(units, it.turns) + sum(fallen, it.turns)"


def field(size, side, has_walls, rules="", steps=""):
    """Two armies of `side` soldiers that face each other across a square map."""
    dice = random.Random(1)
    rows = [["#" if has_walls and 3 < x < size - 4 and dice.random() < 0.2 else "." for x in range(size)]
            for _ in range(size)]
    for soldier in range(side):
        row = rows[soldier * size // side]
        row[0], row[-1] = "a", "b"
    drawn = "\n".join("".join(row) for row in rows)
    return f'''{rules}
unit soldier {{ hp: 20; movement: 5; skills: stab }}
skill stab {{ range: 1; damage d8 }}
encounter main {{
  map: """
{drawn}
  """
  team red {{ soldier at "a" }}
  team blue {{ soldier at "b" }}
  fight
  {steps}
}}
'''


def turns_played(bench, size, has_walls, rules, runs):
    script = bench.script("counted", field(size, 25, has_walls, COUNTING + rules, COUNT))
    return json.loads(measure(bench.sim(script, runs)).output)["measures"]["played"]["mean"] * runs


def turn_times(bench, size, runs, *fields):
    """CPU seconds for each turn of 25 against 25, on fields given as (has_walls, rules), without the compiling."""
    scripts = [bench.script(f"field_{i}", field(size, 25, *each)) for i, each in enumerate(fields)]
    timings = bench.best(*(bench.sim(script, count) for script in scripts for count in (runs + 1, 1)))
    return [(full.cpu - start.cpu) / (turns_played(bench, size, *each, runs + 1) - turns_played(bench, size, *each, 1))
            for full, start, each in zip(timings[0::2], timings[1::2], fields)]


def run(bench):
    for size, runs in (64, 100), (256, 20):
        for what, rules in ("team after team", ""), ("turns mixed by initiative", MIXED):
            without, walled = turn_times(bench, size, runs, (False, rules), (True, rules))
            report(f"{size} x {size}, {what} ({walled * 1e6:.1f} us)", f"{walled / without:.2f} x", "<= 3 x",
                   walled / without <= 3)
    [fight] = bench.best(bench.sim(bench.script("large", field(256, 250, True)), 1))
    if json.loads(fight.output)["outcome"]["timeout"]:
        sys.exit("the large armies did not fight to the end")
    report("250 against 250 with walls, within the default work limit", f"{fight.cpu:.2f} s", "finishes", True)
