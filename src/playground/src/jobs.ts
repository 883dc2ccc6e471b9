// In the worker: the command line, and the functions of exports.c.
import { onEngineStack } from "../skirmish/machine.js";
import { start } from "../skirmish/tools.js";
import type { Project } from "./project.js";

export { command } from "../skirmish/tools.js";

export interface Cell { x: number; y: number }

/** An order or a decision. `move` is what would be typed for it, and `aim` the part of that before its cell. */
export interface Offer {
  move: string;
  label?: string;
  forecast?: string;
  target?: number;
  aim?: string;
  cell?: Cell;
  /** Legal in nearly every turn, and wanted in few. */
  seldom?: boolean;
}

export interface Position {
  errors: string;
  teams: string[];
  team?: string | null;
  /** How many of the moves were legal. */
  made?: number;
  /** The replay so far. */
  page?: string;
  /** Who is to play, unless it is over. */
  unit?: string;
  offers: Offer[];
}

async function callOnce({ files, main }: Project, name: string, ...values: (string | number)[]): Promise<unknown> {
  const machine = await start(files);
  const given = [main, ...values];
  return JSON.parse(onEngineStack(() => machine.ccall(name, "string", given.map((value) => typeof value), given)));
}

/** With no encounters listed, it does not compile. */
export async function survey(project: Project) {
  return (await callOnce(project, "playground_encounters")) as { encounters?: string[]; errors: string };
}

export async function game(project: Project, team: string, seed: number, moves: readonly string[]) {
  return (await callOnce(project, "playground_game", project.encounter ?? "", team, seed, moves.join("\n"))) as Position;
}
