// The `skirmish` command as WebAssembly, with a file system in memory.
import instantiate, { type CommandModule } from "./command.js";
import { SkirmishError } from "./error.js";
import { lazily } from "./webassembly.js";

/** Contents by relative path, with `/` between folders. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

export interface CommandResult {
  status: number;
  stdout: string;
  stderr: string;
  /** Those that it wrote, such as the page of `--html`. */
  files: Record<string, Uint8Array>;
}

const HOME = "/project";
const STREAMS = ["/tmp/stdin", "/tmp/stdout", "/tmp/stderr"] as const;

const loadCommand = lazily(new URL("./command.wasm", import.meta.url), (module) => module);

/** A new instance of the module, whose current folder holds the files. Its C functions have `_` before their names. */
export async function start(files: Files = {}): Promise<CommandModule> {
  const compiled = await loadCommand();
  const machine = await new Promise<CommandModule>((resolve, reject) => {
    instantiate({
      instantiateWasm(imports, done) {
        WebAssembly.instantiate(compiled, imports).then(done, reject);
        return {};
      },
    }).then(resolve, reject);
  });
  machine.FS.mkdirTree(HOME);
  machine.FS.chdir(HOME);
  for (const [name, content] of Object.entries(files)) {
    const path = `${HOME}/${name}`;
    machine.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    machine.FS.writeFile(path, content);
    machine.FS.utime(path, 0, 0);
  }
  return machine;
}

/** The compiler recurses as deep as the source nests, and an engine's stack runs out before the language's limit. */
export function onEngineStack<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Error && /call stack size|too much recursion/.test(error.message))) throw error;
    throw new SkirmishError("error_limit", "the script nests too deeply for this JavaScript engine's stack");
  }
}

/** The files that `start` did not put there, told by their dates. */
function written({ FS }: Pick<CommandModule, "FS">, folder: string): [string, Uint8Array][] {
  return FS.readdir(`${HOME}/${folder}`).flatMap((name): [string, Uint8Array][] => {
    if (name === "." || name === "..") return [];
    const path = folder + name;
    const { mode, mtime } = FS.stat(path);
    return FS.isDir(mode) ? written({ FS }, `${path}/`) : mtime.getTime() > 0 ? [[path, FS.readFile(path)]] : [];
  });
}

/** Runs any command line, such as `["test", "rules.skill"]`, on a copy of the files. It sees no others. */
export async function command(words: readonly string[], files: Files = {}, input = ""): Promise<CommandResult> {
  const machine = await start(files);
  const { FS } = machine;
  FS.writeFile(STREAMS[0], input);
  STREAMS.forEach((path, descriptor) => {
    FS.close(FS.getStream(descriptor));
    FS.open(path, descriptor === 0 ? "r" : "w");
  });
  const status = onEngineStack(() => machine.callMain([...words]));
  const text = (path: string) => new TextDecoder().decode(FS.readFile(path));
  return { status, stdout: text(STREAMS[1]), stderr: text(STREAMS[2]), files: Object.fromEntries(written(machine, "")) };
}
