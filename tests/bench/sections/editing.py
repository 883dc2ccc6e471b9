"""Editing a project of 10,000 lines in ten files"""
import re
import sys
import time

import generated
from harness import ROOT, report

sys.path.append(str(ROOT / "tests" / "command"))
from language_client import Client  # noqa: E402

FILES = 10
LAST = "part_9.skill"


def timed(action):
    start = time.perf_counter()
    if not action():
        sys.exit("the language server gave an empty answer")
    return time.perf_counter() - start


def run(bench):
    declarations = re.split(r"(?m)^(?=\w)", generated.campaign(10_100))
    share = len(declarations) // FILES + 1
    for part in range(FILES):
        bench.script(f"part_{part}", "".join(declarations[part * share:][:share]))
    bench.script("main", "".join(f'import "part_{part}.skill"\n' for part in range(FILES)))
    client = Client(bench.skirmish, bench.scratch)
    client.open("main.skill")
    client.open(LAST)
    client.diagnostics(LAST)
    unit = re.findall(r"raider_\d+", client.texts[LAST])[-1]

    def misspell():
        client.replace(LAST, unit + " }", unit + "x }")
        return any(problem["severity"] == 1 for problem in client.diagnostics(LAST))

    def mend():
        client.replace(LAST, unit + "x }", unit + " }")
        return all(problem["severity"] != 1 for problem in client.diagnostics(LAST))

    def edit_and_complete():
        client.replace(LAST, "team right", "team right")
        return client.ask_at("completion", LAST, "{\n  |team left")

    actions = {"from an edit to its error": misspell, "from the mending edit to no error": mend,
               "from an edit to completions at the start of a line": edit_and_complete}
    rounds = [[timed(action) for action in actions.values()] for _ in range(bench.repeats)]
    client.finish()
    for what, times in zip(actions, zip(*rounds)):
        report(what, f"{min(times) * 1000:.0f} ms", "< 200 ms", min(times) < 0.2)
