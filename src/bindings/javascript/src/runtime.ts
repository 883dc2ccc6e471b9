// The one instance of libskirmish, and the lifetime of what it allocates.
import { SkirmishError } from "./error.js";
import { BattleEvent, ErrorText, Fraction, Status, type Functions } from "./header.js";
import { Memory } from "./memory.js";
import { lazily } from "./webassembly.js";

export interface Exports extends Functions {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(address: number): void;
  listener_address(): number;
  host_func_address(): number;
}

/** Whoever answers the library's calls while a battle runs. */
export interface Host {
  hear(event: BattleEvent): void;
  answer(index: number, battle: number, values: Fraction[]): Fraction | undefined;
}

export class Runtime {
  readonly memory: Memory;
  host: Host | undefined;

  constructor(readonly c: Exports) {
    this.memory = new Memory({
      buffer: () => c.memory.buffer,
      malloc: (size) => c.malloc(size),
      free: (address) => { c.free(address); },
    });
    c._initialize();
  }

  /** Throws unless the call succeeds. It is given room for an sk_error, and what it allocates is freed. */
  attempt(call: (error: number) => number): void {
    this.memory.scoped(() => {
      const error = this.memory.allocate(ErrorText.size);
      const status = call(error);
      if (Status.nameOf(status) === "ok") return;
      const message = this.memory.text(error) || this.memory.text(this.c.sk_status_text(status));
      throw new SkirmishError(Status.nameOf(status), message);
    });
  }

  /** Likewise, for a call that hands back a new object. */
  create(call: (result: number, error: number) => number): number {
    return this.memory.scoped(() => {
      const result = this.memory.allocate(4);
      this.attempt((error) => call(result, error));
      return this.memory.pointer(result);
    });
  }
}

export const loadRuntime = lazily(new URL("./runtime.wasm", import.meta.url), async (module) => {
  const env = {
    emscripten_notify_memory_growth: () => undefined,
    on_event(_context: number, _battle: number, event: number) {
      runtime.host?.hear(runtime.memory.get(BattleEvent, event));
    },
    on_host_func(index: number, battle: number, first: number, length: number, result: number) {
      const values = Array.from({ length }, (_, i) => runtime.memory.get(Fraction, first + i * Fraction.size));
      const answer = runtime.host?.answer(index, battle, values);
      if (answer) runtime.memory.set(Fraction, result, answer);
      return answer !== undefined;
    },
  };
  const { exports } = await WebAssembly.instantiate(module, { env });
  const runtime: Runtime = new Runtime(exports as unknown as Exports);
  return runtime;
});

/** An object in the module's memory. It goes once it is closed and nothing that was made from it remains. */
export class Handle {
  static readonly #forgotten = new FinalizationRegistry<Handle>((handle) => { handle.close(); });
  readonly #address: number;
  readonly #free: (address: number) => void;
  readonly #parent: Handle | undefined;
  #users = 1;
  #isOpen = true;

  /** It is closed when `owner` is collected, so `free` must not refer to that. */
  constructor(owner: object, address: number, free: (address: number) => void, parent?: Handle) {
    this.#address = address;
    this.#free = free;
    this.#parent = parent;
    if (parent) parent.#users++;
    Handle.#forgotten.register(owner, this, this);
  }

  get address(): number {
    if (!this.#isOpen) throw new SkirmishError("error_argument", "it has been freed");
    return this.#address;
  }

  /** Its parent's address, which stays good for as long as its own. */
  get parentAddress(): number {
    return this.address && this.#parent ? this.#parent.#address : 0;
  }

  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    Handle.#forgotten.unregister(this);
    this.#release();
  }

  #release(): void {
    if (--this.#users > 0) return;
    this.#free(this.#address);
    if (this.#parent) this.#parent.#release();
  }
}

export function toBytes(data: Uint8Array | ArrayBuffer): Uint8Array {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new TypeError("expected a Uint8Array or an ArrayBuffer");
}

/** From 0 to 2^64 - 1. */
export type Seed = number | bigint;

export function toSeed(seed: Seed): bigint {
  const whole = BigInt(seed);
  if (whole !== BigInt.asUintN(64, whole)) throw new RangeError("a seed is a whole number from 0 to 2^64 - 1");
  return whole;
}
