"""Random expressions that are valid in a given scope. The names here are declared by random_programs.py."""
from dataclasses import dataclass, replace

TAGS = ["fire", "frost", "undead"]
TEAMS = ["red", "blue", "green"]
STATUSES = ["burning", "blessed", "marked", "dazed"]
WEAPONS = ["knife", "pike", "sling", "crook"]
ITEMS = WEAPONS + ["tonic", "charm"]
KINDS = ["sword", "spear", "bow", "staff", "blade", "mundane"]
ROLES = ["damage_dealer", "support", "no_role", "brawler"]
CLASSES = ["soldier", "veteran", "imp"]
TERRAINS = ["floor", "marsh", "shrine"]
# A skill casts only those before it, and a modifier reads only the stats before its own, so that there is no cycle.
SKILLS = ["jab", "mend", "surge", "hex", "rally", "storm"]
STATS = ["luck", "armour", "might", "power"]
VAST = ["100_000_000", "3_000_000_000", "300_000_000_000_000_000"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
PLAIN_STATS = ["hp", "hp", "max_hp", "mana", "max_mana", "x", "y", "capacity"]


@dataclass(frozen=True)
class Scope:
    """What may be written at some point. `units` are never `nobody`; `maybe_units` can be."""

    units: tuple = ()
    maybe_units: tuple = ()
    numbers: tuple = ()
    truths: tuple = ()
    sets: tuple = ()
    variables: tuple = ()
    stats: tuple = tuple(STATS)
    skills: tuple = tuple(SKILLS)
    rolls: bool = True
    reads_all: bool = True  # false in properties and modifiers, where a func or built-in might close a cycle
    has_cause: bool = False
    cancels: bool = False
    kind: str = "skill"

    def plus(self, **names):
        return replace(self, **{sort: getattr(self, sort) + (name,) for sort, name in names.items()})

    @property
    def has_self(self):
        return "self" in self.units


class Expressions:
    """`luck` is how often dice are rolled, and `risk` how often something is written that can go wrong."""

    def __init__(self, random, luck, risk):
        self.random, self.luck, self.risk = random, luck, risk
        self.pick = random.choice

    def one_of(self, *makers):
        """Calls one of the makers, leaving out those that are false."""
        return self.pick([maker for maker in makers if maker])()

    def happens(self, chance):
        return self.random.random() < chance

    def rolls(self, scope):
        return scope.rolls and self.happens(self.luck)

    def small(self, low=0, high=6):
        return self.random.randint(low, high)

    def literal(self):
        return self.pick([str(self.small())] * 6 + ["1.5", "0.25", "75%", "150%", "(2/3)", "(-2)", "BONUS", "RATE"])

    def stat(self, scope, depth):
        unit = self.any_unit(scope, depth) if self.happens(self.risk) else self.pick(scope.units)
        # Reading `power` may roll dice.
        names = [name for name in scope.stats if scope.rolls or name != "power"]
        extras = ["movement", "actions", "min_range", "max_range"] if scope.reads_all else []
        return f"{unit}.{self.pick(names * 3 + PLAIN_STATS + extras)}"

    def draw(self, scope, depth):
        return self.one_of(
            lambda: self.pick(["d2", "d3", "d4", "d6", "2d2", "2d3", "3d2"]),
            lambda: self.pick(["d2", "d3"]),
            lambda: f"random({self.small(-1, 1)}, {self.small(1, 2)})",
            lambda: f"roll({self.bounded(scope, depth, 0, 2)}, {self.small(1, 3)})",
            scope.units and self.happens(self.risk) and (lambda: f"random(1, mod({self.stat(scope, 0)}, 4))"))

    def bounded(self, scope, depth, low, high):
        if depth <= 0 or self.happens(0.5):
            return str(self.small(low, high))
        return f"clamp({self.number(scope, depth - 1)}, {low}, {high})"

    def leaf(self, scope):
        if self.rolls(scope):
            return self.draw(scope, 0)
        name = scope.numbers and (lambda: self.pick(scope.numbers))
        return self.one_of(self.literal, name, name, scope.units and (lambda: self.stat(scope, 0)))

    def divisor(self, scope, depth):
        if scope.units and self.happens(self.risk):
            return f"mod({self.stat(scope, 0)}, 3)"
        return self.pick(["2", "3", "4", "(-3)", "1.5", "8", f"(abs({self.number(scope, depth)}) + 1)"])

    def number(self, scope, depth=2):
        if depth <= 0 or self.happens(0.2):
            return self.leaf(scope)
        if self.rolls(scope):
            return self.draw(scope, depth - 1)

        def part():
            return self.number(scope, depth - 1)

        def operation():
            return f"({part()} {self.pick('++-*')} {part()})"

        return self.one_of(
            operation, operation, operation,
            lambda: f"({part()} / {self.divisor(scope, depth - 1)})",
            lambda: f"mod({part()}, {self.divisor(scope, depth - 1)})",
            lambda: f"{self.pick(['floor', 'ceil', 'round', 'abs', '-', 'twice'])}({part()})",
            lambda: f"{self.pick(['min', 'max', 'blend'])}({part()}, {part()})",
            lambda: f"clamp({part()}, {part()}, {part()})",
            lambda: f"(if {self.truth(scope, depth - 1)} then {part()} else {part()})",
            scope.units and (lambda: self.stat(scope, depth - 1)),
            scope.units and (lambda: self.fact(scope, depth - 1)),
            scope.units and self.happens(self.risk) and (lambda: f"({self.stat(scope, 0)} * {self.pick(VAST)})"))

    def fact(self, scope, depth):
        unit, other = self.pick(scope.units), self.pick(scope.units)
        return self.one_of(
            lambda: f"count({self.set(scope, depth)})",
            lambda: f"sum({self.set(scope, depth)}, {self.number(scope.plus(units='it'), depth)})",
            lambda: f"distance({unit}, {other})",
            lambda: f"{self.pick(['stacks_of', 'turns_left'])}({unit}, {self.pick(STATUSES)})",
            lambda: f"{self.pick(['level_of', 'xp_of'])}({unit}, {self.pick(SKILLS)})",
            lambda: self.pick([f"carried({unit})", f"carried({unit}, {self.pick(ITEMS)})", "round"]),
            scope.reads_all and (lambda: f"base({unit}.{self.pick(STATS)})"),
            scope.reads_all and (lambda: f"threat({unit})"))

    def truth(self, scope, depth=2):
        def part():
            return self.truth(scope, depth - 1)

        def comparison():
            return f"{self.number(scope, depth - 1)} {self.pick(COMPARISONS)} {self.number(scope, depth - 2)}"

        return self.one_of(
            comparison, comparison, comparison,
            scope.units and (lambda: f"{self.stat(scope, 0)} {self.pick(COMPARISONS)} {self.small()}"),
            scope.units and (lambda: f"{self.stat(scope, 0)} * 2 {self.pick(COMPARISONS)} {self.stat(scope, 0)}"),
            scope.truths and (lambda: self.pick(scope.truths)),
            scope.has_cause and (lambda: f"cause is {self.pick(TAGS)}"),
            scope.units and (lambda: self.question(scope, depth - 1)),
            scope.units and (lambda: self.question(scope, depth - 1)),
            depth > 0 and (lambda: f"({part()} {self.pick(['and', 'or'])} {part()})"),
            depth > 0 and (lambda: f"(not {part()})"))

    def question(self, scope, depth):
        unit, sure, other = self.any_unit(scope, depth), self.pick(scope.units), self.pick(scope.units)
        sides = ["ally", "enemy"] if scope.has_self else []
        traits = TAGS + STATUSES + CLASSES + ROLES + TEAMS + ["alive", "defeated"] + sides
        return self.one_of(
            lambda: f"{unit} is {self.pick(['', 'not '])}{self.pick(traits)}",
            lambda: f"{unit} is {self.pick(STATUSES)}",
            lambda: f"{unit} has {self.pick(ITEMS + KINDS + STATUSES + TAGS)}",
            lambda: f"{unit} wields {self.pick(WEAPONS + KINDS + TAGS)}",
            lambda: f"{unit} knows {self.pick(SKILLS)}",
            lambda: f"{unit} in {self.pick(TERRAINS)}",
            lambda: f"{unit} {self.pick(['==', '!='])} {self.pick([other, 'nobody'])}",
            lambda: f"{self.pick(['strong', 'weak'])}({sure}, {other})",
            scope.reads_all and (lambda: f"reaches({sure}, {other})"),
            scope.reads_all and (lambda: f"can_cast({unit}, {self.pick(['jab', 'mend', 'storm'])}, {other})"))

    def any_unit(self, scope, depth=1):
        names = scope.units + scope.maybe_units
        if names and (depth <= 0 or self.happens(0.6)):
            return self.pick(names)
        if self.rolls(scope):
            return f"pick({self.set(scope, depth - 1)})"
        key = scope.plus(units="it")
        return self.one_of(
            lambda: f"{self.pick(['lowest', 'highest'])}({self.set(scope, depth - 1)}, {self.number(key, depth)})",
            lambda: f"{self.pick(['weakest', 'neediest'])}({self.set(scope, depth - 1)})",
            lambda: f"owner_of({self.pick(ITEMS)})",
            scope.has_self and (lambda: f"nearest({self.set(scope, depth - 1)})"),
            scope.units and (lambda: f"source_of({self.pick(scope.units)}, {self.pick(STATUSES)})"))

    def set(self, scope, depth=1):
        if depth <= 0 or self.happens(0.5):
            sides = ["allies", "enemies"] * 3 if scope.has_self else []
            return self.pick(["units", "units", "fallen", *TEAMS, *sides, *scope.sets])
        inner = self.set(scope, depth - 1)
        if scope.units and self.happens(0.3):
            return f"({inner} within {self.bounded(scope, depth, 0, 3)} of {self.pick(scope.units)})"
        return f"({inner} where {self.truth(scope.plus(units='it'), depth)})"
