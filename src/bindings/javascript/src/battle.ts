import { SkirmishError } from "./error.js";
import { Forecaster, type OrderForecast } from "./forecast.js";
import {
  BattleFact, CellFact, Draw, ItemFact, NONE, Order, Outcome, Place, Refusal, SkillFact, Sort, Status, UnitFact,
  type BattleEvent, type OrderKind,
} from "./header.js";
import { int32 } from "./memory.js";
import { Handle, toBytes, toSeed, type Runtime, type Seed } from "./runtime.js";

/** A unit, team, stat or the like, by index or by name. An unknown name throws. */
export type Reference = number | string;
export type Listener = (event: BattleEvent) => void;

/** What `orders` lists will do; of your own, give only what the kind uses. With no target a cast aims by itself. */
export interface OrderRequest {
  kind: OrderKind;
  subject?: Reference;
  target?: Reference;
  x?: number;
  y?: number;
  arguments?: readonly number[];
}

export type LegalOrder = Omit<Order, "argumentCount">;

const SUBJECTS: Partial<Record<UnitFact | OrderKind, Sort>> = {
  carried: "item", stacks: "status", turns_left: "status", level: "skill", xp: "skill", cooldown: "skill",
  cast: "skill", use: "item", trade: "item", equip: "item", drop: "item",
};

/** One encounter being played. */
export class Battle {
  readonly #runtime: Runtime;
  readonly #handle: Handle;
  readonly #program: Handle;
  #listeners: readonly Listener[] = [];
  #forecaster: Forecaster | undefined;
  #isRunning = false;

  /** @internal */
  constructor(runtime: Runtime, address: number, program: Handle) {
    this.#runtime = runtime;
    this.#program = program;
    this.#handle = new Handle(this, address, runtime.c.sk_battle_free, program);
  }

  get #c() {
    return this.#runtime.c;
  }

  get #memory() {
    return this.#runtime.memory;
  }

  get #address(): number {
    return this.#handle.address;
  }

  /** The address, for a call that changes the battle. */
  get #idle(): number {
    if (this.#isRunning) throw new SkirmishError("error_argument", "a listener may read a battle, but not change it");
    return this.#address;
  }

  // ---- Running ----

  /** Runs on until the battle needs you or has finished. Throws if the script goes wrong. */
  advance(): Exclude<Status, "refused" | `error_${string}`> {
    return this.#run((battle) => this.#c.sk_advance(battle)) as ReturnType<Battle["advance"]>;
  }

  /** Takes a team over, or hands it back to its tactics. */
  control(team: Reference, byHost = true): void {
    this.#runtime.attempt(() => this.#c.sk_battle_control(this.#address, this.#index("team", team), Number(byHost)));
  }

  /** Calls the listener just after each thing happens, until the function that it returns is called. */
  listen(listener: Listener): () => void {
    const own: Listener = (event) => { listener(event); };
    this.#listeners = [...this.#listeners, own];
    return () => {
      this.#listeners = this.#listeners.filter((other) => other !== own);
    };
  }

  restart(seed: Seed): void {
    this.#c.sk_battle_restart(this.#idle, toSeed(seed));
  }

  /** Changes the dice still to come, and nothing else. */
  reseed(seed: Seed): void {
    this.#c.sk_battle_reseed(this.#idle, toSeed(seed));
  }

  /** Sets the work allowed between one order and the next. */
  limit(steps: number): void {
    this.#c.sk_battle_limit(this.#idle, BigInt(steps));
  }

  /** Gives its memory back without waiting for the garbage collector. */
  free(): void {
    if (this.#isRunning) throw new SkirmishError("error_argument", "a listener may not free its battle");
    this.#forecaster?.free();
    this.#handle.close();
  }

  // ---- Copies and saves ----

  /** A copy, without the listeners. A search saves time by passing an earlier copy to be written over. */
  clone(into?: Battle): Battle {
    const copy = into ?? this.#blank();
    this.#runtime.attempt(() => this.#c.sk_battle_clone(copy.#idle, this.#idle));
    return copy;
  }

  /** Bytes that `restore` takes on any platform, for the same encounter of the same bytecode. */
  save(): Uint8Array {
    return this.#written((address, size) => this.#c.sk_battle_save(this.#idle, address, size),
      "a battle that has stopped on an error has no save");
  }

  restore(save: Uint8Array | ArrayBuffer): void {
    const bytes = toBytes(save);
    this.#runtime.attempt((error) =>
      this.#c.sk_battle_restore(this.#idle, this.#memory.putBytes(bytes), bytes.length, error));
  }

  // ---- Reading ----

  /** Each name is at its index. */
  names(sort: Sort): string[] {
    return Array.from({ length: this.#c.sk_name_count(this.#address, Sort.numberOf(sort)) }, (_, i) => this.name(sort, i));
  }

  /** "" for NONE. */
  name(sort: Sort, index: number): string {
    return this.#memory.text(this.#c.sk_name(this.#address, Sort.numberOf(sort), int32(index)));
  }

  /** The index, or NONE. */
  find(sort: Sort, name: string): number {
    return this.#memory.scoped(() => this.#c.sk_name_find(this.#address, Sort.numberOf(sort), this.#memory.putText(name)));
  }

  get outcome(): Outcome {
    return Outcome.nameOf(this.get("outcome"));
  }

  get(fact: BattleFact): number {
    return this.#c.sk_battle_get(this.#address, BattleFact.numberOf(fact));
  }

  /** @param subject The item, status or skill, for a fact that is about one. */
  unit(unit: Reference, fact: UnitFact, subject: Reference = 0): number {
    const about = this.#index(SUBJECTS[fact], subject);
    return this.#c.sk_unit_get(this.#address, this.#index("unit", unit), UnitFact.numberOf(fact), about);
  }

  /** With its modifiers. */
  stat(unit: Reference, stat: Reference): number {
    return this.#c.sk_unit_stat(this.#address, this.#index("unit", unit), this.#index("stat", stat));
  }

  skill(skill: Reference, fact: SkillFact): number {
    return this.#c.sk_skill_get(this.#address, this.#index("skill", skill), SkillFact.numberOf(fact));
  }

  item(item: Reference, fact: ItemFact): number {
    return this.#c.sk_item_get(this.#address, this.#index("item", item), ItemFact.numberOf(fact));
  }

  cell(x: number, y: number, fact: CellFact): number {
    return this.#c.sk_cell_get(this.#address, int32(x), int32(y), CellFact.numberOf(fact));
  }

  /** In lowest terms, or null if it has not been recorded yet. */
  measure(measure: Reference): { numerator: bigint; denominator: bigint } | null {
    return this.#memory.scoped(() => {
      const pair = this.#memory.allocate(16);
      if (!this.#c.sk_measure_get(this.#address, this.#index("measure", measure), pair, pair + 8)) return null;
      const { view } = this.#memory;
      return { numerator: view.getBigInt64(pair, true), denominator: view.getBigInt64(pair + 8, true) };
    });
  }

  /** Where in the script the battle stands, innermost first. */
  places(): Place[] {
    const places: Place[] = [];
    const fill = (address: number) => this.#c.sk_battle_place(this.#address, places.length, address);
    for (let place; (place = this.#memory.filled(Place, fill)); ) places.push(place);
    return places;
  }

  // ---- Orders, for the active unit, after "needs_order" ----

  /** All that are legal, but for skills with parameters. */
  orders(): LegalOrder[] {
    return this.#memory.listed(Order.size, (address, room) => this.#c.sk_orders(this.#idle, address, room), (address) => {
      const { argumentCount, ...order } = this.#memory.get(Order, address);
      order.arguments.length = argumentCount;
      return order;
    });
  }

  /** Why the order would be refused, or null if it is legal. */
  check(order: OrderRequest): Refusal | null {
    return this.#submit(order, (battle, address, refusal) => this.#c.sk_order_check(battle, address, refusal));
  }

  /** Carries the order out and gives null, or changes nothing and gives the reason. Call `advance` next. */
  give(order: OrderRequest): Refusal | null {
    return this.#submit(order, (battle, address, refusal) => this.#c.sk_order_give(battle, address, refusal));
  }

  /** What the order is likely to do, over every way the dice can fall. With 0 the budget of states is the usual one. */
  forecast(order: OrderRequest, maxStates = 0): OrderForecast {
    void this.#idle;
    const forecaster = (this.#forecaster ??= new Forecaster(this.#runtime, this.#handle));
    return this.#memory.scoped(() => forecaster.workOut(this.#putOrder(order), maxStates));
  }

  /** Call `advance` next. */
  endTurn(): void {
    this.#run((battle) => this.#c.sk_end_turn(battle));
  }

  // ---- Your own dice ----

  /** While set, each draw stops the battle with "needs_draw". */
  askDraws(ask = true): void {
    this.#c.sk_battle_ask_draws(this.#idle, Number(ask));
  }

  /** The draw that is due, if any. */
  get draw(): Draw | null {
    return this.#memory.filled(Draw, (address) => this.#c.sk_draw_get(this.#address, address));
  }

  /** Call `advance` next. */
  answer(outcome: number | bigint): void {
    this.#run((battle) => this.#c.sk_draw_answer(battle, BigInt(outcome)));
  }

  // ---- Shared ----

  #index(sort: Sort | undefined, reference: Reference): number {
    if (typeof reference !== "string") return int32(reference);
    const index = sort ? this.find(sort, reference) : NONE;
    if (index === NONE) throw new RangeError(`this battle has no ${sort ?? "subject"} named "${reference}"`);
    return index;
  }

  #blank(): Battle {
    const address = this.#runtime.create((result) =>
      this.#c.sk_battle_new(this.#handle.parentAddress, this.get("encounter"), 0n, result));
    return new Battle(this.#runtime, address, this.#program);
  }

  #written(write: (address: number, size: number) => number, otherwise: string): Uint8Array {
    return this.#memory.scoped(() => {
      const size = write(0, 0);
      if (size === 0) throw new SkirmishError("error_argument", otherwise);
      const address = this.#memory.allocate(size);
      return this.#memory.copy(address, write(address, size));
    });
  }

  #putOrder(order: OrderRequest): number {
    return this.#memory.put(Order, {
      ...order,
      subject: this.#index(SUBJECTS[order.kind], order.subject ?? NONE),
      target: this.#index("unit", order.target ?? NONE),
      argumentCount: order.arguments?.length ?? 0,
      arguments: [...(order.arguments ?? [])],
    });
  }

  #submit(order: OrderRequest, call: (battle: number, order: number, refusal: number) => number): Refusal | null {
    return this.#memory.filled(Refusal, (refusal) => {
      const address = this.#putOrder(order);
      return Number(this.#run((battle) => call(battle, address, refusal)) === "refused");
    });
  }

  /** An exception must not unwind through C, so the first that a listener throws waits until the call is over. */
  #run(call: (battle: number) => number): Status {
    const battle = this.#idle;
    const outer = this.#runtime.host;
    const thrown: unknown[] = [];
    this.#runtime.host = {
      hear: (event) => {
        try {
          if (thrown.length === 0) for (const listener of this.#listeners) listener(event);
        } catch (error) {
          thrown.push(error);
        }
      },
    };
    this.#c.sk_battle_listen(battle, this.#listeners.length ? this.#c.listener_address() : 0, 0);
    this.#isRunning = true;
    let code;
    try {
      code = call(battle);
    } finally {
      this.#isRunning = false;
      this.#runtime.host = outer;
    }
    if (thrown.length) throw thrown[0];
    const status = Status.nameOf(code);
    if (status === "error_argument") throw new SkirmishError(status, this.#memory.text(this.#c.sk_status_text(code)));
    if (!status.startsWith("error_")) return status;
    throw new SkirmishError(status, this.#memory.text(this.#c.sk_battle_error(battle)), this.places());
  }
}
