"""The manual tells the truth: its scripts compile, its transcripts are real, its links lead somewhere.

    ```skill                    a whole program; it must compile, and pass its tests if it has any
    ```skill NAME.skill         must compile, and is saved under that name for the rest of the page
    ```skill NAME.skill error   saved likewise, but must be refused
    ```console                  `$ ` lines are run by the shell, and the lines below each are what it must print;
                                `...` on a line of its own stands for any number of lines
"""
import difflib
import os
import re
import subprocess
import textwrap
from pathlib import Path

from support import PATIENCE, ROOT, SKIRMISH, CommandTest, for_each_file, needs

PAGES = [*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")]
REFERENCE = [ROOT / "docs" / "language.md", *ROOT.glob("docs/language/*.md")]
BLOCK = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)


def lines_of(text):
    return [line.rstrip() for line in text.strip("\n").splitlines()]


def matches(shown, printed):
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + r"\n" for line in shown)
    return re.fullmatch(pattern, "".join(line + "\n" for line in printed)) is not None


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Manual(CommandTest):
    def copy_scripts(self):
        """Transcripts run as if from the project's root, but may write files."""
        for path in [*ROOT.glob("examples/**/*"), *ROOT.glob("tests/**/*.skill"), ROOT / "src" / "std.skill"]:
            if path.is_file():
                self.write(path.relative_to(ROOT), path.read_bytes())

    def check_script(self, script, name=None, verdict=None):
        self.assertIn(verdict, (None, "error"))
        path = self.write(name or "unnamed.skill", script.encode())
        self.skirmish("check", path, status=1 if verdict else 0)
        if not name and re.search(r'^test "', script, re.M):
            self.skirmish("test", path)

    def check_transcript(self, transcript):
        before, *parts = COMMAND.split(transcript)
        self.assertEqual(before, "", "a console block starts with a `$ ` line")
        environment = {**os.environ, "PATH": f"{Path(SKIRMISH).parent}{os.pathsep}{os.environ['PATH']}"}
        environment.pop("COLUMNS", None)
        for command, output in zip(parts[0::2], parts[1::2]):
            done = subprocess.run(command, shell=True, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=PATIENCE)
            self.assertIn(done.returncode, range(4), f"$ {command}\n{done.stdout}")
            shown, printed = lines_of(output), lines_of(done.stdout)
            if not matches(shown, printed):
                difference = difflib.unified_diff(shown, printed, "shown", "printed", lineterm="")
                self.fail("\n".join([f"$ {command}", *difference]))

    @for_each_file(PAGES)
    def test_blocks(self, page):
        self.copy_scripts()
        text = page.read_text("utf-8")
        for block in BLOCK.finditer(text):
            language, *words = block[2].split() or [""]
            with self.subTest(line=text.count("\n", 0, block.start()) + 1):
                if language == "skill":
                    self.check_script(textwrap.dedent(block[3]), *words)
                elif language == "console":
                    self.check_transcript(textwrap.dedent(block[3]))

    def test_links(self):
        for page in PAGES:
            prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
            for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=name, anchor=anchor):
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_pages_that_other_files_name_exist(self):
        files = [path for pattern in ("src/**/*.[ch]", "man/*", "examples/**/*.*", "grammar/*.*", "bootstrap")
                 for path in ROOT.glob(pattern)]
        named = {name for path in files + PAGES for name in re.findall(rb"\bdocs/[\w/-]+\.md", path.read_bytes())}
        self.assertTrue(named)
        self.assertEqual([name for name in named if not (ROOT / name.decode()).exists()], [])

    def test_the_reference_and_its_man_page_have_every_word(self):
        """Every verb, event, built-in name, property and warning in the compiler's own tables."""
        tables = {"syntax/verbs.h": r"X\(\w+, +(\w+),", "check/model.h": r"X\(\w+, +([a-z_]+),",
                  "check/properties.c": r'\{"(\w+)", .*PROPERTY_', "syntax/diagnostics.h": r'X\(\w+, "([\w-]+)"'}
        reference = BLOCK.sub("", "".join(page.read_text("utf-8") for page in REFERENCE))
        quoted = re.findall(r"`([^`]*)`", reference)
        bold = re.findall(r"\\fB(.*?)(?=\\f)", (ROOT / "man" / "skill.5").read_text().replace("\\-", "-"), re.S)
        for source, row in tables.items():
            words = set(re.findall(row, (ROOT / "src" / source).read_text()))
            self.assertTrue(words, source)
            for code in quoted, bold:
                self.assertEqual(words - set(re.findall(r"[\w-]+", " ".join(code))), set(), source)

    @needs("mandoc")
    def test_man_pages(self):
        pages = sorted(ROOT.glob("man/*.[1-9]"))
        self.assertTrue(pages)
        done = self.command("mandoc", "-Tlint", *pages, status=None)
        # Whether a cross-reference resolves depends on what this system has installed.
        notes = [line for line in (done.stdout + done.stderr).splitlines() if "referenced manual not found" not in line]
        self.assertEqual(notes, [])
