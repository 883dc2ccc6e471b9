"""Gives each fuzz target a sound file and its finds in tests/fuzz/finds. A target aborts on a fault."""
import random

from support import BUILD, ROOT, CommandTest

FIXTURES = ROOT / "tests" / "fixtures"


class Replay(CommandTest):
    def replay(self, target, *sound):
        paths = [*sound, *sorted((ROOT / "tests" / "fuzz" / "finds" / target).glob("*"))]
        done = self.command(BUILD / "tests" / "fuzz" / target, *paths, env={"FUZZ_FIXTURES": str(FIXTURES)})
        self.assertEqual(done.stdout.splitlines(), [str(path) for path in paths])

    def test_source(self):
        self.replay("source", FIXTURES / "arena.skill", *(ROOT / "tests" / "language").glob("*/*.skill"))

    def test_sheet(self):
        sheets = sorted((ROOT / "tests" / "fuzz" / "sheets").iterdir())
        self.replay("sheet", *sheets)

    def test_format(self):
        self.replay("format", FIXTURES / "arena.skill")

    def test_server(self):
        self.replay("server", FIXTURES / "editor-session.txt", *(ROOT / "tests" / "language").glob("*/*.skill"))

    def test_bytecode(self):
        self.replay("bytecode", *FIXTURES.glob("*/*.skb"))

    def test_save(self):
        self.replay("save", *FIXTURES.glob("*/library.save"), self.write("recipe", b"\xc5"))

    def test_host(self):
        dice = random.Random(1)
        recipes = [bytes(dice.choice([dice.randrange(256), dice.randrange(8)]) for _ in range(200)) for _ in range(150)]
        self.replay("host", FIXTURES / "version-2" / "library.checkpoint",
                    *(self.write(f"recipe-{index}", recipe) for index, recipe in enumerate(recipes)))

    def test_shard(self):
        shard = self.skirmish("sim", FIXTURES / "arena.skill", "--runs", 9, "--shard", "1/2", "--json").stdout
        levers = self.skirmish("tune", ROOT / "examples" / "duel.skill", "--shard", "1/1").stdout
        self.replay("shard", self.write("shard.json", shard.encode()), self.write("levers.json", levers.encode()))
