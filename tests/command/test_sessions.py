"""What `play` offers, hot-seat games, pasted input, signals, and what narration and the replay page say of a fight."""
import json
import os
import re
import signal
import sys

from support import SKIRMISH
from terminal import TerminalTest

TRAPS = """
    status stunned { prevents: combat }
    status shield
    item pike: spear { power: 5 }
    item potion { on use { heal 2d4 } }
    item bomb { on use { say "Boom"; damage d6 } }
    item feather { on use { revive target } }
    skill rest { aim: self; heal 10 }
    skill daze { apply stunned }
    skill ward { aim: ally; apply shield }
    skill mend { aim: ally; cost: 1 hp; heal 5 }
    skill fluke { chance 0.01% { damage 99 } }
    skill finish { require target.hp < 5; damage 9 }
    skill pact { aim: self; damage 5 to self; apply shield }
    encounter main {
      team a {
        x = hero { capacity: 9; wields: pike; items: potion, bomb, feather
                   skills: rest, daze, ward, mend, fluke, finish, pact }
        friend = hero
      }
      team b { y = hero }
      x.hp = 20
      y.hp = 20
      fight
    }
"""
TWICE = """
    encounter main {
      team a { x = hero }
      team b { y = hero }
      team c { z = hero }
      fight for 3 rounds
      fight for 2 rounds
      wait 4 rounds
    }
"""
# Runs a command in the same process group, and tells how it ended.
PARENT = """
import os, subprocess, sys, termios
status = subprocess.call(sys.argv[1:], preexec_fn=lambda: print(os.getpid(), file=open("child", "w"), flush=True))
print(f"the child ended with {status}, in {'line' if termios.tcgetattr(0)[3] & termios.ICANON else 'raw'} mode")
"""


class Offers(TerminalTest):
    def play(self, orders):
        self.write("a.skill", TRAPS)
        return self.skirmish("play", "a.skill", "--team", "a", "--quiet", "--seed", 1, input=orders)

    def test_only_what_may_do_good_is_offered(self):
        orders = re.findall(r"^  (.*)", self.play("orders\n").stdout.split("> orders")[1], re.M)
        self.assertCountEqual(orders, [
            "combat y", "cast rest on x", "cast daze on y", "cast ward on x", "cast ward on friend", "cast mend on x",
            "cast fluke on y", "cast pact on x", "use potion on x", "use bomb on y", "equip pike", "unequip", "end",
            *(f"trade {item} to friend" for item in ("pike", "potion", "bomb", "feather"))])

    def test_a_skill_for_oneself_is_offered_on_oneself_even_unhurt(self):
        self.write("b.skill", TRAPS.replace("x.hp = 20", ""))
        shown = self.skirmish("play", "b.skill", "--team", "a", input="orders\n").stdout
        self.assertEqual(re.findall(r"cast rest.*", shown), ["cast rest on x"] * 2)

    def test_a_typed_order_is_obeyed_all_the_same(self):
        for order, told in [("cast rest on y", "y recovers 10 hp"), ("trade pike to y", "x hands pike to y"),
                            ("use pike", "x uses pike"), ("drop bomb", "x drops bomb")]:
            self.assertIn(told, self.play(order).stdout)

    def test_pasted_text_is_read_as_in_a_script(self):
        plain = self.play("cast daze on y\nend\nlook x\n")
        for pasted in "cast\u00a0daze\u2009on\u3000y\rend\rlook x\r", "cast daze on y\r\nend\r\nlook\u202fx\r\n\x1a":
            done = self.play(pasted)
            self.assertEqual((done.stdout, done.stderr), (plain.stdout, ""))
        done = self.skirmish("repl", "--seed", 1, input='1\r2\rconst\u00a0c = 3\rc\r\nsay\u00a0"a\u00a0b"\r')
        self.assertEqual((done.stdout, done.stderr), ("1\n2\nDeclared const c.\n3\na\u00a0b\n", ""))


class Fights(TerminalTest):
    def setUp(self):
        super().setUp()
        self.write("a.skill", TWICE)

    def lengths(self, *arguments, **options):
        return re.findall(r"times out after (\d+)", self.skirmish(*arguments, **options).stdout)

    def test_each_fight_has_its_own_length(self):
        self.assertEqual(self.lengths("run", "a.skill")[:2], ["3", "2"])
        self.assertEqual(self.lengths("run", "a.skill", "--quiet", "--html", "a.html"), ["2"])
        self.assertEqual(self.lengths("run", "a.skill", "--quiet"), ["2"])
        self.assertNotRegex((self.folder / "a.html").read_text(), "after [59] rounds")
        self.assertEqual(self.lengths("repl", "a.skill", input="wait 2 rounds\nfight for 1 round\n:state\n"), ["1", "1"])

    def test_a_hot_seat_game_is_saved_with_its_teams_and_its_fight(self):
        done = self.skirmish("play", "a.skill", "--team", "a", "--team", "c", "--quiet",
                             input="auto\n" + "end\n" * 6 + "save a.save\n")
        self.assertIn("You command a and c;", done.stdout)
        self.assertEqual(re.findall(r"^(\w)> ", done.stdout, re.M), list("xzxzxzxz"))
        done = self.skirmish("play", "--load", "a.save", "--quiet", input="end\n" * 3)
        self.assertEqual(re.findall(r"^(\w)> ", done.stdout, re.M), list("zxz"))
        self.assertIn("times out after 2 rounds", done.stdout)
        self.assertIn("no team named `d`", self.skirmish("play", "a.skill", "--team", "a,d", status=2).stderr)

    def test_a_plain_assignment_is_told_as_one(self):
        steps = 'say "é"; x.power = 7; x.power += 1; lowest(a where it.hp >= 1, 0).hp = 9; y.hp -= if 1 == 1 then 2 else 0'
        self.assertIn("x's power is set to 7 (it was 0).\nx's power rises by 1 to 8.\nx's hp is set to 9 (it was 50).\n"
                      "y's hp falls by 2 to 48.\n", self.skirmish("run", "a.skill", "-e", steps).stdout)

    def test_a_page_is_bounded_in_bytes_and_says_what_it_left_out(self):
        steps = f'repeat 300 {{ say "{"la" * 50_000}" }}; x.hp = 7'
        self.write("a.skill", f"encounter e {{ team a {{ x = hero }}; {steps} }}")
        done = self.skirmish("run", "a.skill", "--quiet", "--html", "a.html")
        page = (self.folder / "a.html").read_text()
        self.assertLess(len(page), 25 << 20)
        *kept, last = json.loads(re.search(r'id="battle">(.*?)</script>', page, re.S)[1])["steps"]
        self.assertIn(f"skips the last {301 - len(kept)} steps", done.stderr)
        self.assertIn(f"{301 - len(kept)} more steps are left out", last["phrases"][0][1])
        self.assertEqual(last["changes"][0][1]["hp"], 7)


class Signals(TerminalTest):
    def test_a_signal_ends_only_the_command_and_restores_the_terminal(self):
        self.write("a.skill", TWICE)
        for arguments, prompt in (["repl"], "> "), (["play", "a.skill", "--team", "a"], "x> "):
            for number in signal.SIGTERM, signal.SIGHUP:
                keyboard = self.keyboard(*arguments, program=[sys.executable, "-c", PARENT, SKIRMISH])
                keyboard.expect(prompt)
                keyboard.press("")
                os.kill(int((self.folder / "child").read_text()), number)
                keyboard.expect(f"the child ended with {-number}, in line mode")
