"""Random sums, with Python's fractions as the oracle. The compiler chooses among whole, scaled and general arithmetic
by what it can prove of the operands, so they come as literals, stats, dice and variables, some near 32 or 64 bits."""
import math
import operator
import os
from fractions import Fraction
from random import Random

from support import CommandTest

FIRST, LAST = map(int, os.environ.get("SKIRMISH_SEEDS", "0..9").split(".."))
SUMS_IN_A_FILE = 60
STATS = {"zero": 0, "one": 1, "few": 7, "minus": -13, "many": 46341, "top": 2**31 - 1, "bottom": -2**31}
VARIABLES = {"whole": ("u.few - 2", 5), "part": ("u.minus / 6", Fraction(-13, 6)),
             "vast": ("u.top * u.top", (2**31 - 1)**2)}
LITERALS = ["0", "1", "2", "3", "8", "10", "100", "0.5", "1.25", "0.001", "65536", "2147483648", "4611686018427387904"]
FUNCTIONS = {"floor": math.floor, "ceil": math.ceil, "round": lambda value: math.floor(value + Fraction(1, 2)),
             "abs": abs, "-": operator.neg, "same": lambda value: value}
OPERATIONS = {"({} + {})": operator.add, "({} - {})": operator.sub, "({} * {})": operator.mul,
              "({} / {})": operator.truediv, "mod({}, {})": operator.mod, "min({}, {})": min, "max({}, {})": max,
              "(if {} < {} then 1 else 0.5)": lambda left, right: 1 if left < right else Fraction(1, 2),
              "(if {} == {} then 3 else -1)": lambda left, right: 3 if left == right else -1}


class Wrong(Exception):
    """The first error that a sum runs into, as the words its message must hold."""


def fitted(value):
    value = Fraction(value)
    if not (-2**63 <= value.numerator < 2**63 and value.denominator < 2**63):
        raise Wrong("overflow")
    return value


def random_sum(random, depth):
    """Returns its text, whether it is constant, and a function that works it out."""
    if depth == 0 or random.random() < 0.15:
        stat, name, literal = random.choice(list(STATS)), random.choice(list(VARIABLES)), random.choice(LITERALS)
        text, value = random.choice([(f"u.{stat}", STATS[stat]), (name, VARIABLES[name][1]), (literal, literal),
                                     ("clamp(u.few, 0, 5)", 5), ("min(d2, 1)", 1), (literal, literal)])
        return text, text == literal, lambda: Fraction(value)
    left, left_constant, left_value = random_sum(random, depth - 1)
    if random.random() < 0.3:
        name, function = random.choice(list(FUNCTIONS.items()))
        return f"{name}({left})", left_constant, lambda: fitted(function(left_value()))
    right, right_constant, right_value = random_sum(random, depth - 1)
    form, operation = random.choice(list(OPERATIONS.items()))

    def value():
        try:
            return fitted(operation(left_value(), right_value()))
        except ZeroDivisionError:
            raise Wrong("zero") from None

    # An error that the compiler can see is a compile error, which would hide the rest of the file.
    constant = left_constant and right_constant
    try:
        if constant:
            value()
        elif right_constant and operation in (operator.truediv, operator.mod) and right_value() == 0:
            raise Wrong("zero")
    except Wrong:
        return left, left_constant, left_value
    return form.format(left, right), constant, value


class Arithmetic(CommandTest):
    def test_sums_come_out_as_fractions_do(self):
        for seed in range(FIRST, LAST + 1):
            with self.subTest(seed=seed):
                self.check(Random(seed))

    def check(self, random):
        lines = [f"stat {', '.join(STATS)}", "func same(value) = value",
                 f"unit u {{ {'; '.join(f'{name}: {value}' for name, value in STATS.items())} }}"]
        bindings = "; ".join(f"var {name} = {text}" for name, (text, _) in VARIABLES.items())
        wanted = []
        for _ in range(SUMS_IN_A_FILE):
            text, _, value = random_sum(random, random.randint(1, 4))
            try:
                wanted.append(value())
            except Wrong as wrong:
                wanted.append(str(wrong))
            # No sum comes to this, so the failure shows what it did come to.
            lines.append(f'test "{text}" {{ team a {{ u }}; {bindings}; measure it_is = {text} expect 1/1009 }}')
        self.write("sums.skill", "\n".join(lines))
        for flags in ([], ["--no-optimise"]):
            self.skirmish("compile", "sums.skill", "-o", "sums.skb", *flags)
            tests = self.json("test", "sums.skb", status=1)["tests"]
            self.assertEqual(len(tests), len(wanted))
            for test, value in zip(tests, wanted):
                failure = test["failures"][0]
                if isinstance(value, str):
                    self.assertIn(value, failure["message"], test["title"])
                else:
                    self.assertEqual(failure.get("exact_mean", failure["message"]), str(value), test["title"])
