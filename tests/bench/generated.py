"""The scripts that the growth benchmarks measure, which are too long to keep as files."""


def wrapped(depth):
    """A duel whose one attack sits inside `depth` subskills."""
    layers = "".join(f"skill layer_{i + 1} {{ cast layer_{i} }}\n" for i in range(depth))
    return f"""
skill layer_0 {{ chance 80% {{ damage 1d6 + self.power }} }}
{layers}
tactic attack {{ cast layer_{depth} }}
unit duellist {{ hp: 300; power: 2; skills: layer_{depth}; tactic: attack }}
encounter main {{
  team left {{ duellist }}
  team right {{ duellist }}
  fight
}}
"""


def module(i):
    """Five declarations, on 16 lines, that refer only to each other."""
    return f"""stat might_{i}
status curse_{i} {{
  duration: 2 turns
  modify might_{i} - 2
  on turn_start {{ damage stacks to self }}
  on taking_damage {{ amount += 1 }}
}}
skill hex_{i} {{
  cooldown: 1 turn
  sequential {{
    chance 70% {{ damage 2d6 + self.might_{i} }}
    apply curse_{i}
  }}
}}
item blade_{i}: sword {{ power: {10 + i % 7} }}
unit raider_{i}: swordmaster {{ might_{i}: {i % 9}; wields: blade_{i}; skills: hex_{i} }}
"""


def unused(declarations):
    return "".join(module(i) for i in range(declarations // 5))


def campaign(lines):
    """A long program in which an encounter uses every declaration, so that all of it reaches the bytecode."""
    group = 10
    modules = lines // 17
    parts = [module(i) for i in range(modules)]
    for first in range(0, modules - group + 1, group):
        raiders = [f"raider_{first + i}" for i in range(group)]
        parts.append(f"encounter raid_{first} {{\n  team left {{\n    " + "\n    ".join(raiders[:5]) +
                     "\n  }\n  team right { " + "; ".join(raiders[5:]) + " }\n}\n")
    return "".join(parts)


def armies():
    """200 against 200 under the standard tactic, on 128 x 128 cells with scattered walls and forest."""

    def cell(x, y):
        if 14 <= y < 114 and x in (0, 1, 126, 127):
            return {0: "B", 1: "A", 126: "a", 127: "b"}[x]
        noise = (x * x * 7 + y * y * 13 + x * y * 5) % 23
        return "#" if noise == 0 and 3 < x < 124 else "^" if noise < 3 else "."

    rows = "\n".join("    " + "".join(cell(x, y) for x in range(128)) for y in range(128))
    return f'''
on dealing_damage {{ chance 20% {{ cancel }} }}
terrain forest {{ symbol: "^"; cost: 2 }}
item sabre: sword {{ power: 20 }}
item longbow: bow {{ power: 14; range: 3 }}
unit soldier: swordmaster {{ hp: 60; movement: 5; wields: sabre }}
unit bowman: archer {{ hp: 40; movement: 5; wields: longbow }}
encounter main {{
  map: """
{rows}
  """
  rounds: 1000
  team west {{ soldier at "A"; bowman at "B" }}
  team east {{ soldier at "a"; bowman at "b" }}
  fight
}}
'''


def bestiary(count: int) -> str:
    """Monsters that differ in their numbers and in which two of ten skills they know, and an arena for two."""
    lines = ["tag monster", "stat armour", "status venom { duration: 3 turns; on turn_end { damage 2 to self } }",
             "status dazed { duration: 1 turn; prevents: cast }"]
    riders = ["", "apply venom", "heal 2 to self", "chance 20% { apply dazed }", "chance 30% { damage d4 }"]
    for index in range(10):
        cooldown = f"cooldown: {index // 5 * 2} turns; " if index >= 5 else ""
        lines.append(f"skill move{index} {{ {cooldown}chance {90 - 2 * index}% {{ "
                     f"damage max(1, self.power + d{4 + index} - target.armour); {riders[index % 5]} }} }}")
    for index in range(count):
        lines.append(f"unit beast{index} {{ tags: monster; hp: {60 + index * 7 % 41}; power: {4 + index * 3 % 7}; "
                     f"armour: {index % 4}; skills: move{5 + index // 5 % 5}, move{index % 5} }}")
    lines.append("encounter arena { team red { left = beast0 }; team blue { right = beast1 } }")
    return "\n".join(lines) + "\n"
