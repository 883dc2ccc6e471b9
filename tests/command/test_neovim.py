"""The language server under a real client: Neovim, with the project's own plug-in."""
import json
import os
from pathlib import Path

from support import ROOT, SKIRMISH, CommandTest, needs


@needs("nvim")
class Neovim(CommandTest):
    def test_a_session(self):
        self.write("rules.skill", "skill zap { damage 1 }\n")
        self.write("main.skill", 'import "rules.skill"\n\nskill combo{say "😀 é";cast zop;damage 2d6+1}\n')
        self.write("init.vim", f"set hidden runtimepath^={ROOT / 'grammar' / 'editors' / 'vim'}\n")
        homes = {f"XDG_{what}_HOME": str(self.folder / "home") for what in ("CONFIG", "DATA", "CACHE", "STATE")}
        self.command("nvim", "--headless", "-n", "-i", "NONE", "-u", "init.vim",
                     "-S", Path(__file__).with_name("neovim_session.lua"),
                     env={**homes, "PATH": f"{Path(SKIRMISH).parent}{os.pathsep}{os.environ['PATH']}"})
        seen = json.loads((self.folder / "seen.json").read_text("utf-8"))
        self.assertIsNone(seen.get("failure"))
        self.assertIn("Range 3 to 13, mean 8", seen.pop("hover"))
        self.assertIn("Change to `zap`", seen.pop("fix"))
        self.assertEqual(seen, {
            "problem": ["zop", "there is no skill named `zop`\ndid you mean `zap`?"],
            "definition": "zap { damage 1 }",
            "references": 2,
            "completions": ["éclair", "combo", "more", "any"],
            "main": ['import "rules.skill"', "", 'skill combo { say "😀 é"; cast éclair; damage 2d6 + 1 }'],
            "completes_with_the_server": True,
        })
