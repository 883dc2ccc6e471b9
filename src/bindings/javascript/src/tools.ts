// The compiler and the analyses. They work on the calling thread, so a page should run them in a worker.
import { SkirmishError } from "./error.js";
import { CompileFlag, CompileOptions, Diagnostic, Status } from "./header.js";
import { command, onEngineStack, start, type Files } from "./machine.js";
import { Memory } from "./memory.js";
import type { OddsReport, SimReport } from "./reports.js";

export { SkirmishError } from "./error.js";
export type { CompileFlag, Diagnostic, Severity, SourceSpan } from "./header.js";
export { command, start, type CommandResult, type Files } from "./machine.js";
export type * from "./reports.js";

/** A script's text or bytecode, or a script among the files that it imports. */
export type Source = string | Uint8Array | { main: string; files: Files };

export interface ScriptOptions {
  /** Replaces consts and properties, such as `{ "iron_axe.power": 24 }`. */
  set?: Readonly<Record<string, number | boolean | string>>;
  /** Names of warnings to leave out. */
  allow?: readonly string[];
}

export interface AnalysisOptions extends ScriptOptions {
  encounter?: string;
  /** Run in place of the encounter's own. */
  steps?: string;
  maxSteps?: number;
}

export interface OddsOptions extends AnalysisOptions {
  maxStates?: number;
}

export interface SimOptions extends AnalysisOptions {
  runs?: number;
  /** Such as "0.5%". */
  precision?: string;
  seed?: number | bigint;
}

/** Source that does not compile. The message is that of its first error. */
export class CompileError extends SkirmishError {
  override name = "CompileError";

  constructor(status: Status, readonly diagnostics: readonly Diagnostic[]) {
    const { span, message } = diagnostics.find(({ severity }) => severity === "error") ?? { message: status };
    super(status, span?.line ? `${[span.file, span.line, span.column].join(":")}: ${message}` : message);
  }
}

function project(source: Source): { main: string; files: Files } {
  return typeof source === "string" || ArrayBuffer.isView(source)
    ? { main: "main.skill", files: { "main.skill": source } }
    : source;
}

function settings(options: ScriptOptions): string[] {
  return Object.entries(options.set ?? {}).map((setting) => setting.join("="));
}

/** Gives the bytecode that `Program.load` takes, or throws a CompileError. */
export async function compile(
  source: Source,
  options: ScriptOptions & { flags?: readonly CompileFlag[] } = {},
): Promise<{ bytecode: Uint8Array; warnings: Diagnostic[] }> {
  const { main, files } = project(source);
  const c = await start(files);
  // The whole instance goes with this call, so nothing in it needs freeing.
  const memory = new Memory({ buffer: () => c.HEAPU8.buffer, malloc: (size) => c._malloc(size), free: () => undefined });
  const result = memory.allocate(4);
  const given = memory.put(CompileOptions, {
    flags: (options.flags ?? []).reduce((flags, flag) => flags | CompileFlag.numberOf(flag), 0),
    settings: memory.putTexts(settings(options)),
    silenced: memory.putTexts(options.allow ?? []),
  });
  const status = Status.nameOf(onEngineStack(() => c._sk_compile_file(memory.putText(main), given, result)));
  if (status === "error_memory") throw new SkirmishError(status, "out of memory");
  const compilation = memory.pointer(result);
  const diagnostics = Array.from({ length: c._sk_diagnostic_count(compilation) }, (_, index) =>
    memory.get(Diagnostic, c._sk_diagnostic_get(compilation, index)));
  if (status !== "ok") throw new CompileError(status, diagnostics);
  const bytecode = c._sk_compilation_bytecode(compilation, result);
  return { bytecode: memory.copy(bytecode, memory.pointer(result)), warnings: diagnostics };
}

/** What the command's exit statuses stand for. */
const FAILURES: readonly Status[] = ["ok", "error_source", "error_argument", "error_runtime"];

async function analyse(name: string, source: Source, options: AnalysisOptions): Promise<unknown> {
  const { main, files } = project(source);
  const { encounter, allow = [], ...rest } = { ...options, set: undefined };
  const words = [
    ...settings(options).map((setting) => `--set=${setting}`),
    ...allow.map((warning) => `--allow=${warning}`),
    ...Object.entries<string | number | boolean | undefined>(rest).flatMap(([key, value]) => {
      const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
      return value === undefined || value === false ? [] : value === true ? flag : [flag, value].join("=");
    }),
  ];
  const { status, stdout, stderr } = await command(
    [name, "--json", "--quiet", ...words, "--", main, ...(encounter === undefined ? [] : [encounter])], files);
  // A report that lists errors of the script is still a report.
  if (stdout) return JSON.parse(stdout);
  throw new SkirmishError(FAILURES[status] ?? "error_runtime", stderr.trim());
}

/** Exact probabilities, as from `skirmish odds --json`. Throws if the dice can fall in too many ways. */
export async function odds(source: Source, options?: OddsOptions & { exact?: false }): Promise<OddsReport>;
export async function odds(source: Source, options: OddsOptions & { exact: true }): Promise<OddsReport<string>>;
export async function odds(source: Source, options: OddsOptions = {}): Promise<unknown> {
  return analyse("odds", source, options);
}

/** Plays an encounter many times, as `skirmish sim --json` does. */
export async function sim(source: Source, options: SimOptions = {}): Promise<SimReport> {
  return (await analyse("sim", source, options)) as SimReport;
}
