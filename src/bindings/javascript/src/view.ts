import {
  BattleFact, Cell, CellFact, ItemFact, NONE, Outcome, SkillFact, Sort, UnitFact, ValueKind, type Fraction, type Place,
} from "./header.js";
import { SUBJECTS, type Link, type Reference } from "./link.js";
import { int32 } from "./memory.js";

/** All that can be read from a battle. */
export class BattleView {
  /** @internal */
  protected readonly link: Link;

  /** @internal */
  constructor(link: Link) {
    this.link = link;
  }

  // ---- Names ----

  /** Each name is at its index. */
  names(sort: Sort): string[] {
    const length = this.link.c.sk_name_count(this.link.address, Sort.numberOf(sort));
    return Array.from({ length }, (_, index) => this.name(sort, index));
  }

  /** "" for NONE. */
  name(sort: Sort, index: number): string {
    return this.link.memory.text(this.link.c.sk_name(...this.#named(sort, index)));
  }

  /** The index, or NONE. */
  find(sort: Sort, name: string): number {
    return this.link.find(sort, name);
  }

  /** What a stat, a pile or a variable holds. */
  kindOf(sort: Sort, which: Reference): ValueKind {
    return ValueKind.nameOf(this.link.c.sk_type_of(...this.#named(sort, which)));
  }

  /** A value as `say` would put it. */
  valueText(kind: ValueKind, value: number): string {
    return this.link.memory.text(this.link.c.sk_value_text(this.link.address, ValueKind.numberOf(kind), int32(value)));
  }

  // ---- Tooltips ----

  about(sort: Sort, which: Reference): string {
    return this.link.memory.text(this.link.c.sk_about(...this.#named(sort, which)));
  }

  /** Such as "Iron Axe". */
  displayName(sort: Sort, which: Reference): string {
    const { c, memory } = this.link;
    return memory.scoped(() => {
      const size = c.sk_display_name(...this.#named(sort, which), 0, 0) + 1;
      const text = memory.allocate(size);
      c.sk_display_name(...this.#named(sort, which), text, size);
      return memory.text(text);
    });
  }

  hasTag(sort: Sort, which: Reference, tag: Reference): boolean {
    return this.link.c.sk_has_tag(...this.#named(sort, which), this.link.index("tag", tag)) !== 0;
  }

  /** The value that it declares or inherits, if any. */
  declaredStat(sort: Sort, which: Reference, stat: Reference): number | null {
    const { c, memory } = this.link;
    return memory.scoped(() => {
      const value = memory.allocate(4);
      return c.sk_declared_stat(...this.#named(sort, which), this.link.index("stat", stat), value) ? memory.int32(value) : null;
    });
  }

  skill(skill: Reference, fact: SkillFact): number {
    return this.link.c.sk_skill_get(...this.#at("skill", skill), SkillFact.numberOf(fact));
  }

  parameters(skill: Reference): ValueKind[] {
    return Array.from({ length: this.skill(skill, "parameters") }, (_, index) =>
      ValueKind.nameOf(this.link.c.sk_skill_parameter(...this.#at("skill", skill), index)));
  }

  /** What the unit would pay now from a pool. */
  cost(unit: Reference, skill: Reference, pool: Reference, target: Reference = NONE): number {
    const { link } = this;
    return link.ask(() =>
      link.c.sk_skill_cost(...this.#casting(unit, skill), link.index("unit", target), link.index("stat", pool)));
  }

  item(item: Reference, fact: ItemFact): number {
    return this.link.c.sk_item_get(...this.#at("item", item), ItemFact.numberOf(fact));
  }

  // ---- The battle ----

  get outcome(): Outcome {
    return Outcome.nameOf(this.get("outcome"));
  }

  get(fact: BattleFact): number {
    return this.link.c.sk_battle_get(this.link.address, BattleFact.numberOf(fact));
  }

  /** The team that names its side. */
  side(team: Reference): number {
    return this.link.c.sk_team_side(...this.#at("team", team));
  }

  /** The units whose turns are still to come in this round. */
  turns(): number[] {
    return this.#units((address, room) => this.link.c.sk_turns(this.link.address, address, room));
  }

  variable(variable: Reference): number {
    return this.link.c.sk_variable_get(...this.#at("variable", variable));
  }

  /** In lowest terms, or null if it has not been recorded yet. */
  measure(measure: Reference): Fraction | null {
    const { c, memory } = this.link;
    return memory.scoped(() => {
      const pair = memory.allocate(16);
      if (!c.sk_measure_get(...this.#at("measure", measure), pair, pair + 8)) return null;
      return { numerator: memory.view.getBigInt64(pair, true), denominator: memory.view.getBigInt64(pair + 8, true) };
    });
  }

  /** Where in the script the battle stands, innermost first. */
  places(): Place[] {
    return this.link.places();
  }

  // ---- Units ----

  /** @param subject The item, status or skill, for a fact that is about one. */
  unit(unit: Reference, fact: UnitFact, subject: Reference = 0): number {
    return this.link.c.sk_unit_get(...this.#at("unit", unit), UnitFact.numberOf(fact), this.link.index(SUBJECTS[fact], subject));
  }

  /** With its modifiers. */
  stat(unit: Reference, stat: Reference): number {
    return this.link.ask(() => this.link.c.sk_unit_stat(...this.#at("unit", unit), this.link.index("stat", stat)));
  }

  /** Without them. */
  baseStat(unit: Reference, stat: Reference): number {
    return this.link.c.sk_unit_base(...this.#at("unit", unit), this.link.index("stat", stat));
  }

  /** How many copies of the subject are in a unit's pile. */
  pile(unit: Reference, pile: Reference, subject: Reference): number {
    const { link } = this;
    return link.c.sk_pile_get(...this.#at("unit", unit), link.index("pile", pile), link.index(this.kindOf("pile", pile), subject));
  }

  // ---- The board: all but `cell` may not be asked from a callback ----

  cell(x: number, y: number, fact: CellFact): number {
    return this.link.c.sk_cell_get(this.link.address, int32(x), int32(y), CellFact.numberOf(fact));
  }

  /** The other cells on which a move could end now. */
  reach(unit: Reference): Cell[] {
    return this.#cells((address, room) => this.link.c.sk_unit_reach(...this.#at("unit", unit), address, room));
  }

  /** The cells that a move would enter; none if it cannot end there. */
  path(unit: Reference, to: Cell): Cell[] {
    return this.#cells((address, room) =>
      this.link.c.sk_unit_path(...this.#at("unit", unit), int32(to.x), int32(to.y), address, room));
  }

  /** The units that the skill aims at and has in range, whatever it costs. */
  targets(unit: Reference, skill: Reference): number[] {
    return this.#units((address, room) => this.link.c.sk_skill_targets(...this.#casting(unit, skill), address, room));
  }

  cellsInRange(unit: Reference, skill: Reference): Cell[] {
    return this.#cells((address, room) => this.link.c.sk_skill_cells(...this.#casting(unit, skill), address, room));
  }

  /** NONE off the map. */
  distance(from: Cell, to: Cell): number {
    const { c, memory } = this.link;
    return this.link.ask((battle) => c.sk_distance(battle, memory.put(Cell, from), memory.put(Cell, to)));
  }

  inSight(from: Cell, to: Cell): boolean {
    const { c, memory } = this.link;
    return this.link.ask((battle) => c.sk_in_sight(battle, memory.put(Cell, from), memory.put(Cell, to))) !== 0;
  }

  // ---- The first arguments of the library's functions, and their lists ----

  #at(sort: Sort, which: Reference) {
    return [this.link.address, this.link.index(sort, which)] as const;
  }

  #named(sort: Sort, which: Reference) {
    return [this.link.address, Sort.numberOf(sort), this.link.index(sort, which)] as const;
  }

  #casting(unit: Reference, skill: Reference) {
    return [...this.#at("unit", unit), this.link.index("skill", skill)] as const;
  }

  #units(list: (address: number, room: number) => number): number[] {
    const { memory } = this.link;
    return this.link.ask(() => memory.listed(4, list, (address) => memory.int32(address)));
  }

  #cells(list: (address: number, room: number) => number): Cell[] {
    const { memory } = this.link;
    return this.link.ask(() => memory.listed(Cell.size, list, (address) => memory.get(Cell, address)));
  }
}
