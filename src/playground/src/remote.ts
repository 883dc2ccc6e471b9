// Calls to a worker, which can be stopped at any time.
import type { Call, Calls, Reply } from "./worker.js";

/** What a call fails with when it is no longer wanted. */
export class Stopped extends Error {}

export class Remote {
  #worker: Worker | undefined;
  #waiting: { resolve(value: unknown): void; reject(error: Error): void }[] = [];

  call<Name extends keyof Calls>(name: Name, ...values: Parameters<Calls[Name]>): ReturnType<Calls[Name]> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      (this.#worker ??= this.#start()).postMessage({ name, values } satisfies Call);
    }) as ReturnType<Calls[Name]>;
  }

  get isBusy(): boolean {
    return this.#waiting.length > 0;
  }

  stop(reason: Error = new Stopped()): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const waiter of this.#waiting.splice(0)) waiter.reject(reason);
  }

  #start(): Worker {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("error" in data) this.#waiting.shift()?.reject(new Error(data.error));
      else this.#waiting.shift()?.resolve(data.value);
    };
    worker.onerror = () => { this.stop(new Error("The compiler could not be loaded.")); };
    return worker;
  }
}
