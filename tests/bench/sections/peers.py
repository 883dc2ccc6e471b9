"""Battles per CPU second, on one thread"""
import json
import math
import shutil
import sys
from statistics import geometric_mean

from harness import HERE, measure, report

# Battles in one timing.
WORKLOADS = {"brawl": 50_000, "field": 50_000, "nested": 25_000, "raid": 50_000, "cards": 50_000, "dragon": 50_000,
             "lich": 50_000, "arena": 50_000, "warlord": 50_000, "duelists": 50_000}
LEAST_SPEED_AGAINST_LUAJIT = 1.5
MOST_TIME_AGAINST_C = 2.5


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


def time_workload(bench, name, runs):
    """Battles per second by player, and the seconds that compiling took."""
    script, in_lua, stripped = HERE / f"{name}.skill", HERE / f"{name}.lua", bench.scratch / f"{name}.skb"
    measure([bench.skirmish, "compile", script, "--strip", "--quiet", "-o", stripped])
    compiling = measure(bench.sim(script, 1, native=True)).cpu
    if len(list(bench.scratch.glob("skirmish/*.so"))) <= list(WORKLOADS).index(name):
        sys.exit(f"{name} was not compiled to native code")
    players = {"Interpreted": bench.sim(script, runs), "Stripped": bench.sim(stripped, runs),
               "Native": bench.sim(script, runs, native=True), "LuaJIT": ["luajit", in_lua, runs],
               "Lua 5.4": ["lua5.4", in_lua, runs // 5], "C": [bench.c_program(name), runs * 4]}
    timings = dict(zip(players, bench.best(*players.values())))
    if timings["Native"].output != timings["Interpreted"].output:
        sys.exit(f"native code and the interpreter disagree on {name}")
    results = {player: json.loads(timing.output) for player, timing in timings.items()}
    for rival in "LuaJIT", "Lua 5.4", "C":
        require_agreement(f"{rival}'s {name}", results["Native"], results[rival])
    return {player: results[player]["runs"] / timings[player].cpu for player in players}, compiling


def run(bench):
    if not (shutil.which("luajit") and shutil.which("lua5.4")):
        sys.exit("The peers need luajit and lua5.4; ./bootstrap tools installs them.")
    against_luajit, against_c = {}, {}
    for name, runs in WORKLOADS.items():
        speeds, compiling = time_workload(bench, name, runs)
        if not against_c:
            print(f"  {'':8}" + "".join(f"{title:>12}" for title in [*speeds, "x LuaJIT", "x C time", "Compiling"]))
        against_luajit[name] = speeds["Interpreted"] / speeds["LuaJIT"]
        against_c[name] = speeds["C"] / speeds["Native"]
        print(f"  {name:8}{''.join(f'{speed:12,.0f}' for speed in speeds.values())}"
              f"{against_luajit[name]:12.2f}{against_c[name]:12.2f}{compiling:10.1f} s", flush=True)
    print("  The win rates and the lengths of the fights agree in all of them.")
    for what, ratios, worst_of, target, sign in (
            ("interpreted, speed against LuaJIT", against_luajit, min, LEAST_SPEED_AGAINST_LUAJIT, ">="),
            ("native, time against C", against_c, max, MOST_TIME_AGAINST_C, "<=")):
        worst = worst_of(ratios, key=ratios.get)
        for how, ratio in (f"at worst ({worst})", ratios[worst]), ("geometric mean", geometric_mean(ratios.values())):
            report(f"{what}, {how}", f"{ratio:.2f} x", f"{sign} {target} x", worst_of(ratio, target) == target)
