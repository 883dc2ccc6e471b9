"""The language's limits: a script just within each one works, and one far past it is refused by the limit's name."""
import os
import resource

from support import INSTRUMENTED, CommandTest

MEMORY_CAP = 2 << 30
MIB = 1 << 20
COMPILE_ERROR, RUNTIME_ERROR = 1, 3


def cap_memory():
    if not INSTRUMENTED:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def lines(pattern, count):
    """The pattern once for each number from 0, which stands for `@`; `$` stands for the next."""
    return "".join(pattern.replace("@", str(i)).replace("$", str(i + 1)) + "\n" for i in range(count))


def scene(steps, declarations="", heading=""):
    return f"""{declarations}
unit dummy {{ hp: 2_000_000_000 }}
encounter main {{
  {heading}
  team red {{ ann = dummy }}
  team blue {{ bob = dummy }}
  {steps}
}}
"""


def casting(declarations):
    """Ann casts the skill s0 on Bob, and the harm done is said."""
    return scene("ann learn s0\nann cast s0 on bob\nsay bob.max_hp - bob.hp", declarations)


class Limit(CommandTest):
    def play(self, source, *arguments, status):
        self.write("case.skill", source.encode())
        return self.skirmish("run", "case.skill", "--seed", 1, *arguments, status=status, preexec_fn=cap_memory)

    def assert_says(self, source, value, *arguments):
        events = self.play(source, "--json", *arguments, status=0).stdout.splitlines()
        said = [event for event in events if '"say"' in event]
        self.assertRegex(said[-1], f'"text": ?"{value}"')

    def assert_refused(self, source, name, *arguments, status=COMPILE_ERROR):
        report = self.play(source, "--quiet", *arguments, status=status).stderr
        self.assertRegex(report, rf"(?m)^\S+:\d+:\d+: error: .*{name}")
        self.assertLess(len(report), 20_000)


class Size(Limit):
    def test_source(self):
        padding = "#" * 1023 + "\n"
        self.assert_says(scene("say 7") + padding * (64 * 1024 - 1), 7)

    def test_source_in_one_file_and_in_several(self):
        with open(self.folder / "huge.skill", "wb") as file:
            file.truncate(8 << 30)
        self.assertIn("64 MiB", self.skirmish("check", "huge.skill", status=1, preexec_fn=cap_memory).stderr)
        for name in "ab":
            self.write(f"{name}.skill", b"#" * (33 * MIB))
        self.assert_refused('import "a.skill"\nimport "b.skill"', "64 MiB")

    def test_memory_for_compiling(self):
        self.assert_refused(casting("skill s0 {\n" + "damage d6\n" * 1_900_000 + "}"), "1.5 GiB")

    def test_declarations(self):
        self.assert_says(scene("say c65534", lines("const c@ = @", 65_535)), 65_534)
        self.assert_refused(lines("tag t@", 200_000), "65,535 declarations")

    def test_units(self):
        crowd = "encounter main {{ summons: 0; team red {{ {} hero }}; say count(units) }}"
        self.assert_says(crowd.format(1024), 1024)
        self.assert_refused(crowd.format(2_000_000_000), "1,024 units")

    def test_summons_count_as_units(self):
        self.assert_says(scene("repeat 1022 { ann summon hero }; say count(units)", heading="summons: 1022"), 1024)
        self.assert_refused(scene("ann summon hero", heading="summons: 1_000_000"), "1,024 units")
        self.assert_refused(scene("repeat 1_000_000 { ann summon hero }"), "16 summons", status=RUNTIME_ERROR)

    def test_state(self):
        def army(stats):
            return lines("stat s@", stats) + ("encounter main {\nsummons: 0\nteam red { ann = hero; 1000 hero }\n"
                                              + lines("ann.s@ += 1d2", stats) + "say count(units)\n}")
        self.assert_says(army(2000), 1001)
        self.assert_refused(army(20_000), "16 MiB")

    def test_state_has_no_room_for_what_is_out_of_reach(self):
        self.assert_says(lines("stat s@", 20_000) + "encounter main { team red { 1000 hero }; say count(units) }", 1000)

    def test_map(self):
        corners = "encounter main {{ map: {}\nteam red {{ a = hero at (0, 0); b = hero at (255, 255) }}\nsay distance(a, b) }}"

        def drawing(width, height):
            return '"""\n' + ("." * width + "\n") * height + '"""'
        for largest in "256, 256", drawing(256, 256):
            self.assert_says(corners.format(largest), 510)
        for too_large in "257, 256", "2_000_000_000, 2_000_000_000", drawing(1_000_000, 1), drawing(1, 1_000_000):
            self.assert_refused(corners.format(too_large), "256 x 256")


class Depth(Limit):
    SHAPES = {
        "blocks": lambda depth: "{" * depth + "say 7" + "}" * depth,
        "sequential": lambda depth: "sequential {" * depth + "say 7" + "}" * depth,
        "if": lambda depth: "if ann.hp > 0 {" * depth + "say 7" + "}" * depth,
        "repeat": lambda depth: "repeat 1 {" * depth + "say 7" + "}" * depth,
        "choose": lambda depth: "choose { 1: " * depth + "say 7" + "}" * depth,
        "else if": lambda depth: "if ann.hp == 0 { say 0 } else " * depth + "{ say 7 }",
        "parentheses": lambda depth: "say " + "(" * depth + "7" + ")" * depth,
        "calls": lambda depth: "say " + "abs(" * depth + "ann.x + 7" + ")" * depth,
        "sum": lambda depth: "say 7" + "+ann.x" * depth,
        "constant sum": lambda depth: "say 7" + "+0" * depth,
        "minus": lambda depth: "say " + "- - " * (depth // 2) + "7",
        "not": lambda depth: "if " + "not not " * (depth // 2) + "ann is alive { say 7 }",
        "where": lambda depth: "say 5 + count(units" + " where true" * depth + ")",
        "then": lambda depth: "say " + "if ann.hp == 0 then 0 else " * depth + "7",
    }

    def test_just_within(self):
        for name, shape in self.SHAPES.items():
            with self.subTest(name):
                self.assert_says(scene(shape(1990)), 7)

    def test_far_past(self):
        for name, shape in self.SHAPES.items():
            with self.subTest(name):
                self.assert_refused(scene(shape(20_000)), "2,000 for the depth")

    def test_a_million_blocks_and_a_sum_of_two_million_terms(self):
        self.assert_refused(scene(self.SHAPES["blocks"](1_000_000)), "2,000 for the depth")
        self.assert_refused(scene(self.SHAPES["constant sum"](2_000_000)), "2,000 for the depth")


class Chains(Limit):
    CHAINS = {
        "subskills": lambda length: casting(lines("skill s@ { cast s$ }", length) + f"skill s{length} {{ damage 7 }}"),
        "funcs": lambda length: scene("say f0(ann.x)", lines("func f@(n) = f$(n)", length) + f"func f{length}(n) = n + 7"),
        "parents": lambda length: (lines("class c@: c$", length) + f"class c{length} {{ hp: 7 }}\n"
                                   "encounter main { team red { c0 }; say c0.hp }"),
    }

    def test_just_within(self):
        for name, chain in self.CHAINS.items():
            with self.subTest(name):
                self.assert_says(chain(999), 7)

    def test_far_past(self):
        for name, chain in self.CHAINS.items():
            with self.subTest(name):
                self.assert_refused(chain(50_000), f"1,000 for a chain of {name}")

    def test_consts_may_be_chained_at_any_length(self):
        self.assert_says(scene("say c0", lines("const c@ = c$ + 1", 50_000) + "const c50000 = 0"), 50_000)

    def test_depth_and_chains_together(self):
        funcs = lines("func f@(n) = " + "0 + (" * 100 + "f$(n)" + ")" * 100, 900) + "func f900(n) = n + 7"
        self.assert_says(scene("say f0(ann.x)", funcs), 7)

    def test_handlers_inside_one_another(self):
        def relay(length):
            statuses = lines("status t@ { on applied { apply t$ to self } }", length)
            return scene("apply t0 to ann", statuses + f"status t{length} {{ on applied {{ say 7 }} }}")
        self.assert_says(relay(3990), 7)
        self.assert_refused(relay(6000), "4,000 calls and handlers", status=RUNTIME_ERROR)


class Work(Limit):
    FEW_STEPS = ("--max-steps", 200_000)

    def assert_stopped(self, source, *arguments):
        self.assert_refused(source, "work limit.*--max-steps", *arguments, status=RUNTIME_ERROR)

    def test_the_default_limit(self):
        counting = "var n = 0; repeat {} {{ n += 1 }}; say n"
        self.assert_says(scene(counting.format(99_000_000)), 99_000_000)
        self.assert_stopped(scene(counting.format(9_000_000_000_000_000_000)))

    def test_endless_loops(self):
        for steps in ("repeat 1_000_000 { repeat 1_000_000 { ann.hp -= 0 } }", "wait 2_000_000_000 turns",
                      "fight until false", "repeat 1_000_000 { ann.movement = 10000d6 }"):
            with self.subTest(steps):
                self.assert_stopped(scene(steps, heading="rounds: 2_000_000_000"), *self.FEW_STEPS)

    def test_skills_that_each_cast_the_next_twice(self):
        def doubling(length):
            return casting(lines("skill s@ { cast s$; cast s$ }", length) + f"skill s{length} {{ damage 1 }}")
        self.assert_says(doubling(10), 1024)
        self.assert_stopped(doubling(60), *self.FEW_STEPS)

    def test_funcs_that_each_call_the_next_twice(self):
        def doubling(length, argument):
            return scene(f"say f0({argument})", lines("func f@(n) = f$(n) + f$(n)", length) + f"func f{length}(n) = n")
        self.assert_says(doubling(10, "ann.x + 1"), 1024)
        self.assert_stopped(doubling(60, "ann.x"), *self.FEW_STEPS)
        self.assert_refused(doubling(60, "1") + "const c = f0(1)", "work limit.*one constant", *self.FEW_STEPS)

    def test_handlers_that_fan_out(self):
        self.assert_stopped("""class echo { hp: 2_000_000_000; on damage_taken { damage 1 to units } }
            encounter main { team red { ann = echo; 200 echo }; damage 1 to ann }""", *self.FEW_STEPS)

    def test_sets_and_searches_are_work(self):
        self.assert_stopped("encounter main { team red { 1000 hero }; say sum(units, sum(units, sum(units, it.hp))) }",
                            *self.FEW_STEPS)
        self.assert_stopped("""unit runner { movement: 1000 }
            encounter main {
              map: 256, 256
              team red { runner at (0, 0) }
              repeat 1000 { runner move to (255, 255); runner move to (0, 0) }
            }""", *self.FEW_STEPS)


class Numbers(Limit):
    def test_dice(self):
        self.assert_says(scene("say 10000d1, 1d1000000 <= 1_000_000, roll(ann.x + 10_000, 1)"), "10000 true 10000")
        self.assert_refused(scene("say 99999999999999999999d6"), "10,000 dice")
        self.assert_refused(scene("say 1d99999999999999999999"), "1,000,000 sides")
        self.assert_refused(scene("say roll(ann.hp, 6)"), "10,000 dice", status=RUNTIME_ERROR)
        self.assert_refused(scene("say roll(1, ann.hp)"), "1,000,000 sides", status=RUNTIME_ERROR)

    def test_overflow_and_division_by_zero_in_constants_and_at_run_time(self):
        largest = 2 ** 63 - 1
        self.assert_says(scene(f"say {largest} + ann.x"), largest)
        for fault, formula in [("overflow", f"{largest} + (@ + 1)"), ("overflow", f"-{largest} - (@ + 2)"),
                               ("overflow", f"(@ + 2) * {largest}"), ("overflow", f"1 / (@ + {largest}) / 2"),
                               ("zero", "1 / @"), ("zero", "mod(1, @)")]:
            with self.subTest(formula):
                self.assert_refused(scene("say c", "const c = " + formula.replace("@", "0")), fault)
                self.assert_refused(scene("say " + formula.replace("@", "ann.x")), fault, status=RUNTIME_ERROR)

    def test_stats_hold_32_bits(self):
        self.assert_says(scene("ann.might = 2_147_483_647; say ann.might", "stat might"), 2_147_483_647)
        self.assert_refused("unit giant { hp: 2_147_483_648 }", "overflow")
        self.assert_refused(scene("ann.might = bob.hp * 2", "stat might"), "overflow", status=RUNTIME_ERROR)


class Imports(Limit):
    def test_a_cycle_reads_each_file_once(self):
        self.write("a.skill", 'import "b.skill"\nimport "./a.skill"\nconst a = 3')
        self.write("b.skill", 'import "a.skill"\nimport "case.skill"\nimport "loop/loop/b.skill"\nconst b = 4')
        os.symlink(".", self.folder / "loop")
        self.assert_says(scene("say a + b", 'import "a.skill"'), 7)

    def test_a_chain(self):
        for i in range(3000):
            self.write(f"{i}.skill", f'import "{i + 1}.skill"')
        self.write("3000.skill", "const last = 7")
        self.assert_says(scene("say last", 'import "2001.skill"'), 7)
        self.assert_refused('import "0.skill"', "1,000 for a chain of imports")

    def test_only_regular_files(self):
        os.mkfifo(self.folder / "pipe")
        for path, cause in ("/dev/zero", "device"), ("pipe", "pipe"), (".", "directory"), ("absent", "No such file"):
            self.assert_refused(f'import "{path}"', cause)
