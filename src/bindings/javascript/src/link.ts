// A battle's link to the library: its address, its callbacks, and the checks that every call shares.
import { SkirmishError } from "./error.js";
import { NONE, Place, Sort, Status, type BattleEvent, type Fraction, type OrderKind, type UnitFact } from "./header.js";
import { int32, type Memory } from "./memory.js";
import { Handle, type Exports, type Host, type Runtime } from "./runtime.js";

/** A unit, team, stat or the like, by index or by name. An unknown name throws. */
export type Reference = number | string;
export type Listener = (event: BattleEvent) => void;

/** The sort that is the subject of a fact or an order. */
export const SUBJECTS: Partial<Record<UnitFact | OrderKind, Sort>> = {
  carried: "item", item_uses: "item", stacks: "status", turns_left: "status", source: "status",
  level: "skill", xp: "skill", cooldown: "skill", skill_uses: "skill",
  cast: "skill", use: "item", trade: "item", equip: "item", drop: "item",
};

function keep(): void {
  // It is not ours.
}

export class Link implements Host {
  readonly c: Exports;
  readonly memory: Memory;
  readonly handle: Handle;
  listeners: readonly Listener[] = [];
  /** By the index of their host func. */
  functions = new Map<number, (battle: number, values: Fraction[]) => Fraction | undefined>();
  #depth = 0;
  #thrown: unknown[] = [];

  /** With no program the battle is the library's own, and is never freed from here. */
  constructor(readonly runtime: Runtime, address: number, readonly program?: Handle) {
    this.c = runtime.c;
    this.memory = runtime.memory;
    this.handle = new Handle(this, address, program ? runtime.c.sk_battle_free : keep, program);
  }

  get address(): number {
    return this.handle.address;
  }

  /** The address, for a call that changes the battle. */
  get idle(): number {
    if (this.#depth > 0) throw new SkirmishError("error_argument", "a callback may read a battle, but not change it");
    return this.address;
  }

  get isRunning(): boolean {
    return this.#depth > 0;
  }

  find(sort: Sort, name: string): number {
    return this.memory.scoped(() => this.c.sk_name_find(this.address, Sort.numberOf(sort), this.memory.putText(name)));
  }

  /** `sort` may also be a kind of value, most of which are sorts. */
  index(sort: string | undefined, reference: Reference | boolean): number {
    if (typeof reference !== "string") return int32(typeof reference === "boolean" ? Number(reference) : reference);
    const index = sort && sort in Sort.values ? this.find(sort as Sort, reference) : NONE;
    if (index === NONE) throw new RangeError(`this battle has no ${sort ?? "subject"} named "${reference}"`);
    return index;
  }

  places(): Place[] {
    const places: Place[] = [];
    const fill = (address: number) => this.c.sk_battle_place(this.address, places.length, address);
    for (let place; (place = this.memory.filled(Place, fill)); ) places.push(place);
    return places;
  }

  /** For a call that may call back. An exception must not unwind through C, so the first waits until it is over. */
  ask<Result>(call: (battle: number) => Result): Result {
    const outer = this.runtime.host;
    this.runtime.host = this;
    this.#depth++;
    try {
      const result = this.memory.scoped(() => call(this.address));
      if (this.#thrown.length > 0) throw this.#thrown[0];
      return result;
    } finally {
      this.#depth--;
      this.#thrown = [];
      this.runtime.host = outer;
    }
  }

  /** The same for one that changes the battle, and gives a status. An error throws. */
  run(call: (battle: number) => number, explainsMisuse = false): Status {
    this.c.sk_battle_listen(this.idle, this.listeners.length > 0 ? this.c.listener_address() : 0, 0);
    const code = this.ask(call);
    const status = Status.nameOf(code);
    if (!status.startsWith("error_")) return status;
    const isMisuse = status === "error_argument";
    const cause = isMisuse && !explainsMisuse ? "" : this.memory.text(this.c.sk_battle_error(this.address));
    throw new SkirmishError(status, cause || this.memory.text(this.c.sk_status_text(code)), isMisuse ? [] : this.places());
  }

  hear(event: BattleEvent): void {
    this.#guard(() => {
      for (const listener of this.listeners) listener(event);
    });
  }

  answer(index: number, battle: number, values: Fraction[]): Fraction | undefined {
    return this.#guard(() => this.functions.get(index)?.(battle, values));
  }

  #guard<Result>(callback: () => Result): Result | undefined {
    try {
      if (this.#thrown.length === 0) return callback();
    } catch (error) {
      this.#thrown.push(error);
    }
    return undefined;
  }
}
