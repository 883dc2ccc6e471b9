"""Runs the Check programs and tests/command/test_*.py side by side, and ends with `N passed, N failed`."""
import argparse
import os
import re
import subprocess
import sys
import time
import traceback
import unittest
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

COMMAND_TESTS = Path(__file__).resolve().parent / "command"


class Outcome(NamedTuple):
    passed: int
    failed: int
    skipped: int
    details: str


def run_check_program(path):
    done = subprocess.run([path.resolve()], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace", env={**os.environ, "CK_VERBOSITY": "normal"})
    totals = re.search(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", done.stdout)
    total, failures, errors = map(int, totals.groups()) if totals else (0, 0, 0)
    failed = failures + errors or int(done.returncode != 0 or total == 0)
    return Outcome(total - failures - errors, failed, 0, done.stdout if failed else "")


class CountingResult(unittest.TestResult):
    passed = 0

    def addSuccess(self, test):
        self.passed += 1


def run_python_file(path):
    sys.path.insert(0, str(path.parent))
    result = CountingResult()
    try:
        tests = unittest.TestLoader().loadTestsFromName(path.stem)
    except Exception:
        return Outcome(0, 1, 0, traceback.format_exc())
    tests.run(result)
    faults = [f"--- {test}\n{trace}" for test, trace in result.failures + result.errors]
    if not (result.passed or result.skipped or faults):
        faults = ["--- it holds no tests\n"]
    skips = [f"     skipped {test}: {reason}\n" for test, reason in result.skipped]
    return Outcome(result.passed, len(faults), len(skips), "".join(faults + skips))


def run_file(path):
    start = time.monotonic()
    outcome = run_python_file(path) if path.suffix == ".py" else run_check_program(path)
    return path, outcome, time.monotonic() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the files whose names contain one of these")
    parser.add_argument("--unit", nargs="*", type=Path, default=[], help="the Check programs")
    parser.add_argument("--folder", type=Path, default=COMMAND_TESTS, help="where the Python tests are")
    options = parser.parse_args()
    paths = [path for path in sorted(options.folder.glob("test_*.py")) + options.unit
             if any(word in f"{path.parent.name}/{path.name}" for word in options.words or [""])]

    # A sanitizer's default status is 1, which a test of a wrong script would take for success.
    for sanitizer in "ASAN", "UBSAN", "TSAN":
        os.environ[f"{sanitizer}_OPTIONS"] = "exitcode=99:" + os.environ.get(f"{sanitizer}_OPTIONS", "")
    for name in "MAKEFLAGS", "MFLAGS", "MAKELEVEL", "NO_COLOR":
        os.environ.pop(name, None)

    passed = failed = skipped = 0
    with ProcessPoolExecutor() as pool:
        for job in as_completed([pool.submit(run_file, path) for path in paths]):
            path, outcome, seconds = job.result()
            print(f"{'FAIL' if outcome.failed else 'ok':4} {path.parent.name + '/' + path.name:36}"
                  f"{outcome.passed + outcome.failed:4} tests {seconds:5.1f} s\n{outcome.details}", end="", flush=True)
            passed, failed, skipped = passed + outcome.passed, failed + outcome.failed, skipped + outcome.skipped
    if skipped:
        print(f"{skipped} skipped")
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
