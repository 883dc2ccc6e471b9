"""A matrix of 100 by 100 units, at 1,000 battles each: the time on all but battles"""
import generated
from harness import Bench, measure, report


def run(bench: Bench) -> None:
    script = bench.script("bestiary", generated.bestiary(100))
    matrix = [bench.skirmish, "sim", script, "--sweep", "left=@monster", "--sweep", "right=@monster", "--jobs", 1]
    # With one battle at each point, all that is left is compiling, setting up and reporting.
    forms = {"text": [], "CSV": ["--csv"], "JSON": ["--json"]}
    rests = bench.best(*([*matrix, "--runs", 1, *flags] for flags in forms.values()))
    battles = measure([*matrix, "--runs", 1001]).cpu - rests[0].cpu
    for form, rest in zip(forms, rests):
        share = rest.cpu / (rest.cpu + battles)
        report(f"reported as {form}, beside {battles:.1f} s of battles", f"{share:.1%}", "< 10%", share < 0.1)
