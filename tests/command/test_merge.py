"""`sim --shard` and `merge`: the same bytes as one run, and nothing joined that does not belong together."""
import copy
import json
import random
import shlex

from balance_scripts import DUEL, WithScripts
from support import ROOT, SKIRMISH, needs


def paths_in(value, path=()):
    """The way to every part of some JSON."""
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, part in parts:
        yield (*path, key)
        yield from paths_in(part, (*path, key))


class Merge(WithScripts):
    def refusal(self, *names):
        done = self.skirmish("merge", *names, status=1)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def test_any_sharding_gives_the_bytes_of_one_run(self):
        sweeps = ["--sweep", "aim=20%..40%:20%", "--sweep", "bob.hp=1..2", "--set", "ann.hp=3", "--seed", 2 ** 64 - 1]
        for count, arguments in [(1, ["--runs", 50]), (3, ["--runs", 7001]), (4, ["--runs", 2]), (2, ["--runs", 99, *sweeps])]:
            names = self.make_shards(count, "duel.skill", *arguments)[::-1]
            for form in (["--json"], ["--csv"], ["--html", "-"], []):
                with self.subTest(count=count, form=form):
                    whole = self.skirmish("sim", "duel.skill", *arguments, *form).stdout
                    self.assertTrue(self.skirmish("merge", *names, *form).stdout == whole)

    def test_errors_survive_sharding(self):
        names = self.make_shards(3, "risky.skill", "--runs", 600, status=3)
        merged = self.skirmish("merge", *names, "--json", status=3)
        self.assertEqual(merged.stdout, self.skirmish("sim", "risky.skill", "--runs", 600, "--json", status=3).stdout)
        self.assertIn(f"--seed {json.loads(merged.stdout)['errors'][0]['seed']}", merged.stderr)

    def test_shards_may_come_from_another_path_or_from_bytecode(self):
        names = self.make_shards(3, "duel.skill", "--runs", 30)
        self.write("elsewhere/copy.skill", DUEL)
        self.skirmish("compile", "duel.skill")
        for index, file in [(2, "elsewhere/copy.skill"), (3, "duel.skb")]:
            self.write(names[index - 1], self.skirmish("sim", file, "--runs", 30, "--shard", f"{index}/3").stdout)
        self.assertEqual(self.json("merge", *names), self.json("sim", "duel.skill", "--runs", 30))

    @needs("parallel")
    def test_gnu_parallel(self):
        job = f"{shlex.quote(SKIRMISH)} sim duel.skill --runs 4000 --jobs 1 --shard {{}}/4 > part-{{}}.json"
        self.command("parallel", "--halt", "now,fail=1", job, ":::", 1, 2, 3, 4, env={"HOME": str(self.folder)})
        merged = self.skirmish("merge", *self.folder.glob("part-*.json"), "--json").stdout
        self.assertEqual(merged, self.skirmish("sim", "duel.skill", "--runs", 4000, "--json").stdout)

    def test_shards_of_version_1_stay_readable(self):
        report = self.json("merge", *ROOT.glob("tests/command/shards/version-1-*.json"))
        self.assertEqual((report["runs"], report["outcome"]["wins"]), (10, {"red": 0.4, "blue": 0.6}))

    def test_shards_with_sides_and_statuses_stay_readable(self):
        folder = ROOT / "tests" / "fixtures" / "version-2"
        report = self.json("merge", *folder.glob("shard-*.json"))
        whole = json.loads((folder / "merged.json").read_text())
        self.assertEqual({key: report[key] for key in whole}, whole)

    def test_shards_of_tune_compare_and_a_matrix_stay_readable(self):
        def rounded(text):
            return json.loads(text, parse_float=lambda digits: round(float(digits), 6))

        folder = ROOT / "tests" / "fixtures" / "version-2"
        for kind in "tune", "compare", "matrix":
            first, second = sorted(folder.glob(f"{kind}-?.json"))
            whole = rounded((folder / f"{kind}-merged.json").read_text("utf-8"))
            for encoding in "utf-8", "utf-8-sig", "utf-16":
                with self.subTest(kind=kind, encoding=encoding):
                    saved = self.write("saved.json", first.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
                    report = rounded(self.skirmish("merge", saved, second, "--json").stdout)
                    self.assertEqual({key: report[key] for key in whole}, whole)

    def test_missing_and_repeated_shards(self):
        one, two, three, four = self.make_shards(4, "duel.skill", "--runs", 8)
        self.assertIn("2 shards are missing: 2/4, 4/4", self.refusal(one, three))
        self.write("again.json", (self.folder / two).read_bytes())
        self.assertIn(f"shard 2/4 is repeated: in {two}, and again in again.json", self.refusal(one, two, three, four, "again.json"))

    def test_mismatched_shards(self):
        first, _ = self.make_shards(2, "duel.skill", "--runs", 8)
        self.write("edited.skill", DUEL.replace("hook { chance 1 - dodge { damage 100", "hook { chance 1 - dodge { damage 99"))
        self.write("renamed.skill", DUEL.replace("encounter main", "encounter other"))
        usual = {"FILE": "duel.skill", "--runs": 8, "--shard": "2/2"}
        for change, difference in [({"--seed": 2}, "--seed"), ({"--runs": 9}, "--runs"), ({"--set": "aim=1"}, "--set"),
                                   ({"--sweep": "aim=0..1"}, "--sweep"), ({"-e": "fight"}, "-e"),
                                   ({"--shard": "2/3"}, "the number of shards"), ({"FILE": "edited.skill"}, "the script"),
                                   ({"FILE": "renamed.skill"}, "the encounter")]:
            words = [word for pair in {**usual, **change}.items() for word in pair][1:]
            self.write("other.json", self.skirmish("sim", *words).stdout)
            self.assertIn(f"{first} and other.json are mismatched shards: they differ in {difference}\n", self.refusal(first, "other.json"))

    def test_what_is_not_a_shard(self):
        (name,) = self.make_shards(1, "duel.skill", "--runs", 8)
        text = (self.folder / name).read_text()
        for content, cause in [("", "is empty"), (text[:-40], "cut short"), (DUEL, "is not a shard"), ("[" * 100000, "is not a shard"),
                               (self.skirmish("sim", "duel.skill", "--runs", 8, "--json").stdout, "only `sim --shard I/N`"),
                               (text.replace('"version":1', '"version":2'), "later release"),
                               (text.replace('"battles":8', '"battles":9'), "damaged")]:
            self.write("bad.json", content.encode())
            self.assertRegex(self.refusal("bad.json"), f"bad.json .*{cause}")
        self.skirmish("merge", "absent.json", status=2)

    def test_a_changed_number_is_refused(self):
        (name,) = self.make_shards(1, "duel.skill", "--runs", 3, "-e", "fight; measure part = d6 / d4")
        old = (ROOT / "tests/command/shards/no-checksum.json").read_text()
        self.skirmish("merge", "-", input=old, status=3)
        # With no checksum, nothing vouches for these.
        unsaid = {"program", "max_hp", "version", "index", "count", "site", "first", "bins"}
        for text, exempt in ((self.folder / name).read_text(), set()), (old, unsaid):
            original = json.loads(text)
            for *way, last in list(paths_in(original["shard"], ("shard",)))[::3]:
                holder = document = copy.deepcopy(original)
                for key in way:
                    holder = holder[key]
                value = holder[last]
                if exempt & {*way, last} or "refusals" in way and last > 0 or not str(value).isdigit():
                    continue
                holder[last] = type(value)(int(value) * 2 + 1)
                self.write("changed.json", json.dumps(document))
                with self.subTest(way=way, last=last):
                    self.assertRegex(self.refusal("changed.json"), "damaged|later release")

    def test_totals_that_contradict_each_other_are_refused_with_no_report_or_checksum(self):
        shard = self.json("sim", "duel.skill", "--runs", 100, "--shard", "1/1")["shard"]
        shard["points"][0]["units"][0]["survivals"] -= 10
        self.write("bare.json", json.dumps({"shard": shard}))
        self.assertIn('"survivals" disagrees', self.refusal("bare.json"))

    def test_a_shard_that_was_saved_again_merges(self):
        (name,) = self.make_shards(1, "duel.skill", "--runs", 20, "--set", "aim=1/3 # é𝄞")
        text = json.dumps(json.loads((self.folder / name).read_bytes()), indent=1, sort_keys=True, ensure_ascii=False)
        for encoding in "utf-8", "utf-16-le", "utf-16-be":
            self.write("again.json", ("\ufeff" + text.replace("\n", "\r\n")).encode(encoding))
            self.assertEqual(self.json("merge", "again.json"), self.json("merge", name))

    def test_no_change_to_a_shard_crashes_it(self):
        steps = "fight; measure part = d6 / d4"
        (name,) = self.make_shards(1, "risky.skill", "--runs", 30, "--sweep", "sides=3..4", "-e", steps, status=3)
        original = json.loads((self.folder / name).read_text())["shard"]
        values = [None, -1, 0, 1, 2 ** 31, 2 ** 63 - 1, 0.5, "", "9" * 100, "-" + "9" * 100, "1/0", f"{-2 ** 63}/1", [], {}, True]
        dice = random.Random(1)
        statuses = set()
        for *way, last in dice.sample(list(paths_in(original)), 120):
            holder = shard = copy.deepcopy(original)
            for key in way:
                holder = holder[key]
            holder[last] = dice.choice(values)
            form = dice.choice([["--json"], ["--csv"], []])
            done = self.skirmish("merge", "-", "--html", "page.html", *form, input=json.dumps({"shard": shard}), status=None)
            self.assertRegex(done.stderr, "shard|Watch it with", (way, last, holder[last]))
            statuses.add(done.returncode)
        self.assertEqual(statuses, {1, 3})

    def test_flags_that_a_shard_cannot_honour(self):
        for flags in (["--precision", "1%"], ["--csv"], ["--html", "page.html"]):
            self.assertIn(flags[0], self.skirmish("sim", "duel.skill", "--shard", "1/2", *flags, status=2).stderr)
