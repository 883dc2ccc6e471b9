// The projects that can be opened: the examples, and the user's own in the browser's storage, one to a key. An example
// is never written over, since the first change to one makes a project of the user's own.
import { parseProject, type Project } from "./project.js";

const OWN = "skirmish/project/";
const EXAMPLE = "example/";
const LATEST = "skirmish/latest";

export const isOwn = (key: string) => key.startsWith(OWN);

export class Shelf {
  readonly #examples: Map<string, Project>;
  /** What the storage refused, which then lasts as long as the page. */
  readonly #unsaved = new Map<string, Project>();

  constructor(examples: readonly Project[], readonly onRefusal: () => void) {
    this.#examples = new Map(examples.map((example) => [EXAMPLE + example.name, example]));
  }

  /** A browser may be set to refuse all storage, and a key may hold anything. */
  static #read<Value>(read: () => Value): Value | undefined {
    try {
      return read();
    } catch {
      return undefined;
    }
  }

  find(key: string): Project | undefined {
    const held = this.#examples.get(key) ?? this.#unsaved.get(key);
    return held ? structuredClone(held) : Shelf.#read(() => parseProject(localStorage.getItem(key) ?? ""));
  }

  /** Each key with its project's name. */
  list(): [key: string, name: string][] {
    const own = new Set([...(Shelf.#read(() => Object.keys(localStorage)) ?? []), ...this.#unsaved.keys()].filter(isOwn));
    return [...[...own].sort().map((key): [string, string] => [key, key.slice(OWN.length)]),
      ...[...this.#examples].map(([key, { name }]): [string, string] => [key, name])];
  }

  /** Gives the project a name that no other has, and returns its key. */
  add(project: Project): string {
    const wanted = project.name.slice(0, 60).replace(/ \(\d+\)$/, "");
    project.name = wanted;
    for (let copy = 2; this.find(OWN + project.name); copy++) project.name = `${wanted} (${String(copy)})`;
    this.save(OWN + project.name, project);
    return OWN + project.name;
  }

  /** The key of one that has the same files and runs the same script. */
  twinOf(project: Project): string | undefined {
    const essence = (some?: Project) => JSON.stringify([some?.main, some?.files]);
    return this.list().find(([key]) => essence(this.find(key)) === essence(project))?.[0];
  }

  save(key: string, project: Project): void {
    try {
      localStorage.setItem(key, JSON.stringify(project));
      this.#unsaved.delete(key);
    } catch {
      this.#unsaved.set(key, project);
      this.onRefusal();
    }
  }

  remove(key: string): void {
    this.#unsaved.delete(key);
    Shelf.#read(() => { localStorage.removeItem(key); });
  }

  get hasUnsaved(): boolean {
    return this.#unsaved.size > 0;
  }

  /** What this tab had open, or else what any had, or else the opening fight. */
  get latest(): string {
    const keys = Shelf.#read(() => [sessionStorage.getItem(LATEST), localStorage.getItem(LATEST)]);
    return keys?.find((key) => key && this.find(key)) ?? `${EXAMPLE}duel`;
  }

  set latest(key: string) {
    Shelf.#read(() => { for (const storage of [sessionStorage, localStorage]) storage.setItem(LATEST, key); });
  }
}
