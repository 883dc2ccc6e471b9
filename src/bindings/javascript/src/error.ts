import type { Place, Status } from "./header.js";

/** A call that the library could not carry out, or a script that went wrong. */
export class SkirmishError extends Error {
  override name = "SkirmishError";

  /** @param places Where a script stood, innermost first. Stripped bytecode has none. */
  constructor(readonly status: Status, message: string, readonly places: readonly Place[] = []) {
    super(message);
  }
}
