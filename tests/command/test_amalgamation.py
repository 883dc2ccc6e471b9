"""The runtime as one file, compiled outside the checkout with nothing but skirmish.h beside it."""
import json
import os
import shutil

from support import BUILD, ROOT, CommandTest

STRICT = ["cc", "-std=c11", "-pedantic-errors", "-Wall", "-Werror"]


class Amalgamation(CommandTest):
    def setUp(self):
        super().setUp()
        self.command(os.environ.get("MAKE", "make"), "-C", BUILD, "amalgamation")
        shutil.copy(BUILD / "skirmish-runtime.c", self.folder)
        shutil.copy(ROOT / "src" / "skirmish.h", self.folder)

    def test_it_is_strict_c11(self):
        self.command(*STRICT, "-O2", "-fsyntax-only", "skirmish-runtime.c")

    def test_without_any_extension_it_plays_the_same_fight(self):
        self.write("host.c", r"""
            #include "skirmish.h"
            #include <stdio.h>
            static void show(void *context, sk_battle *battle, const sk_event *event) {
              if (event->kind == SK_EVENT_DAMAGE)
                fprintf(context, "%s %d\n", sk_name(battle, SK_SORT_UNIT, event->unit), (int)event->amount);
            }
            int main(void) {
              static char bytes[1 << 20];
              sk_program *program;
              sk_battle *battle;
              if (sk_program_load(bytes, fread(bytes, 1, sizeof bytes, fopen("a.skb", "rb")), NULL, &program, NULL) ||
                  sk_battle_new(program, 0, 7, &battle)) return 1;
              sk_battle_listen(battle, show, stdout);
              return sk_advance(battle) != SK_FINISHED;
            }""")
        self.command(*STRICT, "-DSK_PLAIN_C", "skirmish-runtime.c", "host.c", "-o", "host")
        self.skirmish("compile", ROOT / "examples" / "embed" / "mirror.skill", "-o", "a.skb")
        events = map(json.loads, self.skirmish("run", "a.skb", "--seed", 7, "--json").stdout.splitlines())
        hits = [f"{event['unit']} {event['amount']}" for event in events if event["event"] == "damage"]
        self.assertGreater(len(hits), 5)
        self.assertEqual(self.command("./host").stdout.splitlines(), hits)
