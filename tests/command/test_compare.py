"""skirmish compare: what it lists, how seldom it cries wolf, --fail-over, and shards."""
import csv
import io
import json

from balance_scripts import DUEL, FORD, RISKY
from support import CommandTest

TWO = """
    const aim = 50%
    skill jab {{ chance aim {{ damage 100 }} }}
    encounter {name} {{ team red {{ ann = hero {{ skills: jab }} }}; team {team} {{ bob = hero {{ skills: jab }} }}; fight }}
    encounter dice {{ measure {measure} = d6 }}
"""


class CompareTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("old.skill", FORD)
        self.write("new.skill", FORD.replace("power: 10", "power: 11"))

    def changes(self, *arguments, **options):
        report = self.json("compare", *arguments, **options)
        return {(encounter["name"], change["figure"]): change
                for encounter in report["encounters"] for change in encounter["changes"]}


class Changes(CompareTest):
    def test_the_figures_are_those_of_sim(self):
        changes = self.changes("old.skill", "new.skill", "--runs", 1234, "--seed", 5)
        self.assertEqual([figure for _, figure in changes],
                         ["wins.horde", "wins.guard", "rounds", "survival.grom", "survival.lyn", "hp.grom", "hp.lyn"])
        for side in "old", "new":
            [row] = csv.DictReader(io.StringIO(self.skirmish("sim", f"{side}.skill", "--runs", 1234, "--seed", 5, "--csv").stdout))
            for (_, figure), change in changes.items():
                self.assertAlmostEqual(change[side], float(row[figure]), places=12)

    def test_a_script_has_not_moved_from_itself(self):
        report = self.json("compare", "old.skill", "old.skill", "--fail-over", "0%")
        self.assertEqual([(encounter["name"], encounter["changes"]) for encounter in report["encounters"]], [("ford", [])])

    def test_shared_seeds_show_a_change_far_smaller_than_either_interval(self):
        self.write("a.skill", DUEL)
        self.write("b.skill", DUEL.replace("25%", "25.3%"))
        change = self.changes("a.skill", "b.skill")["main", "wins.red"]
        self.assertAlmostEqual(change["new"] - change["old"], 0.0038, delta=2 * change["margin"])
        self.assertLess(change["margin"], 0.002)

    def test_over_200_seeds_scripts_that_play_alike_seldom_differ(self):
        measures = "".join(f"; measure m{i} = d20 <= {i}" for i in range(1, 11))
        script = FORD.replace("  fight", "fight" + measures)
        self.write("a.skill", script)
        self.write("b.skill", script.replace("self.power + d6", "self.power + 7 - d6").replace("d8", "2 * d4 + d2 - 2"))
        alarms = sum(bool(self.changes("a.skill", "b.skill", "--seed", seed, "--runs", 1000, "-j", 1)) for seed in range(200))
        # At a true rate of 5%, 200 seeds give more than 15 only one time in 23.
        self.assertLessEqual(alarms, 15)

    def test_a_few_battles_prove_nothing(self):
        for runs in 1, 2, 5:
            self.assertEqual(self.changes("old.skill", "new.skill", "--runs", runs), {})

    def test_either_side_may_be_bytecode_or_standard_input(self):
        self.skirmish("compile", "old.skill", "--strip")
        self.skirmish("compile", "new.skill")
        wanted = self.changes("old.skill", "new.skill")
        for sides in ("old.skb", "new.skill"), ("old.skill", "new.skb"), ("old.skb", "new.skb", "ford"), ("-", "new.skb"):
            self.assertEqual(self.changes(*sides, input=FORD), wanted)

    def test_what_only_one_side_has_is_named(self):
        self.write("a.skill", TWO.format(name="bridge", team="blue", measure="roll"))
        self.write("b.skill", TWO.format(name="cave", team="blue", measure="throw"))
        report = self.json("compare", "a.skill", "b.skill")
        self.assertEqual((report["removed"], report["added"]), (["bridge"], ["cave"]))
        self.assertEqual([(each["name"], each["removed"], each["added"]) for each in report["encounters"]],
                         [("dice", ["measure.roll"], ["measure.throw"])])
        self.assertIn("Only in b.skill: cave", self.skirmish("compare", "a.skill", "b.skill").stdout)

    def test_a_team_that_is_gone_no_longer_wins(self):
        self.write("a.skill", TWO.format(name="bridge", team="blue", measure="roll"))
        self.write("b.skill", TWO.format(name="bridge", team="green", measure="roll"))
        changes = self.changes("a.skill", "b.skill", "bridge", "--fail-over", "5%", status=1)
        self.assertEqual(list(changes), [("bridge", "wins.blue"), ("bridge", "wins.green")])

    def test_fail_over_looks_only_at_outcomes(self):
        done = self.skirmish("compare", "old.skill", "new.skill", "--fail-over", "5%", status=1)
        self.assertIn("ford:wins.horde moved from 58.3% to 71.2%", done.stderr)
        self.skirmish("compare", "old.skill", "new.skill", "--fail-over", "15%")
        self.write("tough.skill", FORD.replace("  fight", "fight; measure long = round > 0"))
        self.write("weak.skill", FORD.replace("  fight", "fight; measure long = round < 0"))
        self.assertEqual(list(self.changes("tough.skill", "weak.skill", "--fail-over", "0%")), [("ford", "measure.long")])

    def test_fail_over_says_when_the_runs_are_too_few_to_judge(self):
        self.write("rout.skill", FORD.replace("  fight", "win guard"))
        arguments = ["compare", "old.skill", "rout.skill", "--fail-over", "5%", "--runs"]
        self.assertIn("raise --runs", self.skirmish(*arguments, 5).stderr)
        self.assertNotIn("raise --runs", self.skirmish(*arguments, 500, status=1).stderr)

    def test_an_error_fails_only_the_new_side(self):
        self.write("risky.skill", RISKY)
        self.write("mended.skill", RISKY.replace("- 1)", "+ 1)"))
        self.assertEqual(self.changes("risky.skill", "mended.skill")["main", "error_rate"]["new"], 0)
        done = self.skirmish("compare", "mended.skill", "risky.skill", status=3)
        self.assertIn("division by zero", done.stderr)
        self.assertIn("skirmish run risky.skill main --seed", done.stderr)

    def test_csv_has_a_row_for_each_change(self):
        rows = list(csv.DictReader(io.StringIO(self.skirmish("compare", "old.skill", "new.skill", "--csv").stdout)))
        self.assertEqual({(row["encounter"], row["figure"]): float(row["new"]) for row in rows},
                         {key: change["new"] for key, change in self.changes("old.skill", "new.skill").items()})

    def test_mistakes_get_their_fix(self):
        self.write("duel.skill", DUEL)
        for line, advice in {"old.skill": "needs two files", "old.skill duel.skill": "paired by name",
                             "old.skill new.skill cave": "ford", "old.skill new.skill --fail-over 5": "such as 5%",
                             "old.skill new.skill --fail-over x": "such as 5%", "- -": "only one of OLD and NEW",
                             "old.skill new.skill --html new.skill": "will not write over",
                             "old.skill new.skill --shard 1/2 --fail-over 5%": "give --fail-over to `merge`"}.items():
            with self.subTest(line):
                self.assertIn(advice, self.skirmish("compare", *line.split(), status=2).stderr)


class Shards(CompareTest):
    def shard(self, part, *more, new="new.skill"):
        name = f"{part}{''.join(more)}{new}.json".replace("/", "-")
        return self.write(name, self.skirmish("compare", "old.skill", new, "--runs", 777, "--shard", part, *more).stdout)

    def test_neither_threads_nor_shards_change_a_byte(self):
        shards = [self.shard(f"{index}/3", "-j", str(index)) for index in (3, 1, 2)]
        for form in [], ["--json"], ["--csv"], ["--html", "-"]:
            whole = self.skirmish("compare", "old.skill", "new.skill", "--runs", 777, "-j", 4, *form).stdout
            self.assertEqual(self.skirmish("merge", *shards, *form).stdout, whole)
        self.skirmish("merge", *shards, "--fail-over", "5%", status=1)

    def test_merge_refuses_what_does_not_add_up(self):
        first, second = self.shard("1/2"), self.shard("2/2")
        sim = self.write("sim.json", self.skirmish("sim", "old.skill", "--shard", "2/2").stdout)
        edited = json.loads(second.read_text())
        edited["answer_shard"]["parts"][0][0] += 0.5
        for shards, complaint in (([first], "missing: 2/2"), ([first, first], "repeated"),
                                  ([first, self.shard("2/2", "--seed", "2")], "differ in --seed"),
                                  ([first, self.shard("2/2", new="old.skill")], "differ in the scripts"),
                                  ([first, sim], "differ in their command"), ([sim, first], "differ in their command"),
                                  ([first, self.write("edited.json", json.dumps(edited))], "damaged"),
                                  ([first, self.write("cut.json", second.read_text()[:900])], "cut short")):
            self.assertIn(complaint, self.skirmish("merge", *shards, status=1).stderr)
