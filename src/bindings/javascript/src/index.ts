// The runtime: loads bytecode and plays its encounters. The compiler and the analyses are in tools.ts.
export { Battle, type HostFunction, type LegalOrder, type OrderRequest } from "./battle.js";
export { SkirmishError } from "./error.js";
export type { OrderForecast } from "./forecast.js";
export { NONE } from "./header.js";
export type * from "./header.js";
export type { Listener, Reference } from "./link.js";
export { Program, reasonText, version } from "./program.js";
export type { Seed } from "./runtime.js";
export { Setup } from "./setup.js";
export { BattleView } from "./view.js";
