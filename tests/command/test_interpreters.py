"""The quick interpreter against the general one. The fuzz target for bytecode plays each file on both, and aborts if
they differ in any byte."""
import random

from random_programs import random_program
from support import BUILD, ROOT, CommandTest


def divisions(seed):
    """Divides by a constant around the edges of what a reciprocal can do, and keeps a checksum of the results."""
    rng = random.Random(seed)
    divisor = rng.choice([2, 3, 7, 64, 100, 10000, 32767, 32768, 32769, 65536, rng.randrange(2, 32768)])
    start = rng.choice([0, 2 ** 24, 2 ** 24 // divisor * divisor]) - 256 * divisor - 20
    return f"""
stat number, check
unit abacus {{ hp: 1; number: {start} }}
encounter main {{
  team one {{ abacus }}
  repeat 40 {{
    abacus.check = mod(abacus.check * 3 + floor(abacus.number / {divisor}) + mod(abacus.number, {divisor}), 9973)
    abacus.number += 1
  }}
}}
"""


class Interpreters(CommandTest):
    def compare(self, scripts):
        files = []
        for index, script in enumerate(scripts):
            for flags in ([], ["--no-optimise"]):
                files.append(f"{index}-{len(flags)}.skb")
                self.skirmish("compile", script, "-o", files[-1], *flags)
        done = self.command(BUILD / "tests" / "fuzz" / "bytecode", *files)
        self.assertEqual(done.stdout.splitlines(), files)

    def test_real_games(self):
        self.compare([*(ROOT / "examples").glob("*.skill"), *(ROOT / "tests" / "bench").glob("*.skill")])

    def test_random_programs(self):
        self.compare([self.write(f"{seed}.skill", random_program(seed)) for seed in range(60)])

    def test_dividing_by_a_constant(self):
        self.compare([self.write(f"{seed}.skill", divisions(seed)) for seed in range(60)])
