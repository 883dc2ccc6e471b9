"""What the command's tests share: the project's paths, and a test case that runs `skirmish` in a scratch folder."""
import json
import os
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SKIRMISH = os.path.abspath(os.environ.get("SKIRMISH", ROOT / "build" / "skirmish"))
BUILD = Path(os.environ.get("SKIRMISH_BUILD", Path(SKIRMISH).parent))
# Sanitizers and coverage counters change a build's size, imports and use of address space.
INSTRUMENTED = any(flag in os.environ.get("CFLAGS", "") for flag in ("-fsanitize", "--coverage"))
# Only a guard against hangs: no test depends on speed.
PATIENCE = 300


def run(*command, input="", env=None, **options):
    """Runs a command to its end and captures its output. `env` adds to the environment."""
    return subprocess.run([str(word) for word in command], input=input, env={**os.environ, **(env or {})},
                          capture_output=True, encoding="utf-8", errors="surrogateescape", timeout=PATIENCE, **options)


class CommandTest(unittest.TestCase):
    """Each test gets an empty `self.folder`, where its commands run."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="skirmish-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        """Saves bytes as they are, or text without its common indentation, and returns the path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return path

    def command(self, *command, status=0, cwd=None, **options):
        """Runs any program and requires its exit status, unless that is None."""
        done = run(*command, cwd=cwd or self.folder, **options)
        if status is not None and done.returncode != status:
            self.fail(f"{' '.join(done.args)}: exit status {done.returncode}, wanted {status}\n"
                      f"{done.stdout[-4000:]}{done.stderr[-4000:]}")
        return done

    def skirmish(self, *arguments, **options):
        return self.command(SKIRMISH, *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self.skirmish(*arguments, "--json", **options).stdout)


def for_each_file(paths):
    """Turns a method that takes a path into one test for each of the files, named after both."""

    class Tests:
        def __init__(self, method):
            self.method = method

        def __set_name__(self, owner, name):
            delattr(owner, name)
            for path in paths:
                label = str(path.relative_to(ROOT)).replace(".", "_")
                setattr(owner, f"{name}[{label}]", lambda test, path=path: self.method(test, path))

    paths = sorted(paths)
    assert paths, "there are no files to test"
    return Tests


def needs(*programs):
    """Skips a test where a tool is not installed. ./bootstrap check installs them all."""
    absent = [program for program in programs if not shutil.which(program)]
    return unittest.skipIf(absent, f"it needs {', '.join(absent)}")
