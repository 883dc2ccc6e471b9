"""A spreadsheet as people really save it plays as a clean one does, or gets a message that names the cell and the cause."""
import csv
import io
import unicodedata

from support import CommandTest

SCRIPT = """
    tag fire, deep_frost
    stat element: tag
    stat accuracy, price
    skill jab { damage 1 }
    skill big_hook { damage 2 }
    import "units.csv" as unit
    table effect(attack: tag, defence: tag) { file: "chart.csv" }
    encounter main {
      team a { cinder_pup; élan }
      for u in units { say u.hp, u.accuracy, u.price, u.element, count(skills_of(u)) }
      say effect(fire, fire), effect(fire, deep_frost), effect(deep_frost, fire), effect(deep_frost, deep_frost)
    }
"""
UNITS = [["Name", "Max HP", "Accuracy", "Price", "Element", "Skills", "About"],
         ["Cinder Pup", "39", "95", "1200", "Fire", "Jab, Big Hook", 'Leaps; then "sings",\nloudly'],
         ["Élan", "1500", "100", "-5", "Deep Frost", "Jab", ""]]
CHART = [["", "Fire", "Deep Frost"], ["Fire", "0.5", "1234.5"], ["Deep Frost", "2", "-0.125"]]
SAID = "39 95 1200 fire 2\n1500 100 -5 deep_frost 1\n0.5 1234.5 2 -0.125\n"


def saved(rows, separator=",", ending="\n", **options):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=ending, **options).writerows(rows)
    return file.getvalue()


def with_cells(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def with_numbers(rows, spell):
    return with_cells(rows, lambda cell: spell(float(cell)) if cell[-1:].isdigit() else cell)


def grouped(number, group, point):
    return f"{number:,}".translate({ord(","): group, ord("."): point})


FORMS = {
    "clean": saved,
    "Windows line ends": lambda rows: saved(rows, ending="\r\n"),
    "old Mac line ends": lambda rows: saved(rows).replace("\n", "\r"),
    "mixed line ends": lambda rows: saved(rows).replace("\n", "\r\n", 1),
    "no last line end": lambda rows: saved(rows).rstrip(),
    "a byte-order mark": lambda rows: saved(rows).encode("utf-8-sig"),
    "Excel's Unicode text": lambda rows: saved(rows, "\t", "\r\n").encode("utf-16"),
    "accents apart": lambda rows: unicodedata.normalize("NFD", saved(rows)),
    "tabs": lambda rows: saved(rows, "\t"),
    "semicolons": lambda rows: saved(with_numbers(rows, lambda number: grouped(number, "", ",")), ";"),
    "a line that names the separator": lambda rows: "sep=,\n" + saved(rows),
    "all in quotes": lambda rows: saved(rows, quoting=csv.QUOTE_ALL),
    "padded cells": lambda rows: saved(with_cells(rows, lambda cell: f" {cell}\N{NO-BREAK SPACE}")),
    "no-break spaces": lambda rows: saved(rows).replace("x H", "x\xa0H").replace("p F", "p\xa0F"),
    "capitals": lambda rows: saved(with_cells(rows, str.upper)),
    "a title": lambda rows: saved([["Season two", "", ""], ["Saved on Monday"], [], *rows]),
    "blank rows": lambda rows: saved([rows[0], ["  "], rows[1], [""] * 9, *rows[2:], [], [""] * 9]),
    "blank columns": lambda rows: saved([["", *row[:2], "", *row[2:], "", ""] for row in rows]),
    "decimal places": lambda rows: saved(with_numbers(rows, "{:.4f}".format)),
    "exponents": lambda rows: saved(with_numbers(rows, "{:.4E}".format)),
    "the minus sign": lambda rows: saved(rows).replace("-", "\N{MINUS SIGN}"),
    "thousands by commas": lambda rows: saved(with_numbers(rows, lambda number: grouped(number, ",", "."))),
    "thousands by points": lambda rows: saved(with_numbers(rows, lambda number: grouped(number, ".", ",")), ";"),
    "thousands by spaces": lambda rows: saved(with_numbers(rows, lambda number: grouped(number, "\u202f", ",")), ";"),
    "thousands by apostrophes": lambda rows: saved(with_numbers(rows, lambda number: grouped(number, "’", "."))),
    "percentages": lambda rows: saved(rows).replace("95", "95 %").replace("-5", "-5%").replace("0.5", "50.00%"),
}


class Spreadsheets(CommandTest):
    def play(self, units, chart=saved(CHART), status=0):
        for name, content in ("units.csv", units), ("chart.csv", chart):
            self.write(name, content if isinstance(content, bytes) else content.encode())
        return self.skirmish("run", self.write("game.skill", SCRIPT).name, "--seed", 1, status=status)

    def expect_one_error(self, units, place, cause, **chart):
        errors = self.play(units, status=1, **chart).stderr
        self.assertEqual(errors.count(": error: "), 1, errors[:2000])
        self.assertTrue(errors.startswith(f"{place}: error: "), errors[:2000])
        self.assertIn(cause, errors)

    def test_every_form_plays_alike(self):
        for name, form in FORMS.items():
            with self.subTest(name):
                self.assertIn(SAID, self.play(form(UNITS), form(CHART)).stdout)

    def test_a_cell_that_is_not_a_number(self):
        causes = {"(5)": "negative", "(1,200.00)": "negative", "$1200": "currency", "12 €": "currency",
                  "1/2/2024": "date", "2024-01-02": "date", "01.02.24": "date", "2-Jan": "date",
                  "#DIV/0!": "saved an error", "Err:502": "saved an error", "=B2*2": "formula",
                  "n/a": "leave the cell blank", "—": "leave the cell blank", "NaN": "write a number here",
                  "１２": "write a number here", "0,5": "write `0.5`", "0.95": "if it is a percentage",
                  "1E+12": "32 bits", "9" * 30: "64 bits"}
        for cell, cause in causes.items():
            with self.subTest(cell):
                self.expect_one_error(f'Name,Price\nCinder Pup,"{cell}"\nÉlan,1\n', "units.csv:2:13", cause)

    def test_one_habit_in_a_column_gives_one_error(self):
        self.write("a.skill", 'pool mana; import "a.csv" as skill')
        for header, cell, cause in [("cooldown", "%d", "needs its unit"), ("cost", "%d", "the pool that pays"),
                                    ("range", "1-%d", "two dots"), ("uses", "$%d", "currency")]:
            self.write("a.csv", f"name,{header}\n" + "".join(f"s{i},{cell % i}\n" for i in range(2, 300)))
            (error,) = self.json("check", "a.skill", status=1)["files"][0]["diagnostics"]
            self.assertRegex(error["message"], cause + ".*in other cells too")

    def test_a_number_may_have_a_plus_sign(self):
        self.assertIn(SAID, self.play(saved(UNITS).replace(",39,95,", ",+39,+95%,")).stdout)

    def test_a_row_that_no_script_can_name(self):
        self.write("a.csv", "name,hp\n2 Headed,5\n")
        self.write("a.skill", 'import "a.csv" as unit')
        self.assertIn("`2_headed` starts with a digit", self.skirmish("check", "--strict", "a.skill").stderr)
        self.write("a.skill", 'import "a.csv" as unit  # allow: hidden-name')
        self.skirmish("check", "--pedantic", "a.skill")

    def test_a_point_that_may_group_thousands(self):
        self.expect_one_error("Name;HP\nCinder Pup;+2.000\nÉlan;1\n", "units.csv:2:12", "may group thousands")
        self.expect_one_error("Name;HP\nCinder Pup;2.000\nÉlan;1\n", "units.csv:2:12", "may group thousands")
        self.expect_one_error(saved(UNITS), "chart.csv:2:6", "may group thousands", chart=";Fire\nFire;1.250\n")

    def test_a_file_of_the_wrong_shape(self):
        for units, place, cause in [
                ("", "1:1", "is empty"),
                (saved(UNITS).encode("cp1252"), "4:1", "CSV UTF-8"),
                (saved(UNITS).encode("utf-16-le"), "1:1", "save it as UTF-8"),
                ('Name,About\nCinder Pup,Small\nÉlan,"Tall\n', "3:6", "never closed"),
                ("Name,Remarks\nCinder Pup,dull\nÉlan,fine\n", "1:6", "start the header with `#`"),
                ("Name,HP,Max HP\nCinder Pup,1,2\nÉlan,1,2\n", "1:9", "already a column"),
                ("Name,Skills\nCinder Pup,Jab,Big Hook\nÉlan,Jab\n", "2:16", "needs quotes"),
                ("Name,Price\n,gold\nCinder Pup,1\nÉlan,1\n", "2:2", "no name"),
                ("Name,Element\nCinder Pup,7\nÉlan,Fire\n", "2:12", "starts with a letter"),
                ("Name,Element\nCinder Pup,Mud\nÉlan,Mud\n", "2:12", "`tag mud`")]:
            with self.subTest(cause):
                self.expect_one_error(units, f"units.csv:{place}", cause)

    def test_past_the_limits(self):
        row = "1," * 1023 + "1\n"
        self.expect_one_error("a," * 1024 + "a\n", "units.csv:1:2049", "limit of 1,024 columns")
        self.expect_one_error(row + "a\n" * 4096, "units.csv:1:1", "limit of 4,194,304 cells")
        self.expect_one_error(row * 4097, "units.csv:4097:1", "limit of 4,194,304 cells")
        self.expect_one_error(saved(UNITS), "game.skill:8:7", "limit of 1,048,576 cells", chart=row + "1\n" * 1024)
        self.expect_one_error("Name\n" + "".join(f"u{i}\n" for i in range(70_000)), "units.csv:65537:1", "65,535")
        self.expect_one_error(b"a" * (1 << 26), "units.csv:1:1", "limit of 64 MiB")
