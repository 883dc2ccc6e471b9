"""Scripts aimed at the edges of each optimisation, which must play as they do without it."""
import re

from support import CommandTest

MOVES = '''
tag fire, ice, leaf
stat wit, element: tag, foe: unit
pile deck
table chart(move: tag, victim: tag) {
  rows: """
      , fire, ice, leaf
  fire, 1   , 2  ,
  ice , 1/2 , 1  , 2
  leaf, 2   , -1 , 1
  """
}
skill ember { power: 2; element: fire; damage 1 }
skill frost { power: 2; element: ice; damage 2 }
skill vine { power: 1; element: leaf; damage 3 }
unit imp { element: fire; wit: -2; skills: ember, frost, vine; deck: 2 frost, vine }
unit yeti { element: ice; wit: 3; skills: frost, vine }
unit fern { element: leaf }
func best(who: unit, victim: unit) = highest(skills_of(who), it.power * chart(it.element, victim.element))
func wisest(who: unit) = highest(lowest(units, it.wit).deck, it.power * who.wit)
func moves(who: unit) = skills_of(who)
func best_of(who: unit, victim: unit) = highest(moves(who), it.power * chart(it.element, victim.element))
func wisest_of(who: unit) = highest(lowest(units, it.wit).deck where true, it.power * who.wit)
encounter main { team all { imp; yeti; fern } }
'''

RATIOS = """
stat top, bottom, signed, zero
encounter main {
  team all {
    a = hero { top: 6; bottom: 4; signed: -4 }
    b = hero { top: -3; bottom: 9; signed: 2; zero: 1 }
    c = hero { top: 3; bottom: 2; signed: -2; zero: 1 }
    d = hero { top: 2147483647; bottom: 2147483646; signed: 1; zero: 1 }
  }
}
"""

CLASSES = """
stat might
var tally = 0
skill jab { max_level: 3; min_xp: 2; cooldown: 1 turn; %s; damage d4 + level }
skill kick { damage d6 + self.might }
status roused { duration: 1 turn; modify might + 2 }
tactic brawl {
  if self.might > 2 or level_of(self, jab) > 1 { cast kick }
  follow standard
  say self.might, level_of(self, jab), self knows kick
}
unit monk { might: 1; skills: jab; tactic: brawl }
unit mule { might: 3; skills: kick; tactic: brawl }
unit whelp { hp: 5; might: 7; skills: jab level 2, kick; tactic: brawl }
unit ogre { power: 3; role: damage_dealer }
on turn_end { tally = mod(tally * 3 + self.hp, 9973); chance 30%% { %s } }
encounter main {
  rounds: 10
  team red { monk; ogre }
  team blue { mule; abbot = monk { might: 2; skills: kick } }
  fight
  measure checksum = tally
}
"""

CHOOSING = """
var tally = 0
skill jab { power: 1; range: 1..3; damage d4 }
skill slam { power: 5; range: 1; cooldown: 2 turns; damage d8 + 2 }
skill bolt { power: 3; max_level: 2; range: 2..3; uses: 2; damage d6 + level }
skill aimed(force: number) { power: 9; damage force }
tactic choose_well {
  let foe = nearest(enemies)
  move toward foe within 1..2
  cast highest(skills_of(self) where %s, it.power) on foe
}
class fighter { tactic: choose_well }
on turn_end { tally = mod(tally * 3 + self.hp, 9973); %s }
encounter main {
  map: 5, 2
  rounds: 8
  team red { a = fighter at (0, 0) { skills: jab, slam, aimed }; b = fighter at (0, 1) { skills: jab, bolt level 2 } }
  team blue { c = fighter at (4, 0) { skills: slam, bolt }; d = fighter at (3, 1) }
  fight
  measure checksum = tally
}
"""

MELEE = """
var tally = 0
skill flurry {
  cooldown: 1 turn
  let mark = lowest(enemies, it.hp)
  repeat 2 { damage d8 to mark; if mark is alive { tally += 1 } }
  damage d4 to enemies
  if self is alive { tally += 10 }
  if target is alive { heal 1 to target } else { tally += 100 }
  cast poke on lowest(enemies, it.hp / it.max_hp)
}
skill poke { damage 2; tally = mod(tally * 3 + self.hp + target.hp, 9973) }
tactic press { cast flurry on lowest(enemies where it.hp < 19, it.hp); cast poke; cast any }
unit brawler { hp: 20; actions: 2; skills: flurry, poke; tactic: press }
%s
encounter main { rounds: 8; team red { 2 brawler }; team blue { 2 brawler; brawler { hp: 14 } }; fight; measure checksum = tally }
"""

TIMERS = """
var tally = 0
status plain { duration: 1 turn }
status fuse { duration: 2 turns; on removed { apply plain to self for 0 turns; apply last to self; damage d20 to self } }
status guard { duration: 1 turn; expires: turn_start }
status last { duration: 1 turn; on removed { tally += 1; chance 50% { remove fuse from self } } }
skill brace { aim: self; cooldown: 2 turns; apply guard; apply fuse for d3 - 1 turns }
skill jab { cooldown: 0 turns; damage 1; choose { 1: apply plain; 1: apply fuse; 1: apply last } }
on round_end { for u in units { tally = mod(tally * 5 + count(statuses_of(u)) + turns_left(u, fuse), 9973) } }
unit boxer { skills: brace, jab }
encounter main { rounds: 12; team red { boxer }; team blue { boxer }; fight; measure checksum = tally }
"""


PARTY = """
tag magic
stat might, guard, mark: unit
var tally = 0
status blessed { duration: 2 turns; modify might * 150%%; on dealing_damage { amount += 1 } }
status cursed { duration: 2 turns; max_stacks: 3; modify guard - stacks; on taking_damage { amount *= 125%% } }
status dazed { duration: 1 turn; prevents: cast; on removed { tally += 3 } }
item charm { uses: 2; modify guard + 3; on use { heal 2 } }
item cloak { modify might + 1; on damage_taken { tally += 1 } }
skill bless { aim: ally; cooldown: 3 turns; apply blessed }
skill curse { cooldown: 2 turns; apply cursed }
skill strike { damage (self.might + d4) * 10 / (10 + target.guard); %s }
unit knight { hp: 40; might: 4; guard: 4; items: charm; skills: bless, strike }
unit witch { hp: 30; might: 3; guard: 1; skills: curse, strike }
unit troll { hp: 50; might: 5; guard: 2; items: cloak; skills: strike }
unit imp { hp: 6; might: 2; skills: curse, strike }
on turn_end { tally = mod(tally * 3 + self.hp + self.might * 5 + self.guard * 7, 9973) }
%s
encounter main { rounds: 10; team red { knight; witch }; team blue { boss = troll }; fight; measure checksum = tally }
"""


def through_variables(steps):
    """Hides from the compiler which of the units of RATIOS is which, so that their stats are not constants."""
    return "".join(f"var {name}_ = {name}; " for name in "abcd") + re.sub(r"\b([a-d])\.", r"\1_.", steps)


def cards(names, steps):
    """Two units with a deck of five, made of the first and last of so many skills."""
    skills = "\n".join(f"skill c{i} {{ power: {i + 1}; damage d4 }}" for i in range(names))
    return f"""
stat friend: unit
pile deck, discard
pile hand {{ plays_to: discard }}
var tally = 0
{skills}
unit player {{ deck: 2 c0, c1, 2 c{names - 1}; discard: {", ".join(f"c{i}" for i in range(names))} }}
func worth(who: unit) = sum(who.hand, it.power) * 101 + sum(who.deck, it.power)
encounter main {{
  team red {{ a = player }}
  team blue {{ b = player }}
  {steps}
  measure checksum = (tally * 7 + worth(a) * 13 + worth(b)) * 100 + d100
}}
"""


class Optimisations(CommandTest):
    def assert_uses(self, script, *opcodes):
        """Naming the encounter lists the sealed code, which is what `run` and `sim` play."""
        listing = self.skirmish("disasm", script, "main").stdout.split()
        for opcode in opcodes:
            self.assertTrue(opcode in listing, f"{opcode} is not used")

    def narrate(self, script, *options, status=0):
        short, long = (self.skirmish("run", script, *options, *flags, status=status) for flags in ([], ["--no-optimise"]))
        self.assertEqual((short.stdout, short.stderr), (long.stdout, long.stderr))
        return short

    def run_steps(self, source, steps, opcodes, status):
        """The steps go at the end of the source's last declaration."""
        script = self.write("steps.skill", f"{source.rstrip()[:-1]}\n{steps}\n}}\n")
        self.assert_uses(script, *opcodes)
        return self.narrate(script, "--seed", "1", status=status)

    def assert_says(self, source, steps, expected, *opcodes):
        self.assertIn(f"\n{expected}\n", self.run_steps(source, steps, opcodes, 0).stdout)

    def assert_stops(self, source, steps, message, *opcodes):
        self.assertIn(message, self.run_steps(source, steps, opcodes, 3).stderr)

    def play(self, source, *opcodes, options=()):
        """Narrates one battle both ways. Then plays many from source, which is sealed and has no listener, and from
        unoptimised bytecode, stripped so that it is not compiled afresh. Returns how often each checksum came up."""
        script = self.write("game.skill", source)
        self.assert_uses(script, *opcodes)
        self.narrate(script, "--seed", "1", *options)
        self.skirmish("compile", script, "-o", "long.skb", "--no-optimise", "--strip", *options)
        short, long = (self.json("sim", *what, "--runs", "40", "--seed", "1", "--jobs", "1", "--no-native")
                       for what in ([script, *options], ["long.skb"]))
        for part in "outcome", "rounds", "units", "measures":
            self.assertEqual(short.get(part), long.get(part))
        checksums = short["measures"]["checksum"]["distribution"]
        self.assertGreater(len(checksums), 10)
        return checksums

    def assert_all_differ(self, results):
        """Shows that each variant of a script has an effect."""
        self.assertEqual(len({repr(result) for result in results}), len(results))

    def test_what_a_class_settles_may_change(self):
        changes = ["tally += 0", "learn kick", "forget jab", "level_up jab", "train jab by 1", "self.might += 1",
                   "apply roused to self", "become support", "if self is ogre { summon whelp }"]
        sources = [CLASSES % ("tags: weapon", change) for change in changes] + [CLASSES % ("xp_per_cast: 1", changes[0])]
        # Compiled for its one class, a tactic has no need to read the stat.
        alone = self.write("alone.skill", """
            stat might
            tactic boast { say self.might }
            encounter main { team red { hero { might: 3; tactic: boast } }; team blue { hero { might: 4 } } }
            """)
        self.assertEqual([".might," in self.skirmish("disasm", alone, "main", *flags).stdout for flags in ([], ["--no-optimise"])], [False, True])
        self.assert_all_differ([self.play(source) for source in sources] +
                               [self.play(sources[0], options=["--set", "mule.might=0"])])

    def test_a_class_pays_only_for_what_it_can_have(self):
        listing = self.skirmish("disasm", self.write("party.skill", PARTY % ("", "")), "main").stdout
        fight = listing[:listing.index("function 1")]
        self.assertEqual([word in fight for word in ("stacks(cursed)", "stacks(dazed)", "carried(")], [True, False, False])

    def test_every_way_that_a_class_can_come_by_something(self):
        steps = ["", "apply blessed", "apply cursed to self", "chance 30% { apply dazed to pick(units) }",
                 "chance 20% { apply pick(statuses_of(target)) to self }", "chance 50% { self.mark = target }; apply blessed to self.mark",
                 "var who = self; repeat 2 { apply cursed to who; who = target }",
                 "apply blessed to (if d2 == 1 then self else target)", "chance 20% { give cloak to self }",
                 "chance 20% { give pick(items_of(target)) to self }", "chance 30% { self trade charm to target }",
                 "chance 30% { target drop cloak }", "chance 30% { self use charm on self }", "chance 50% { wear charm }",
                 "chance 10% { summon imp }", "chance 10% { summon imp in blue }", "chance 10% { summon troll in (target.team) }",
                 "chance 10% { join (target.team) }", "chance 30% { target cast bless }", "chance 30% { target cast curse }"]
        handlers = ["on gaining_status { if cause is cursed { apply blessed to self } }",
                    "on targeted { chance 30% { redirect to pick(units) } }", "on damage_taken { if self has cursed { apply cursed to target } }",
                    "on defeat { apply dazed to enemies; summon knight }", "on spawned { chance 50% { apply cursed to self } }"]
        self.assert_all_differ([self.play(PARTY % (step, "")) for step in steps] +
                               [self.play(PARTY % ("", handler)) for handler in handlers])

    def test_a_chain_of_statuses_longer_than_the_census_follows(self):
        links = "".join(f"status link{i} {{ duration: 2 turns; modify might + {i}; on turn_start {{ apply link{i + 1} to pick(enemies) }} }}\n"
                        for i in range(9))
        self.play(PARTY % ("if self is troll { apply link0 to self }", links + "status link9 { modify guard + 5 }"))

    def test_tables_of_modified_stats(self):
        self.play(PARTY % ("apply blessed to pick(units); apply cursed to pick(units)", ""), "LOOKUP_FIELDS")
        many = "".join(f"status s{i} {{ duration: 1 turn; modify might + {i + 1} }}\n" for i in range(5))
        self.play(PARTY % ("choose { " + "; ".join(f"1: apply s{i} to pick(units)" for i in range(5)) + " }", many), "MODIFY")
        risky = self.write("risky.skill", PARTY % ("apply hexed", "status hexed { max_stacks: 3; modify might * (1 / (3 - stacks)) }"))
        self.assertIn("division by zero", self.narrate(risky, "--seed", "1", status=3).stderr)

    def test_stats_that_read_one_another(self):
        """The tables for these would take more work than is allowed for them."""
        changes = "; ".join(f"modify a{i} + stacks * stacks + mod({' + '.join([f'self.a{i - 1}'] * 4)}, 7)" for i in range(1, 7))
        self.play(PARTY % ("apply layered; damage mod(self.a6, 5)",
                           f"stat {', '.join(f'a{i}' for i in range(7))}\nstatus layered {{ max_stacks: 5; {changes} }}"))

    def test_tactics_that_follow_one_another_by_many_ways(self):
        tactics = "".join(f"tactic t{i} {{ first {{ follow t{i - 1}; follow t{i - 1} }} }}\n" for i in range(1, 41))
        script = self.write("ways.skill", f"""
            skill jab {{ damage 1 }}
            tactic t0 {{ cast jab }}
            {tactics}
            class boxer {{ skills: jab; tactic: t40 }}
            encounter main {{ team red {{ boxer }}; team blue {{ boxer {{ hp: 9 }} }}; fight }}""")
        self.assertEqual(self.json("sim", script, "--runs", "2", "--seed", "1")["rounds"]["mean"], 9)

    def test_a_skill_is_listed_though_the_fight_cannot_begin(self):
        script = self.write("never.skill", """
            status asleep
            skill zap { damage 5 }
            encounter main {
              team red { a = hero { skills: zap } }
              team blue { b = hero }
              fight until b is not asleep
              apply asleep to a
            }""")
        self.assertIn("zap was known but never cast", self.skirmish("sim", script, "--runs", "2", "--seed", "1").stdout)

    def test_a_cast_that_ends_by_reusing_its_casters_register(self):
        script = self.write("flag.skill", """
            pile hand
            status struck
            skill jab { damage 5 }
            encounter main {
              team red { a = hero { skills: jab } }
              team blue { b = fighter }
              damage 3 to b
              a cast jab
              put jab in a.hand
              apply struck to a
            }""")
        self.assertRegex(self.skirmish("disasm", script, "main").stdout, r"CAST_END_FLAG +(r\d+), \d, \1,")
        for way in "--native", "--no-native":
            self.assertEqual([skill["damage"] for skill in self.json("sim", script, "--runs", "5", "--seed", "1", way)["skills"]], [25])

    def test_handlers_change_who_is_alive(self):
        handlers = ["", "on damage_taken { damage d6 to target }", "on taking_damage { chance 20% { self.hp = 0 } }",
                    "on damage_dealt { chance 20% { self.hp = 0 } }", "on kill { chance 50% { revive target } }",
                    "on defeat { damage 9 to enemies; cast poke on target }", "on damage_taken { chance 20% { bench target } }",
                    "on damage_taken { chance 20% { bench self; deploy pick(benched) } }",
                    "on damage_taken { chance 20% { join (target.team) } }", "on casting { damage d6 to units }",
                    "on targeted { chance 50% { redirect to pick(units) } }", "on being_healed { damage 9 to self }",
                    "on taking_damage { chance 50% { redirect to target } }\non damage_dealt { tally += amount }"]
        self.assert_uses(self.write("plain.skill", MELEE % ""), "LOWEST_RATIO", "IF_EMPTY")
        self.assert_all_differ([self.play(MELEE % handler) for handler in handlers])

    def test_a_search_is_not_moved_past_a_change(self):
        self.assert_says(RATIOS, "let u = lowest(units, it.hp); b.hp = 1; if a.hp > 1 { say u, lowest(units, it.hp) }", "a b", "LOWEST")
        self.assert_says(RATIOS, "var left = units; let u = lowest(left, it.hp); left = fallen; say u is alive, u", "true a", "LOWEST")
        self.assert_stops(RATIOS, "let u = lowest(units, it.top / it.zero); if a.hp < 1 { say u }", "division by zero")

    def test_ranked_names(self):
        # A key that names a placed unit is not ranked beforehand.
        def in_bags(parts):
            return parts.replace("best(", "best_of(").replace("wisest(", "wisest_of(").replace("skills_of(", "moves(")

        say = "var hot = imp; var cold = yeti; var green = fern; var absent = imp.foe; say "
        for parts, expected in [("best(hot, hot), best(hot, cold), best(cold, green)", "ember ember frost"),
                                ("best(green, hot), best(green, absent)", "nothing nothing"),
                                ("highest(skills_of(hot), it.power), lowest(skills_of(hot), -it.power)", "ember ember"),
                                ("wisest(hot), wisest(cold), wisest(green)", "vine frost frost")]:
            self.assert_says(MOVES, say + parts, expected, "PILE_BEST" if "wisest" in parts else "MAXIMUM")
            self.assert_says(MOVES, say + in_bags(parts), expected, "BAG_BEST")
        for written, opcode in (str, "MAXIMUM"), (in_bags, "BAG_BEST"):
            self.assert_stops(MOVES, say + written("best(hot, absent)"), "`nobody`", opcode)
            self.assert_stops(MOVES, say + written("best(hot, green)"), "has no entry", opcode)

    def test_ratios(self):
        for steps, expected, *opcodes in [
                ("say a.top / a.bottom >= 3/2, a.top / a.bottom > 3/2, b.top / b.bottom < -1/4", "true false true"),
                ("say a.top / a.signed < -1, count(units where it.top / it.signed == -3/2)", "true 3"),
                ("say d.top / d.bottom > 1.0000000001, d.top / d.bottom < 4611686018427387904", "true true"),
                ("say a.top / a.bottom, pow(d.top / d.top, 9), max(b.top / b.bottom, 0)", "1.5 1 0"),
                ("var x = a.hp / a.bottom; x -= 13; say max(x, 0), floor(x) < 0", "0 true"),
                ("say a.top / a.signed * b.top, a.top / a.bottom / c.signed", "4.5 -0.75", "FRACTION_TIMES", "FRACTION_OVER"),
                ("say a.top / a.bottom * 100 / a.signed", "-37.5", "FRACTION_OVER"),
                ("say highest(units, it.top / it.bottom), lowest(units, it.top / it.signed)", "a a", "LOWEST_RATIO"),
                ("say highest(units, it.bottom * it.signed * it.zero), lowest(units, it.zero * it.zero - it.zero), "
                 "lowest(fallen, it.zero * it.top)", "d a nobody", "KEEP_LOWEST")]:
            self.assert_says(RATIOS, steps, expected)
            self.assert_says(RATIOS, through_variables(steps), expected, *opcodes)
        for written in str, through_variables:
            self.assert_says(RATIOS, written("say a.zero / d.top * 0.0000000001 / d.top, "
                                             "a.zero / d.top * 2000000000 / (d.top / d.bottom * d.top)"), "0 0")
            self.assert_stops(RATIOS, written("say a.top / a.zero > 1"), "division by zero")
            self.assert_stops(RATIOS, written("say a.top / a.bottom * 100 / a.zero"), "division by zero")
            self.assert_stops(RATIOS, written("say d.top / d.bottom * d.top * d.top"), "overflow")
            self.assert_says(RATIOS, written("let x = b.top / a.signed * a.hp; let n = floor(x); "
                                             "say x < n, x <= n, x > n, x >= n, x * 2 <= 75, x * 2 > 75, -x < -n, -x >= -n"),
                             "false false true true true false true false")

    def test_whole_draws(self):
        draws = ["d8 - 2 from a.deck to a.hand", "d8 - 2 from a.deck to a.deck", "d8 - 2 from a.deck to b.deck",
                 "5 from a.deck to b.hand", "2 from a.deck to a.friend.hand", "d20 from a.discard to a.hand"]
        for names in 3, 8, 20:
            self.assert_all_differ([
                self.play(cards(names, f"repeat 2 {{ sequential {{ draw {draw}; tally += 1 }} }}"), "PILE_DEAL") for draw in draws])

    def test_playing_cards(self):
        self.play(cards(3, """on turn_start { first { draw 2 from self.deck to self.hand; draw 9 from self.discard to self.deck } }
                              fight for 6 rounds"""), "PILE_CARD", "PILE_DEAL")

    def test_a_skill_that_is_known_needs_no_card(self):
        self.assert_says("""
            pile deck
            pile hand { plays_to: deck }
            skill jab { damage level }
            tactic poke { cast jab }
            encounter main {
              team red { a = hero { tactic: poke; skills: jab } }
              team blue { b = hero { hand: jab; tactic: poke } }
            }""", "fight for 1 round; say count(a.deck), count(b.deck)", "0 1")

    def test_a_filter_of_a_units_own_skills(self):
        self.assert_all_differ([self.play(CHOOSING % (test, change), "MAXIMUM") for test, change in [
            ("can_cast(self, it, foe)", ""), ("it.power > 2 and can_cast(self, it, foe)", ""), ("d4 > it.power - 2", ""),
            ("level_of(self, it) == 1 and distance(self, (1, 0)) >= it.power - 3", ""), ("can_cast(self, it, foe)", "learn bolt")]])
        script = self.write("sifted.skill", CHOOSING % ("it.power > 2", ""))
        self.assertNotIn("BAG_BEST", self.skirmish("disasm", script, "main").stdout)
        picking = CHOOSING.replace("highest(skills_of(self) where %s, it.power)", "pick(skills_of(self) where %s)")
        self.play(picking % ("can_cast(self, it, foe)", ""), "BAG_ADD")

    def test_a_search_stays_before_one_that_starts_from_its_result(self):
        self.assert_says(RATIOS, """b.hp = 1; let all = units; let u = lowest(all, it.hp); let v = lowest(all, distance(it, u))
                                    if a.hp > 1 or c.hp > 1 { say v }""", "b", "LOWEST")

    def test_timers_that_run_out_together(self):
        self.play(TIMERS, "EXPIRE")
