"""`skirmish play`, from a pipe and at a terminal."""
import re
import struct
import zlib

from support import ROOT, CommandTest
from terminal import CONTROL_D, CONTROL_U, TAB, UP, TerminalTest

FIXTURES = ROOT / "tests" / "fixtures"
GAME = """
    pool mana
    const lunge = 8
    item pike: spear { power: lunge }
    item spare: spear { power: 2 }
    item blade: spear { power: 5 }
    item potion { on use { heal 4 to target } }
    skill bolt { range: 3; cost: 3 mana; damage 2d6 }
    skill blizzard { cost: 10 mana; damage 50 }
    skill gift(n, twice: bool) { damage if twice then 2 * n else n }
    skill éclair { damage 1 }
    skill risky { damage 6 / (target.hp - 10) }
    unit ann: hero { hp: 30; mana: 6; wields: pike; items: spare, potion; skills: bolt, blizzard, gift, éclair, risky }
    unit bob: hero { hp: 10; wields: blade }
    unit cat { hp: 9 }
    encounter duel {
      map: \"""
        A . . B
        C # . .
      \"""
      team red { ann at "A"; cat at "C" }
      team blue { bob at "B" }
      fight
    }
"""


def resealed(save):
    body = save[:8] + struct.pack("<I", len(save) - 16) + save[12:-4]
    return body + struct.pack("<I", zlib.crc32(body))


class Game(TerminalTest):
    def setUp(self):
        super().setUp()
        self.write("game.skill", GAME)

    def play(self, orders, *options, file="game.skill", team="red", **more):
        return self.skirmish("play", file, "--team", team, "--seed", 3, *options, input=orders, **more)

    def hit_points(self, output, unit):
        """In the last table of units."""
        return int(re.findall(rf" {unit} +\w+ +(\d+)/\d+", output)[-1])


class FromAPipe(Game):
    def test_a_turn_shows_the_map_the_units_and_the_orders_with_forecasts(self):
        shown = self.play("").stdout
        self.assertIn("seed 3", shown)
        self.assertRegex(shown, r"0 +A \* \* B\n +1 +C # \. \.")
        self.assertEqual(self.hit_points(shown, "bob"), 10)
        self.assertRegex(shown, r"cast bolt on bob +bob loses 6\.9 hp \(0 to 8 left\), 16\.7% defeat")
        for order in "cast gift(N, N) on UNIT", "equip spare", "move X Y", "more, which `orders` lists":
            self.assertIn(order, shown)
        self.assertNotIn("blizzard", shown)

    def test_a_game_of_decisions_alone_asks_for_no_orders(self):
        battle = ROOT / "examples" / "monsters" / "battle.skill"
        done = self.play("pounce\nflail\nundo\nember_spit\n", file=battle, team="wren")
        self.assertEqual(re.findall(r"cinderkit casts (?!plan)(\w+)", done.stdout), ["pounce", "flail", "ember_spit"])
        self.assertNotIn(" can:", done.stdout)

    def test_a_card_that_is_not_held_is_refused_as_such(self):
        self.write("cards.skill", """
            pile hand { plays_to: nothing }
            skill jab { damage 1 }
            encounter duel { team red { hero { actions: 2; hand: jab } }; team blue { archer } }
        """)
        self.assertIn("hero cannot cast jab: there is none in its hand",
                      self.play("cast jab\ncast jab\n", file="cards.skill", status=None).stderr)

    def test_a_forecast_covers_both_sides_and_changes_nothing(self):
        done = self.play("move 2 0\nforecast combat bob\nforecast cast bolt\ncast bolt\nlook\n", "--quiet")
        self.assertIn("  bob loses 8 hp\n  ann loses 5 hp\n", done.stdout)
        plain = self.play("move 2 0\ncast bolt\nlook\n", "--quiet")
        self.assertEqual(done.stdout.split("> cast bolt")[1], plain.stdout.split("> cast bolt")[1])

    def test_a_game_can_be_won(self):
        done = self.play("move to (2, 0); attack B; end\nend\n")
        self.assertIn("red wins", done.stdout)
        self.assertEqual((self.hit_points(done.stdout, "ann"), self.hit_points(done.stdout, "bob"), done.stderr), (20, 0, ""))

    def test_every_listed_order_can_be_given(self):
        self.write("game.skill", GAME.replace("      fight", "      cat.hp = 5; fight").replace("A . . B", "A B . .")
                   + "rules { blocking: none }")
        orders = re.findall(r"^  (.*)", self.play("orders\n", "--quiet").stdout.split("> orders")[1], re.M)
        self.assertEqual({order.split()[0] for order in orders},
                         {"combat", "cast", "use", "trade", "equip", "unequip", "drop", "move", "end"})
        orders = [order for order in orders if order != "cast risky on bob"]
        done = self.play("".join(f"{order}\nundo\n" for order in orders), "--quiet")
        self.assertEqual((done.stdout.count("Took back"), done.stderr), (len(orders), ""))

    def test_arguments_accents_and_windows_text(self):
        self.assertEqual(self.hit_points(self.play("cast gift(3, true) on bob\nlook\n").stdout, "bob"), 4)
        self.assertEqual(self.hit_points(self.play("\ufeff# a note\r\ncast e\u0301clair\r\nlook").stdout, "bob"), 9)

    def test_a_mistake_is_explained_and_changes_nothing(self):
        mistakes = {"cast blizzard on bob": "needs 10 mana, has 6", "combat bob": "out of range", "move 1 1": "cannot move",
                    "cast blot": "did you mean `bolt`", "combat bobb": "did you mean `bob`", "mvoe 1 0": "did you mean `move`",
                    "bolt": "`cast bolt`", "move 1": "a row", "move 1 99999999999": "a row", "combat": "a unit",
                    "cast gift on bob": "an argument", "equip pike now": "`now`", "equip": "an item", "undo": "nothing to undo",
                    "forecast": "expected an order", "look nobody": "no unit", "end now": "takes nothing", "\x1b[2J": r"\x1b"}
        wanted = self.play("cast bolt\n", "--quiet").stdout.split("> cast bolt\n")[1]
        for line, words in mistakes.items():
            with self.subTest(line):
                done = self.play(f"{line}; end\ncast bolt\n", "--quiet")
                self.assertIn(words, done.stderr)
                self.assertNotIn("\x1b", done.stdout + done.stderr)
                self.assertEqual(done.stdout.split("> cast bolt\n")[-1], wanted)

    def test_undo_goes_back_across_turns_and_keeps_the_dice(self):
        turn = "cast bolt; end; end\nlook\n"
        first, again = self.play(turn + "undo; undo; undo\n" + turn, "--quiet", "--set", "bob.hp=50").stdout.split("> cast bolt")[1:]
        self.assertIn("Round 2", again)
        self.assertTrue(first.startswith(again))

    def test_auto_plays_one_turn_as_the_tactic_would(self):
        arena = FIXTURES / "arena.skill"
        done = self.play("auto\n" * 100, "--quiet", file=arena, team="guard")
        self.assertGreater(done.stdout.count("> auto"), 4)
        watched = self.skirmish("run", arena, "--seed", 3).stdout
        for unit in "knight", "witch", "brute", "lich":
            self.assertEqual(self.hit_points(done.stdout, unit), self.hit_points(watched, unit))

    def test_the_rest_of_a_line_does_not_go_to_the_next_unit(self):
        shown = self.play("move 2 0; combat bob; end\nlook\n", "--quiet", "--set", "blade.power=30").stdout
        self.assertIn("cat> look", shown)
        self.assertNotIn("Round 2", shown)

    def test_look_tells_all_about_a_unit(self):
        sheet = self.play("cast bolt; look ann\nhelp\n", "--quiet").stdout
        for pattern in r"mana +3", r"power +8", r"pike +1 carried, range 1\.\.1, equipped", r"bolt +level 1", "save FILE":
            self.assertRegex(sheet, pattern)

    def test_look_says_what_a_skill_does_and_leaves_out_stats_that_no_unit_has(self):
        self.write("sheet.skill", """
            stat accuracy, armour
            stat element: tag
            pool mana
            skill drain { about: "Takes it all"; accuracy: 90; range: 2..3; cost: 4 mana, 1 hp; damage this.accuracy / 9 }
            on taking_damage { amount -= self.armour }
            encounter duel { team red { hero { mana: 4; skills: drain } }; team blue { archer { armour: 1 } } }
        """)
        sheet = self.play("cast drain; look hero\n", "--quiet", file="sheet.skill").stdout
        for pattern in r"drain +level 1, range 2\.\.3, 1 hp, 4 mana +Takes it all\n", r"armour +0\n", r" mana +0\n":
            self.assertRegex(sheet, pattern)
        self.assertNotRegex(sheet, "accuracy|element")

    def test_a_run_time_error_ends_a_piped_game(self):
        done = self.play("forecast cast risky\ncast risky on bob\nlook\n", "--quiet", status=3)
        self.assertIn("100% of the time it runs into an error", done.stdout)
        self.assertRegex(done.stderr, r"game.skill:12:\d+: error: .*zero")
        self.assertNotIn("> look", done.stdout)

    def test_the_team_must_be_named(self):
        self.assertIn("--team red or --team blue", self.skirmish("play", "game.skill", status=2).stderr)
        self.assertIn("no team named `rde`", self.play("", team="rde", status=2).stderr)
        self.assertIn("needs a file", self.skirmish("play", status=2).stderr)

    def test_input_that_is_not_text_is_refused(self):
        self.assertIn("NUL", self.play("look\0\n", status=2).stderr)
        self.assertIn("1 MiB", self.play("x" * (2 << 20), status=2).stderr)


class Saves(Game):
    REST = "end\nend\ncast bolt\nlook\n"

    def save(self, *options, **more):
        """Returns how the game goes on after the save."""
        done = self.play("move 1 0\nsave my game.save\n" + self.REST, "--quiet", *options, **more)
        return done.stdout.split("> end\n", 1)[1]

    def resume(self, *arguments, save="my game.save", **more):
        return self.skirmish("play", *arguments, "--load", save, "--quiet", input=self.REST, **more)

    def test_a_resumed_game_equals_an_unbroken_one(self):
        self.skirmish("compile", "game.skill", "--strip", "-o", "game.skb")
        for file in "game.skill", "game.skb":
            unbroken = self.save(file=file)
            for arguments in [], ["game.skill"], ["game.skb", "duel", "--team", "red", "--seed", 3]:
                done = self.resume(*arguments)
                self.assertEqual((done.stdout.split("> end\n", 1)[1], done.stderr), (unbroken, ""))

    def test_a_save_keeps_its_own_rules(self):
        unbroken = self.save("--set", "bob.hp=77")
        self.assertIn("as they were compiled", self.resume("game.skill").stderr)
        (self.folder / "game.skill").unlink()
        self.assertEqual(self.resume().stdout.split("> end\n", 1)[1], unbroken)
        self.resume("--set", "bob.hp=5", status=2)

    def test_a_save_of_another_game_is_refused_by_name(self):
        self.save()
        for arguments in [FIXTURES / "arena.skill"], ["game.skill", "other"]:
            self.assertIn("my game.save is a save of `duel` from another", self.resume(*arguments, status=1).stderr)

    def test_a_save_outlives_an_edit_of_its_script_or_of_an_import(self):
        self.write("main.skill", 'import "game.skill"')
        self.play("move 2 0\nsave kept\n", file="main.skill")
        self.write("game.skill", GAME.replace("lunge = 8", "lunge = 3"))
        done = self.skirmish("play", "main.skill", "--load", "kept", input="combat bob\nsave again\n")
        self.assertIn("as they are now in main.skill", done.stderr)
        self.assertIn("bob takes 3 weapon damage (7/10 hp)", done.stdout)
        self.assertRegex(self.skirmish("play", "--load", "again", input="look ann\n").stdout, r"power +3\n")

    def test_an_edit_that_takes_away_what_is_in_use_is_refused_by_name(self):
        self.save()
        self.write("game.skill", GAME.replace("      fight", "      fight for 2 rounds"))
        self.assertIn("steps of the encounter `duel` have changed", self.resume("game.skill", status=1).stderr)

    def test_the_other_side_can_be_taken_up(self):
        self.save()
        self.assertIn("bob> end", self.resume("--team", "blue").stdout)

    def test_a_spoilt_save_is_refused_by_name(self):
        self.save()
        good = (self.folder / "my game.save").read_bytes()
        spoilt = [(good[:-1], "cut short"), (good[:7], "cut short"), (good[:99] + b"\xff\x00" + good[101:], "damaged"),
                  (good[:4] + b"\2" + good[5:], "too new"), (b"", "not a Skirmish save"), (GAME.encode(), "not a Skirmish save"),
                  (resealed(good[:16] + b"\xff\xff\xff\xff" + good[20:]), "damaged"), (resealed(good[:14] + good[-4:]), "damaged"),
                  (resealed(good.replace(b"duel\0", b"dual\0", 1)), "damaged"), (resealed(good.replace(b"red\0", b"rod\0", 1)), "damaged"),
                  (resealed(good[:-20] + b"\xff" + good[-19:]), "damaged"),
                  ((FIXTURES / "version-1" / "library.save").read_bytes(), "not made by `skirmish play`")]
        for index, (content, words) in enumerate(spoilt):
            with self.subTest(index):
                self.write("bad.save", content)
                self.assertRegex(self.resume(save="bad.save", status=1).stderr, f"bad.save: .*{words}")
        self.resume(save="absent.save", status=2)

    def test_a_save_that_fails_loses_nothing(self):
        source = (self.folder / "game.skill").read_bytes()
        for path in "game.skill", "no/such/folder", "-", "":
            done = self.play(f"save {path}\nlook\n", status=2)
            self.assertIn("> look", done.stdout)
        self.assertEqual((self.folder / "game.skill").read_bytes(), source)


class Reloading(Game):
    def test_the_fight_goes_on_by_the_edited_script(self):
        self.write("edited.skill", GAME.replace("lunge = 8", "lunge = 3").replace("hp: 9", "hp: 19"))
        done = self.play("hint\nmove 2 0\nreload edited.skill\nundo\nhint\ncombat bob\nundo\nreload\nlook\n")
        self.assertIn("bob takes 3 weapon damage (7/10 hp)", done.stdout)
        self.assertEqual(done.stdout.count("Reloaded edited.skill."), 2)
        self.assertRegex(done.stdout, r"cat +red +19/19")
        self.assertEqual(done.stderr.count("nothing to undo"), 1)

    def test_a_script_that_will_not_do_leaves_the_game_as_it_was(self):
        self.write("broken.skill", GAME + "skill {")
        self.write("renamed.skill", GAME.replace("cat", "dog"))
        done = self.play("move 2 0\nreload broken.skill\nreload renamed.skill\nreload absent\ncombat bob\n")
        self.assertIn("`cat`", done.stderr)
        self.assertEqual(done.stderr.count("the earlier rules are still in use"), 3)
        self.assertIn("bob takes 8 weapon damage", done.stdout)

    def test_a_status_outlasts_the_step_that_applied_it(self):
        self.write("game.skill", GAME.replace("{ damage 1 }", "{ apply sore }") + "status sore")
        self.write("edited.skill", GAME + "status sore")
        done = self.play("cast éclair\nreload edited.skill\nlook bob\n", "--quiet")
        self.assertRegex(done.stdout, r"Reloaded(.|\n)*sore +1 stack")


class FirstRelease(CommandTest):
    def test_its_save_takes_a_script_only_if_the_rules_are_the_same(self):
        source = (FIXTURES / "arena.skill").read_text()
        self.write("same.skill", source + "# A remark")
        self.write("other.skill", source.replace("power: 12", "power: 13"))
        save = FIXTURES / "version-1" / "play.save"
        self.assertEqual(self.skirmish("play", "same.skill", "--load", save).stderr, "")
        self.assertIn("format version 1", self.skirmish("play", "other.skill", "--load", save, status=1).stderr)

    def test_its_save_plays_to_the_recorded_end(self):
        events = (FIXTURES / "version-1" / "play.events").read_text()
        defeated = re.findall(r"^defeat (\S+)", events, re.M)
        done = self.skirmish("play", "--load", FIXTURES / "version-1" / "play.save", input="auto\n" * 100)
        self.assertTrue(defeated)
        self.assertEqual(re.findall(r"(\S+) is defeated", done.stdout), defeated)


class SecondFormat(CommandTest):
    def test_its_save_plays_to_the_recorded_end_with_its_script_or_an_edit(self):
        folder = FIXTURES / "version-2"
        damage = re.findall(r"^damage (\S+) \S+ \S+ (\d+)", (folder / "play.events").read_text(), re.M)
        self.write("edited.skill", (FIXTURES / "siege.skill").read_text().replace("hp: 45;", 'hp: 45; about: "Lucky";'))
        self.assertTrue(damage)
        for script in [], [FIXTURES / "siege.skill"], ["edited.skill"]:
            done = self.skirmish("play", *script, "--load", folder / "play.save", "--quiet", input="auto\n" * 100)
            self.assertEqual(re.findall(r"(\S+) takes (\d+) ", done.stdout), damage)


class AtATerminal(Game):
    def sit_down(self):
        keyboard = self.keyboard("play", "game.skill", "--team", "red", "--seed", 3)
        self.assertIn("cast bolt on bob", keyboard.expect("ann> "))
        return keyboard

    def test_completion_offers_only_what_is_legal(self):
        keyboard = self.sit_down()
        keyboard.press(f"equip {TAB}")
        keyboard.expect("equip ")
        self.assertNotIn("potion", keyboard.expect("spare"))
        keyboard.expect("ann> equip ")
        keyboard.enter(CONTROL_U, "ann> ")
        self.assertIn("ann casts bolt on bob", keyboard.enter(f"ca{TAB}b{TAB}{TAB}b{TAB}", "ann> "))
        self.assertIn(b"\x1b[", keyboard.raw)
        keyboard.press(CONTROL_D)
        self.assertEqual(keyboard.wait(), 0)

    def test_history_undo_and_accents(self):
        keyboard = self.sit_down()
        self.assertIn("ann casts éclair", keyboard.enter(f"cast é{TAB}", "ann> "))
        self.assertIn("Took back", keyboard.enter("undo", "ann> "))
        self.assertIn("ann casts éclair", keyboard.enter(UP + UP, "ann> "))
        keyboard.press("quit\r")
        self.assertEqual(keyboard.wait(), 0)

    def test_neither_control_c_nor_an_error_ends_the_game(self):
        keyboard = self.sit_down()
        keyboard.press("drop pike")
        keyboard.expect("drop pike")
        keyboard.interrupt("ann> ")
        self.assertRegex(keyboard.enter("cast risky on bob", "ann> "), r"(?s)zero.*Took back")
        keyboard.press("move 2 0; combat bob; end; end\r")
        keyboard.expect("red wins")
        self.assertEqual(keyboard.wait(), 0)
