"""The tactic `veteran` against `standard`, and what `run` and `sim` say of a unit that `standard` leaves idle."""
import json

from support import ROOT, CommandTest

ONE_TEAM_OF_VETERANS = """
import "%s"
override tactic standard {
  if self is %s {
    follow veteran
  } else {
    repeat max(1, self.actions) { first { follow act; sequential { follow approach; follow act } } }
  }
}
"""
IDLE = """
rules { distance: manhattan }
unit brute { power: 5; role: damage_dealer }
unit post { movement: 0 }
encounter main {
  map: "C . . . . A %s B"
  team a { brute at "A"; %s }
  team b { near = post at "B"; post at "C" }
  fight for 3 rounds
}
"""


class Veteran(CommandTest):
    def test_it_wins_most_games_on_the_even_fields(self):
        for script, encounter, teams in (("examples/alpaca_emblem.skill", "salt_pass", ("highland", "coast")),
                                         ("tests/bench/field.skill", "main", ("red", "blue"))):
            shares = []
            for team in teams:
                self.write("case.skill", ONE_TEAM_OF_VETERANS % (ROOT / script, team))
                report = json.loads(self.skirmish("sim", "case.skill", encounter, "--runs", 200, "--json").stdout)
                shares.append(report["outcome"]["wins"][team])
            self.assertGreater(sum(shares) / 2, 0.58, script)

    def test_an_idle_unit_is_explained_once(self):
        for between, friend, words in (("#", "", "Solid ground cuts brute off from its nearest enemy, near"),
                                       ("F", 'friend = post at "F"', "friend stands in the way of brute")):
            self.write("idle.skill", IDLE % (between, friend))
            for told in self.skirmish("run", "idle.skill").stdout, self.skirmish("sim", "idle.skill").stderr:
                self.assertEqual(told.count(words), 1, told)
                self.assertEqual(told.count("`tactic: veteran`"), 1, told)
            self.assertNotIn("needs `wields:`", self.skirmish("run", "idle.skill").stderr)

    def test_a_script_may_take_its_names(self):
        self.write("a.skill", "tactic veteran { follow act }\nfunc veteran_blow() = 1\nfunc vacant(n) = n")
        self.skirmish("check", "--strict", "a.skill")
