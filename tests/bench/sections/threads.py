"""Threads"""
import sys

from harness import HERE, report


def run(bench):
    one, two = bench.best(*(bench.sim(HERE / "brawl.skill", 100_000, jobs) for jobs in (1, 2)), clock="wall")
    if one.output != two.output:
        sys.exit("one thread and two should print the same")
    gain = one.wall / two.wall
    report("speed of brawl on two threads, by the clock", f"{gain:.2f} x", ">= 1.8 x", gain >= 1.8)
