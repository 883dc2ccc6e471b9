"""Random blocks, notes and verbs, as lists of lines."""
from random_expressions import ITEMS, ROLES, SKILLS, STATS, STATUSES, TAGS, TEAMS, WEAPONS, Expressions

PARAMETERS = {"surge": "(size)", "hex": "(loud: bool, other: unit, crowd: units)"}
MOST_UNITS = 7


def block(head, lines):
    return [f"{head} {{".lstrip(), *("  " + line for line in lines), "}"]


class Steps(Expressions):
    names_used = 0

    def new_name(self):
        self.names_used += 1
        return f"v{self.names_used}"

    def body(self, scope, depth, most=3):
        lines = []
        for _ in range(self.small(1, most)):
            if self.happens(0.25):
                line, scope = self.binding(scope)
                lines.append(line)
            lines += self.step(scope, depth)
        return lines

    def binding(self, scope):
        name = self.new_name()
        return self.one_of(
            lambda: (f"let {name} = {self.number(scope)}", scope.plus(numbers=name)),
            lambda: (f"var {name} = {self.number(scope)}", scope.plus(numbers=name, variables=name)),
            lambda: (f"var {name} = {self.small()}", scope.plus(numbers=name, variables=name)),
            lambda: (f"let {name} = {self.truth(scope)}", scope.plus(truths=name)),
            lambda: (f"let {name} = {self.any_unit(scope, 2)}", scope.plus(maybe_units=name)),
            lambda: (f"let {name} = {self.set(scope, 2)}", scope.plus(sets=name)))

    def step(self, scope, depth):
        if depth > 0 and self.happens(0.45):
            return self.gamble(scope, depth - 1) if self.happens(self.luck * 2) else self.compound(scope, depth - 1)
        if self.happens(0.3):
            return self.note(scope)
        return [self.order(scope)] if scope.kind == "tactic" else self.verb(scope)

    def branches(self, head, scope, depth):
        lines = block(head, self.body(scope, depth))
        if head.startswith("if") and self.happens(0.25):
            return lines[:-1] + self.branches("} else if " + self.truth(scope), scope, 0)
        return lines[:-1] + block("} else", self.body(scope, depth, 2)) if self.happens(0.5) else lines

    def gamble(self, scope, depth):
        def choice():
            return [line for _ in range(self.small(2, 3))
                    for line in block(f"{self.pick([self.small(0, 3), '25%', self.number(scope, 1)])}:",
                                      self.body(scope, depth, 1))]

        return self.one_of(
            lambda: self.branches(f"chance {self.pick(['50%', '30%', '1/3', '90%', '100%', 'RATE'])}", scope, depth),
            lambda: self.branches(f"chance clamp({self.number(scope)} / 7, 0, 1)", scope, depth),
            lambda: self.branches(f"chance ({self.stat(scope, 0)} * 9 + 20)%", scope, depth),
            lambda: block("choose", choice()),
            lambda: block(f"repeat {self.small(0, 1)}..{self.small(1, 3)}", self.body(scope, depth, 2)))

    def compound(self, scope, depth):
        name = self.new_name()
        return self.one_of(
            lambda: block(self.pick(["combined", "sequential", "first", "try"]), self.body(scope, depth)),
            lambda: block(self.pick(["sequential", "first"]), self.body(scope, depth)),
            lambda: self.branches(f"if {self.truth(scope)}", scope, depth),
            lambda: self.branches(f"if {self.truth(scope)}", scope, depth),
            lambda: block(f"repeat {self.bounded(scope, 2, 0, 3)}", self.body(scope, depth, 2)),
            lambda: block(f"for {name} in {self.set(scope)}", self.body(scope.plus(units=name), depth, 2)))

    def note(self, scope):
        def assign(place):
            return [f"{place} {self.pick(['=', '+=', '+=', '-=', '*='])} {self.number(scope)}"]

        stat = self.pick(STATS + ["hp", "mana", "mana", "movement", "max_hp", "max_mana"])
        variable = scope.variables and (lambda: assign(self.pick(scope.variables)))
        return self.one_of(
            variable, variable, variable,
            lambda: [f'say "note", {self.number(scope, 3)}, {self.truth(scope, 1)}'],
            lambda: [f"say {self.any_unit(scope)}, {self.set(scope)}"],
            scope.kind != "tactic" and (lambda: assign(f"{self.pick(scope.units)}.{stat}")),
            scope.kind != "tactic" and (lambda: assign(f"{self.pick(scope.units)}.{stat}")),
            scope.kind in ("skill", "tactic") and (lambda: [f"require {self.truth(scope)}"]),
            scope.cancels and (lambda: block(f"if {self.truth(scope)}", ["cancel"])))

    def who(self, scope):
        return self.set(scope) if self.happens(0.25) else self.any_unit(scope)

    def duration(self, scope):
        return self.pick([f"{self.bounded(scope, 2, 0, 3)} turns", f"{self.small(1, 25)} seconds"])

    def cast(self, scope):
        skill = self.pick(scope.skills)
        arguments = {"surge": lambda: f"({self.number(scope)})",
                     "hex": lambda: f"({self.truth(scope)}, {self.any_unit(scope)}, {self.set(scope)})"}
        aims = (scope.kind in ("tactic", "encounter") or "target" in scope.units) and self.happens(0.6)
        return f"cast {skill}{arguments.get(skill, str)()}{'' if aims else ' on ' + self.any_unit(scope)}"

    def move(self, scope):
        cell = f"({self.bounded(scope, 1, 0, 5)}, {self.bounded(scope, 1, 0, 3)})"
        unit = self.any_unit(scope)
        return "move " + self.pick([f"to {cell}", f"toward {cell}", f"toward {unit}", f"toward {unit} within 1..2",
                                    f"away from {unit}"])

    def order(self, scope):
        """The verbs that a tactic may use."""
        return self.one_of(
            scope.skills and (lambda: self.cast(scope)),
            scope.skills and (lambda: self.cast(scope)),
            lambda: f"combat {self.any_unit(scope)}",
            lambda: self.move(scope),
            lambda: self.pick([f"equip {self.pick(WEAPONS)}", "unequip", f"drop {self.pick(ITEMS)}"]),
            lambda: self.pick(["use tonic", f"use {self.pick(ITEMS)} on {self.any_unit(scope)}",
                               f"trade {self.pick(ITEMS)} to {self.any_unit(scope)}"]),
            scope.kind == "tactic" and (lambda: self.pick(["cast any", "follow act", "follow approach"])))

    def deed(self, scope):
        """The verbs that need an actor."""
        skill = self.pick(SKILLS)
        return self.one_of(
            lambda: self.order(scope), lambda: self.order(scope), lambda: self.order(scope),
            lambda: self.pick([f"counter {self.any_unit(scope)}", f"become {self.pick(ROLES)}",
                               f"push {self.who(scope)} by {self.bounded(scope, 1, -2, 2)}"]),
            lambda: self.pick([f"learn {skill}", f"level_up {skill}", f"train {skill} by {self.small(0, 150)}"]))

    def effect(self, scope):
        def damage():
            tags = self.pick(["", f" as {self.pick(TAGS)}", " as fire, undead"])
            victim = "" if "target" in scope.units and self.happens(0.5) else f" to {self.who(scope)}"
            return f"damage {self.small(1, 5)} + {self.number(scope, self.small(0, 2))}{tags}{victim}"

        def apply():
            stacks = self.pick(["", "", "2 ", f"max(1, {self.number(scope, 1)}) "])
            time = f" for {self.duration(scope)}" if self.happens(0.6) else ""
            return f"apply {stacks}{self.pick(STATUSES)} to {self.who(scope)}{time}"

        return self.one_of(
            damage, damage, damage, apply, apply,
            scope.skills and "target" in scope.units and (lambda: self.cast(scope)),
            lambda: f"heal {self.number(scope)} to {self.who(scope)}",
            lambda: f"remove {self.pick(['', '1 '])}{self.pick(STATUSES + TAGS)} from {self.who(scope)}",
            lambda: self.pick([f"give {self.pick(ITEMS)} to {self.who(scope)}", "revive fallen"]))

    def verb(self, scope):
        actor = "" if scope.has_self and self.happens(0.85) else self.pick(scope.units + scope.maybe_units) + " "
        if self.happens(0.03):
            summon = [f"{actor}summon imp{self.pick(['', ' in green'])}"]
            room = f"if count(units) + count(fallen) < {MOST_UNITS}"
            return summon if self.happens(self.risk) else block(room, summon)
        if self.happens(0.01):
            return [f"win {self.pick(TEAMS)}"]
        if self.happens(0.4):
            return [actor + self.deed(scope)]
        return [(actor if self.happens(0.5) else "") + self.effect(scope)]
