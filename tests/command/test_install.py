"""What `make install` leaves: a command that works from anywhere, and libraries that are good guests in a game."""
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from support import BUILD, INSTRUMENTED, ROOT, CommandTest, needs, run

LIBRARIES = {"libskirmish": "skirmish.h", "libskirmish-compiler": "skirmish-compiler.h",
             "libskirmish-forecast": "skirmish-forecast.h"}
PRINTS_OR_EXITS = r"(__)?(v?[fd]?printf|f?puts|f?putc|putchar|fwrite|write|perror|stderr|_?exit|abort|assert_fail)(_chk)?"
# Without optimisation the code is larger, and bison's never-written yyloc_default is not seen to be constant.
optimised_only = unittest.skipUnless(re.search(r"-O[123s]", os.environ.get("CFLAGS", "-O2")), "it needs optimisation")


def interface(header):
    return set(re.findall(r"^SK_API [^(;]*?(\w+)\(", (ROOT / "src" / header).read_text(), re.M))


def make(target, stage):
    done = run(os.environ.get("MAKE", "make"), target, f"DESTDIR={stage}", cwd=BUILD)
    assert done.returncode == 0, done.stdout + done.stderr


def setUpModule():
    scratch = tempfile.TemporaryDirectory(prefix="skirmish-")
    unittest.addModuleCleanup(scratch.cleanup)
    Installed.stage = Path(scratch.name)
    make("install", Installed.stage)


class Installed(CommandTest):
    def file(self, name):
        found = [path for path in self.stage.rglob(name) if path.is_file() and "completions" not in path.parts]
        self.assertEqual(len(found), 1, name)
        return found[0]

    def library(self, name):
        if not any(self.stage.rglob(name)):
            self.skipTest(f"this build has no {name}")
        return self.file(name)


class Installation(Installed):
    def test_the_command_needs_no_other_file(self):
        program = shutil.copy(self.file("skirmish"), self.folder / "alone")
        script = self.write("duel.skill", (ROOT / "examples" / "duel.skill").read_bytes())
        self.assertEqual(self.command(program, "run", script, "--seed", 1).stdout,
                         self.skirmish("run", script, "--seed", 1).stdout)

    def test_the_examples_are_installed_with_their_spreadsheets(self):
        examples = self.file("std.skill").parent / "examples"
        for source in (path for path in (ROOT / "examples").rglob("*") if path.is_file()):
            self.assertEqual((examples / source.relative_to(ROOT / "examples")).read_bytes(), source.read_bytes())
        self.skirmish("run", examples / "monsters" / "battle.skill", "--seed", 1)

    def test_headers_and_man_pages_are_installed(self):
        for source in [*ROOT.glob("src/*.h"), *ROOT.glob("man/*.[1-9]")]:
            self.assertEqual(self.file(source.name).read_bytes(), source.read_bytes())

    def test_pkg_config_gives_the_version_of_the_command(self):
        for package in "skirmish", "skirmish-compiler", "skirmish-forecast":
            search = os.pathsep.join([str(self.file(f"{package}.pc").parent), os.environ.get("PKG_CONFIG_PATH", "")])
            version = self.command("pkg-config", "--modversion", package, env={"PKG_CONFIG_PATH": search}).stdout
            self.assertIn(version.strip(), self.skirmish("--version").stdout.split())

    def test_uninstall_leaves_no_file(self):
        copy = shutil.copytree(self.stage, self.folder / "stage", symlinks=True)
        make("uninstall", copy)
        self.assertEqual([path for path in copy.rglob("*") if not path.is_dir()], [])


@needs("readelf")
@unittest.skipIf(INSTRUMENTED, "instrumentation adds its own code, data and imports")
class Libraries(Installed):
    def symbols(self, library, *options):
        listing = self.command("nm", "--portability", *options, self.library(library)).stdout
        return set(re.findall(r"^(\w+)\S* [A-Za-z]\b", listing, re.M))

    def test_shared_libraries_export_exactly_their_headers(self):
        for library, header in LIBRARIES.items():
            self.assertEqual(self.symbols(f"{library}.so", "--dynamic", "--defined-only"), interface(header))

    def test_static_libraries_define_only_sk_names(self):
        for library, header in LIBRARIES.items():
            names = self.symbols(f"{library}.a", "--extern-only", "--defined-only")
            self.assertEqual({name for name in names if not name.startswith("sk_")}, set())
            self.assertLessEqual(interface(header), names)

    def test_static_libraries_link_together(self):
        self.write("host.c", r"""
            #include <skirmish-compiler.h>
            int main(void) {
              sk_compilation *compilation;
              sk_program *program;
              size_t size;
              if (sk_compile_text("empty", "\n", 1, NULL, &compilation) != SK_OK) return 1;
              const void *bytes = sk_compilation_bytecode(compilation, &size);
              return sk_program_load(bytes, size, NULL, &program, NULL) != SK_OK;
            }
        """)
        self.command(*os.environ.get("CC", "cc").split(), "host.c", "-o", "host", "-I", self.file("skirmish.h").parent,
                     self.library("libskirmish-compiler.a"), self.library("libskirmish.a"),
                     *self.command("pkg-config", "--libs", "libutf8proc").stdout.split())
        self.command("./host")

    def test_the_runtime_needs_only_libc(self):
        dynamic = self.command("readelf", "--dynamic", self.library("libskirmish.so")).stdout
        self.assertEqual(re.findall(r"\(NEEDED\).*\[(\w+)", dynamic), ["libc"])

    def test_a_forecast_needs_only_the_runtime_and_libc(self):
        dynamic = self.command("readelf", "--dynamic", self.library("libskirmish-forecast.so")).stdout
        self.assertEqual(re.findall(r"\(NEEDED\).*\[(\w+)", dynamic), ["libskirmish", "libc"])

    @optimised_only
    def test_the_runtime_is_under_300_kb(self):
        self.command("strip", "-o", "stripped.so", self.library("libskirmish.so"))
        self.assertLess((self.folder / "stripped.so").stat().st_size, 300_000)

    @optimised_only
    def test_no_writable_globals(self):
        for library in LIBRARIES:
            table = self.command("objdump", "--syms", self.library(f"{library}.a")).stdout
            variables = re.findall(r" (\.t?(?:data|bss)\S*|\*COM\*)\s+0*[1-9a-f]\w* (.*)", table)
            # Constant tables of pointers sit in .data.rel.ro, which is read-only once loaded.
            self.assertEqual([name for section, name in variables if not section.startswith(".data.rel.ro")], [])

    def test_no_printing_or_exiting(self):
        for library in LIBRARIES:
            imports = self.symbols(f"{library}.so", "--dynamic", "--undefined-only")
            self.assertIn("free", imports)
            self.assertEqual([name for name in imports if re.fullmatch(PRINTS_OR_EXITS, name)], [])
