"""Mixes names as values, piles, cells, reactions, sides and decisions into the programs of random_programs.py."""
from dataclasses import replace

from random_expressions import ITEMS, STATUSES, TAGS, TEAMS, TERRAINS, Scope
from random_steps import block

CARDS = ["jab", "mend", "storm", "kick", "blast"]
PILES = ["deck", "hand", "trash"]
RULE = Scope(units=("self",), rolls=False, reads_all=False, stats=("luck",))
DECLARATIONS = '''
stat element: tag
stat rival: unit
stat worth
pile deck, trash
pile hand { plays_to: trash }
var tide = 1
var weather: tag = fire
table chart(attack: tag, defence: tag) {
  default: 1
  rows: """
    , fire, undead
    fire, 0.5, 2
    frost, 3/2,
  """
}
table ladder(rung) { default: 0; rows: """
  rung, value
  0, 4
  2, 1.5
  5, -1
""" }
skill basic { damage this.power * chart(this.element, target.element) as this.element }
skill kick: basic { power: 3; element: frost; worth: 2; uses: 2; tags: fire }
'''.strip().split("\n")


class Additions:
    """Comes before Program among a class's bases. `share` is how often a new construct is taken over an old one."""

    share = 0.25
    has_map = False

    def is_new(self):
        return self.happens(self.share)

    def wants_map(self):
        return self.has_map

    def pile(self, scope):
        return f"{self.pick(scope.units)}.{self.pick(PILES)}"

    def tag(self, scope):
        return self.pick([*TAGS, "weather", *(f"{unit}.element" for unit in scope.units)])

    def card(self, scope):
        return self.one_of(
            lambda: self.pick(CARDS),
            scope.units and (lambda: f"(highest({self.pile(scope)}, it.worth))"),
            scope.units and self.rolls(scope) and (lambda: f"(pick({self.pile(scope)}))"),
            scope.has_self and scope.reads_all and (lambda: f"(decide({self.pile(scope)}, -it.worth))"))

    def cell(self, scope):
        return self.one_of(
            lambda: f"({self.small(0, 4)}, {self.small(0, 2)})",
            scope.units and (lambda: f"{self.pick(scope.units)}.cell"),
            scope.units and (lambda: f"highest({self.cells(scope)}, it.x - it.y)"),
            scope.units and self.rolls(scope) and (lambda: f"pick({self.cells(scope)})"))

    def cells(self, scope):
        unit = self.pick(scope.units)
        return self.one_of(
            lambda: f"(cells within {self.small(0, 2)} of {unit})",
            lambda: f"(cells where it is {self.pick(TERRAINS)} or it.unit == {unit})",
            lambda: f"line({unit}, ({self.small(0, 4)}, {self.small(0, 2)}))",
            scope.reads_all and (lambda: f"destinations({unit})"))

    def draw(self, scope, depth):
        return self.pick(["2d2kh1", "3d2kl2"]) if self.is_new() else super().draw(scope, depth)

    def fact(self, scope, depth):
        if not self.happens(2 * self.share):
            return super().fact(scope, depth)
        unit = self.pick(scope.units)
        return self.one_of(
            lambda: self.pick(["tide", f"count({self.pile(scope)})", f"sum({self.pile(scope)}, it.worth)"]),
            lambda: f"chart({self.tag(scope)}, {self.tag(scope)})",
            lambda: f"ladder({self.number(scope, depth)})",
            lambda: f"product(tags_of({unit}), chart({self.pick(TAGS)}, it))",
            lambda: f"count({self.pick(['skills_of', 'statuses_of', 'items_of'])}({unit}) where it is not fire)",
            lambda: f"sum(statuses_of({unit}), it.worth)",
            lambda: self.pick([f"uses_left({unit}, kick)", f"pow({self.bounded(scope, depth, -2, 3)}, 2)"]),
            self.has_map and (lambda: f"count({self.cells(scope)})"))

    def question(self, scope, depth):
        if not self.happens(2 * self.share):
            return super().question(scope, depth)
        unit, other = self.pick(scope.units), self.pick(scope.units)
        return self.one_of(
            lambda: f"{unit}.element == {self.tag(scope)}",
            lambda: f"{unit} {self.pick(['is', 'has'])} ({self.tag(scope)})",
            lambda: f"{self.card(scope)} in {self.pile(scope)}",
            lambda: self.pick([f"{unit} is benched", f"{unit}.team == {other}.team", f"{unit}.wielded is sword"]),
            lambda: f"{unit} in {self.set(scope, depth)}",
            self.has_map and (lambda: self.pick([f"sees({unit}, {other})", f"{unit} in {self.cells(scope)}"])),
            self.has_map and (lambda: f"vacant({self.cell(scope)})"))

    def any_unit(self, scope, depth=1):
        if depth <= 0 or not scope.units or not self.happens(self.share / 2):
            return super().any_unit(scope, depth)
        return self.one_of(
            lambda: f"{self.pick(scope.units)}.rival",
            lambda: "lowest(benched, it.hp)",
            scope.has_self and scope.reads_all and (lambda: f"decide({self.set(scope, 0)}, it.hp)"))

    def compound(self, scope, depth):
        if not self.is_new() or not scope.units:
            return super().compound(scope, depth)
        name = self.new_name()
        return self.one_of(
            lambda: block(f"for {name} in 1..{self.small(0, 2)}", self.body(scope.plus(numbers=name), depth, 2)),
            scope.kind != "tactic" and (lambda: block(f"for {name} in statuses_of({self.pick(scope.units)})", [
                self.pick([f"apply {name} to {self.who(scope)}", f"remove {name} from {self.who(scope)}"])])),
            scope.has_self and (lambda: block("decide", [
                line for _ in range(2) for line in block(f"{self.number(scope, 1)}:", self.body(scope, depth, 1))])))

    def note(self, scope):
        if not self.is_new() or not scope.units or scope.kind == "tactic":
            return super().note(scope)
        unit = self.pick(scope.units)
        return [self.pick([f"tide = {self.bounded(scope, 2, -3, 3)}", f"weather = {self.tag(scope)}",
                           f"{unit}.element = {self.tag(scope)}", f"{unit}.rival = {self.any_unit(scope)}",
                           f"say {self.pile(scope)}, {self.tag(scope)}, {unit}.class, {unit}.cell"])]

    def order(self, scope):
        if not self.is_new() or not scope.units:
            return super().order(scope)
        return self.one_of(
            lambda: f"cast ({self.card(scope)}) on {self.any_unit(scope)}" if scope.kind != "skill" else "unequip",
            self.has_map and (lambda: f"move {self.pick(['to', 'toward'])} {self.cell(scope)}"),
            scope.kind == "tactic" and (lambda: "follow veteran_act"))

    def effect(self, scope):
        if not self.happens(2 * self.share) or not scope.units:
            return super().effect(scope)
        unit = self.any_unit(scope)
        return self.one_of(
            lambda: f"damage 2 as ({self.tag(scope)}) to {self.who(scope)}",
            lambda: self.pick([f"put {self.card(scope)} in", f"take {self.card(scope)} from"]) + " " + self.pile(scope),
            lambda: f"draw {self.pick(['1 ', '2 ', ''])}from {self.pile(scope)} to {self.pile(scope)}"
            if self.rolls(scope) else f"put kick in {self.pile(scope)}",
            lambda: f"{self.pick(['hasten', 'bench', 'deploy', 'deploy'])} {unit}",
            lambda: "deploy benched",
            self.has_map and (lambda: f"place {unit} at {self.cell(scope)}"),
            self.has_map and (lambda: f"lay {self.pick([*TERRAINS, 'wall'])} at {self.cell(scope)}"),
            self.has_map and (lambda: f"push {unit} by {self.small(1, 2)} from {self.cell(scope)}"))

    def deed(self, scope):
        if not self.is_new():
            return super().deed(scope)
        return self.pick([f"join {self.pick(TEAMS)}", f"wear {self.pick(ITEMS)}", "refresh kick", "forget jab",
                          "learn kick"])

    def handler(self, numbers=(), events=(), units=()):
        if not self.happens(2 * self.share):
            return super().handler(numbers, events, units)
        event = self.pick(["casting", "targeted", "targeted", "taking_damage", "cast_done", "deployed", "defeat",
                           *["stepping", "stepped", "collided"] * self.has_map])
        scope = Scope(units=("self", *units), numbers=numbers,
                      cancels=event in ("casting", "targeted", "stepping", "stepped"))
        if event not in ("deployed", "stepping", "stepped"):
            scope = scope.plus(maybe_units="target")
        lines = self.body(scope, 1, 1)
        if event in ("targeted", "taking_damage"):
            lines += block(f"if {self.truth(scope, 1)}", [f"redirect to {self.any_unit(scope)}"])
        if event == "defeat":
            lines.append(self.pick(["bench self", "hasten self", "join red", "join blue", "deploy benched"]))
        return block(f"on {event}", lines)

    def skill(self, name):
        lines = super().skill(name)
        if name != "storm":
            return lines
        lay = f"try {{ lay {self.pick(TERRAINS)} at target }}"
        return lines + DECLARATIONS + block("skill blast", [
            "aim: cell", f"range: {self.small(2, 4)}", "worth: 1", "damage 2 to units within 1 of target", lay])

    def status(self, name):
        lines = super().status(name)
        return [lines[0], f"  worth: {STATUSES.index(name)}", *lines[1:]]

    def rules(self):
        head, *lines = super().rules()
        if self.has_map:
            lines = [line for line in lines if "manhattan" not in line]
        board = [f"grid: {self.pick(['hex', 'diagonal'])}", "distance: straight", "sight: true",
                 f"zone_of_control: {self.truth(RULE, 1)}", "split_move: true"]
        turns = [f"ready: {self.truth(RULE, 1)} or round > 1", "reorder: true", "latecomers: act"]
        turns += ["ties: random"] * self.rolls(replace(RULE, rolls=True))
        return [head, *("  " + line for line in self.some(*turns, *board * self.has_map)), *lines]

    def stats(self):
        return super().stats() + self.some(f"element: {self.pick(TAGS)}", f"deck: 2 kick, {self.pick(CARDS)}",
                                           f"hand: {self.pick(CARDS)}")

    def encounter(self, rounds):
        lines = super().encounter(rounds)
        teams = self.some("  team reserves { side: red; imp { benched: true } }")
        blue = lines.index("  team blue {")
        return lines[:blue] + teams + lines[blue:]
