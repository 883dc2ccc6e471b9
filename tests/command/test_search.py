"""--search in sim, run and play."""
import json
import os

from support import ROOT, CommandTest
from terminal import CONTROL_C, TerminalTest
from test_best import DUEL, PIG, solve_duel, wins

MIRROR = ROOT / "examples" / "embed" / "mirror.skill"
COIN = """
    stat guess
    skill heads { aim: self; self.guess = 1 }
    skill tails { aim: self; self.guess = 2 }
    tactic stubborn { cast heads }
    on turn_end { if self.guess > 0 { if d2 == self.guess { win caller } else { win bank } } }
    encounter toss { team caller { hero { skills: heads, tails; tactic: stubborn } }; team bank { alpaca } }"""


class Search(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("duel.skill", DUEL)

    def test_it_beats_the_tactic_and_cannot_beat_perfect_play(self):
        low, high = self.json("sim", "duel.skill", "--search", "red", "--runs", 400)["outcome"]["wins_interval"]["red"]
        self.assertGreater(low, 0.5)
        self.assertLess(low, max(solve_duel(100, wins).values()))
        self.assertGreater(high, solve_duel(100, wins, ("jab",))["jab"])

    def test_it_outplays_the_standard_tactic_on_a_map(self):
        self.assertGreater(self.json("sim", MIRROR, "--search", "blue", "--runs", 20)["outcome"]["wins"]["blue"], 0.7)

    def test_a_small_effort_among_many_poor_options_keeps_a_good_tactic(self):
        duds = [f"dud_{n}" for n in range(30)]
        self.write("duds.skill", "".join(f"skill {dud} {{ damage d4 }}\n" for dud in duds) + f"""
            skill smash {{ damage d20 }}
            tactic smasher {{ cast smash }}
            unit ogre {{ hp: 100; skills: smash; tactic: smasher }}
            encounter den {{ team red {{ ann = ogre {{ hp: 130; skills: {", ".join(duds)} }} }}; team blue {{ ogre }} }}""")
        alone, searching = (self.json("sim", "duds.skill", "--runs", 300, *flags)["outcome"]["wins"]["red"]
                            for flags in ([], ["--search", "red=10"]))
        self.assertGreater(searching, alone - 0.1)

    def test_it_finds_an_unusual_order_if_it_has_the_effort(self):
        self.write("ghoul.skill", """
            skill mend { aim: ally; heal 5 }
            unit ghoul { hp: 5; on being_healed { damage amount to self; cancel } }
            encounter crypt { rounds: 1; team red { cleric { skills: mend } }; team blue { ghoul } }""")
        self.assertIn("red wins", self.skirmish("run", "ghoul.skill", "--search", "red").stdout)

    def test_it_cannot_foresee_a_coin(self):
        self.write("coin.skill", COIN)
        low, high = self.json("sim", "coin.skill", "--search", "caller=3", "--runs", 2000)["outcome"]["wins_interval"]["caller"]
        self.assertTrue(low - 0.01 < 0.5 < high + 0.01, (low, high))

    def test_threads_and_shards_change_nothing(self):
        sim = "sim", MIRROR, "--search", "red=20", "--search", "blue=10", "--runs", 12, "--json"
        alone = self.skirmish(*sim, "--jobs", 1).stdout
        self.assertEqual(self.skirmish(*sim, "--jobs", 3).stdout, alone)
        for part in 1, 2:
            self.write(f"{part}.json", self.skirmish(*sim, "--shard", f"{part}/2").stdout)
        self.assertEqual(self.json("merge", "1.json", "2.json"), json.loads(alone))
        self.assertIn("--search red=20", self.skirmish("merge", "1.json", "2.json").stdout)
        self.write("plain.json", self.skirmish("sim", MIRROR, "--runs", 12, "--shard", "2/2").stdout)
        self.assertIn("--search", self.skirmish("merge", "1.json", "plain.json", status=None).stderr)

    def test_run_plays_the_battle_that_sim_did(self):
        seeds = self.json("sim", "duel.skill", "--search", "red", "--runs", 30)["outcome"]["typical_seeds"]["wins"]
        for team, seed in seeds.items():
            self.assertIn(f"{team} wins", self.skirmish("run", "duel.skill", "--search", "red", "--seed", seed).stdout)

    def test_an_error_comes_with_a_command_that_searches_too(self):
        self.write("odd.skill", DUEL.replace("measure pain = 9 - ann.hp", "measure ratio = 1 / ogre.hp"))
        self.assertRegex(self.skirmish("sim", "odd.skill", "--search", "red=50", "--runs", 20, status=3).stderr,
                         r"(?s)division by zero.*skirmish run odd.skill --seed \d+ --search red=50")

    def test_in_play_it_is_the_opponent(self):
        def story(*flags):
            return self.skirmish("play", "duel.skill", "--team", "blue", "--seed", 1, *flags, input="auto\n" * 9).stdout

        self.assertNotIn("casts mend", story())
        self.assertIn("casts mend", story("--search", "red"))

    def test_a_hint_is_an_order_to_type_and_changes_nothing(self):
        play = "play", "duel.skill", "--team", "red", "--seed", 3, "--set", "ROUNDS=3", "--quiet"
        hinted = self.skirmish(*play, input="hint\ncast swing on ogre\nend\n").stdout.splitlines()
        self.assertRegex(hinted[4], r"^  cast swing on ogre  \(won \d+ of \d+ trials")
        self.assertEqual(hinted[:3] + hinted[5:], self.skirmish(*play, input="cast swing on ogre\nend\n").stdout.splitlines())

    def test_a_hint_answers_a_decision(self):
        told = self.skirmish("play", PIG, "--team", "early", "--search", "late", "--seed", 1, input="hint\ndie = d6\n" + "auto\n" * 200)
        self.assertRegex(told.stdout, r"(?s)\n  decide die = d6  \(won .* wins")

    def test_bad_flags_get_the_fix(self):
        for command in ["sim"], ["run"], ["play", "--team", "red"]:
            for flags, words in [("--search rde", "--search red or --search blue"), ("--search red=0", "--search red=400"),
                                 ("--search red=lots", "whole number"), ("--search red --search red=5", "twice")]:
                with self.subTest(command=command, flags=flags):
                    self.assertIn(words, self.skirmish(*command, "duel.skill", *flags.split(), status=2).stderr)


class AtATerminal(TerminalTest):
    def test_ctrl_c_does_not_wait_for_the_end_of_a_battle(self):
        for command in (["sim", MIRROR], ["tune", MIRROR], ["compare", MIRROR, MIRROR]):
            with self.subTest(command[0]):
                keyboard = self.keyboard(*command, "--search", "red=100000000", "--jobs", 1, "--no-native")
                keyboard.expect(" 0 battles")
                os.write(keyboard.descriptor, CONTROL_C.encode())
                self.assertEqual(keyboard.wait(), 130)
                self.assertIn(b"interrupted", keyboard.raw)
                self.assertNotIn(b"error", keyboard.raw)
