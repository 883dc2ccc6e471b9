"""--search at its default effort against the standard tactic, on the mirrored field"""
import json

from harness import ROOT, Bench, measure, report

GAMES = 1000


def run(bench: Bench) -> None:
    won = seconds = 0.0
    for team in "red", "blue":
        timing = measure([*bench.sim(ROOT / "examples" / "embed" / "mirror.skill", GAMES // 2), "--search", team])
        won += json.loads(timing.output)["outcome"]["wins"][team] / 2
        seconds += timing.cpu
    report(f"won, of {GAMES:,} games, half on each side", f"{won:.1%}", ">= 90%", won >= 0.9)
    report("CPU time of a game", f"{1000 * seconds / GAMES:.0f} ms", "", True)
