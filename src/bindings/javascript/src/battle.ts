import { SkirmishError } from "./error.js";
import { Forecaster, type OrderForecast } from "./forecast.js";
import { Decision, Draw, NONE, Order, Refusal, UnitFact, type Cell, type Fraction, type OrderKind, type Status } from "./header.js";
import { Link, SUBJECTS, type Listener, type Reference } from "./link.js";
import { int32 } from "./memory.js";
import { toBytes, toSeed, type Seed } from "./runtime.js";
import { BattleView } from "./view.js";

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

/** A number must be whole, and undefined leaves it to the script's default. It should have no effect of its own. */
export type HostFunction = (battle: BattleView, ...values: number[]) => number | boolean | Fraction | undefined;

/** One encounter being played. */
export class Battle extends BattleView {
  #forecaster: Forecaster | undefined;

  // ---- Running ----

  /** Runs on until the battle needs you or has finished. Throws if the script goes wrong. */
  advance(): Exclude<Status, "refused" | `error_${string}`> {
    return this.link.run(this.link.c.sk_advance) as ReturnType<Battle["advance"]>;
  }

  /** Takes a team over, or hands it back to its tactics. */
  control(team: Reference, byHost = true): void {
    const { link } = this;
    link.runtime.attempt(() => link.c.sk_battle_control(link.address, link.index("team", team), Number(byHost)));
  }

  /** While set, `advance` gives "ok" after each turn that a tactic played. */
  pace(pace = true): void {
    this.link.c.sk_battle_pace(this.link.idle, Number(pace));
  }

  /** Calls the listener just after each thing happens, until the function that it returns is called. */
  listen(listener: Listener): () => void {
    const { link } = this;
    const own: Listener = (event) => { listener(event); };
    link.listeners = [...link.listeners, own];
    return () => {
      link.listeners = link.listeners.filter((other) => other !== own);
    };
  }

  /** Adds the events that only an animation needs. */
  hearDetails(hear = true): void {
    this.link.c.sk_battle_hear_details(this.link.idle, Number(hear));
  }

  /** Answers a `host func`; null brings its default back. A forecast calls it with a battle of its own. */
  bind(name: string, answer: HostFunction | null): void {
    const { c, memory, runtime, functions } = this.link;
    const index = this.link.index("host_func", name);
    runtime.attempt(() => c.sk_battle_bind(this.link.idle, memory.putText(name), answer ? c.host_func_address() : 0, index));
    functions.set(index, (address, values) => {
      const lent = new Link(runtime, address);
      lent.functions = functions;
      try {
        const result = answer?.(new BattleView(lent), ...values.map((it) => Number(it.numerator) / Number(it.denominator)));
        if (result === undefined) return result;
        const { numerator, denominator } = typeof result === "object" ? result : { numerator: result, denominator: 1 };
        return { numerator: BigInt(numerator), denominator: BigInt(denominator) };
      } finally {
        lent.handle.close();
      }
    });
  }

  restart(seed: Seed): void {
    this.link.run((battle) => {
      this.link.c.sk_battle_restart(battle, toSeed(seed));
      return 0;
    });
  }

  /** Changes the dice still to come, and nothing else. */
  reseed(seed: Seed): void {
    this.link.c.sk_battle_reseed(this.link.idle, toSeed(seed));
  }

  /** Sets the work allowed between one order and the next. */
  limit(steps: number): void {
    this.link.c.sk_battle_limit(this.link.idle, BigInt(steps));
  }

  /** Gives its memory back without waiting for the garbage collector. */
  free(): void {
    if (this.link.isRunning) throw new SkirmishError("error_argument", "a callback may not free its battle");
    this.#forecaster?.free();
    this.link.handle.close();
  }

  // ---- Copies and saves ----

  /** A copy, with the host funcs but not the listeners. A search saves time by passing an earlier copy to write over. */
  clone(into?: Battle): Battle {
    const { c, runtime, idle, program, functions } = this.link;
    if (into) {
      runtime.attempt(() => c.sk_battle_clone(into.link.idle, idle));
      return into;
    }
    const link = new Link(runtime, runtime.create((result) => c.sk_battle_copy(idle, result)), program);
    link.functions = new Map(functions);
    return new Battle(link);
  }

  /** Bytes that `restore` takes on any platform, for the same encounter of the same bytecode. */
  save(): Uint8Array {
    return this.#written(this.link.c.sk_battle_save, "a battle that has stopped on an error has no save");
  }

  restore(save: Uint8Array | ArrayBuffer): void {
    const { c, memory, runtime, idle } = this.link;
    const bytes = toBytes(save);
    runtime.attempt((error) => c.sk_battle_restore(idle, memory.putBytes(bytes), bytes.length, error));
  }

  /** A save by names, which `Program.resume` takes even after the script has been edited. */
  checkpoint(): Uint8Array {
    return this.#written(this.link.c.sk_battle_checkpoint, "a checkpoint is taken while an order or a decision is awaited");
  }

  // ---- Setting: before the first `advance`, or while an order is awaited ----

  setStat(unit: Reference, stat: Reference, value: Reference | boolean): void {
    const { link } = this;
    const given = link.index(this.kindOf("stat", stat), value);
    link.run((battle) => link.c.sk_unit_set_stat(battle, link.index("unit", unit), link.index("stat", stat), given), true);
  }

  /** Takes what `unit` gives. */
  setUnit(unit: Reference, fact: UnitFact, value: number | boolean, subject: Reference = 0): void {
    const { link } = this;
    link.run((battle) => link.c.sk_unit_set(battle, link.index("unit", unit), UnitFact.numberOf(fact),
      link.index(SUBJECTS[fact], subject), link.index(undefined, value)), true);
  }

  place(unit: Reference, { x, y }: Cell): void {
    const { link } = this;
    link.run((battle) => link.c.sk_unit_place(battle, link.index("unit", unit), int32(x), int32(y)), true);
  }

  setPile(unit: Reference, pile: Reference, subject: Reference, copies: number): void {
    const { link } = this;
    link.run((battle) => link.c.sk_pile_set(battle, link.index("unit", unit), link.index("pile", pile),
      link.index(this.kindOf("pile", pile), subject), int32(copies)), true);
  }

  setVariable(variable: Reference, value: Reference | boolean): void {
    const { link } = this;
    const given = link.index(this.kindOf("variable", variable), value);
    link.run((battle) => link.c.sk_variable_set(battle, link.index("variable", variable), given), true);
  }

  // ---- Orders, for the active unit, after "needs_order" ----

  /** All that are legal, but for skills with parameters. */
  orders(): LegalOrder[] {
    const { c, memory, idle } = this.link;
    return this.link.ask(() => memory.listed(Order.size, (address, room) => c.sk_orders(idle, address, room), (address) => {
      const { argumentCount, ...order } = memory.get(Order, address);
      order.arguments.length = argumentCount;
      return order;
    }));
  }

  /** Why the order would be refused, or null if it is legal. */
  check(order: OrderRequest): Refusal | null {
    return this.#submit(order, this.link.c.sk_order_check);
  }

  /** Carries the order out and gives null, or changes nothing and gives the reason. Call `advance` next. */
  give(order: OrderRequest): Refusal | null {
    return this.#submit(order, this.link.c.sk_order_give);
  }

  /** What the order is likely to do, over every way the dice can fall. With 0 the budget of states is the usual one. */
  forecast(order: OrderRequest, maxStates = 0): OrderForecast {
    void this.link.idle;
    const forecaster = (this.#forecaster ??= new Forecaster(this.link.runtime, this.link.handle));
    return this.link.ask(() => forecaster.workOut(this.#putOrder(order), maxStates));
  }

  /** Call `advance` next. */
  endTurn(): void {
    this.link.run(this.link.c.sk_end_turn);
  }

  // ---- Decisions, for the teams that you control ----

  /** While set, each `decide` stops the battle with "needs_decision". */
  askDecisions(ask = true): void {
    this.link.c.sk_battle_ask_decisions(this.link.idle, Number(ask));
  }

  /** While set, so does a turn that several units of one team could take. */
  askTurns(ask = true): void {
    this.link.c.sk_battle_ask_turns(this.link.idle, Number(ask));
  }

  /** The decision that is due, if any. */
  get decision(): (Decision & { options: { value: number; text: string }[] }) | null {
    const { c, memory, address } = this.link;
    const decision = memory.filled(Decision, (room) => c.sk_decision_get(address, room));
    const options = Array.from({ length: decision?.optionCount ?? 0 }, (_, index) =>
      ({ value: c.sk_decision_option(address, index), text: memory.text(c.sk_decision_text(address, index)) }));
    return decision && { ...decision, options };
  }

  /** Takes the option at that index. Call `advance` next. */
  decide(option: number): void {
    this.link.run((battle) => this.link.c.sk_decision_answer(battle, int32(option)));
  }

  // ---- Your own dice ----

  /** While set, each draw stops the battle with "needs_draw". */
  askDraws(ask = true): void {
    this.link.c.sk_battle_ask_draws(this.link.idle, Number(ask));
  }

  /** The draw that is due, if any. */
  get draw(): Draw | null {
    return this.link.memory.filled(Draw, (address) => this.link.c.sk_draw_get(this.link.address, address));
  }

  /** The last of the outcomes from this one on that all lead to the same thing. */
  lastAlike(outcome: number | bigint): bigint {
    return this.link.c.sk_draw_last_alike(this.link.address, BigInt(outcome));
  }

  /** Call `advance` next. */
  answer(outcome: number | bigint): void {
    this.link.run((battle) => this.link.c.sk_draw_answer(battle, BigInt(outcome)));
  }

  // ---- Shared ----

  #written(write: (battle: number, address: number, size: number) => number, otherwise: string): Uint8Array {
    const { memory, idle } = this.link;
    return this.link.ask(() => {
      const size = write(idle, 0, 0);
      if (size === 0) throw new SkirmishError("error_argument", otherwise);
      const address = memory.allocate(size);
      return memory.copy(address, write(idle, address, size));
    });
  }

  #putOrder(order: OrderRequest): number {
    return this.link.memory.put(Order, {
      kind: order.kind,
      subject: this.link.index(SUBJECTS[order.kind], order.subject ?? NONE),
      target: this.link.index("unit", order.target ?? NONE),
      x: order.x ?? NONE,
      y: order.y ?? NONE,
      argumentCount: order.arguments?.length ?? 0,
      arguments: [...(order.arguments ?? [])],
    });
  }

  #submit(order: OrderRequest, call: (battle: number, order: number, refusal: number) => number): Refusal | null {
    return this.link.memory.filled(Refusal, (refusal) =>
      Number(this.link.run((battle) => call(battle, this.#putOrder(order), refusal)) === "refused"));
  }
}
