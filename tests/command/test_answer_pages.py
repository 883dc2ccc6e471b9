"""The pages that tune and compare write with --html, in a real browser."""
from balance_scripts import FORD
from browser import BrowserTest


class Pages(BrowserTest):
    def open(self, *arguments, **options):
        self.skirmish(*arguments, "--html", "page.html", **options)
        self.browser.open(self.folder / "page.html")

    def middles(self, selector):
        return self.browser.evaluate("[...document.querySelectorAll(arguments[0])].map(mark => "
                                     "(box => box.left + box.width / 2)(mark.getBoundingClientRect()))", selector)

    def test_a_tuning_shows_its_settings_and_lands_in_its_band(self):
        self.write("ford.skill", FORD)
        self.open(*"tune ford.skill --vary iron_axe.power=9..14 --goal wins.horde=70%..75%".split())
        self.assertEqual(self.browser.texts("#answer code"), ["--set iron_axe.power=11"])
        self.assertEqual(self.browser.texts("td.verdict"), ["met"])
        band = self.browser.evaluate("document.querySelector('.wanted').getBoundingClientRect()")
        self.assertLess(self.middles(".before")[1], band["left"])
        self.assertTrue(band["left"] < self.middles(".after")[1] < band["right"])

    def test_a_miss_names_the_bound(self):
        self.write("ford.skill", FORD)
        self.open(*"tune ford.skill --vary iron_axe.power=9..11 --goal wins.horde=90%..".split(), status=1)
        self.assertIn("upper bound of iron_axe.power", self.browser.texts(".notice")[0])

    def test_a_lever_points_the_way_that_it_pulls(self):
        self.write("ford.skill", FORD)
        self.open("tune", "ford.skill")
        self.assertEqual(self.browser.texts("td:first-child")[:2], ["lyn.hp", "aim"])
        bars, zero = self.middles(".bar"), self.middles(".zero")[0]
        self.assertTrue(bars[0] < zero < bars[1])

    def test_a_comparison_lists_what_moved_and_keeps_a_name_as_text(self):
        name = '<img src=x onerror="throw 1">$.skill'
        self.write(name, FORD)
        self.write("new.skill", FORD.replace("power: 10", "power: 11"))
        self.open("compare", name, "new.skill")
        self.assertEqual(self.browser.texts("h1"), [f"{name} → new.skill"])
        self.assertEqual([text.strip() for text in self.browser.texts("tbody tr:first-child td")[:3]],
                         ["wins.horde", "58.3%", "71.2%"])
        self.assertLess(self.middles(".before")[0], self.middles(".after")[0])
