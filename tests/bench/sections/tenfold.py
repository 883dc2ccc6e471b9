"""Each kind of input, large and then ten times as large

A kind is a function from a size to a command. A single size grows, and the work asked for grows no faster than it.
"""
import json
import math
import random
import subprocess

import generated
from harness import report

DUEL = "encounter main { team a { x = hero }; team b { y = hero }\n%s\n}\n"


def lines(pattern, count):
    return "".join(pattern.replace("@", str(i)) + "\n" for i in range(count))


def listed(pattern, count):
    return ", ".join(lines(pattern, count).splitlines())


def write_sheet(bench, name, header, rows):
    with open(bench.scratch / f"{name}.csv", "w") as file:
        print(*header, sep=",", file=file)
        for row in rows:
            print(*row, sep=",", file=file)
    return f'"{name}.csv"'


def opened(bench, name, text):
    """With --open every declaration is compiled, used or not."""
    return [bench.skirmish, "compile", "--quiet", "--open", bench.script(name, text)]


def played(bench, name, text, runs):
    return bench.sim(bench.script(name, text), runs)


def roster(bench, name, rows, columns):
    sheet = write_sheet(bench, name, ["Name", *(f"Stat {i}" for i in range(columns))],
                        ([f"Unit {row}", *((row + i) % 97 for i in range(columns))] for row in range(rows)))
    return opened(bench, name, lines("stat stat_@", columns) + f"import {sheet} as unit\n" + DUEL % "")


def sheet_rows(bench, name, size):
    return roster(bench, name, size, 10)


def sheet_columns(bench, name, size):
    return roster(bench, name, 500, size)


def chart(bench, name, size):
    side = math.isqrt(size)
    sheet = write_sheet(bench, name, ["", *(f"t{i}" for i in range(side))],
                        ([f"t{row}", *((row * i) % 7 / 2 for i in range(side))] for row in range(side)))
    return opened(bench, name, lines("tag t@", side) + f"stat element: tag\ntable t(a: tag, b: tag) {{ file: {sheet} }}\n"
                  + DUEL % "x.element = t1; say t(x.element, x.element)")


def ladder(bench, name, size):
    sheet = write_sheet(bench, name, ["Key", "Value"], ((i * i % 1_000_003, i) for i in range(size)))
    return opened(bench, name, f"table t(key) {{ default: 0; file: {sheet} }}\n" + DUEL % "say t(x.hp)")


def names(bench, name, size):
    """Each of the skills applies a status that it finds in a stat, and casts a skill that it finds in another."""
    return opened(bench, name, "stat inflicts: status\nstat echo: skill\n"
                  + lines("status b@ { on turn_end { damage 1 } }", size)
                  + lines("skill s@ { inflicts: b@; apply this.inflicts; try { cast self.echo } }", size) + DUEL % "")


def deck(bench, name, cards, copies, runs):
    return played(bench, name, lines("skill c@ { damage 1 + mod(@, 3) }", cards) + f"""
pile deck, discard
pile hand {{ plays_to: discard }}
unit player {{ hp: 60; deck: {listed(f"{copies} c@", cards)}; on turn_start {{ draw from self.deck to self.hand }} }}
encounter main {{ team a {{ player }}; team b {{ player }} }}
""", runs)


def different_cards(bench, name, size):
    return deck(bench, name, size, 2, 1000)


def copies_of_cards(bench, name, size):
    return deck(bench, name, 20, size // 20, 1000)


def field(bench, name, size, rules):
    """Ten archers a side, for ten rounds, with a tenth of the cells in walls. They act in a random order, so
    that one battle's searches do not answer the next one's."""
    side = math.isqrt(size)
    dice = random.Random(1)
    rows = [["#" if 0 < x < side - 1 and dice.random() < 0.1 else "." for x in range(side)] for _ in range(side)]
    for i in range(10):
        rows[i * side // 10][0], rows[i * side // 10][-1] = "a", "b"
    drawn = "\n".join("".join(row) for row in rows)
    return played(bench, name, f'''rules {{ {rules}; initiative: 0; ties: random }}
unit archer {{ hp: 200; movement: 8; range: {side // 8}; power: 1; role: damage_dealer }}
encounter main {{ rounds: 10; map: """\n{drawn}\n"""; team red {{ archer at "a" }}; team blue {{ archer at "b" }} }}
''', 20)


def hexes(bench, name, size):
    return field(bench, name, size, "grid: hex")


def sight(bench, name, size):
    return field(bench, name, size, "sight: true")


def sides(bench, name, size):
    """Two hundred units, shared among that many sides of two teams."""
    each = 100 // size
    return played(bench, name, "unit brute { power: 1; role: damage_dealer }\nencounter main { rounds: 10\n"
                  + lines(f"team t@ {{ {each} brute }}; team u@ {{ side: t@; {each} brute }}", size) + "}\n", 50)


def resumed(bench, name, units, stats):
    host = bench.compiling_host("checkpoint")
    return [host, bench.script(name, lines("stat s@; status b@ { modify s@ + 1 }", stats)
                               + "on spawned {\n" + lines("self.s@ += d6; apply b@ to self", stats) + "}\n"
                               + f"encounter main {{ team a {{ {units // 2} hero }}; team b {{ {units // 2} hero }} }}\n")]


def checkpoint_units(bench, name, size):
    return resumed(bench, name, size, 10)


def checkpoint_stats(bench, name, size):
    return resumed(bench, name, 10, size)


def formatted(bench, name, size):
    script = bench.script(name, generated.campaign(size))
    subprocess.run([bench.skirmish, "fmt", "--quiet", script], check=True)
    return [bench.skirmish, "fmt", "--check", script]


def edited(bench, name, size):
    """One file is opened, and asked about as an editor does."""
    text = generated.campaign(size)
    document = {"uri": bench.script(name, text).as_uri()}
    place = {"textDocument": document, "position": {"line": text.count("\n", 0, text.rindex("\nunit ")) + 1, "character": 6}}
    questions = "documentSymbol", "semanticTokens/full", "formatting", "hover", "references", "rename", "completion"
    messages = [{"id": 0, "method": "initialize", "params": {"capabilities": {}}},
                {"method": "textDocument/didOpen", "params": {"textDocument": {**document, "text": text}}},
                *({"id": each, "method": f"textDocument/{each}", "params": {**place, "newName": "other"}}
                  for each in questions),
                {"id": 1, "method": "shutdown"}, {"method": "exit"}]
    session = bench.scratch / f"{name}.session"
    session.write_text("".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in map(json.dumps, messages)))
    return ["sh", "-c", 'exec "$0" lsp <"$1"', bench.skirmish, session]


KINDS = [(sheet_rows, 2_000, "rows of a spreadsheet"), (sheet_columns, 100, "columns of a spreadsheet"),
         (chart, 100_000, "cells of a table by names"), (ladder, 20_000, "rows of a table by numbers"),
         (names, 500, "skills and statuses as values"), (different_cards, 100, "different cards in a pile"),
         (copies_of_cards, 1_000, "copies in a pile"), (hexes, 6_400, "hexes"), (sight, 6_400, "cells with sight"),
         (sides, 10, "sides"), (checkpoint_units, 100, "units in a checkpoint"),
         (checkpoint_stats, 100, "stats and statuses in a checkpoint"), (formatted, 10_000, "lines for fmt"),
         (edited, 10_000, "lines for lsp")]


def run(bench):
    for kind, size, what in KINDS:
        small, large = bench.best(*(kind(bench, f"{kind.__name__}_{each}", each) for each in (size, 10 * size)))
        time, memory = large.cpu / small.cpu, large.mebibytes / small.mebibytes
        report(f"{10 * size:,} {what}: {large.cpu:.2f} s, {large.mebibytes:.0f} MiB", f"{time:.1f}, {memory:.1f} x",
               "< 15 x", max(time, memory) < 15)
