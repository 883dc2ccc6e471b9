"""The Vim and TextMate grammars, each run in its real engine."""
import json
import os
import re
import textwrap
import unittest
from pathlib import Path

from support import BUILD, ROOT, SKIRMISH, CommandTest, needs

EDITORS = ROOT / "grammar" / "editors"
NODE_MODULES = Path(os.environ.get("NODE_PATH", BUILD / "node_modules"))

# A letter for each kind of token, with its Vim group and its TextMate scope.
KINDS = {
    "#": ("Comment", "comment.line"),
    "s": ("String", "string.quoted.double"),
    "l": ("LongString", "string.quoted.triple"),
    "e": ("Escape", "constant.character.escape"),
    "0": ("Number", "constant.numeric"),
    "o": ("Operator", "keyword.operator"),
    "d": ("Declaration", "storage.type"),
    "n": ("Name", "entity.name.type"),
    "p": ("Property", "support.type.property-name"),
    "c": ("Control", "keyword.control"),
    "v": ("Verb", "keyword.other.verb"),
    "w": ("Word", "keyword.other.word"),
    "f": ("Function", "entity.name.function"),
    "i": ("Variable", "variable.language"),
    "k": ("Constant", "constant.language"),
}

# These are highlighted too, though the lexer takes them for plain names.
BUILT_IN_NAMES = set("""units allies enemies fallen level stacks source dealt amount cause alive defeated ally enemy
                        unlimited turn turns round rounds second seconds early late this cells benched next
                        nothing""".split())

# Each line of script has the kinds of its characters below it.
SAMPLE = textwrap.dedent(r'''
    override skill heal(who: unit) { # a "note"
    dddddddd ddddd nnnn              # # ######
      range: 1..3; cooldown: 50s; wields: épée // more
      ppppp  0oo0  pppppppp  000  pppppp       ## ####
      chance 12.5% { damage 2d6 + d20 * self.counter to target }
      cccccc 00000   vvvvvv 000 o 000 o iiii         ww iiiiii
      lyn cast heal on lowest(allies where it knows push, d20x)
          vvvv      ww ffffff iiiiii wwwww ii wwwww
      if it is not defeated { apply stun for 1_000 turns }
      cc ii ww www kkkkkkkk   vvvvv      ccc 00000 wwwww
      say "a \"#\" {", level_of(self, heal), true
      vvv ss eesee ss  ffffffff iiii         kkkk
      choose { 3: heal 5 }
      cccccc   0  vvvv 0
      draw 4d6kh3 from self.deck; draw = d6!=d6! + place.hp
      vvvv 000000 wwww iiii            o 00oo000 o
      decide { 1: lyn join red }
      cccccc   0      vvvv
    host func f() = nothing
    dddd dddd n   o kkkkkkk
    stat skill, move
    dddd nnnnnn nnnn
    status gelé { prevents: move, cast; on turn_start late { cancel } }
    dddddd nnnn   pppppppp              dd nnnnnnnnnn wwww   vvvvvv
    test "open
    dddd sssss
      map: """
      ppp  lll
        # if "
        l ll l
      """; fight
      lll  vvvvv
''').strip("\n").split("\n")


def lexer_keywords():
    """Each keyword, and the kinds that it may be shown as where it starts a line."""
    syntax = ROOT / "src" / "syntax"
    kinds = {"RESERVED": "cwikd", "DECLARATION": "d", "STEP": "cvd", "LATER_STEP": "c", "CLAUSE": "w"}
    words = re.findall(r'\{"(\w+)", WORD_(\w+)', (syntax / "keywords.c").read_text())
    verbs = re.findall(r"^ +X\([A-Z_]+, +(\w+),", (syntax / "verbs.h").read_text(), re.M)
    assert words and verbs
    return {word: kinds[word_class] for word, word_class in words} | dict.fromkeys(verbs, "v")


class Highlighting:
    """What both grammars must do. `kinds` gives a line of letters for each line of script, and `words` all the words
    that the grammar lists."""

    def letters(self, script):
        lines = zip(script, self.kinds(self.write("sample.skill", "\n".join(script).encode())))
        return ["".join(" " if character == " " else kind for character, kind in zip(*line)).rstrip() for line in lines]

    def test_sample(self):
        script = SAMPLE[0::2]
        self.assertEqual("\n".join(line for pair in zip(script, self.letters(script)) for line in pair),
                         "\n".join(SAMPLE))

    def test_every_keyword_of_the_lexer_is_highlighted(self):
        keywords = lexer_keywords()
        for (word, kinds), letters in zip(keywords.items(), self.letters([f"{word} x" for word in keywords])):
            self.assertIn(letters[:len(word)], [kind * len(word) for kind in kinds], word)

    def test_no_other_word_passes_for_a_keyword(self):
        self.assertEqual(self.words(), lexer_keywords().keys() | BUILT_IN_NAMES)


@needs("vim")
class Vim(Highlighting, CommandTest):
    def vim(self, path, *commands):
        """Runs the commands on the file and returns what they leave in `result`."""
        self.write("vimrc", f"""
            set nocompatible encoding=utf-8 runtimepath^={EDITORS / "vim"}
            filetype plugin indent on
            syntax on
        """)
        self.write("test.vim", "\n".join([*commands, "call writefile([json_encode(result)], 'result.json')", "qall!"]))
        self.command("vim", "-es", "-n", "-i", "NONE", "-u", "vimrc", path, "-S", "test.vim",
                     env={"PATH": f"{Path(SKIRMISH).parent}{os.pathsep}{os.environ['PATH']}", "SHELL": "/bin/sh"})
        return json.loads((self.folder / "result.json").read_text("utf-8"))

    def kinds(self, path):
        letters = {f"skirmish{group}": letter for letter, (group, _) in KINDS.items()}
        lines = self.vim(path, "let result = map(getline(1, '$'), {row, text -> map(range(strchars(text)),"
                               " {_, at -> synIDattr(synID(row + 1, byteidx(text, at) + 1, 0), 'name')})})")
        return [[letters.get(group, " ") for group in line] for line in lines]

    def words(self):
        syntax = (EDITORS / "vim" / "syntax" / "skirmish.vim").read_text()
        lists = re.findall(r"^syntax keyword \w+ (.*)|^call s:Words\('\w+', [^,]*,[\s\\]*'([a-z_ ]+)'", syntax, re.M)
        return {word for plain, quoted in lists for word in (plain or quoted).split()}

    def assert_indents(self, script):
        flat = re.sub(r'(?s)(""".*?\n) *(""")|\n +', lambda found: found[1] + found[2] if found[1] else "\n", script)
        self.assertNotEqual(flat, script)
        lines = self.vim(self.write("flat.skill", flat.encode()), "normal gg=G", "let result = getline(1, '$')")
        self.assertEqual("\n".join(lines) + "\n", script)

    def test_indenting_the_standard_rules(self):
        self.assert_indents((ROOT / "src" / "std.skill").read_text("utf-8"))

    def test_indenting_awkward_lines(self):
        self.assert_indents(textwrap.dedent('''\
            encounter ambush
            {
              map: """
                # { .
                 ( . #
              """
              # a stray } or """
              say "{", max(
                1,
                2
              )
              if round > 1 and
                round < 5 {
                fight
              }
              else { wait 1 turn }
            }
        '''))

    def test_typing_indents(self):
        keys = r'ienc {\<CR>map: \"\"\"\<CR>. .\<CR>. .\<CR>\"\"\"\<CR>try {\<CR>fight\<CR>}\<CR>}'
        self.assertEqual(self.vim("new.skill", f'execute "normal {keys}"', "let result = getline(1, '$')"),
                         ["enc {", '  map: """', "    . .", "    . .", '  """', "  try {", "    fight", "  }", "}"])

    def test_make_goes_to_the_error(self):
        path = self.write("my rules.skill", "skill zap {\n\tsay \"é\"; cast zop\n}\n")
        result = self.vim(path, "silent make", "let result = [len(getqflist()), getline('.')[col('.') - 1:]]")
        self.assertEqual(result, [1, "zop"])


@needs("node")
@unittest.skipUnless((NODE_MODULES / "vscode-textmate").is_dir(), "it needs vscode-textmate")
class TextMate(Highlighting, CommandTest):
    manifest = json.loads((EDITORS / "vscode" / "package.json").read_text())["contributes"]
    grammar = EDITORS / "vscode" / manifest["grammars"][0]["path"]

    def kinds(self, path):
        letters = {f"{scope}.skirmish": letter for letter, (_, scope) in KINDS.items()}
        done = self.command("node", Path(__file__).with_name("textmate_scopes.js"), self.grammar, path,
                            env={"NODE_PATH": str(NODE_MODULES)})
        return [[letters.get(scope, " ") for scope in line] for line in json.loads(done.stdout)]

    def words(self):
        patterns = [rule.get("match", "") for rule in json.loads(self.grammar.read_text())["patterns"]]
        return {word for words in re.findall(r"\\b\(([a-z_|]+)\)\\b", " ".join(patterns)) for word in words.split("|")}

    def test_the_problem_matcher_reads_an_error(self):
        self.write("my rules.skill", "skill zap { cast zop }\n")
        report = self.skirmish("check", "my rules.skill", status=1).stderr
        found = re.findall(self.manifest["problemMatchers"][0]["pattern"]["regexp"], report, re.M)
        self.assertEqual([problem[:4] for problem in found], [("my rules.skill", "1", "18", "error")])
