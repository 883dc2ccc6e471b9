"""One seed, one fight: the same bytecode natively, on 32 bits, under Wine, in Node and in .NET."""
import re
import shutil
import unittest

from platforms import HERE, MINGW, WINDOWS, build_dotnet_program, install_npm_package, must, scratch
from random_programs import random_program
from support import BUILD, ROOT, SKIRMISH

SEEDS = 1, 7, 2 ** 32 + 5, 2 ** 64 - 1
# Fractions whose terms pass 64 bits on the way, wide draws, text outside ASCII, and an overflow for some seeds.
EXTREMES = """
unit zoë { hp: 100 }
encounter main {
  team équipe { zoë }
  repeat 20 {
    let a = random(1, 3000000000) / random(1, 3000000000)
    let b = random(0 - 9000000000000000000, 9000000000000000000)
    say zoë, a, a < 7 / 5, b / 7 * 7, mod(b / 4, 1000003 / 2), round(a * 1000), "火"
    chance a / (a + 1) { say b / 6000000001 * (6000000001 / 11) }
  }
  say random(1, 4000000000) * 4000000000
}
"""


class Everywhere(unittest.TestCase):
    maxDiff = 4000

    @classmethod
    def setUpClass(cls):
        cls.folder = folder = scratch(cls)
        player = HERE / "player" / "player.c"
        for path in BUILD / "skirmish-runtime.c", ROOT / "src" / "skirmish.h", player.with_suffix(".mjs"):
            shutil.copy(path, folder)
        shutil.copy(WINDOWS / "bin" / "libskirmish-0.dll", folder)
        must("cc", "-I.", player, f"-L{BUILD}/.libs", f"-Wl,-rpath,{BUILD}/.libs", "-lskirmish", "-o", "native", cwd=folder)
        must("cc", "-m32", "-O1", "-std=c11", "-pedantic-errors", "-I.", player, "skirmish-runtime.c", "-o", "narrow", cwd=folder)
        must(MINGW, "-std=c11", f"-I{WINDOWS}/include", player, f"-L{WINDOWS}/lib", "-lskirmish", "-o", "player.exe", cwd=folder)
        install_npm_package(folder)
        cls.players = {"native": ["./native"], "32 bits": ["./narrow"], "Wine": ["wine", "player.exe"],
                       "Node": ["node", "player.mjs"],
                       ".NET": build_dotnet_program(folder / "dotnet", HERE / "player" / "Player.cs")}
        games = [*(ROOT / "examples").glob("*.skill"), *(ROOT / "tests" / "bench").glob("*.skill"),
                 ROOT / "examples" / "embed" / "mirror.skill"]
        cls.games = [fight for path in sorted(games) for fight in cls.compile(path)]

    @classmethod
    def compile(cls, path):
        """Gives the start of a job for each of its encounters."""
        name = f"{path.parent.name}-{path.stem}.skb"
        must(SKIRMISH, "compile", "--quiet", path, "-o", cls.folder / name)
        return [f"{name} {encounter}" for encounter in re.findall(r"^encounter (\w+)", path.read_text("utf-8"), re.M)]

    def written(self, name, source):
        (self.folder / name).write_text(source, "utf-8")
        return self.compile(self.folder / name)

    def play(self, platform, jobs):
        """The events and the last word of each job."""
        output = must(*self.players[platform], input="".join(f"{job}\n" for job in jobs), cwd=self.folder)
        parts = re.split(r"^= (.*)\n", output, flags=re.M)
        self.assertEqual(len(parts), 2 * len(jobs) + 1)
        return list(zip(parts[0::2], parts[1::2]))

    def assert_same_everywhere(self, jobs):
        wanted = self.play("native", jobs)
        for platform in list(self.players)[1:]:
            with self.subTest(platform):
                for job, ours, theirs in zip(jobs, self.play(platform, jobs), wanted):
                    self.assertEqual(ours[0].splitlines(), theirs[0].splitlines(), job)
                    self.assertEqual(ours[1], theirs[1], job)
        return wanted

    def test_every_event_of_the_examples(self):
        played = self.assert_same_everywhere([f"{fight} {seed} {decisions} 1 -" for fight in self.games
                                              for seed in SEEDS for decisions in (0, 30)])
        self.assertGreater(sum(events.count("\n") for events, _ in played), 10000)

    def test_with_no_listener_each_battle_ends_in_the_same_state(self):
        self.assert_same_everywhere([f"{fight} {seed} 0 0 -" for fight in self.games for seed in SEEDS])

    def test_random_programs(self):
        fights = [fight for seed in range(40) for fight in self.written(f"{seed}.skill", random_program(seed))]
        self.assert_same_everywhere([f"{fight} 1 0 {heard} -" for fight in fights for heard in (0, 1)])

    def test_arithmetic_past_64_bits(self):
        (fight,) = self.written("extremes.skill", EXTREMES)
        endings = [last for _, last in self.assert_same_everywhere([f"{fight} {seed} 0 1 -" for seed in range(30)])]
        self.assertEqual({last.startswith("error overflow") for last in endings}, {True, False})

    def test_a_save_moves_from_each_platform_to_the_next(self):
        """Six legs, so that the last platform hands on to the first."""
        legs, decisions = [*self.players, "native"], 2
        starts = [f"{fight} {seed}" for fight in self.games for seed in SEEDS]
        unbroken = self.play("native", [f"{start} {decisions * len(legs)} 1 -" for start in starts])
        relays = [("", "-")] * len(starts)
        for platform in legs:
            played = self.play(platform, [f"{start} {decisions} 1 {save}" for start, (_, save) in zip(starts, relays)])
            self.assertGreater(sum(bool(events) for events, _ in played), len(starts) / 4, platform)
            relays = [(earlier + events, save) for (earlier, _), (events, save) in zip(relays, played)]
        for start, relay, whole in zip(starts, relays, unbroken):
            self.assertEqual(relay, whole, start)
