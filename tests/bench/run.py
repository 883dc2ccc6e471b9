"""Measures Skirmish against the same battles in Lua and C, and how it grows with its input. Run it with `make bench`.

Rivals take turns, so that a change in the machine's load falls on all of them, and the best time of each counts.
A missed target is marked but is not a failure; results that disagree are.
"""
import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import generated

HERE = Path(__file__).resolve().parent
# Battles in one timing, and the target as a multiple of LuaJIT's speed.
WORKLOADS = {"brawl": (50_000, 1.5), "field": (50_000, 1.5), "nested": (25_000, 2.5)}


class Timing(NamedTuple):
    cpu: float
    wall: float
    mebibytes: float
    output: bytes


def measure(command):
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(process.args)}: exit status {process.returncode}")
    return Timing(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def report(what, figure, target, met):
    print(f"  {what:58}{figure:>12}   {target:12}{'met' if met else 'MISSED'}", flush=True)


def require_agreement(name, ours, theirs):
    """The generators differ, so win rates may too, by chance: here by up to 4.5 standard errors."""
    for team, their_rate in theirs["wins"].items():
        our_rate = ours["outcome"]["wins"][team]
        error = math.sqrt(our_rate * (1 - our_rate) * (1 / ours["runs"] + 1 / theirs["runs"]))
        if abs(our_rate - their_rate) > 4.5 * error:
            sys.exit(f"{team} wins {their_rate:.4f} in {name}, but {our_rate:.4f} in Skirmish")


class Bench:
    def __init__(self, build, scratch, repeats):
        self.build, self.scratch, self.repeats = build, scratch, repeats
        self.skirmish = build / "skirmish"

    def script(self, name, text):
        path = self.scratch / f"{name}.skill"
        path.write_text(text)
        return path

    def c_program(self, name, *arguments):
        path = self.scratch / name
        measure([*os.environ.get("CC", "cc").split(), "-O2", "-o", path, HERE / f"{name}.c", *arguments])
        return path

    def sim(self, script, runs, jobs=1):
        return [self.skirmish, "sim", script, "--runs", runs, "--jobs", jobs, "--json"]

    def best(self, *commands, clock="cpu"):
        rounds = [[measure(command) for command in commands] for _ in range(self.repeats)]
        return [min(timings, key=lambda timing: getattr(timing, clock)) for timings in zip(*rounds)]

    def battle_times(self, scripts, runs):
        """CPU seconds in the battles alone: a run of one battle shows what compiling and loading cost."""
        timings = self.best(*(self.sim(script, count) for script in scripts for count in (runs + 1, 1)))
        outcomes = [json.loads(timing.output)["outcome"] for timing in timings[0::2]]
        if outcomes[0] != outcomes[1]:
            sys.exit(f"{scripts[0].name} and {scripts[1].name} should play the same fights")
        return [full.cpu - start.cpu for full, start in zip(timings[0::2], timings[1::2])]

    def peers(self):
        """Battles per CPU second, on one thread"""
        print(f"  {'':8}{'Skirmish':>10}{'LuaJIT':>10}{'Lua 5.4':>10}{'C':>10}{'x LuaJIT':>10}{'x C time':>10}")
        for name, (runs, target) in WORKLOADS.items():
            in_c, in_lua = self.c_program(name), HERE / f"{name}.lua"
            rivals = {"LuaJIT": ["luajit", in_lua, runs], "Lua": ["lua5.4", in_lua, runs // 5], "C": [in_c, runs * 4]}
            timings = self.best(self.sim(HERE / f"{name}.skill", runs), *rivals.values())
            results = [json.loads(timing.output) for timing in timings]
            for rival, result in zip(rivals, results[1:]):
                require_agreement(rival, results[0], result)
            ours, luajit, _, c = speeds = [result["runs"] / timing.cpu for result, timing in zip(results, timings)]
            print(f"  {name:8}{''.join(f'{speed:10,.0f}' for speed in speeds)}{ours / luajit:10.2f}{c / ours:10.2f}"
                  f"     >= {target} x    {'met' if ours / luajit >= target else 'MISSED'}", flush=True)
        print("  The win rates of all four agree.")

    def armies(self):
        """200 against 200 on 128 x 128 cells"""
        [fight] = self.best(self.sim(self.script("armies", generated.armies()), 1))
        result = json.loads(fight.output)
        if result["outcome"]["timeout"]:
            sys.exit("the armies did not fight to the end")
        report(f"CPU time for the fight, of {result['rounds']['mean']:.0f} rounds", f"{fight.cpu:.2f} s", "< 2 s",
               fight.cpu < 2)
        # A child's peak starts at its parent's, so this section comes before any that makes a long script.
        report("peak memory (never reads lower than Python's own)", f"{fight.mebibytes:.0f} MiB", "< 100 MiB",
               fight.mebibytes < 100)

    def nesting(self):
        """Nesting"""
        flat, deep = self.battle_times([self.script(f"depth_{n}", generated.wrapped(n)) for n in (0, 100)], 100_000)
        report("time with 100 subskills around the attack, against none", f"{deep / flat:.2f} x", "< 1.2 x",
               deep / flat < 1.2)

    def threads(self):
        """Threads"""
        one, two = self.best(*(self.sim(HERE / "brawl.skill", 100_000, jobs) for jobs in (1, 2)), clock="wall")
        if one.output != two.output:
            sys.exit("one thread and two should print the same")
        gain = one.wall / two.wall
        report("speed of brawl on two threads, by the clock", f"{gain:.2f} x", ">= 1.8 x", gain >= 1.8)

    def unused(self):
        """Unused declarations"""
        brawl = HERE / "brawl.skill"
        plain, padded = self.battle_times([brawl, self.script("padded", brawl.read_text() + generated.unused(10_000))],
                                          50_000)
        report("time of brawl's battles with 10,000 of them", f"{padded / plain - 1:+.1%}", "< 5%", padded / plain < 1.05)

    def compiling(self):
        """Compiling"""
        scripts = [self.script(f"lines_{lines}", generated.campaign(lines)) for lines in (10_000, 100_000)]
        short, long = self.best(*([self.skirmish, "compile", "--quiet", script] for script in scripts))
        lines = scripts[1].read_text().count("\n")
        report(f"CPU time for {lines:,} lines", f"{long.cpu:.2f} s", "about 1 s", long.cpu < 1.25)
        report("against a tenth as many", f"{long.cpu / short.cpu:.1f} x", "< 15 x", long.cpu / short.cpu < 15)

    def start(self):
        """Start-up"""
        command = [self.skirmish, "run", HERE.parents[1] / "examples" / "duel.skill", "--seed", 1]
        wall = min(timing.wall for timing in self.best(*[command] * 10, clock="wall"))
        report("`skirmish run examples/duel.skill`, by the clock", f"{wall * 1000:.1f} ms", "< 10 ms", wall < 0.01)

    def clone(self):
        """Cloning"""
        bytecode = self.scratch / "brawl.skb"
        measure([self.skirmish, "compile", "--quiet", HERE / "brawl.skill", "-o", bytecode])
        host = self.c_program("clone", "-I", HERE.parents[1] / "src", self.build / ".libs" / "libskirmish.a")
        nanoseconds = float(self.best([host, bytecode])[0].output)
        report("sk_battle_clone of brawl in mid-fight", f"{nanoseconds:.0f} ns", "< 200 ns", nanoseconds < 200)


def main():
    sections = ["peers", "armies", "nesting", "threads", "unused", "compiling", "start", "clone"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the directory that holds the skirmish program")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--repeats", type=int, default=7, help="timings of each command")
    options = parser.parse_args()
    chosen = options.sections or sections
    if unknown := set(chosen) - set(sections):
        parser.error(f"no section is called {unknown.pop()}; there are {', '.join(sections)}")
    if "peers" in chosen and not (shutil.which("luajit") and shutil.which("lua5.4")):
        sys.exit("The peers need luajit and lua5.4; ./bootstrap tools installs them.")
    with tempfile.TemporaryDirectory(prefix="skirmish-") as scratch:
        bench = Bench(options.build.resolve(), Path(scratch), options.repeats)
        for section in (getattr(bench, name) for name in sections if name in chosen):
            print(section.__doc__, flush=True)
            section()


if __name__ == "__main__":
    main()
