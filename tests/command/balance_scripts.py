"""Small encounters whose odds can be worked out on paper, for the tests of sim, odds, merge and their reports."""
from support import CommandTest

# Ann strikes first and ends the fight with chance `aim`; Bob then does so with chance 1/2. So Ann wins
# aim / (1 - (1 - aim) / 2): 2/5 as it stands, and 1/2 where aim is 1/3.
DUEL = """
    const aim = 25%
    const dodge = 50%
    pool mana
    skill jab { chance aim { damage 100 } }
    skill hook { chance 1 - dodge { damage 100 } }
    skill meteor { cost: 9 mana; damage 100 }
    skill tough { modify movement + 1 }
    tactic greedy { first { cast meteor; cast jab } }
    unit ann { hp: 10; mana: 3; skills: meteor, jab, tough; tactic: greedy }
    unit bob { hp: 20; skills: hook }
    encounter main {
      team red { ann }
      team blue { bob }
      fight
      measure quick = round == 1
      measure share = d1000 / d999
    }
"""

# Too long for paper, but its odds are cheap.
FORD = """
    const aim = 75%
    pool mana
    skill cleave { chance aim { damage self.power + d6 } }
    skill flourish { cost: 8 mana; damage 25 }
    skill lunge { damage self.power + d8 }
    item iron_axe: axe { power: 10 }
    item rapier: sword { power: 7 }
    unit grom: fighter { hp: 60; wields: iron_axe; skills: cleave }
    unit lyn: swordmaster { hp: 55; mana: 5; wields: rapier; skills: flourish, lunge }
    encounter ford {
      team horde { grom }
      team guard { lyn }
      fight
    }
"""

DICE = """
    const bonus = 0
    encounter main {
      team targets { dummy = hero { hp: 100 } }
      damage 2d6 + bonus to dummy
      measure harm = 100 - dummy.hp
    }
"""

# One battle in ten divides by zero, inside a skill.
RISKY = """
    const sides = 10
    skill gamble { damage 100 / (random(1, sides) - 1) }
    encounter main {
      team red { ann = hero { skills: gamble } }
      team blue { bob = hero { hp: 1 } }
      fight
    }
"""


class WithScripts(CommandTest):
    def setUp(self):
        super().setUp()
        for name, script in {"duel": DUEL, "dice": DICE, "risky": RISKY}.items():
            self.write(f"{name}.skill", script)

    def assert_estimates(self, holder, key, truth):
        """The truth is within twice the 95% interval: four standard errors."""
        low, high = holder[f"{key}_interval"]
        self.assertLessEqual(low, holder[key])
        self.assertLessEqual(holder[key], high)
        self.assertAlmostEqual(holder[key], truth, delta=high - low)

    def make_shards(self, count, *arguments, status=0):
        names = [f"shard-{index}.json" for index in range(1, count + 1)]
        for index, name in enumerate(names, 1):
            self.write(name, self.skirmish("sim", *arguments, "--shard", f"{index}/{count}", status=status).stdout.encode())
        return names
