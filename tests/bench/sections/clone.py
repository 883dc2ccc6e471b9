"""Cloning"""
from harness import HERE, ROOT, measure, report


def run(bench):
    bytecode = bench.scratch / "brawl.skb"
    measure([bench.skirmish, "compile", "--quiet", HERE / "brawl.skill", "-o", bytecode])
    host = bench.c_program("clone", "-I", ROOT / "src", bench.build / ".libs" / "libskirmish.a")
    nanoseconds = float(bench.best([host, bytecode])[0].output)
    report("sk_battle_clone of brawl in mid-fight", f"{nanoseconds:.0f} ns", "< 200 ns", nanoseconds < 200)
