// Moves text, bytes and C structures in and out of a WebAssembly module's memory.

/** A C enum, whose members are strings here. */
export class Enumeration<Name extends string> {
  readonly #names = new Map<number, Name>();

  constructor(readonly title: string, readonly values: Readonly<Record<Name, number>>) {
    for (const name in values) this.#names.set(values[name], name);
  }

  nameOf(value: number): Name {
    return this.#names.get(value) as Name;
  }

  numberOf(name: Name): number {
    if (Object.hasOwn(this.values, name)) return this.values[name];
    throw new TypeError(`"${name}" is no ${this.title}: use one of ${Object.keys(this.values).join(", ")}`);
  }
}

type Scalar = "bool" | "int32" | "uint32" | "int64" | "rounded" | "double" | "text" | "line" | "characters";
type Format = Scalar | Enumeration<string> | Structure<object>;
type Field = readonly [name: string, offset: number, format: Format, length: number, stride: number];

/** How a C structure is laid out. `Value` is what it reads as. */
export class Structure<Value extends object> {
  declare readonly value?: Value;
  constructor(readonly size: number, readonly fields: readonly Field[]) {}
}

/** WebAssembly would quietly turn anything else into some other number. */
export function int32(value: number): number {
  if (value === (value | 0)) return value;
  throw new RangeError(`${String(value)} is not a whole number that fits 32 bits`);
}

export interface Heap {
  buffer(): ArrayBufferLike;
  malloc(size: number): number;
  free(address: number): void;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Memory {
  readonly #heap: Heap;
  readonly #temporaries: number[] = [];
  #bytes = new Uint8Array<ArrayBufferLike>(new ArrayBuffer(0));
  #view = new DataView(this.#bytes.buffer);

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** Growing the memory empties every view of it. */
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.#heap.buffer());
      this.#view = new DataView(this.#bytes.buffer);
    }
    return this.#bytes;
  }

  get view(): DataView {
    void this.bytes;
    return this.#view;
  }

  /** Frees whatever `work` allocates. */
  scoped<Result>(work: () => Result): Result {
    const kept = this.#temporaries.length;
    try {
      return work();
    } finally {
      for (const address of this.#temporaries.splice(kept)) this.#heap.free(address);
    }
  }

  /** Zeroed, and only inside `scoped`. */
  allocate(size: number): number {
    const address = this.#heap.malloc(size || 1) >>> 0;
    if (!address) throw new RangeError("out of memory");
    this.#temporaries.push(address);
    this.bytes.fill(0, address, address + size);
    return address;
  }

  putBytes(bytes: Uint8Array): number {
    const address = this.allocate(bytes.length + 1);
    this.bytes.set(bytes, address);
    return address;
  }

  putText(text: string | undefined): number {
    return text === undefined ? 0 : this.putBytes(encoder.encode(text));
  }

  /** An array of strings that ends with NULL. */
  putTexts(texts: readonly string[]): number {
    const address = this.allocate(4 * texts.length + 4);
    texts.forEach((text, index) => {
      this.#write(address + 4 * index, "text", text);
    });
    return address;
  }

  /** What is left out is zero. */
  put<Value extends object>(structure: Structure<Value>, value: Partial<Value>): number {
    const address = this.allocate(structure.size);
    this.set(structure, address, value);
    return address;
  }

  set<Value extends object>(structure: Structure<Value>, address: number, value: Partial<Value>): void {
    this.#write(address, structure, value);
  }

  int32(address: number): number {
    return this.view.getInt32(address, true);
  }

  pointer(address: number): number {
    return this.view.getUint32(address, true);
  }

  copy(address: number, size: number): Uint8Array {
    return this.bytes.slice(address, address + size);
  }

  /** NULL reads as "". */
  text(address: number, orUntil = 0): string {
    const bytes = this.bytes;
    let end = address;
    while (address && bytes[end] && bytes[end] !== orUntil) end++;
    return end === address ? "" : decoder.decode(bytes.subarray(address, end));
  }

  get<Value extends object>(structure: Structure<Value>, address: number): Value {
    const value: Record<string, unknown> = {};
    for (const [name, offset, format, length, stride] of structure.fields) {
      value[name] =
        length && format !== "characters"
          ? Array.from({ length }, (_, index) => this.#read(address + offset + index * stride, format))
          : this.#read(address + offset, format);
    }
    return value as Value;
  }

  /** The structure that `fill` writes, or null if it returns false. */
  filled<Value extends object>(structure: Structure<Value>, fill: (address: number) => number): Value | null {
    return this.scoped(() => {
      const address = this.allocate(structure.size);
      return fill(address) ? this.get(structure, address) : null;
    });
  }

  /** For a function that returns how many there are, and writes as many as there is room for. */
  listed<Item>(size: number, list: (address: number, capacity: number) => number, read: (address: number) => Item): Item[] {
    return this.scoped(() => {
      const length = Math.max(list(0, 0), 0);
      const address = this.allocate(length * size);
      list(address, length);
      return Array.from({ length }, (_, index) => read(address + index * size));
    });
  }

  #read(address: number, format: Format): unknown {
    const view = this.view;
    switch (format) {
      case "bool": return view.getUint8(address) !== 0;
      case "int32": return view.getInt32(address, true);
      case "uint32": return view.getUint32(address, true);
      case "int64": return view.getBigInt64(address, true);
      case "rounded": return view.getInt32(address + 4, true) * 2 ** 32 + view.getUint32(address, true);
      case "double": return view.getFloat64(address, true);
      case "text": return this.text(this.pointer(address));
      case "line": return this.text(this.pointer(address), 10);
      case "characters": return this.text(address);
      default: return format instanceof Structure ? this.get(format, address) : format.nameOf(view.getInt32(address, true));
    }
  }

  #write(address: number, format: Format, value: unknown): void {
    if (value === undefined) return;
    if (format instanceof Structure) {
      for (const [name, offset, inner, length, stride] of format.fields) {
        const given = (value as Record<string, unknown>)[name];
        const items = (length ? (given ?? []) : [given]) as unknown[];
        if (items.length > (length || 1)) throw new RangeError(`${name} holds at most ${String(length)} values`);
        items.forEach((item, index) => {
          this.#write(address + offset + index * stride, inner, item);
        });
      }
    } else if (format === "int64") {
      this.view.setBigInt64(address, BigInt(value as number | bigint), true);
    } else if (format === "bool") {
      this.view.setUint8(address, Number(value));
    } else {
      const word =
        format instanceof Enumeration ? format.numberOf(value as string)
        : format === "text" ? this.putText(value as string)
        : int32(value as number);
      this.view.setInt32(address, word, true);
    }
  }
}
