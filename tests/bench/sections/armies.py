"""200 against 200 on 128 x 128 cells"""
import json
import sys

import generated
from harness import report


def run(bench):
    [fight] = bench.best(bench.sim(bench.script("armies", generated.armies()), 1))
    result = json.loads(fight.output)
    if result["outcome"]["timeout"]:
        sys.exit("the armies did not fight to the end")
    report(f"CPU time for the fight, of {result['rounds']['mean']:.0f} rounds", f"{fight.cpu:.2f} s", "< 2 s",
           fight.cpu < 2)
    report("peak memory (never reads lower than Python's own)", f"{fight.mebibytes:.0f} MiB", "< 100 MiB",
           fight.mebibytes < 100)
