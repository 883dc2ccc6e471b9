"""Nesting"""
import generated
from harness import report


def run(bench):
    flat, deep = bench.battle_times([bench.script(f"depth_{n}", generated.wrapped(n)) for n in (0, 100)], 100_000)
    report("time with 100 subskills around the attack, against none", f"{deep / flat:.2f} x", "< 1.2 x",
           deep / flat < 1.2)
