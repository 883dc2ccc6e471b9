"""Start-up"""
from harness import ROOT, report


def run(bench):
    command = [bench.skirmish, "run", ROOT / "examples" / "duel.skill", "--seed", 1]
    wall = min(timing.wall for timing in bench.best(*[command] * 10, clock="wall"))
    report("`skirmish run examples/duel.skill`, by the clock", f"{wall * 1000:.1f} ms", "< 10 ms", wall < 0.01)
