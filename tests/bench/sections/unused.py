"""Unused declarations"""
import generated
from harness import HERE, report


def run(bench):
    brawl = HERE / "brawl.skill"
    plain, padded = bench.battle_times([brawl, bench.script("padded", brawl.read_text() + generated.unused(10_000))],
                                       50_000)
    report("time of brawl's battles with 10,000 of them", f"{padded / plain - 1:+.1%}", "< 5%", padded / plain < 1.05)
