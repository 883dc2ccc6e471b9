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


def shortcuts(seed):
    """Modifiers, shares and ratios, each of which the optimiser makes one instruction, on values of every sign and size."""
    rng = random.Random(seed)

    def number():
        return rng.choice([rng.randint(1, 9), rng.randint(-99, 99), rng.randint(-10 ** 7, 10 ** 7)])

    def change():
        return rng.choice([f"* {rng.randint(-50, 250)}%", f"+ {number()}", f"- {rng.randint(1, 9)}"])

    units = "; ".join(f"u{i} = hero {{ hp: 9; top: {number()}; bottom: {number()}; might: {number()} }}" for i in range(4))
    statuses = "\n".join(f"status s{i} {{ modify might {change()} }}" for i in range(3))
    return f"""
stat top, bottom, might
{statuses}
encounter main {{
  team one {{ {units} }}
  for u in units {{ {"; ".join(f"try {{ chance 50% {{ apply s{i} to u }} }}" for i in range(3))} }}
  say u0.might, u1.might, u2.might, u3.might
  say count(units where it.top {rng.choice(["<", ">=", ">", "<="])} it.bottom * {rng.randint(1, 19) * 5}%)
  say lowest(units, it.top / it.bottom), highest(units, it.top / it.bottom)
  say max(u0.top / u1.bottom * {number()}%, 0), min(u2.top / u3.bottom, 0), u0.top / u1.top > 0
  u3.bottom = 0
  say lowest(units, it.top / it.bottom)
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
        self.compare([*(ROOT / "examples").glob("*.skill"), *(ROOT / "tests" / "bench").glob("*.skill"),
                      *(path for part in ("data", "board", "turns") for path in (ROOT / "tests" / "language" / part).glob("*.skill"))])

    def test_random_programs(self):
        self.compare([self.write(f"{seed}.skill", random_program(seed)) for seed in range(60)])

    def test_dividing_by_a_constant(self):
        self.compare([self.write(f"{seed}.skill", divisions(seed)) for seed in range(60)])

    def test_shortcuts_give_what_the_long_way_does(self):
        scripts = [self.write(f"{seed}.skill", shortcuts(seed)) for seed in range(30)]
        self.compare(scripts)
        listings = "".join(self.skirmish("disasm", script).stdout for script in scripts[:5])
        for opcode in "MODIFY", "WHERE_SUM", "LOWEST_RATIO", "FRACTION_SCALE":
            self.assertIn(opcode, listings)
        for script in scripts:
            short, long = (self.skirmish("run", script, "--seed", "1", *flags, status=3) for flags in ([], ["--no-optimise"]))
            self.assertEqual((short.stdout, short.stderr), (long.stdout, long.stderr))
            self.assertIn("division by zero", short.stderr)
