"""Fails when a header gains something that a binding lacks.

Enums, structures and declarations are generated from the headers. What is left is for the code that is written by hand
to call each function, and in C# to show each field that the generator keeps internal.
"""
import re
import sys
import unittest

from platforms import BINDINGS
from support import ROOT

sys.path.insert(0, str(BINDINGS / "generate"))
import csharp  # noqa: E402
import header  # noqa: E402

GAME = header.read(ROOT / "src" / name for name in ("skirmish.h", "skirmish-forecast.h"))
COMPILER = header.read([ROOT / "src" / "skirmish-compiler.h"])
# Machine code is linked in by a C compiler, so only a game in C has any to attach.
ONLY_FOR_C = {"sk_program_attach"}
# JavaScript compiles files in memory, in an instance that it then drops whole.
NEEDLESS_IN_JAVASCRIPT = {"sk_compile_text", "sk_compile_from", "sk_compilation_free"}
# .NET has its own ways with memory.
NEEDLESS_IN_CSHARP = {"sk_allocator"}


def code(pattern):
    text = "\n".join(path.read_text("utf-8") for path in BINDINGS.glob(pattern))
    return re.sub(r"//.*", "", header.without_comments(text))


class Completeness(unittest.TestCase):
    def assert_uses(self, text, patterns):
        self.assertTrue(patterns)
        self.assertEqual([name for name, pattern in patterns.items() if not re.search(pattern, text)], [])

    def test_javascript_calls_every_function(self):
        names = {*GAME.functions, *COMPILER.functions} - NEEDLESS_IN_JAVASCRIPT - ONLY_FOR_C
        self.assert_uses(code("javascript/src/*.ts"), {name: rf"\._?{name}\b" for name in names})

    def test_csharp_calls_every_function(self):
        self.assert_uses(code("dotnet/Skirmish/*.cs"), {name: rf"\b{name}\b" for name in {*GAME.functions} - ONLY_FOR_C})

    def test_csharp_shows_every_field(self):
        hidden = {f"{name}.{field.name}": rf"\b{header.camel(field.name)}\b" if field.length
                  else rf"(\.|->){header.pascal(field.name)}\b"
                  for name, fields in GAME.structures.items() if name not in NEEDLESS_IN_CSHARP
                  for field in fields if field.length or not csharp.is_public(GAME, name)}
        self.assert_uses(code("dotnet/Skirmish/*.cs"), hidden)

    def test_csharp_can_make_every_kind_of_order(self):
        kinds = [header.pascal(member.name) for member in GAME.enums["sk_order_kind"]]
        self.assert_uses(code("dotnet/Skirmish/Order.cs"), {kind: rf"static Order {kind}\(" for kind in kinds})

    def test_the_generator_sees_every_name_in_the_headers(self):
        members = [member.name.upper() for enum in GAME.enums.values() for member in enum]
        for name in "skirmish.h", "skirmish-forecast.h":
            text = header.without_comments((ROOT / "src" / name).read_text("utf-8"))
            for constant in re.findall(r"^  (SK_\w+)", text, re.M):
                self.assertTrue(any(constant.endswith(f"_{member}") for member in members), constant)
            for closed in re.findall(r"} (sk_\w+);", text):
                self.assertIn(closed, {**GAME.enums, **GAME.structures})
