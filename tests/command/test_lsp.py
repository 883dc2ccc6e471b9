"""`skirmish lsp`, through its protocol."""
import json
import subprocess
import textwrap
from pathlib import Path
from urllib.parse import unquote, urlparse

from language_client import Client, Refusal, covered, edited, framed, index_of, position_of
from support import PATIENCE, SKIRMISH, CommandTest

RULES = textwrap.dedent("""\
    tag fire, undead
    stat might
    pool mana
    const bonus = 1 + 2
    func twice(n) = 2 * n
    status poison { about: "It *hurts*, <b>badly</b>." }
    skill poison { apply poison }
    skill zap { cost: 1 mana; damage 2d6 + bonus + self.might }
    item blade: sword { power: 3 }
    class knight: swordmaster { about: "Heavy."; hp: 30; might: bonus * 2; tags: undead; modify might + 1 }
    unit lyn: knight { hp: 40; mana: 5; tags: fire; skills: zap }
    encounter duel { team red { lyn }; team blue { foe = fighter } }
""")


class Session(CommandTest):
    def start(self, capabilities=None, **files):
        """Opens each file without saving it."""
        client = Client(SKIRMISH, self.folder, capabilities)
        self.addCleanup(lambda: self.assertEqual(client.finish(), 0))
        for name, text in files.items():
            client.open(f"{name}.skill", textwrap.dedent(text))
        return client

    def problems(self, client, name):
        text = client.texts.get(name) or (self.folder / name).read_text("utf-8")
        return [covered(text, problem["range"]) for problem in client.diagnostics(name)]


class Protocol(CommandTest):
    START = {"id": 0, "method": "initialize", "params": {"capabilities": {}}}

    def converse(self, *messages, raw=b"", status=1):
        done = subprocess.run([SKIRMISH, "lsp", "--stdio"], input=b"".join(map(framed, messages)) + raw,
                              capture_output=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, status, done.stderr)
        self.complaint = done.stderr.decode()
        return [json.loads(part.split(b"\r\n\r\n")[1]) for part in done.stdout.split(b"Content-Length: ")[1:]]

    def test_the_life_cycle(self):
        hover = {"id": "a", "method": "textDocument/hover"}
        replies = self.converse(hover, self.START, self.START, {"id": 1, "method": "shutdown"}, hover,
                                {"method": "exit"}, hover, status=0)
        self.assertEqual([reply.get("error", {}).get("code") for reply in replies],
                         [-32002, None, -32600, None, -32600])
        self.assertEqual(replies[3], {"jsonrpc": "2.0", "id": 1, "result": None})
        self.assertEqual(len(self.converse(self.START, {"method": "exit"})), 1)

    def test_bad_messages_get_errors_and_the_session_goes_on(self):
        document = {"textDocument": {"uri": "file:///a.skill"}}
        replies = self.converse(self.START, b"{", b"[]", {"id": 1, "method": "dance"}, {"method": "$/dance"},
                                {"id": 2, "method": "textDocument/hover", "params": 7},
                                {"id": 3, "method": "textDocument/hover", "params": document},
                                {"method": "textDocument/didOpen", "params": {"textDocument": {"uri": 1}}},
                                {"id": 4, "result": None}, {"id": 5, "method": "shutdown"}, status=0)
        self.assertEqual([(reply["id"], reply.get("error", {}).get("code")) for reply in replies[1:]],
                         [(None, -32700), (None, -32600), (1, -32601), (2, -32602), (3, -32602), (5, None)])

    def test_a_bad_header_ends_it_with_the_cause(self):
        for raw, cause in [(b"hello\n", "Content-Length"), (b"Content-Length: -1\r\n\r\n", "Content-Length"),
                           (b"x" * 5000, "Content-Length"), (b"Content-Length: 99999999999\r\n\r\n", "limit")]:
            self.assertEqual(self.converse(raw=raw), [])
            self.assertIn(cause, self.complaint)

    def test_other_headers_are_passed_over(self):
        raw = b"Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n" + framed(self.START).lower()
        self.assertIn("capabilities", self.converse(raw=raw)[0]["result"])

    def test_a_burst_of_edits_is_checked_once(self):
        item = {"uri": "untitled:Untitled-1", "languageId": "skirmish", "version": 0, "text": "tag"}
        edits = [{"method": "textDocument/didChange",
                  "params": {"textDocument": {**item, "version": n}, "contentChanges": [{"text": "tag" + " a"[:n]}]}}
                 for n in (1, 2)]
        opening = {"method": "textDocument/didOpen", "params": {"textDocument": item}}
        replies = self.converse(self.START, opening, *edits)
        self.assertEqual([(reply["params"]["uri"], reply["params"]["version"], len(reply["params"]["diagnostics"]))
                          for reply in replies[1:]], [(item["uri"], 0, 1), (item["uri"], 2, 0)])


class Diagnostics(Session):
    def test_they_come_and_go_as_you_type(self):
        client = self.start(a="skill zap { damage 1 }\nskill combo { cast zap }\n")
        self.assertEqual(client.diagnostics("a.skill"), [])
        client.replace("a.skill", "cast zap", "cast zop")
        [problem] = client.diagnostics("a.skill")
        self.assertEqual((problem["severity"], covered(client.texts["a.skill"], problem["range"])), (1, "zop"))
        self.assertIn("did you mean `zap`?", problem["message"])
        client.replace("a.skill", "1 }\nskill combo { cast zop", "5-10")
        self.assertEqual([(problem["severity"], problem["code"]) for problem in client.diagnostics("a.skill")],
                         [(2, "minus-for-range")])
        client.close("a.skill")
        self.assertEqual(client.diagnostics("a.skill"), [])

    def test_quick_fixes_mend_the_script(self):
        client = self.start(
            a='status stun\nskill zap {\n  say "😀"; apply stnu for 2 turns\n  require true && true\n}\n')
        while problems := client.diagnostics("a.skill"):
            [action] = client.ask("codeAction", "a.skill", range=problems[0]["range"], context={"diagnostics": []})
            self.assertEqual((action["kind"], action["diagnostics"]), ("quickfix", problems[:1]))
            text = client.texts["a.skill"]
            client.replace("a.skill", text, edited(text, action["edit"]["changes"][client.uri("a.skill")]))
        self.assertIn("apply stun for 2 turns\n  require true and true", client.texts["a.skill"])

    def test_unsaved_text_counts_across_imports(self):
        self.write("é dir/rules.skill", "skill zap { damage 1 }\n")
        client = self.start(main='import "é dir/rules.skill"\nimport "new.skill"\nunit u { skills: zap }\n')
        self.assertEqual(self.problems(client, "main.skill"), ['"new.skill"'])
        client.open("new.skill", "")
        client.open("é dir/rules.skill")
        self.assertEqual(self.problems(client, "main.skill"), [])
        client.replace("é dir/rules.skill", "zap", "zip")
        self.assertEqual(self.problems(client, "main.skill"), ["zap"])
        client.close("é dir/rules.skill")
        self.assertEqual(self.problems(client, "main.skill"), [])

    def test_a_file_is_checked_as_a_part_of_what_imports_it(self):
        self.write("main.skill", 'import "parts/zap.skill"\nconst harm = 3\nunit u { skills: zap }\n')
        self.write("parts/zap.skill", 'import "../main.skill"\nskill zap { damage harm }\n')
        client = self.start()
        client.open("parts/zap.skill")
        self.assertEqual(self.problems(client, "parts/zap.skill"), [])
        client.replace("parts/zap.skill", "zap {", "zip {")
        self.assertEqual(self.problems(client, "main.skill"), ["zap"])

    def test_changes_on_the_disk_are_followed(self):
        self.write("rules.skill", "tag a\n")
        client = self.start({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}},
                            main='import "rules.skill"\nunit u { tags: b }\n')
        self.assertEqual(self.problems(client, "main.skill"), ["b"])
        self.assertEqual([message["method"] for message in client.asked], ["client/registerCapability"])
        self.write("rules.skill", "tag b\n")
        client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": client.uri("rules.skill"), "type": 2}])
        self.assertEqual(self.problems(client, "main.skill"), [])

    def test_a_limit_on_an_encounter_is_found_on_opening(self):
        client = self.start(
            a="skill s { summon hero }\nunit u { skills: s }\nencounter e { summons: 2000; team a { u } }\n")
        self.assertIn("1,024 units", client.diagnostics("a.skill")[0]["message"])

    def test_columns_follow_the_agreed_encoding(self):
        line = '\ufeffskill é { say "😀火"; cast '
        for offered, encoding, width in [(None, "utf-16", 2), (["utf-8", "utf-16"], "utf-8", 1),
                                         (["x", "utf-32"], "utf-32", 4)]:
            client = self.start({"general": {"positionEncodings": offered}}, a=line + "zop }")
            self.assertEqual(client.offers["positionEncoding"], encoding)
            column = len(line.encode(encoding + "-le" * (width > 1))) // width
            span = {"start": {"line": 0, "character": column}, "end": {"line": 0, "character": column + 3}}
            self.assertEqual(client.diagnostics("a.skill")[0]["range"], span)
            client.notify("textDocument/didChange", textDocument={"uri": client.uri("a.skill"), "version": 1},
                          contentChanges=[{"range": span, "text": "b }\nskill b { damage 1"}])
            self.assertEqual(client.diagnostics("a.skill"), [])

    def test_every_line_ending(self):
        client = self.start()
        client.open("a.skill", "tag a\r\ntag b\rtag c\nunit u { tags: d }\r\n")
        self.assertEqual(self.problems(client, "a.skill"), ["d"])
        client.replace("a.skill", "b\rtag c", "d")
        self.assertEqual(self.problems(client, "a.skill"), [])


class Completion(Session):
    # What is typed, some words that must be offered, and some that must not.
    PLACES = [
        ("|", "skill unit on import", "damage zap if then else"),
        ("sk|", "skill", "skills"),
        ("skill |", "", "zap skill"),
        ("skill a {\n  |\n}", "range cooldown damage chance self on modify", "hp skill fight expect team zap"),
        ("skill a {\n  ra|", "range", "hp"),
        ("skill a { try { | } }", "damage let", "range on"),
        ("skill a { choose { 3: | } }", "damage", "range max"),
        ("unit u { | }", "hp might mana skills on", "damage cooldown"),
        ("tactic t { | }", "move follow first", "damage target"),
        ("rules { | }", "rounding", "on damage"),
        ('test "t": duel { | }', "lyn foe fight expect map", "self"),
        ('test "t": duel { lyn | }', "cast combat", "lyn chance"),
        ('test "t": duel { lyn cast | }', "zap any", "blade on self"),
        ('test "t": duel { lyn cast zap on | }', "foe nearest", "self zap"),
        ("skill a { apply | }", "poison", "zap fire self to"),
        ("skill a { apply poison | }", "to for", "poison as"),
        ("skill a { apply poison for 2 | }", "turns seconds", "to"),
        ("skill a { damage 3 as | }", "fire weapon", "poison"),
        ("skill a { damage self.| }", "hp might max_mana", "bonus self"),
        ("skill a { target.mi|", "might", "min"),
        ("skill a { if target is |\n}", "alive undead knight red poison not", "blade zap"),
        ("skill a(n) { let k = 1; damage max(|\n}", "n k bonus twice count level self", "stacks it zap"),
        ("skill a { try { let k = 1 }; damage | }", "bonus", "k"),
        ("skill a { damage stacks_of(self, | }", "poison", "self"),
        ("skill a { damage distance(| }", "self", "poison"),
        ("skill a { for u in enemies where | }", "it", "u"),
        ("skill a { train | }", "zap", "by any"),
        ("skill a { move | }", "to toward away", "as"),
        ("skill a { aim: | }", "enemy ally", "target"),
        ("skill a { cost: 3 | }", "mana hp", "might"),
        ("status s { on | }", "turn_start defeat", "zap"),
        ("status s { modify | }", "might", "bonus"),
        ("unit u: |", "knight archer lyn", "blade"),
        ("unit u { skills: zap, | }", "poison", "fire"),
        ("func f(a: |) = 1", "unit bool", "lyn"),
        ("encounter e { team a { | } }", "lyn knight", "hp"),
        ("encounter e { team a { lyn { | } } }", "hp", "lyn"),
        ("# a |", "", "skill"),
        ('skill a { say "a |" }', "", "self"),
        ('import "gone.skill"\nskill ] {\n}\nskill a { damage +; say "é"; cast | }', "zap", "blade"),
    ]

    def test_what_is_offered_fits_the_place(self):
        client = self.start()
        for typed, wanted, unwanted in self.PLACES:
            with self.subTest(typed):
                client.open("a.skill", RULES + typed.replace("|", "") + "\n")
                position = position_of(RULES + typed, len(RULES) + typed.index("|"))
                items = client.ask("completion", "a.skill", position=position)
                labels = {item["label"] for item in items}
                self.assertEqual((set(wanted.split()) - labels, set(unwanted.split()) & labels), (set(), set()))

    def test_an_import_offers_files(self):
        self.write("parts/rules.skill", "")
        client = self.start(a='import "gone.skill"\nimport "pa"\n')
        [item] = client.ask_at("completion", "a.skill", '"pa|"')
        self.assertEqual(edited(client.texts["a.skill"], [item["textEdit"]]),
                         'import "gone.skill"\nimport "parts/rules.skill"\n')

    def test_items_say_what_they_are(self):
        client = self.start(a=RULES)
        items = {item["label"]: item for item in client.ask_at("completion", "a.skill", "apply |poison")}
        self.assertEqual((items["poison"]["detail"], items["poison"]["documentation"]),
                         ("status poison", "It *hurts*, <b>badly</b>."))


class Hover(Session):
    def hover(self, text, marked, capabilities=None):
        found = self.start(capabilities, a=RULES + text).ask_at("hover", "a.skill", marked)
        return found and found["contents"]["value"]

    def test_a_declaration_shows_what_it_inherits(self):
        self.assertEqual(self.hover("", "{ ly|n }"), textwrap.dedent("""\
            ```skirmish
            unit lyn: knight {
              hp: 40
              mana: 5
              tags: fire
              skills: zap
              might: bonus * 2  # 6, from knight
              tags: undead  # from knight
              modify might + 1  # from knight
              can_wield: sword  # from swordmaster
              movement: 2  # by default
              capacity: 3  # by default
              actions: 1  # by default
            }
            ```

            Heavy."""))

    def test_an_about_stays_text(self):
        self.assertIn(r"It \*hurts\*, \<b>badly\</b>.", self.hover("", "apply |poison"))
        plain = {"textDocument": {"hover": {"contentFormat": ["plaintext"]}}}
        self.assertEqual(self.hover("", "apply |poison", plain), "status poison\n\nIt *hurts*, <b>badly</b>.")

    def test_dice_show_their_range_and_mean(self):
        client = self.start()
        for marked, figures in [("2|d6 + bonus + self.might", "5 to 15, mean 10"),
                                ("1 |- d4 * d4", "-15 to 0, mean -5.25"),
                                ("(|3d6 + 1) / 3", "1.333 to 6.333, mean 3.833"),
                                ("ro|ll(bonus, 4) * 50%", "1.5 to 6, mean 3.75"), ("random(2, |5)", "2 to 5, mean 3.5"),
                                ("6 / |d4", "1 to 4, mean 2.5"), ("4|d6kh3", "3 to 18, mean 12.245"),
                                ("2|d20kl1", "1 to 20, mean 7.175"), ("2|d6!", "2 to 252, mean 8.4")]:
            client.open("a.skill", RULES + f"func f() = {marked.replace('|', '')}")
            self.assertIn(f"Range {figures}\n",
                          client.ask_at("hover", "a.skill", "= " + marked)["contents"]["value"] + "\n")

    def test_other_words(self):
        text = "skill a(who: unit) { heal max(round, 1) to who } # bonus"
        for marked, shown in [("+ bo|nus", "const bonus = 1 + 2  # 3"), ("he|al", "heal N [to WHO]"),
                              ("to who|", "a unit"), ("ma|x(", "max(NUMBER, NUMBER)"), ("(ro|und", "a number"),
                              ("f|oe", "can_wield: axe")]:
            self.assertIn(shown, self.hover(text, marked))
        self.assertIsNone(self.hover(text, "# bo|nus"))


class Navigation(Session):
    def marks(self, client, locations):
        """Each place as its file's name and its line, with a `|` where it starts."""
        found = []
        for location in locations:
            path = Path(unquote(urlparse(location["uri"]).path))
            text = client.texts.get(path.name) or path.read_text("utf-8")
            line = text.splitlines()[location["range"]["start"]["line"]]
            column = index_of(line, {**location["range"]["start"], "line": 0})
            found.append(
                f"{path.stem}: {line[:column].split()[-1] if column else ''} |{covered(text, location['range'])}")
        return found

    def renamed(self, client, name, marked, new):
        changes = client.ask_at("rename", name, marked, newName=new)["changes"]
        paths = {uri: Path(unquote(urlparse(uri).path)) for uri in changes}
        return {path.stem: edited(client.texts.get(path.name) or path.read_bytes().decode(), changes[uri])
                for uri, path in paths.items()}

    def test_definitions(self):
        self.write("rules.skill", RULES)
        client = self.start(a="""\
            import "rules.skill"
            unit fighter: fighter { might: 1; max_mana: 2 }
            skill b(bonus) { for u in units { u.might = twice(bonus) }; cast poison; remove poison }
            test "t": duel { foe combat lyn; expect won(red) }
        """)
        for marked, place in [("|might: 1", "rules: stat |might"), ("max_ma|na", "rules: pool |mana"),
                              ("twice|(", "rules: func |twice"), ("twice(b|onus", "a: b( |bonus"),
                              ("|u.might", "a: for |u"), ("cast |poison", "rules: skill |poison"),
                              ("remove |poison", "rules: status |poison"), ("|foe", "rules: { |foe"),
                              ("combat |lyn", "rules: unit |lyn"), ("(|red", "rules: team |red"),
                              ('"ru|les', "rules:  |")]:
            self.assertEqual(self.marks(client, [client.ask_at("definition", "a.skill", marked)]), [place])
        [standard] = self.marks(client, [client.ask_at("definition", "a.skill", ": f|ighter")])
        self.assertRegex(standard, r"^std.*: class \|fighter$")
        self.assertIsNone(client.ask_at("definition", "a.skill", "ex|pect"))

    def test_references_reach_importers_that_are_not_open(self):
        self.write("one.skill", 'import "rules.skill"\nskill b { remove poison; cast poison }\n')
        self.write("deep/two.skill", 'import "../rules.skill"\nfunc f() = self is poison\n')
        self.write("stranger.skill", "status poison\nskill b { apply poison }\n")
        client = self.start(rules=RULES)
        uses = ["two: is |poison", "one: remove |poison", "rules: apply |poison"]
        for wanted in uses, uses[:2] + ["rules: status |poison"] + uses[2:]:
            found = client.ask_at("references", "rules.skill", "status |poison",
                                  context={"includeDeclaration": len(wanted) > 3})
            self.assertEqual(self.marks(client, found), wanted)
        self.assertEqual(len(client.ask_at("documentHighlight", "rules.skill", "status |poison")), 2)

    def test_renaming(self):
        user = '\timport "rules.skill"\r\ntest "😀 mana": duel { expect lyn.mana == lyn.max_mana } # mana\r\n'
        self.write("user.skill", user.encode())
        client = self.start(rules=RULES)
        self.assertEqual(self.renamed(client, "rules.skill", "pool |mana", "élan"), {
            "rules": RULES.replace("mana", "élan"),
            "user": user.replace(".mana", ".élan").replace("_mana", "_élan")
        })
        self.assertEqual(self.renamed(client, "rules.skill", "{ |lyn }", "ann"),
                         {"rules": RULES.replace("lyn", "ann"), "user": user.replace("lyn", "ann")})
        self.assertEqual(self.renamed(client, "rules.skill", "twice(|n", "bonus"),
                         {"rules": RULES.replace("(n) = 2 * n", "(bonus) = 2 * bonus")})
        self.assertEqual(covered(RULES, client.ask_at("prepareRename", "rules.skill", "1 ma|na")), "mana")

    def test_a_rename_that_would_do_harm_is_refused(self):
        self.write("user.skill", 'import "rules.skill"\nconst taken = 1\n')
        client = self.start(rules=RULES + "skill b { let k = 1; damage k + bonus + round }")
        for marked, new, cause in [("const |bonus", "taken", "already"), ("const |bonus", "k", "hide"),
                                   ("let |k", "round", "hide"), ("let |k", "damage", "starts a step"),
                                   ("let |k", "if", "`if`"), ("let |k", "d6", "not a name"),
                                   ("let |k", "a b", "not a name"), ("let |k", "", "not a name"),
                                   (": |sword", "x", "standard"), ("|hp", "x", "standard"), ("|let", "x", "no name")]:
            with self.assertRaisesRegex(Refusal, cause):
                client.ask_at("rename", "rules.skill", marked, newName=new)

    def test_it_all_works_among_errors(self):
        text = RULES + "skill b {\n  let k = 1\n  damage k + bonus +* 2\n  heal twice(k, bonus) to nowhere\n  if {\n"
        client = self.start(a=text)
        self.assertGreater(len(client.diagnostics("a.skill")), 2)
        self.assertEqual(self.renamed(client, "a.skill", "k + |bonus", "extra"), {"a": text.replace("bonus", "extra")})
        self.assertEqual(len(client.ask_at("references", "a.skill", "damage |k")), 3)
        self.assertIn("func twice(n)", client.ask_at("hover", "a.skill", "heal |twice")["contents"]["value"])
        self.assertIn("b", [symbol["name"] for symbol in client.ask("documentSymbol", "a.skill")])


class Data(Session):
    SCRIPT = textwrap.dedent('''\
        tag fire, water
        stat element: tag
        pile deck
        var weather = water
        skill jab { damage effect(self.element) }
        import "monsters.csv" as unit
        table effect(attack: tag) { rows: """
          attack, effect
          fire  , 2
        """ }
        encounter e { team a { cave_rat } }
    ''')
    SHEET = "Name,Max HP,Element\nCave Rat,3,Fire\n"

    def test_names_in_spreadsheets_and_tables(self):
        self.write("monsters.csv", self.SHEET)
        client = self.start(a=self.SCRIPT)
        self.assertEqual(covered(self.SHEET, client.ask_at("definition", "a.skill", "cave|_rat")["range"]), "Cave Rat")
        self.assertIn("max_hp: 3", client.ask_at("hover", "a.skill", "cave|_rat")["contents"]["value"])
        self.assertIn("stat element: tag", client.ask_at("hover", "a.skill", "self.|element")["contents"]["value"])
        changes = client.ask_at("rename", "a.skill", "tag |fire", newName="heat")["changes"]
        self.assertEqual(edited(self.SCRIPT, changes[client.uri("a.skill")]), self.SCRIPT.replace("fire", "heat"))
        self.assertEqual(edited(self.SHEET, changes[client.uri("monsters.csv")]), self.SHEET.replace("Fire", "heat"))

    def test_an_unsaved_spreadsheet_gets_its_errors(self):
        client = self.start(a=self.SCRIPT)
        client.open("monsters.csv", self.SHEET.replace("Fire", "Fyre"), "csv")
        self.assertEqual(self.problems(client, "monsters.csv"), ["Fyre"])

    def test_completion(self):
        self.write("monsters.csv", self.SHEET)
        client = self.start()
        for typed, wanted, unwanted in [("|", "var pile table", "let"), ("skill a { put | }", "jab", "fire"),
                                        ("skill a { | }", "draw weather", "jab"),
                                        ("unit u { element: | }", "fire", "jab"),
                                        ("skill a { damage | }", "effect sqrt", "deck"),
                                        ("skill a { repeat | }", "until", "by")]:
            client.open("a.skill", self.SCRIPT + typed.replace("|", ""))
            position = position_of(self.SCRIPT + typed, len(self.SCRIPT) + typed.index("|"))
            labels = {item["label"] for item in client.ask("completion", "a.skill", position=position)}
            self.assertEqual((set(wanted.split()) - labels, unwanted in labels), (set(), False), typed)


class WholeFile(Session):
    def test_the_outline(self):
        text = 'tag a, b\nrules\non defeat { }\ntest "" {\n  team red { x = hero }\n  on kill { }\n  measure m = 1\n}\n'
        client = self.start({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}, a=text)
        names = lambda symbols: [(symbol["name"], names(symbol["children"])) if symbol["children"] else symbol["name"]
                                 for symbol in symbols]
        symbols = client.ask("documentSymbol", "a.skill")
        self.assertEqual(names(symbols), ["a", "b", "rules", "on defeat", ('""', [("red", ["x"]), "on kill", "m"])])
        self.assertEqual([covered(text, symbols[3][key]) for key in ("range", "selectionRange")],
                         ["on defeat { }", "defeat"])
        flat = self.start(a=text).ask("documentSymbol", "a.skill")
        self.assertEqual([(symbol["name"], symbol.get("containerName")) for symbol in flat[5:7]],
                         [("red", '""'), ("x", "red")])

    def test_formatting_is_that_of_fmt(self):
        client = self.start()
        for text in ("tag a\nskill é{\ndamage 1+2}\ntag b\n", "tag a\r\n\r\n\r\nskill é{\r\nsay 1}", "\n\n",
                     "tag  a", "tag a\n"):
            client.open("a.skill", text)
            wanted = self.skirmish("fmt", "-", input=text).stdout.replace("\n", "\r\n" if "\r" in text else "\n")
            self.assertEqual(edited(text, client.ask("formatting", "a.skill", options={})), wanted)
        client.open("a.skill", "skill  {")
        self.assertIsNone(client.ask("formatting", "a.skill", options={}))

    def test_highlighting(self):
        text = 'skill heal(n) { # é\n  range: 1; heal n * d6 + 5% to self; say """😀\n\n"""\n}\n'
        client = self.start(a=text)
        legend = client.offers["semanticTokensProvider"]["legend"]["tokenTypes"]
        data, line, column, tokens = client.ask("semanticTokens/full", "a.skill")["data"], 0, 0, []
        for down, across, length, kind, _ in zip(*[iter(data)] * 5):
            line, column = line + down, across + column * (down == 0)
            span = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + length}}
            tokens.append(f"{covered(text, span)}={legend[kind]}")
        self.assertEqual(
            " ".join(tokens),
            'skill=keyword heal=function n=parameter # é=comment range=property 1=number heal=keyword '
            'n=parameter *=operator d6=number +=operator 5=number %=number to=keyword self=keyword say=keyword '
            '"""😀=string """=string')
