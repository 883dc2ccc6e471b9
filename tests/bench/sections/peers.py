"""Battles per CPU second, on one thread"""
import json
import math
import shutil
import sys
from statistics import geometric_mean

from harness import HERE, report

# Battles in one timing.
WORKLOADS = {"brawl": 50_000, "field": 50_000, "nested": 25_000, "raid": 25_000}
LEAST_SPEED_AGAINST_LUAJIT = 1.5


def require_agreement(name, ours, theirs):
    """The generators differ, so the figures may too, by chance: here by up to 4.5 standard errors."""
    rounds = ours["rounds"]
    spread = sum(each["probability"] * (each["value"] - rounds["mean"]) ** 2 for each in rounds["distribution"])
    figures = [("the mean of the rounds", rounds["mean"], theirs["rounds"], spread)]
    for team, their_rate in theirs["wins"].items():
        rate = ours["outcome"]["wins"][team]
        figures.append((f"the win rate of {team}", rate, their_rate, rate * (1 - rate)))
    for what, our_figure, their_figure, variance in figures:
        if abs(our_figure - their_figure) > 4.5 * math.sqrt(variance * (1 / ours["runs"] + 1 / theirs["runs"])):
            sys.exit(f"{what} is {their_figure:.4f} in {name}, but {our_figure:.4f} in Skirmish")


def run(bench):
    if not (shutil.which("luajit") and shutil.which("lua5.4")):
        sys.exit("The peers need luajit and lua5.4; ./bootstrap tools installs them.")
    print(f"  {'':8}{'Skirmish':>10}{'LuaJIT':>10}{'Lua 5.4':>10}{'C':>10}{'x LuaJIT':>10}{'x C time':>10}")
    against_luajit, against_c = {}, {}
    for name, runs in WORKLOADS.items():
        in_c, in_lua = bench.c_program(name), HERE / f"{name}.lua"
        rivals = {"LuaJIT": ["luajit", in_lua, runs], "Lua": ["lua5.4", in_lua, runs // 5], "C": [in_c, runs * 4]}
        timings = bench.best(bench.sim(HERE / f"{name}.skill", runs), *rivals.values())
        results = [json.loads(timing.output) for timing in timings]
        for rival, result in zip(rivals, results[1:]):
            require_agreement(f"{rival}'s {name}", results[0], result)
        ours, luajit, _, c = speeds = [result["runs"] / timing.cpu for result, timing in zip(results, timings)]
        against_luajit[name], against_c[name] = ours / luajit, c / ours
        print(f"  {name:8}{''.join(f'{speed:10,.0f}' for speed in speeds)}{ours / luajit:10.2f}{c / ours:10.2f}",
              flush=True)
    print("  The win rates and the lengths of the fights agree in all four.")
    worst = min(against_luajit, key=against_luajit.get)
    mean = geometric_mean(against_luajit.values())
    for what, ratio in (f"at worst ({worst})", against_luajit[worst]), ("geometric mean", mean):
        report(f"speed against LuaJIT, {what}", f"{ratio:.2f} x", f">= {LEAST_SPEED_AGAINST_LUAJIT} x",
               ratio >= LEAST_SPEED_AGAINST_LUAJIT)
    worst = max(against_c, key=against_c.get)
    print(f"  Time against C: {against_c[worst]:.2f} x at worst ({worst}), "
          f"{geometric_mean(against_c.values()):.2f} x as a geometric mean.")
