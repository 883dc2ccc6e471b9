"""skirmish run: the narration, the board, the events and the explanation."""
import json
import os
import pty
import re
import subprocess
import textwrap

from support import PATIENCE, ROOT, SKIRMISH, CommandTest

# No dice, so that the whole story is known.
AMBUSH = '''
    tag fire
    pool mana
    status burn { max_stacks: 3; on turn_start { damage stacks as fire to self } }
    skill spark { damage 4 as fire; apply 2 burn for 1 turn }
    skill blaze { range: 2; cost: 6 mana; cast spark; apply incapacitated for 1 turn }
    item club: axe { power: 9 }
    unit witch { hp: 15; mana: 10; movement: 1; skills: blaze }
    unit ogre: fighter { hp: 30; wields: club }
    encounter ambush {
      map: """
        W . . O
        . # . .
      """
      team coven { witch at "W" }
      team horde { ogre at "O" }
      fight
      measure share = ogre.hp / 30
    }
'''

EVERY_EVENT = '''
    pool mana
    stat luck
    status ward { max_stacks: 3; on taking_damage { cancel } }
    status daze
    item club: axe { power: 9 }
    item tonic { on use { heal 5 } }
    unit imp { hp: 1 }
    skill jab { max_level: 2; cost: 1 mana; damage 7 }
    skill fizzle { require false }
    unit ann: fighter { mana: 1; wields: club; skills: fizzle }
    unit bob: fighter { wields: club }
    encounter e {
      map: 5, 2
      team red { ann at (0, 0) }
      team blue { bob at (2, 0) }
      ann move to (1, 0); ann combat bob
      ann learn jab; ann level_up jab; ann cast jab; ann cast jab on bob; ann cast fizzle
      apply 3 ward to bob; damage 1 to bob; remove 1 ward from bob; remove ward from bob
      give tonic to ann; ann use tonic; ann unequip; ann equip club; ann trade club to bob; bob drop club
      ann become support; ann.luck += 2; ann push bob by 1
      ann summon imp; damage 1 to red where it is imp; revive fallen
      apply daze to ann for 1 turn; wait 1 turn
      say "well", "fought"
      fight for 0 turns
      win red
    }
'''


class Run(CommandTest):
    def run_script(self, source, *flags, **options):
        self.write("a.skill", source)
        return self.skirmish("run", "a.skill", "--seed", 1, *flags, **options).stdout

    def events(self, source, *flags):
        return [json.loads(line) for line in self.run_script(source, "--json", *flags).splitlines()]


class Narration(Run):
    def test_a_whole_fight(self):
        self.assertEqual(self.run_script(AMBUSH), textwrap.dedent("""\
            Encounter ambush, seed 1

                 0 1 2 3
              0  W . . O
              1  . # . .

                 unit   team      hp               mana  at      wields
              W  witch  coven  15/15  ██████████  10/10  (0, 0)
              O  ogre   horde  30/30  ██████████         (3, 0)  club

            Round 1
            • witch moves to (1, 0).
              witch casts blaze on ogre.
                witch spends 6 mana, leaving 4.
                witch casts spark on ogre.
                  ogre takes 4 fire damage (26/30 hp).
                  ogre now has 2 stacks of burn for 1 turn.
                ogre gains incapacitated for 1 turn.
            • ogre takes 2 fire damage from burn (24/30 hp).
              ogre's incapacitated wears off.
              ogre's burn wears off.
              ogre did nothing this turn.

                 0 1 2 3
              0  . W . O
              1  . # . .

            Round 2
            • witch moves to (2, 0).
            • ogre attacks witch with club.
              witch takes 9 weapon damage (6/15 hp).

                 0 1 2 3
              0  . . W O
              1  . # . .

            Round 3
            • witch did nothing this turn.
            • ogre attacks witch with club.
              witch takes 6 weapon damage (0/15 hp).
              witch is defeated by ogre.

            Team horde wins after 3 rounds.

                 0 1 2 3
              0  . . . O
              1  . # . .

                 unit   team      hp              mana  at      wields
                 witch  coven   0/15  defeated    4/10
              O  ogre   horde  24/30  ████████░░        (3, 0)  club

              measure  value
              share      0.8
        """))

    def test_every_event_has_its_sentence(self):
        story = self.run_script(EVERY_EVENT)
        self.assertEqual(story[story.index("ann moves"):story.index("Team red wins")], textwrap.dedent("""\
            ann moves to (1, 0).
            ann attacks bob with club.
            bob takes 9 weapon damage (41/50 hp).
            bob counters ann with club.
            ann takes 9 weapon damage (41/50 hp).
            ann learns jab.
            ann's jab reaches level 2.
            ann casts jab on bob.
              ann spends 1 mana, leaving 0.
              bob takes 7 damage (34/50 hp).
            ann cannot cast jab: needs 1 mana, has 0.
            ann casts fizzle on bob.
              fizzle fails.
            bob now has 3 stacks of ward.
            bob's ward cancels the effect.
            bob loses a stack of ward, leaving 2.
            bob loses ward.
            ann receives tonic.
            ann uses tonic.
            ann recovers 5 hp (46/50 hp).
            ann puts club away.
            ann equips club.
            ann puts club away.
            ann hands club to bob.
            bob drops club.
            ann takes the role support.
            ann's luck rises by 2 to 2.
            ann pushes bob to (3, 0).
            ann summons imp#1 at (0, 0).
            imp#1 takes 1 damage (0/1 hp).
            imp#1 is defeated.
            imp#1 is revived at (0, 0).
            ann gains daze for 1 turn.

                 0  1  2  3  4
              0  I1 A  .  B  .
              1  .  .  .  .  .

            Round 1
            • ann's daze wears off.
              well fought

            The fight times out.

            Team red claims victory.

        """))

    def test_a_walk_is_one_line_until_something_happens_on_the_way(self):
        story = self.run_script("""
            terrain thorns { symbol: "^"; on stepped { damage 1 } }
            encounter walk {
              map: "A . ^ . . B"
              team red { hero at "A" { movement: 4 } }
              team blue { archer at "B" }
              fight for 1 round
            }
        """)
        self.assertRegex(story, r"• hero moves to \(2, 0\)\.\n  hero takes 1 damage.*\n  hero moves to \(4, 0\)\.\n•")

    def test_gauges_share_a_line_once_rounds_are_ticks(self):
        script = """
            stat gauge
            rules { ready: self.gauge >= 30 }
            on round_start { for each in units { each.gauge += 10 } }
            encounter race { team red { hero }; team blue { archer }; fight for 3 rounds }
        """
        self.assertIn("Round 2\n  gauge: hero 20, archer 20\n\nRound 3\n  gauge: hero 30, archer 30\n• hero", self.run_script(script))
        self.assertIn("archer's gauge rises by 10 to 30.", self.run_script(script.replace(">= 30", ">= 0")))

    def test_quiet_keeps_only_the_result(self):
        full, quiet = self.run_script(AMBUSH), self.run_script(AMBUSH, "--quiet")
        self.assertNotIn("Round", quiet)
        self.assertIn("Team horde wins", quiet)
        self.assertLessEqual(set(quiet.splitlines()), set(full.splitlines()))

    def test_the_printed_seed_replays_the_fight(self):
        self.write("a.skill", "encounter e { say d1000000, d1000000 }")
        stories = [self.skirmish("run", "a.skill").stdout for _ in range(4)]
        self.assertGreater(len(set(stories)), 1)
        seed = re.search(r"seed (\d+)", stories[0])[1]
        self.assertEqual(self.skirmish("run", "a.skill", "--seed", seed).stdout, stories[0])

    def test_a_script_cannot_drive_the_terminal(self):
        source = 'encounter e { say "a\x1b[2Jb\x07\x9b\u202e\x7f" }'
        self.assertIn("a\\x1b[2Jb\\x07\\x9b\\u202e\\x7f\n", self.run_script(source))
        self.assertTrue(self.run_script(source, "--json").replace("\n", "").isprintable())
        self.assertEqual(self.events(source)[1]["text"], "a\x1b[2Jb\x07\x9b\u202e\x7f")

    def test_labels_differ_and_wide_names_line_up(self):
        story = self.run_script('''
            terrain fort { symbol: "F" }
            unit 勇者; unit grom; unit gil; unit wolf; unit fay
            encounter e {
              map: """
                1 2 3 F
                w w 4 .
              """
              team a { 勇者 at "1"; grom at "2"; gil at "3" }
              team b { wolf at "w"; fay at "4" }
              say "done"
            }
        ''')
        self.assertIn("  0  勇 G  Gi F\n  1  W1 W2 Fa .\n", story)
        self.assertIn("  勇  勇者    a     50/50", story)
        self.assertIn("  W1  wolf#1  b     50/50", story)

    def on_a_terminal(self, *flags, **environment):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        subprocess.run([SKIRMISH, "run", self.write("a.skill", "encounter e { say 1 }"), *flags], stdout=theirs,
                       env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}, timeout=PATIENCE, check=True)
        return os.read(ours, 4096)

    def test_colour_follows_the_terminal_and_changes_no_word(self):
        self.assertIn(b"\x1b[", self.on_a_terminal())
        self.assertNotIn(b"\x1b[", self.on_a_terminal(NO_COLOR="1"))
        self.assertNotIn(b"\x1b[", self.on_a_terminal(TERM="dumb"))
        self.assertNotIn(b"\x1b[", self.on_a_terminal("--color=never"))
        self.assertIn(b"\x1b[", self.on_a_terminal("--color=always", NO_COLOR="1"))
        coloured = self.run_script(AMBUSH, "--color=always")
        self.assertEqual(re.sub(r"\x1b\[[\d;]+m", "", coloured), self.run_script(AMBUSH))


class Events(Run):
    def test_the_first_and_last_lines(self):
        start, *_, end = self.events(AMBUSH)
        self.assertEqual([start[key] for key in ("event", "version", "encounter", "seed", "teams")],
                         ["start", 1, "ambush", 1, ["coven", "horde"]])
        self.assertEqual(start["units"][0], {
            "name": "witch", "team": "coven", "hp": 15, "max_hp": 15, "x": 0, "y": 0, "role": "no_role", "wields": None,
            "pools": {"mana": {"value": 10, "max": 10}}, "statuses": {}})
        self.assertEqual(start["map"], {
            "width": 4, "height": 2, "cells": [[0, 0, 0, 0], [0, 1, 0, 0]],
            "terrains": [{"name": "floor", "symbol": ".", "solid": False}, {"name": "wall", "symbol": "#", "solid": True}]})
        self.assertEqual([end[key] for key in ("event", "outcome", "winner", "measures")],
                         ["end", "win", "horde", {"share": 0.8}])
        self.assertEqual(self.events(AMBUSH, "--quiet"), [start, end])

    def test_damage(self):
        hits = [event for event in self.events(AMBUSH) if event["event"] == "damage"]
        common = {"event": "damage", "round": 1, "unit": "ogre", "tags": ["fire"]}
        self.assertEqual(hits[:2], [{**common, "by": "witch", "amount": 4, "hp": 26, "passive": None},
                                    {**common, "by": None, "amount": 2, "hp": 24, "passive": "burn"}])

    def test_the_man_page_lists_every_event_with_its_keys(self):
        page = (ROOT / "man" / "skirmish.1").read_text()
        documented = {}
        for entry in page.split(".SS Events of run")[1].split(".PP")[0].split(".TP\n")[1:]:
            names, keys = entry.split("\n", 1)
            keys = re.findall(r"\w+", re.sub(r"\(.*?\)|Nothing more", "", keys.split(".")[0], flags=re.S))
            documented.update({name: {"event", "round", *keys} for name in re.findall(r"[a-z_]+", names)})
        self.write("bad.skill", "encounter e { say 1 / round }")
        error = json.loads(self.skirmish("run", "bad.skill", "--json", status=3).stdout.splitlines()[-1])
        seen = [*self.events(EVERY_EVENT), *self.events(AMBUSH, "--explain"), error]
        self.assertEqual({event["event"]: set(event) - {"place"} for event in seen}, documented)

    def test_the_largest_seed_keeps_its_digits(self):
        self.assertEqual(self.events(AMBUSH, "--seed", 2**64 - 1)[0]["seed"], str(2**64 - 1))


class Explain(Run):
    def test_a_fight_with_no_blows_says_how_to_arm_a_unit(self):
        def advice(role):
            self.write("idle.skill", f"unit dummy {{ hp: 1000; power: 1; role: {role} }}\n"
                                     "encounter main { team red { dummy }; team blue { dummy } }")
            done = self.skirmish("run", "idle.skill")
            self.assertIn("times out", done.stdout)
            return done.stderr

        self.assertIn("`role: damage_dealer`", advice("no_role"))
        self.assertEqual(advice("damage_dealer"), "")

    def test_it_says_why_not_and_where(self):
        story = self.run_script(AMBUSH, "--explain", "-e", "witch move to (1, 0); repeat 2 { witch cast blaze on ogre }")
        self.assertRegex(story, r"│ witch cannot cast blaze: needs 6 mana, has 4\. +<steps>:1\n")
        self.assertRegex(story, r"│ │ ogre takes 4 fire damage \(26/30 hp\)\. +a\.skill:5\n")

    def test_it_never_changes_the_fight(self):
        def story(*flags):
            lines = self.skirmish("run", ROOT / "tests/bench/brawl.skill", "--json", "--seed", 3, *flags).stdout
            return [{key: value for key, value in event.items() if key != "place"}
                    for event in map(json.loads, lines.splitlines()) if not event["event"].startswith(("trace", "refusal"))]

        self.assertEqual(story("--explain"), story())
        self.assertEqual(story("--no-optimise"), story())
