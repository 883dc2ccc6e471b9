"""Measures Skirmish against the same battles in Lua and C, and how it grows with its input. Run it with `make bench`.

Each file in sections/ is a section: its docstring is its title, and its `run(bench)` takes a harness.Bench.
Rivals take turns, so that a change in the machine's load falls on all of them, and the best time of each counts.
A missed target is marked but is not a failure; results that disagree are.
"""
import argparse
import importlib
import multiprocessing
import sys
import tempfile
from pathlib import Path

from harness import HERE, Bench


def run_section(name, build, repeats):
    section = importlib.import_module(f"sections.{name}")
    print(section.__doc__.splitlines()[0], flush=True)
    with tempfile.TemporaryDirectory(prefix="skirmish-") as scratch:
        section.run(Bench(build, Path(scratch), repeats))


def main():
    sections = sorted(path.stem for path in HERE.glob("sections/*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the directory that holds the skirmish program")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--repeats", type=int, default=7, help="timings of each command")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(sections):
        parser.error(f"no section is called {unknown.pop()}; there are {', '.join(sections)}")
    for name in options.sections or sections:
        # A command's peak memory starts at its parent's, so no section may inherit what another has used.
        process = multiprocessing.Process(target=run_section, args=(name, options.build.resolve(), options.repeats))
        process.start()
        process.join()
        if process.exitcode != 0:
            sys.exit(1)


if __name__ == "__main__":
    main()
