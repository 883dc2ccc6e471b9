"""Compiling"""
import generated
from harness import report


def run(bench):
    scripts = [bench.script(f"lines_{lines}", generated.campaign(lines)) for lines in (10_000, 100_000)]
    short, long = bench.best(*([bench.skirmish, "compile", "--quiet", script] for script in scripts))
    lines = scripts[1].read_text().count("\n")
    report(f"CPU time for {lines:,} lines", f"{long.cpu:.2f} s", "about 1 s", long.cpu < 1.25)
    report("against a tenth as many", f"{long.cpu / short.cpu:.1f} x", "< 15 x", long.cpu / short.cpu < 15)
