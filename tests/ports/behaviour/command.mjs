// Runs the package's command on the files of the current folder, as if it were the native one.
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { command } from "skirmish/tools";

const paths = readdirSync(".", { recursive: true }).filter((path) => statSync(path).isFile());
const done = await command(process.argv.slice(2), Object.fromEntries(paths.map((path) => [path, readFileSync(path)])));
for (const [path, bytes] of Object.entries(done.files)) writeFileSync(path, bytes);
process.stdout.write(done.stdout);
process.stderr.write(done.stderr);
process.exitCode = done.status;
