"""The examples, in battles per CPU second on one thread

They have no peers. To judge a change, name another build's program in BASELINE, and each is timed on both.
"""
import os
import re
import subprocess
from statistics import geometric_mean

from harness import ROOT, measure

SECONDS_IN_A_TIMING = 0.25
TRIAL_RUNS = 1000


def fights():
    for path in sorted(ROOT.glob("examples/**/*.skill")):
        for encounter in re.findall(r"^encounter (\w+)", path.read_text(), re.M):
            yield path, encounter


def run(bench):
    baseline = os.environ.get("BASELINE")
    ratios = {}
    only_interprets = baseline and b"--no-native" not in measure([baseline, "sim", "--help"]).output
    for path, encounter in fights():
        def sim(program, runs):
            words = bench.sim(path, runs)[1:]
            return [program, *(words[:-1] if program == baseline and only_interprets else words), encounter]

        name = f"{path.relative_to(ROOT / 'examples')} {encounter}"
        programs = [bench.skirmish]
        # An example may use what an older build lacks.
        if baseline and subprocess.run([baseline, "check", path], capture_output=True).returncode == 0:
            programs.append(baseline)
        runs = TRIAL_RUNS
        while (seconds := measure(sim(bench.skirmish, runs)).cpu) < SECONDS_IN_A_TIMING / 5:
            runs *= 5
        runs = max(TRIAL_RUNS, round(runs * SECONDS_IN_A_TIMING / seconds))
        ours, *theirs = bench.best(*(sim(program, runs) for program in programs))
        if theirs:
            ratios[name] = theirs[0].cpu / ours.cpu
        print(f"  {name:58}{runs / ours.cpu:12,.0f}" + (f"{ratios[name]:8.2f} x" if theirs else ""), flush=True)
    if ratios:
        worst = min(ratios, key=ratios.get)
        print(f"  Speed against the baseline: {ratios[worst]:.2f} x at worst ({worst}), "
              f"{geometric_mean(ratios.values()):.2f} x as a geometric mean.")
