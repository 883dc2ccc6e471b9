import { Battle } from "./battle.js";
import { NONE, type Cell } from "./header.js";
import { Link } from "./link.js";
import { int32 } from "./memory.js";
import { Handle, toSeed, type Runtime, type Seed } from "./runtime.js";

/** A fight made up as the game runs, from whatever the program holds. A call that throws changes nothing. */
export class Setup {
  readonly #runtime: Runtime;
  readonly #handle: Handle;
  readonly #program: Handle;

  /** @internal */
  constructor(runtime: Runtime, program: Handle, encounter: number) {
    const address = runtime.create((result) => runtime.c.sk_setup_new(program.address, encounter, result));
    this.#runtime = runtime;
    this.#program = program;
    this.#handle = new Handle(this, address, runtime.c.sk_setup_free, program);
  }

  /** Open ground, in place of any map. */
  map(width: number, height: number): this {
    return this.#edit(this.#runtime.c.sk_setup_map, width, height);
  }

  terrain({ x, y }: Cell, terrain: string): this {
    return this.#edit(this.#runtime.c.sk_setup_terrain, x, y, terrain);
  }

  /** Places a class or unit, making its team if need be. Units are numbered in the order placed. */
  unit(team: string, declaration: string, options: { name?: string } & Partial<Cell> = {}): this {
    return this.#edit(this.#runtime.c.sk_setup_unit, team, declaration, options.name, options.x ?? NONE, options.y ?? NONE);
  }

  /** The same for a unit that starts on the bench. */
  reserve(team: string, declaration: string, options: { name?: string } = {}): this {
    return this.#edit(this.#runtime.c.sk_setup_reserve, team, declaration, options.name);
  }

  /** Makes a placed unit another class or unit. */
  swap(name: string, declaration: string): this {
    return this.#edit(this.#runtime.c.sk_setup_swap, name, declaration);
  }

  remove(name: string): this {
    return this.#edit(this.#runtime.c.sk_setup_remove, name);
  }

  /** Puts a team on another's side. */
  side(team: string, side: string): this {
    return this.#edit(this.#runtime.c.sk_setup_side, team, side);
  }

  limits({ rounds = NONE, summons = NONE }: { rounds?: number; summons?: number }): this {
    return this.#edit(this.#runtime.c.sk_setup_limits, rounds, summons);
  }

  battle(options: { seed: Seed }): Battle {
    const runtime = this.#runtime;
    const address = runtime.create((result) => runtime.c.sk_battle_from_setup(this.#handle.address, toSeed(options.seed), result));
    return new Battle(new Link(runtime, address, this.#program));
  }

  /** Its battles may outlast it. */
  free(): void {
    this.#handle.close();
  }

  #edit(call: (...words: number[]) => number, ...values: (number | string | undefined)[]): this {
    const { memory } = this.#runtime;
    this.#runtime.attempt((error) =>
      call(this.#handle.address, ...values.map((it) => (typeof it === "number" ? int32(it) : memory.putText(it))), error));
    return this;
  }
}
