import { Battle } from "./battle.js";
import { SkirmishError } from "./error.js";
import { NONE, Reason } from "./header.js";
import { Link } from "./link.js";
import { Handle, loadRuntime, toBytes, toSeed, type Runtime, type Seed } from "./runtime.js";
import { Setup } from "./setup.js";

/** Loaded bytecode, from which battles are made. */
export class Program {
  readonly #runtime: Runtime;
  readonly #handle: Handle;

  private constructor(runtime: Runtime, address: number) {
    this.#runtime = runtime;
    this.#handle = new Handle(this, address, runtime.c.sk_program_free);
  }

  /** Verifies and loads the contents of a .skb file. The first call also loads the WebAssembly. */
  static async load(bytecode: Uint8Array | ArrayBuffer): Promise<Program> {
    const bytes = toBytes(bytecode);
    const runtime = await loadRuntime();
    const { c, memory } = runtime;
    const address = runtime.create((result, error) =>
      c.sk_program_load(memory.putBytes(bytes), bytes.length, 0, result, error));
    return new Program(runtime, address);
  }

  get encounters(): string[] {
    const { c, memory } = this.#runtime;
    const program = this.#handle.address;
    return Array.from({ length: c.sk_encounter_count(program) }, (_, i) => memory.text(c.sk_encounter_name(program, i)));
  }

  /** Places an encounter's units: unless it is named, the only one, or else `main`. Nothing happens until `advance`. */
  battle(options: { encounter?: string; seed: Seed }): Battle {
    const encounter = this.#find(options.encounter);
    const seed = toSeed(options.seed);
    return this.#adopt((result) => this.#runtime.c.sk_battle_new(this.#handle.address, encounter, seed, result));
  }

  /** A copy of an encounter's setup, or with no name an empty one, whose steps are one `fight`. */
  setup(encounter?: string): Setup {
    return new Setup(this.#runtime, this.#handle, encounter === undefined ? NONE : this.#find(encounter));
  }

  /** Makes a battle from a checkpoint, under this program or any later edit of it. */
  resume(checkpoint: Uint8Array | ArrayBuffer): Battle {
    const { c, memory } = this.#runtime;
    const bytes = toBytes(checkpoint);
    return this.#adopt((result, error) =>
      c.sk_battle_resume(this.#handle.address, memory.putBytes(bytes), bytes.length, result, error));
  }

  /** Gives its memory back as soon as its battles are gone, without waiting for the garbage collector. */
  free(): void {
    this.#handle.close();
  }

  #adopt(make: (result: number, error: number) => number): Battle {
    return new Battle(new Link(this.#runtime, this.#runtime.create(make), this.#handle));
  }

  #find(name: string | undefined): number {
    const { c, memory } = this.#runtime;
    const encounter = memory.scoped(() => c.sk_encounter_find(this.#handle.address, memory.putText(name)));
    if (encounter !== NONE) return encounter;
    const message = `there is no encounter named "${name ?? "main"}"; there are: ${this.encounters.join(", ")}`;
    throw new SkirmishError("error_argument", message);
  }
}

/** The release of Skirmish that the package was built from. */
export async function version(): Promise<string> {
  const { c, memory } = await loadRuntime();
  return memory.text(c.sk_version());
}

/** A few words of English for each reason, such as "out of range". */
export async function reasonText(reason: Reason): Promise<string> {
  const { c, memory } = await loadRuntime();
  return memory.text(c.sk_reason_text(Reason.numberOf(reason)));
}
