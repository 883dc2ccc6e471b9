"""What the sections of the benchmark share: timing commands in turn, and reporting a figure beside its target."""
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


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


class Bench:
    def __init__(self, build, scratch, repeats):
        self.build, self.scratch, self.repeats = build, scratch, repeats
        self.skirmish = build / "skirmish"
        # No figure may depend on what was compiled before.
        os.environ["XDG_CACHE_HOME"] = str(scratch)

    def script(self, name, text):
        path = self.scratch / f"{name}.skill"
        path.write_text(text)
        return path

    def c_program(self, name, *arguments):
        path = self.scratch / name
        measure([*os.environ.get("CC", "cc").split(), "-O2", "-o", path, HERE / f"{name}.c", *arguments])
        return path

    def compiling_host(self, name):
        """A C program that links the compiler and the runtime."""
        archives = [self.build / ".libs" / f"lib{name}.a" for name in ("compiler", "runtime")]
        makefile = (self.build / "Makefile").read_text().splitlines()
        libraries = [line for line in makefile if line.startswith(("UTF8PROC_LIBS", "CSV_LIBS"))]
        flags = [flag for line in libraries for flag in line.split("=", 1)[1].split()]
        return self.c_program(name, "-I", ROOT / "src", *archives, *flags)

    def sim(self, script, runs, jobs=1, native=False):
        return [self.skirmish, "sim", script, "--runs", runs, "--jobs", jobs, "--json",
                "--native" if native else "--no-native"]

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
