"""One ruleset, many battles"""
import generated
from harness import HERE, measure, report

ENCOUNTERS = 200


def library(skills, monsters):
    """A hero who knows so many skills, each with a status of its own, and monsters for him to meet."""
    arts = "".join(f"""status mark_{i} {{ duration: 2 turns; on taking_damage {{ amount += {1 + i % 3} }} }}
skill art_{i} {{ cooldown: 2 turns; sequential {{ chance 80% {{ damage 2d6 + {i % 9} }}; apply mark_{i} }} }}
""" for i in range(skills))
    beasts = "".join(f"unit beast_{i} {{ hp: {60 + i}; power: {3 + i % 5}; role: damage_dealer }}\n" for i in range(monsters))
    return f"{arts}{beasts}unit champion {{ hp: 200; skills: {', '.join(f'art_{i}' for i in range(skills))} }}\n"


def encounter(name, beasts):
    return f"encounter {name} {{ team us {{ champion }}; team them {{ {'; '.join(f'beast_{i}' for i in beasts)} }} }}\n"


def compiled(bench, script, *options):
    path = script.with_name(f"{script.stem}{''.join(options)}.skb")
    measure([bench.skirmish, "compile", "--quiet", script, *options, "-o", path])
    return path


def report_ratio(what, ratio, most):
    report(what, f"{ratio:.2f} x", f"< {most} x", ratio < most)


def shipping(bench):
    rules = library(100, ENCOUNTERS)
    many = bench.script("many", rules + "".join(encounter(f"e{i}", [i]) for i in range(ENCOUNTERS)))
    one = bench.script("one", rules + encounter("e0", range(ENCOUNTERS)))
    shipped = compiled(bench, many, "--strip")
    report_ratio("stripped size of 200 encounters, against one of them all",
                 shipped.stat().st_size / compiled(bench, one, "--strip").stat().st_size, 1.5)
    source, stripped = bench.best(*([bench.skirmish, "run", path, "e7", "--quiet", "--seed", 1] for path in (many, shipped)))
    if source.output != stripped.output:
        raise SystemExit("source and bytecode should play the same fight")
    report_ratio("running one from that bytecode, against from source", stripped.cpu / source.cpu, 1)


def testing(bench):
    """The library's encounters may cost what checking them does, and no more."""
    commands = []
    for name, count in ("with", 500), ("without", 0):
        (bench.scratch / name).mkdir()
        bench.script(f"{name}_library", library(20, 50) + "".join(encounter(f"e{i}", [i % 50]) for i in range(count)))
        for i in range(20):
            bench.script(f"{name}/{i}", f"""import "../{name}_library.skill"
test "{i}" {{ team us {{ champion }}; team them {{ beast_{i} }}; champion cast art_{i}; expect champion.hp == 200 }}""")
        commands.append([bench.skirmish, "test", bench.scratch / name])
    padded, plain, checked = bench.best(*commands, [bench.skirmish, "check", "--quiet", *bench.scratch.glob("with/*")])
    report_ratio("500 unused encounters in `test`, against checking them", (padded.cpu - plain.cpu) / checked.cpu, 1)


def setting_up(bench):
    teams = [f"team t{x} {{ {'; '.join(f'raider_{y + x // 2} at ({x}, {y})' for y in range(4))} }}" for x in (0, 9)]
    script = bench.script("eight", generated.unused(40) + f"encounter main {{ map: 10, 8; {'; '.join(teams)} }}")
    host = bench.compiling_host("setups")
    compiling, making = map(float, bench.best([host, script])[0].output.split())
    report(f"a setup and battle of 8 units ({making:.1f} us), against compiling", f"1/{compiling / making:.0f}", "< 1/50",
           making < compiling / 50)


def opening(bench):
    """A game of 1,000 skills, each with a status; and one in which each also has a stat, an item and a class of its own."""
    skills = library(1000, 0).rpartition("unit champion")[0]
    for workload, runs in ("brawl", 20_000), ("field", 20_000):
        for what, more in ("1,000 skills and statuses", skills), ("also 1,000 stats, items, units", generated.unused(5000)):
            script = bench.script(workload, (HERE / f"{workload}.skill").read_text() + more)
            sealed, opened = bench.battle_times([script, compiled(bench, script, "--open", "--strip")], runs)
            report_ratio(f"{workload} in --open rules: {what}", opened / sealed, 2)


def run(bench):
    for part in shipping, testing, setting_up, opening:
        part(bench)
