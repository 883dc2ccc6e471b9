// The worker: it answers each call from remote.ts, in the order they come.
import * as jobs from "./jobs.js";
import * as language from "./language.js";

const calls = { ...jobs, ...language };
export type Calls = typeof calls;
export interface Call { name: keyof Calls; values: unknown[] }
export type Reply = { value: unknown } | { error: string };

let queue = Promise.resolve();
onmessage = ({ data: { name, values } }: MessageEvent<Call>) => {
  queue = queue.then(() => (calls[name] as (...given: unknown[]) => unknown)(...values))
    .then((value): Reply => ({ value }), (error: unknown) => ({ error: error instanceof Error ? error.message : String(error) }))
    .then((reply) => { postMessage(reply); });
};
