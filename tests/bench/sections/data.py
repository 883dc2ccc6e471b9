"""Spreadsheets, tables and piles"""
import random

from harness import report

ELEMENTS = [f"element_{i}" for i in range(18)]
RULES = f"""
tag {", ".join(ELEMENTS)}
stat element: tag
stat accuracy
table effect(attack: tag, defence: tag) {{ default: 1; file: "chart.csv" }}
skill attack {{
  chance this.accuracy% {{ damage this.power * effect(this.element, target.element) as this.element }}
}}
"""


def write_sheet(bench, name, rows):
    (bench.scratch / f"{name}.csv").write_text("".join(",".join(map(str, row)) + "\r\n" for row in rows))


def bestiary(bench, count):
    """That many monsters and moves, with an encounter for each two monsters, so that every row is compiled."""
    dice = random.Random(1)
    write_sheet(bench, f"moves_{count}", [("Name", "Power", "Accuracy", "Element"), *(
        (f"Move {i}", dice.randint(5, 40), f"{dice.randint(60, 100)}%", dice.choice(ELEMENTS)) for i in range(count))])
    write_sheet(bench, f"monsters_{count}", [("Name", "Max HP", "Element", "Skills"), *(
        (f"Monster {i}", dice.randint(50, 200), dice.choice(ELEMENTS),
         '"' + ", ".join(f"Move {(i + step * 37) % count}" for step in range(4)) + '"') for i in range(count))])
    duels = "".join(f"encounter duel_{i} {{ team a {{ monster_{i} }}; team b {{ monster_{i + 1} }} }}\n"
                    for i in range(0, count, 2))
    return bench.script(f"bestiary_{count}", f'{RULES}import "moves_{count}.csv" as skill: attack\n'
                                             f'import "monsters_{count}.csv" as unit\n{duels}')


def compiling(bench):
    small, large = bench.best(*([bench.skirmish, "compile", "--quiet", bestiary(bench, count)]
                                for count in (1_000, 10_000)))
    report(f"compiling 1,000 monsters and moves, in {small.mebibytes:.0f} MiB", f"{small.cpu:.2f} s", "< 0.5 s",
           small.cpu < 0.5)
    report(f"ten times as many, in {large.mebibytes:.0f} MiB", f"{large.cpu / small.cpu:.1f} x", "< 15 x",
           large.cpu / small.cpu < 15)


def inherited_move(bench, chart):
    """Two teams of three elements. The rival has the move's row of the chart as `if`s, where it is not 1."""
    arms = "".join(f"if target.element == {element} then {30 * factor:g} else "
                   for element, factor in zip(ELEMENTS[:3], chart[0]) if factor != 1)
    team = "; ".join(f"monster {{ element: {element} }}" for element in ELEMENTS[:3])
    rest = f"""
unit monster {{ hp: 200; skills: ember; tactic: fierce }}
tactic fierce {{ cast ember }}
encounter main {{ team a {{ {team} }}; team b {{ {team} }} }}
"""
    moves = {"inherited": "skill ember: attack { power: 30; accuracy: 85; element: element_0 }",
             "written": f"skill ember {{ chance 85% {{ damage ({arms}30) as element_0 }} }}"}
    inherited, written = bench.battle_times([bench.script(name, RULES + move + rest) for name, move in moves.items()],
                                            50_000)
    report("speed of a move with a parent and a table, to constants", f"{written / inherited:.2f} x", "> 0.8 x",
           written / inherited > 0.8)


def opening_hand(bench):
    cards = "".join(f"skill card_{i} {{ worth: {i}; damage {i + 1} }}\n" for i in range(15))
    deck = ", ".join(f"4 card_{i}" for i in range(15))
    script = bench.script("hand", f"""stat worth
pile deck, hand
{cards}
encounter main {{
  team a {{ player = hero {{ deck: {deck} }} }}
  draw 7 from player.deck to player.hand
  measure worth_in_hand = sum(player.hand, it.worth)
}}
""")
    [timing] = bench.best([bench.skirmish, "odds", script, "--json"])
    report(f"`odds` of 7 cards from 60, 15 different, in {timing.mebibytes:.0f} MiB", f"{timing.cpu:.2f} s", "< 1 s",
           timing.cpu < 1)


def run(bench):
    dice = random.Random(1)
    chart = [[dice.choice([0.5, 1, 1, 2]) for _ in ELEMENTS] for _ in ELEMENTS]
    chart[0][:3] = 0.5, 1, 2
    write_sheet(bench, "chart", [("", *ELEMENTS), *((element, *row) for element, row in zip(ELEMENTS, chart))])
    compiling(bench)
    inherited_move(bench, chart)
    opening_hand(bench)
