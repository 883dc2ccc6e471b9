"""`skirmish repl`, from a pipe and at a terminal."""
import re
import textwrap

from terminal import CONTROL_D, LEFT, TAB, UP, TerminalTest

DUEL = """
    item iron_axe: axe { power: 26 }
    item iron_sword: sword { power: 12 }
    unit grom: fighter { hp: 70; wields: iron_axe }
    unit lyn: swordmaster { hp: 90; wields: iron_sword }
    encounter duel {
      map: 3, 1
      team horde { grom at (0, 0) }
      team guard { lyn at (1, 0) }
      fight
    }
"""


class Repl(TerminalTest):
    def repl(self, text, *arguments, **options):
        return self.skirmish("repl", "--seed", 1, *arguments, input=textwrap.dedent(text), **options)

    def values(self, text, *arguments):
        """The lines that hold only a number or a bool. There must be no error."""
        done = self.repl(text, *arguments)
        self.assertEqual(done.stderr, "")
        return re.findall(r"^(?:[-\d./]+|true|false)$", done.stdout, re.M)


class TrainingGround(Repl):
    def test_expressions(self):
        done = self.repl('1/3 + 1/6\n2 < 1\nself\nunits where it.hp > 100\n"hello"\nif true then 1 else 2\n-(3)\n')
        self.assertEqual(done.stdout, "0.5\nfalse\ncaster\ndummy\nhello\n1\n-3\n")

    def test_what_a_newcomer_types_first(self):
        self.assertEqual(self.values("""
            damage 20
            dummy.hp
            pool mana
            skill fireball { range: 1..3; cost: 10 mana; damage 5 }
            cast fireball
            caster cast fireball on dummy
            target.hp; self.mana
            item club: axe { power: 7 }
            give club to self; equip club; combat dummy
            dummy.hp
        """), ["980", "970", "80", "963"])

    def test_statuses_handlers_and_time(self):
        self.assertEqual(self.values("""
            status poison { duration: 2 turns; on turn_start { damage 3 to self } }
            apply poison
            dummy is poison
            wait 5 turns
            dummy.hp; round
        """), ["true", "994", "5"])

    def test_variables_last_and_only_new_events_are_told(self):
        done = self.repl("let n = 4\nvar total = 0\ndamage n\ntotal += n * 2\ntotal\n")
        self.assertRegex(done.stdout, r"\A[^\n]*dummy[^\n]* 4 [^\n]*\n8\n\Z")

    def test_dice_move_on_and_the_past_stays_put(self):
        first, second, rolled, again = self.values("1d1000000\n1d1000000\nlet x = 1d1000000\nx\nskill zap { damage 1d6 }\ncast zap\nx")
        self.assertEqual(len({first, second, rolled}), 3)
        self.assertEqual(again, rolled)

    def test_an_entry_can_span_lines(self):
        self.assertEqual(self.values("""
            skill combo {   # a brace in a comment: }
              say "{"
              damage 1 +
                2
            }
            skill tall
            {
            \tdamage 10
            }
            func pick_one(a: bool) =
              if a then 1
              else 2
            if dummy.hp > 0
            {
              cast combo; cast tall
            }
            dummy.hp
            pick_one(false)
        """), ["987", "2"])

    def test_a_declaration_can_be_entered_again(self):
        done = self.repl("skill zap { damage 1 }\ncast zap\nskill zap { damage 50 }\ndummy.hp\n:undo\ndummy.hp\n")
        self.assertRegex(done.stdout, r"(?s)go differently.*Replaced skill zap.*\n950\n.*\n999\n")

    def test_an_error_loses_nothing(self):
        mistakes = {"cast zpa": "did you mean `zap`", "cats zap": "cast", "dummy.hpp": "`hp`", "skill zap { damage x }": "`x`",
                    "{ damage 5; damage 1 / (dummy.hp - 994) }": "zero", "repeat 1_000_000 { damage 1d2 - 2 }": "limit",
                    "damage 1 +\n": "error", "}": "error", ":stat3": "`:state`", ":undo 2": "nothing after", ":odds": "needs steps",
                    "else { damage 1 }": "} else {", ":reset nowhere": "no encounter", ":state nobody": "no unit"}
        before, after = "skill zap { damage 1 }\ncast zap\n", "\ncast zap\ndummy.hp\n1d1000000\n"
        wanted = self.values(before + after)
        for line, words in mistakes.items():
            with self.subTest(line):
                done = self.repl(before + line + after, "--max-steps", 10000)
                self.assertIn(words, done.stderr)
                self.assertEqual(done.stdout.splitlines()[-2:], wanted)

    def test_an_unfinished_last_entry_is_reported(self):
        self.assertIn("<input>:1:11: error", self.repl("skill zap {\n damage 1\n").stderr)

    def test_a_warning_comes_once(self):
        self.assertEqual(self.repl("status stun\nskill bash { apply 3 stun }\ncast bash\n1\n").stderr.count("warning:"), 1)

    def test_undo_skips_questions_and_undoes_a_reset(self):
        self.assertEqual(self.values("damage 1\ndamage 10\ndummy.hp\n:undo\ndummy.hp\n:reset\ndummy.hp\n:undo\ndummy.hp"),
                         ["989", "999", "1000", "999"])
        self.assertIn("nothing to undo", self.repl("1\n:undo").stderr)

    def test_odds_start_from_here_and_change_nothing(self):
        done = self.repl("dummy.hp = 10\n:odds damage 2d6\n:odds 2d6 >= dummy.hp\n:odds 1d4\ndummy.hp\n1d1000000", "--exact")
        for pattern in r"dummy +dummy_side +5/6", r"2d6 >= dummy.hp: true in .*1/6", r"1d4: mean 2\.5":
            self.assertRegex(done.stdout, pattern)
        self.assertEqual(done.stdout.splitlines()[-2:], self.values("10\n1d1000000"))

    def test_odds_report_errors_and_their_limit(self):
        self.assertRegex(self.repl(":odds damage 6 / (1d4 - 1)").stderr, r"(?s)zero.*25\.0% of the time")
        self.assertIn("--max-states", self.repl(":odds repeat 20 {\n damage 1d20\n}", "--max-states", 50).stderr)

    def test_state_help_and_quit(self):
        shown = self.repl("pool mana\ndamage 1\n:state\n:s caster\nhelp\n:q\n12345").stdout
        for pattern in r"dummy +dummy_side +999/1000", r"max_mana +100", ":odds STEPS", ":reload":
            self.assertRegex(shown, pattern)
        self.assertNotIn("12345", shown + self.repl("exit\n12345").stdout)

    def test_a_picked_seed_replays(self):
        done = self.skirmish("repl", input="1d1000000\n")
        seed = re.fullmatch(r"seed (\d+)\n", done.stderr)[1]
        self.assertEqual(self.skirmish("repl", "--seed", seed, input="1d1000000\n").stdout, done.stdout)


class WithAFile(Repl):
    def setUp(self):
        super().setUp()
        self.write("duel.skill", DUEL)

    def test_steps_run_in_its_encounter_from_source_or_bytecode(self):
        self.skirmish("compile", "duel.skill", "-o", "duel.skb")
        for file in "duel.skill", "duel.skb":
            self.assertEqual(self.values("lyn combat grom\ngrom.hp\nfight\nwon(guard)", file), ["52", "true"])
        self.assertEqual(self.values("grom.hp", "duel.skill", "--set", "grom.hp=5"), ["5"])

    def test_what_cannot_be_opened_is_refused(self):
        self.skirmish("compile", "duel.skill", "--strip", "-o", "duel.skb")
        self.assertIn("stripped", self.repl("", "duel.skb", status=2).stderr)
        self.assertIn("duel", self.repl("", "duel.skill", "dual", status=2).stderr)
        self.repl("", self.write("broken.skill", "skill {"), status=1)

    def test_a_file_without_an_encounter_gets_the_training_ground(self):
        self.write("skills.skill", "pool mana\nclass hero: hero\nunit dummy\ntag axe\nskill zap { cost: 1 mana; damage 4 }")
        self.assertEqual(self.values("cast zap\ndummy.hp", "skills.skill"), ["996"])

    def test_another_encounter_can_be_declared_and_entered(self):
        self.assertEqual(self.values("""
            encounter crowd { team horde { 3 grom } }
            :reset crowd
            count(units)
            :reset training_ground
            dummy.hp
        """, "duel.skill"), ["3", "1000"])

    def test_reload_replays_and_survives_a_broken_file(self):
        keyboard = self.keyboard("repl", "duel.skill")
        keyboard.expect("\n> ")
        keyboard.enter("lyn combat grom", "> ")
        self.write("duel.skill", DUEL.replace("power: 12", "power: 20"))
        self.assertIn("go differently", keyboard.enter(":reload", "> "))
        self.assertIn("\n40\n", keyboard.enter("grom.hp", "> "))
        self.write("duel.skill", DUEL.replace("power: 12", "power: ?"))
        self.assertRegex(keyboard.enter(":reload", "> "), r"(?s)duel.skill:3:.*still in use")
        self.assertIn("\n40\n", keyboard.enter("grom.hp", "> "))


class AtATerminal(Repl):
    def sit_down(self):
        keyboard = self.keyboard("repl")
        self.assertRegex(keyboard.expect("\n> "), r"seed \d+")
        return keyboard

    def test_several_lines_and_completion_of_new_names(self):
        keyboard = self.sit_down()
        keyboard.enter("skill fireball {", ". ")
        keyboard.enter(f"{TAB}dama{TAB}7", ". ")
        keyboard.enter("}", "> ")
        self.assertIn("caster casts fireball on dummy", keyboard.enter(f"cast f{TAB}", "> "))
        self.assertIn("\n993\n", keyboard.enter(f"dummy.h{TAB}", "> "))
        self.assertIn("993/1000", keyboard.enter(f":st{TAB}", "> "))
        keyboard.press(CONTROL_D)
        self.assertEqual(keyboard.wait(), 0)

    def test_control_c_drops_only_the_unfinished_entry(self):
        keyboard = self.sit_down()
        keyboard.enter("damage 5", "> ")
        keyboard.enter("repeat 3 {", ". ")
        keyboard.press("dam")
        keyboard.expect("dam")
        for _ in range(3):
            keyboard.interrupt("> ")
        self.assertIn("\n995\n", keyboard.enter("dummy.hp", "> "))

    def test_history_can_be_edited_and_outlasts_the_command(self):
        keyboard = self.sit_down()
        keyboard.enter("6 * 7", "> ")
        keyboard.press(CONTROL_D)
        self.assertEqual(keyboard.wait(), 0)
        self.assertIn("\n102\n", self.sit_down().enter(f"{UP}{LEFT}1", "> "))
