"""Maps: the time of a turn with a fifth of the cells solid against open ground, and on hexes against squares"""
import json
import random
import sys

from harness import HERE, measure, report

MIXED = "rules { initiative: d20 }"
HEX = "rules { grid: hex }"
# Counting the turns takes time, so it is done in a run of its own.
COUNTING = "stat turns\non turn_start { self.turns += 1 }\n"
COUNT = "measure played = sum(units, it.turns) + sum(fallen, it.turns)"


def field(size, side, has_walls, rules=""):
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
}}
'''


def laying(size, terrain):
    """Each turn ends by putting a terrain on a random cell, or taking it off, which keeps it on a fifth of them."""
    return f"""terrain ash {{ symbol: "%" }}
on turn_end {{
  let spot = (3 + d{size - 8}, d{size} - 1)
  try {{ chance 20% {{ lay {terrain} at spot }} else {{ lay floor at spot }} }}
}}"""


def turns_played(bench, text, runs):
    before, _, after = text.rpartition("  fight\n")
    script = bench.script("counted", f"{COUNTING}{before}  fight\n  {COUNT}\n{after}")
    return json.loads(measure(bench.sim(script, runs)).output)["measures"]["played"]["mean"] * runs


def compare(bench, what, runs, texts, most):
    """Reports the CPU time for each turn of the second script against the first, without the compiling."""
    scripts = [bench.script(f"field_{i}", text) for i, text in enumerate(texts)]
    timings = bench.best(*(bench.sim(script, count) for script in scripts for count in (runs + 1, 1)))
    first, second = ((full.cpu - start.cpu) / (turns_played(bench, text, runs + 1) - turns_played(bench, text, 1))
                     for full, start, text in zip(timings[0::2], timings[1::2], texts))
    report(f"{what} ({second * 1e6:.1f} us)", f"{second / first:.2f} x", f"<= {most} x", second / first <= most)


def run(bench):
    for size, runs in (64, 100), (256, 20):
        for what, without, walled in (("team after team", "", ""), ("turns mixed by initiative", MIXED, MIXED),
                                      ("a lay in every turn", laying(size, "ash"), laying(size, "wall"))):
            compare(bench, f"walls on {size} x {size}, {what}", runs,
                    [field(size, 25, False, without), field(size, 25, True, walled)], 3)
    [fight] = bench.best(bench.sim(bench.script("large", field(256, 250, True)), 1))
    if json.loads(fight.output)["outcome"]["timeout"]:
        sys.exit("the large armies did not fight to the end")
    report("250 against 250 with walls, within the default work limit", f"{fight.cpu:.2f} s", "finishes", True)
    small = (HERE / "field.skill").read_text()
    compare(bench, "hexes in field.skill", 10_000, [small, f"{HEX}\n{small}"], 1.5)
    compare(bench, "hexes on 64 x 64 with walls", 100, [field(64, 25, True), field(64, 25, True, HEX)], 1.5)
