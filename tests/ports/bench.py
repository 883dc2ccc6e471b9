"""The npm package against the native command: its sizes, and the CPU time of a battle. Run it with `make bench-ports`."""
import gzip
import os
import subprocess
import tempfile

from platforms import PORTS
from support import ROOT, SKIRMISH

RUNS, REPEATS = 100_000, 3
SIMULATE = """
const { sim } = await import(process.argv[1]);
await sim(fs.readFileSync(process.argv[2], "utf8"), { runs: Number(process.argv[3]) });
"""


def seconds(*command):
    with tempfile.TemporaryFile() as output, subprocess.Popen([str(word) for word in command], stdout=output) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    return usage.ru_utime + usage.ru_stime


def main():
    package = PORTS / "javascript"
    tools = {"command.js", "machine.js", "tools.js"}
    parts = {"runtime.wasm": [package / "runtime.wasm"],
             "its JavaScript": [path for path in package.glob("*.js") if path.name not in tools],
             "skirmish/tools": [package / name for name in [*tools, "command.wasm"]]}
    for name, paths in parts.items():
        print(f"{name:14}{len(gzip.compress(b''.join(path.read_bytes() for path in paths))) / 1000:6.0f} KB gzipped")
    node = ["node", "--input-type=module", "--eval", f'import fs from "node:fs";{SIMULATE}', package / "tools.js"]
    for name in "brawl", "field", "nested":
        script = ROOT / "tests" / "bench" / f"{name}.skill"
        turns = [(seconds(SKIRMISH, "sim", script, "--runs", RUNS, "--jobs", 1, "--no-native", "--json"),
                  seconds(*node, script, RUNS))
                 for _ in range(REPEATS)]
        native, ported = map(min, zip(*turns))
        print(f"{name:14}{ported / native:6.2f} times the time of the native interpreter, start-up included")


if __name__ == "__main__":
    main()
