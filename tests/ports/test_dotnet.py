"""The NuGet package, installed outside the checkout."""
import re
import zipfile

from platforms import BINDINGS, HERE, MINGW, PORTS, build_dotnet_program
from support import BUILD, ROOT, CommandTest


class DotNet(CommandTest):
    def test_the_example_plays_as_its_twin_in_c(self):
        embed = ROOT / "examples" / "embed"
        self.skirmish("compile", embed / "mirror.skill", "-o", "mirror.skb")
        self.command("cc", f"-I{ROOT}/src", embed / "minimal.c", f"-L{BUILD}/.libs", f"-Wl,-rpath,{BUILD}/.libs", "-lskirmish")
        example = build_dotnet_program(self.folder / "example", BINDINGS / "dotnet" / "example" / "Example.cs")
        played = self.command(*example, "mirror.skb").stdout
        self.assertIn("winner: ", played)
        self.assertEqual(played, self.command("sh", "-c", "./a.out <mirror.skb").stdout)

    def test_its_habits(self):
        source = HERE / "behaviour" / "Behaviour.cs"
        for script in source.parent.glob("*.skill"):
            self.skirmish("compile", script, "-o", f"{script.stem}.skb")
        program = build_dotnet_program(self.folder / "behaviour", source)
        names = re.findall(r"public static void (\w+)", source.read_text("utf-8"))
        self.assertTrue(names)
        for name in names:
            with self.subTest(name):
                self.command(*program, name)

    def test_its_library_for_windows_loads_by_itself(self):
        (package,) = PORTS.glob("Skirmish.*.nupkg")
        with zipfile.ZipFile(package) as archive:
            self.assertIn("lib/netstandard2.1/Skirmish.dll", archive.namelist())
            self.write("skirmish-runtime.dll", archive.read("runtimes/win-x64/native/skirmish-runtime.dll"))
        self.command(MINGW, "-std=c11", f"-I{ROOT}/src", HERE / "player" / "player.c", "skirmish-runtime.dll", "-o", "player.exe")
        self.skirmish("compile", HERE / "behaviour" / "rules.skill", "-o", "rules.skb")
        self.assertIn(" slash|", self.command("wine", "player.exe", input="rules.skb duel 1 30 1 -\n").stdout)
