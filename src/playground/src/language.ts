// In the worker: a client of the language service. Each call brings all the files, and the service hears of those that
// differ from the last time.
import { onEngineStack } from "../skirmish/machine.js";
import { start } from "../skirmish/tools.js";
import { isScript, type Texts } from "./project.js";

export interface Place { line: number; character: number }
export interface Range { start: Place; end: Place }
export interface Edit { range: Range; newText: string }
export interface Fix { title: string; file: string; edits: Edit[] }
interface Diagnostic { range: Range; severity: 1 | 2 | 3; message: string }
export interface Problem extends Diagnostic { file: string; fixes: Fix[] }
export interface Completion { label: string; detail?: string; documentation?: string; insertText?: string; textEdit?: Edit }

/** `tokens` are semantic tokens as the protocol packs them, and `hues` their legend. */
export interface Review { tokens: number[]; hues: string[]; problems: Problem[] }

interface CodeAction { title: string; diagnostics: Diagnostic[]; edit: { changes: Record<string, Edit[]> } }
interface Message { id?: number; result?: unknown; method?: string; params?: { uri: string; diagnostics: Diagnostic[] } }

const MOST_PROBLEMS = 100;
const ROOT = "file:///";
const uriOf = (file: string) => ROOT + file.split("/").map(encodeURIComponent).join("/");
const fileOf = (uri: string) => decodeURIComponent(uri.slice(ROOT.length));

class Client {
  readonly hues: string[];
  readonly #service: number;
  readonly #published = new Map<string, Diagnostic[]>();
  #files: Texts = {};
  #version = 0;

  constructor(readonly machine: Awaited<ReturnType<typeof start>>) {
    this.#service = machine.ccall("language_service_new", "number", ["number"], [0]);
    const capabilities = { textDocument: { hover: { contentFormat: ["plaintext"] } } };
    this.hues = (this.#send("initialize", { capabilities }, 1) as {
      capabilities: { semanticTokensProvider: { legend: { tokenTypes: string[] } } };
    }).capabilities.semanticTokensProvider.legend.tokenTypes;
  }

  #hear(lines: string): unknown {
    const messages = lines.split("\n").filter(Boolean).map((line) => JSON.parse(line) as Message);
    for (const { method, params } of messages) {
      if (method === "textDocument/publishDiagnostics" && params) this.#published.set(fileOf(params.uri), params.diagnostics);
    }
    return messages.find(({ id }) => id === 1)?.result ?? null;
  }

  #send(method: string, params: object, id?: 1): unknown {
    const bytes = new TextEncoder().encode(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    return this.#hear(this.machine.ccall("language_service_receive", "string", ["number", "array", "number"],
      [this.#service, bytes, bytes.length]));
  }

  ask(file: string, method: string, params: object = {}): unknown {
    return this.#send(`textDocument/${method}`, { textDocument: { uri: uriOf(file) }, ...params }, 1);
  }

  update(files: Texts): void {
    for (const file of new Set([...Object.keys(this.#files), ...Object.keys(files)])) {
      const [before, text] = [this.#files[file], files[file]];
      if (before === text) continue;
      const textDocument = { uri: uriOf(file), version: ++this.#version };
      const languageId = isScript(file) ? "skirmish" : "csv";
      if (text === undefined) this.#send("textDocument/didClose", { textDocument });
      else if (before === undefined) this.#send("textDocument/didOpen", { textDocument: { ...textDocument, languageId, text } });
      else this.#send("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    }
    this.#files = files;
  }

  problems(): Problem[] {
    this.#hear(this.machine.ccall("language_service_settle", "string", ["number"], [this.#service]));
    return Object.keys(this.#files)
      .flatMap((file) => (this.#published.get(file) ?? []).map((diagnostic) => ({ ...diagnostic, file })))
      .sort((one, other) => one.severity - other.severity).slice(0, MOST_PROBLEMS)
      .map((problem) => ({ ...problem, fixes: this.#fixes(problem.file, problem) }));
  }

  #fixes(file: string, { range, message }: Diagnostic): Fix[] {
    const actions = this.ask(file, "codeAction", { range, context: { diagnostics: [] } }) as CodeAction[] | null;
    return (actions ?? [])
      .filter(({ diagnostics: [own] }) => own?.message === message && JSON.stringify(own.range) === JSON.stringify(range))
      .flatMap(({ title, edit }) => Object.entries(edit.changes).map(([uri, edits]) => ({ title, file: fileOf(uri), edits })));
  }
}

let client: Client | undefined;

async function withClient<Result>(files: Texts, work: (ready: Client) => Result): Promise<Result> {
  const ready = client ?? new Client(await start());
  // One that throws has been left in the middle of something, so the next call starts another.
  client = undefined;
  const result = onEngineStack(() => {
    ready.update(files);
    return work(ready);
  });
  client = ready;
  return result;
}

export function review(files: Texts, file: string): Promise<Review> {
  return withClient(files, (ready) => ({
    problems: ready.problems(),
    hues: ready.hues,
    tokens: (ready.ask(file, "semanticTokens/full") as { data: number[] } | null)?.data ?? [],
  }));
}

export function complete(files: Texts, file: string, position: Place): Promise<Completion[]> {
  return withClient(files, (ready) => (ready.ask(file, "completion", { position }) as Completion[] | null) ?? []);
}

export function hover(files: Texts, file: string, position: Place) {
  return withClient(files, (ready) => ready.ask(file, "hover", { position }) as { contents: { value: string } } | null);
}

/** Null if the script has a syntax error. */
export function format(files: Texts, file: string) {
  return withClient(files, (ready) => ready.ask(file, "formatting", { options: {} }) as Edit[] | null);
}
