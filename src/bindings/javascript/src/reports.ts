// The shape of what `skirmish odds --json` and `skirmish sim --json` print.

/** Its 95% interval comes with each figure of a simulation. */
export type Interval = [low: number, high: number];

/** `Figure` is a number, or under `exact` a fraction such as "3/8". */
export interface Spread<Figure = number> {
  mean: Figure | null;
  mean_interval?: Interval | null;
  distribution: { value: number; fraction?: string; up_to?: number; probability: Figure; probability_interval?: Interval }[];
}

export interface Outcomes<Figure = number> {
  wins: Record<string, Figure>;
  draw: Figure;
  timeout: Figure;
}

export interface ScriptError<Figure = number> {
  message: string;
  file?: string;
  line?: number;
  column?: number;
  probability: Figure;
  seed?: number | string;
}

export interface OddsReport<Figure = number> {
  encounter: string;
  /** Absent if nothing is fought. */
  outcome?: Outcomes<Figure>;
  rounds: Spread<Figure>;
  units: { name: string; team: string; survival: Figure; hp: Spread<Figure> }[];
  measures: Record<string, Spread<Figure>>;
  errors: ScriptError<Figure>[];
}

type UnitFigure = "hp" | "damage_dealt" | "damage_taken" | "healing_given" | "healing_received";

export interface SimReport extends Omit<OddsReport, "outcome" | "units"> {
  runs: number;
  seed: number | string;
  outcome?: Outcomes & { wins_interval: Record<string, Interval>; draw_interval: Interval; timeout_interval: Interval };
  units: ({ name: string; team: string; survival: number; survival_interval: Interval } &
    Record<UnitFigure, Omit<Spread, "distribution">>)[];
  skills: {
    name: string;
    casts: number;
    successes: number;
    success_rate: number | null;
    damage: number;
    refusals: Record<string, number>;
  }[];
  never_cast: { name: string; reason: string | null }[];
}
