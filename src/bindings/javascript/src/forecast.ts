import { Status, UnitForecast } from "./header.js";
import { Handle, type Runtime } from "./runtime.js";

export type OrderForecast =
  /** `units` is by index, and is of the outcomes in which the script does not go wrong. */
  | { status: "ok"; units: UnitForecast[]; errorChance: number }
  /** The order is not legal, or working it out would pass the budget. */
  | { status: "refused" | "error_limit" };

/** What a battle keeps from one forecast to the next. */
export class Forecaster {
  readonly #runtime: Runtime;
  readonly #handle: Handle;

  constructor(runtime: Runtime, battle: Handle) {
    const address = runtime.create((result) => runtime.c.sk_forecast_new(battle.address, result));
    this.#runtime = runtime;
    this.#handle = new Handle(this, address, runtime.c.sk_forecast_free, battle);
  }

  workOut(order: number, maxStates: number): OrderForecast {
    const { c, memory } = this.#runtime;
    const forecast = this.#handle.address;
    const code = c.sk_forecast_order(forecast, this.#handle.parentAddress, order, BigInt(maxStates));
    const status = Status.nameOf(code);
    if (status === "refused" || status === "error_limit") return { status };
    this.#runtime.attempt(() => code);
    const units = [];
    for (let unit; (unit = c.sk_forecast_unit(forecast, units.length)); ) units.push(memory.get(UnitForecast, unit));
    return { status: "ok", units, errorChance: c.sk_forecast_error(forecast) };
  }

  free(): void {
    this.#handle.close();
  }
}
