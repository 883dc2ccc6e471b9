"""Random valid programs, for the property tests. `python3 random_programs.py SEED` prints one."""
import sys
from dataclasses import replace
from random import Random

from random_additions import Additions
from random_expressions import ITEMS, SKILLS, STATS, STATUSES, TAGS, WEAPONS, Scope
from random_steps import MOST_UNITS, PARAMETERS, Steps, block

PLACED = ("ada", "bo", "cy")
DAMAGE_EVENTS = ["dealing_damage", "taking_damage", "damage_dealt", "damage_taken", "defeat", "kill"]
CHANGING_EVENTS = ["dealing_damage", "taking_damage", "being_healed", "gaining_status"]
OWN_EVENTS = ["spawned", "turn_start", "turn_end", "moved"]
PROPERTY = Scope(units=("self",), rolls=False, reads_all=False, stats=("luck",))

FIXED = f"""\
tag {", ".join(TAGS)}
stat luck, armour, might
pool mana
const BONUS = 3
const RATE = 2/5
func twice(value) = value + value
func blend(left, right) = if left > right then left * 2/3 + right else right - left
func threat(who: unit) = who.might * 2 + who.hp / 4
"""


class Program(Steps):
    """`density` is how many of the optional parts are written."""

    def __init__(self, random, luck, risk, density):
        super().__init__(random, luck, risk)
        self.density = density

    def some(self, *lines):
        return [line for line in lines if self.happens(0.5)]

    def sample(self, names, most):
        return self.random.sample(names, self.small(1, most))

    def modifier(self, numbers):
        stat = self.pick(STATS + ["max_hp", "max_mana", "movement", "actions", "max_range"])
        if stat not in STATS:
            return f"modify {stat} {self.pick('+-')} {self.pick([1, 2, *numbers] if 'max' in stat else [1])}"
        if self.happens(0.3):
            return f"modify {stat} * {self.pick(['2', '150%', '2/3', '1 + self.hp / 40'])}"
        scope = replace(PROPERTY, numbers=numbers, stats=tuple(STATS[:STATS.index(stat)]))
        amount = self.pick([self.small(1, 4), f"floor({self.number(scope)})", "self.hp / 3"])
        return f"modify {stat} {self.pick('+-')} {amount}"

    def handler(self, numbers=(), events=(), units=()):
        event = self.pick(DAMAGE_EVENTS + CHANGING_EVENTS + OWN_EVENTS + ["turn_start", *events * 3])
        changes = event in CHANGING_EVENTS
        has_amount = changes or event in ("damage_dealt", "damage_taken")
        scope = Scope(units=("self", *units), maybe_units=("target", "source") if events else ("target",),
                      numbers=(*numbers, "dealt", *["amount"] * 2 * has_amount), variables=("amount",) * changes,
                      has_cause=event in DAMAGE_EVENTS or event == "gaining_status", cancels=changes)
        return block(f"on {event}{self.pick(['', '', ' early', ' late'])}", self.body(scope, 1, 2))

    def passives(self, numbers=(), events=(), share=1):
        lines = [self.modifier(numbers) for _ in range(2) if self.happens(self.density * share)]
        while self.happens(self.density * share * 0.6):
            lines += self.handler(numbers, events)
        return lines

    def status(self, name):
        properties = self.some(f"duration: {self.small(1, 3)} turns", f"tags: {self.pick(TAGS)}",
                               f"max_stacks: {self.pick([2, 3, 'unlimited'])}", "expires: turn_start")
        if name == "dazed":
            properties.append("prevents: " + ", ".join(self.sample(["move", "combat", "counter", "cast", "use"], 3)))
        return block(f"status {name}", properties + self.passives(("stacks",), ("applied", "removed"), 1.3))

    def skill(self, name):
        head = f"skill {name}{PARAMETERS.get(name, '')}"
        scope = Scope(units=("self", "target"), numbers=("level",), skills=tuple(SKILLS[:SKILLS.index(name)]))
        if name == "surge":
            scope = scope.plus(numbers="size")
        if name == "hex":
            scope = scope.plus(truths="loud", maybe_units="other", sets="crowd")
        if scope.skills and self.happens(0.2):
            return block(head, self.some("max_level: 2") + [self.cast(scope)])
        check = replace(scope, rolls=False, reads_all=False)
        cost = self.pick([self.small(1, 3), f"abs({self.number(check, 1)})"])
        properties = [line for line in [
            f"range: {self.pick(['1', '3', '1..4'])}", f"cost: {cost} {self.pick(['mana', 'mana', 'hp'])}",
            f"cooldown: {self.small(0, 2)} turns", f"when: {self.truth(check, 1)}", "max_level: 3",
            f"xp_per_cast: {self.small(30, 120)}", "min_xp: 40 * level",
            f"aim: {self.pick(['ally', 'self', 'fallen'])}",
        ] if self.happens(0.25)]
        steps = self.body(scope.plus(numbers="dealt"), 2)
        return block(head, properties + self.passives(("level",), share=0.3) + steps)

    def equipment(self):
        both = Scope(units=("self", "target"), numbers=("dealt",))
        lines = block("role brawler", block("on combat", self.body(both, 1)) +
                      block("on counter", self.body(both, 1, 2)))
        lines += block("kind blade: sword", self.some("role: brawler", "tags: frost") + self.passives(share=0.4))
        for name, kind in zip(WEAPONS, ["blade", "spear", "bow", "staff"]):
            power = self.pick([self.small(2, 9), f"4 + {self.number(replace(PROPERTY, rolls=True), 1)}"])
            lines += block(f"item {name}: {kind}",
                           [f"power: {power}", *self.some(f"range: {self.small(1, 3)}"), *self.passives(share=0.3)])
        lines += block("item tonic", block("on use", self.body(both, 1, 2)))
        return lines + block("item charm", self.some("tags: undead") + self.passives())

    def stats(self):
        return self.some(*(f"{name}: {self.small()}" for name in STATS), f"mana: {self.small(2, 9)}")

    def army(self):
        lines = block("class soldier", [f"hp: {self.small(8, 30)}", "can_wield: mundane", "capacity: 4", *self.stats(),
                                        *self.passives(share=0.6)])
        lines += block("class veteran: soldier", self.stats() + self.some("tags: fire", "actions: 2", "role: brawler") +
                       self.passives(share=0.6))
        lines += block("unit imp", [f"hp: {self.small(2, 9)}", "tags: undead", "skills: jab",
                                    *self.passives(share=0.4)])
        scope = Scope(units=("self",), kind="tactic")
        return lines + block("tactic wily", self.body(scope, 2) + self.some("follow standard"))

    def ground(self):
        cost = self.pick([2, 3, f"1 + abs({self.number(PROPERTY, 1)})"])
        return (block("terrain marsh", ['symbol: "~"', f"cost: {cost}", *self.passives(share=0.5)]) +
                block("terrain shrine", ['symbol: "+"', *self.passives(share=0.5)]))

    def rules(self):
        initiative = self.number(replace(PROPERTY, rolls=True, stats=tuple(STATS)))
        return block("rules", self.some(
            f"rounding: {self.pick(['up', 'nearest', 'down'])}", "turn: 6 seconds", "distance: manhattan",
            f"blocking: {self.pick(['all', 'none'])}", "trade_range: 2", f"initiative: {initiative}"))

    def map(self):
        cells = [self.pick("......~~+#") for _ in range(15)]
        for marker, index in zip("ABC", self.random.sample(range(15), 3)):
            cells[index] = marker
        return ['map: """', *("".join(cells[row:row + 5]) for row in (0, 5, 10)), '"""']

    def placement(self, name, has_map):
        properties = self.stats() + ["skills: " + ", ".join(self.sample(SKILLS, 4))] + self.some(
            f"wields: {self.pick(WEAPONS)}", "items: " + ", ".join(self.sample(ITEMS, 2)), "tactic: wily")
        at = f' at "{name[0].upper()}"' if has_map else ""
        return f"{name} = {self.pick(['soldier', 'veteran'])}{at} {{ {'; '.join(properties)} }}"

    def wants_map(self):
        return self.happens(0.5)

    def encounter(self, rounds):
        has_map = self.wants_map()
        lines = [f"rounds: {rounds}", f"summons: {MOST_UNITS - len(PLACED)}", *(self.map() if has_map else [])]
        if not has_map and rounds > 2 and self.happens(0.1):
            lines.append("team green { 63 imp }")  # so that a set takes a second word
        for team, names in (("red", PLACED[:1]), ("blue", PLACED[1:])):
            lines += block(f"team {team}", [self.placement(name, has_map) for name in names])
        scope = Scope(units=PLACED, kind="encounter")
        if self.happens(self.density):
            lines += self.handler(units=PLACED)
        if self.happens(self.density):
            lines += block(self.pick(["on round_start", "on round_end"]), self.body(replace(scope, kind="round"), 1, 2))
        lines.append("var score = 0")
        scope = scope.plus(numbers="score", variables="score")
        lines += self.body(scope, 2, 4)
        lines.append(self.pick(["fight", "fight", "fight", "fight for 2 rounds", "wait 1 turn", "say score",
                                f"fight until {self.truth(scope, 1)}"]))
        lines += self.body(scope, 1, 2)
        lines += [f"measure total = score + {self.number(scope)}", f"measure fact = {self.truth(scope)}",
                  "measure victory = won(red)", "measure strength = sum(units, it.might + it.armour + it.mana)"]
        return block("encounter main", lines) + ["encounter spare { team green { imp } }"]

    def text(self, rounds):
        parts = [self.rules(), *map(self.status, STATUSES), *map(self.skill, SKILLS), self.equipment(), self.army(),
                 self.ground(), self.handler() if self.happens(self.density / 2) else [], self.encounter(rounds)]
        return FIXED + "".join(line + "\n" for part in parts for line in part)


class WideProgram(Additions, Program):
    def __init__(self, random, luck, risk, density):
        super().__init__(random, luck, risk, density)
        self.has_map = self.happens(0.6)


def random_program(seed):
    """Even seeds give short fights with few dice, whose outcomes can mostly be listed one by one. Two seeds in four
    use the whole language, and the others only its core, which is compiled differently."""
    random = Random(seed)
    risk = random.choice([0, 0, 0, 0.03, 0.1])
    sort = WideProgram if seed % 4 >= 2 else Program
    if seed % 2 == 0:
        return sort(random, random.uniform(0.03, 0.12), risk, random.uniform(0.0, 0.4)).text(random.randint(1, 2))
    return sort(random, random.uniform(0.05, 0.25), risk, random.uniform(0.0, 0.6)).text(random.randint(3, 8))


if __name__ == "__main__":
    print(random_program(int(sys.argv[1])), end="")
