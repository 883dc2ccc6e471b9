// Playing a team. The board is the replay of the game so far, with the cells and units that can be clicked marked on it.
import { byId, element, make, offerChoices, replaceButtons } from "./elements.js";
import { showPage } from "./frames.js";
import type { Cell, Offer, Position } from "./jobs.js";

/** What the script of the replay page declares. */
interface Replay extends Window {
  go(step: number): void;
  outline(cell: Cell): string;
  addShape(parent: Element, tag: string, attributes: Record<string, string>, text?: string): SVGElement;
  elementsOf(unit: number): (HTMLElement | SVGElement)[];
}

const LONGEST_STEP = 220;
const LONGEST_SHOW = 1500;
const STYLE = `
  #player, header:has(#verdict:empty) { display: none; }
  main { grid-template-columns: minmax(0, 1fr); gap: 10px; }
  #stage { display: contents; }
  #story { position: static; }
  #teams, #measures { order: 1; }
  #log { height: 7.5em; }
  main:has(#field[hidden]) #teams { order: 0; }
  #map, #map.large { max-height: 66vh; }
  .offered { fill: var(--accent); fill-opacity: 0.25; stroke: var(--accent); stroke-width: 0.025; cursor: pointer; }
  .offered:hover, .offered:focus { fill-opacity: 0.65; outline: none; }
  .token.target, .unit.target { cursor: pointer; }
  .token.target .ring { opacity: 1; stroke: var(--bad); stroke-width: 0.06; stroke-dasharray: 0.12 0.075; }
  .unit.target { outline: 2px dashed var(--bad); outline-offset: -2px; }`;

export class Game {
  moves: string[] = [];
  #step = 0;
  #timer = 0;
  /** False from a move until its result is showing, so that a double click is not two moves. */
  #isReady = false;

  constructor(readonly onMove: () => void) {
    const typed = byId("order", HTMLInputElement);
    element("typing").onsubmit = (event) => {
      event.preventDefault();
      if (typed.value.trim()) this.#give(typed.value.trim());
      typed.value = "";
    };
    element("auto").onclick = () => { this.#give("auto"); };
    element("undo").onclick = () => {
      this.moves.pop();
      this.#isReady = false;
      onMove();
    };
  }

  restart(): void {
    this.moves = [];
    this.#step = 0;
    this.#isReady = false;
  }

  #give(move: string): void {
    if (!this.#isReady) return;
    this.#isReady = false;
    this.moves.push(move);
    this.onMove();
  }

  async show({ teams, team, made = 0, offers, unit }: Position, page: string): Promise<void> {
    this.moves.length = Math.min(made, this.moves.length);
    offerChoices(byId("team", HTMLSelectElement), teams, team ?? "");
    clearInterval(this.#timer);
    const replay = (await showPage("The board", page, STYLE)) as Replay;
    replay.document.onkeydown = null;
    this.#isReady = unit !== undefined;
    for (const id of ["auto", "order"]) element(id).toggleAttribute("disabled", !this.#isReady);
    element("undo").toggleAttribute("disabled", made === 0);
    element("moves").replaceChildren(...offers.map(({ move, label }) => new Option(label, move)));
    const aims = [...new Set(offers.flatMap(({ aim }) => aim ?? []))];
    const mark = this.#marker(replay, offers, (target) => { list(undefined, target); });
    const list = (aim?: string, target?: number, isWhole = false) => {
      const listed = offers.filter((offer) => !offer.aim && (target === undefined || offer.target === target));
      const shown = listed.filter(({ seldom }) => !seldom || isWhole || target !== undefined);
      const more = make("button", { onclick: () => { list(aim, undefined, true); } }, "More…");
      mark(aim);
      const hint = aim ? "click a marked cell, or choose an order." : "choose an order.";
      element("prompt").replaceChildren(...(unit ? [make("b", {}, unit), `: ${hint}`] : ["The fight is over."]));
      replaceButtons(element("offers"), [
        ...aims.map((each) => make("button", { ariaPressed: String(each === aim), onclick: () => { list(each); } }, `${each}…`)),
        ...shown.map(({ move, label, forecast = "" }) =>
          make("button", { onclick: () => { this.#give(move); } }, label ?? move, make("small", {}, forecast.trim()))),
        ...(shown.length < listed.length || target !== undefined ? [more] : []),
      ]);
    };
    list(aims.find((aim) => aim.startsWith("move")));
    this.#catchUp(replay);
  }

  /** Returns a function that marks the cells of one aim. A unit that several orders could go to is left to `narrow`. */
  #marker(replay: Replay, offers: readonly Offer[], narrow: (target: number) => void): (aim?: string) => void {
    for (const target of new Set(offers.flatMap((offer) => (offer.seldom ? [] : offer.target ?? [])))) {
      const [first, second] = offers.filter((offer) => offer.target === target);
      for (const part of replay.elementsOf(target)) {
        part.classList.add("target");
        part.onclick = () => { if (first && !second) this.#give(first.move); else narrow(target); };
      }
    }
    const map = replay.document.getElementById("map");
    if (!map) return () => undefined;
    const layer = replay.addShape(map, "g", {});
    return (aim) => {
      layer.replaceChildren();
      for (const { cell, move } of offers.filter((offer) => offer.aim === aim)) {
        if (!cell) continue;
        const shape = replay.addShape(layer, "path", { class: "offered", d: replay.outline(cell), role: "button", tabindex: "0" });
        replay.addShape(shape, "title", {}, move);
        shape.onclick = () => { this.#give(move); };
        shape.onkeydown = ({ key }) => { if (key === "Enter") this.#give(move); };
      }
    };
  }

  /** Runs quickly through what has happened since the last move. */
  #catchUp(replay: Replay): void {
    const last = Number(replay.document.getElementById("position")?.getAttribute("max"));
    let step = matchMedia("(prefers-reduced-motion)").matches ? last : Math.min(this.#step, last);
    this.#step = last;
    const go = () => {
      replay.go(step);
      const line = replay.document.querySelector<HTMLElement>("#log .current");
      line?.parentElement?.scrollTo(0, line.offsetTop + line.offsetHeight - line.parentElement.clientHeight);
    };
    go();
    this.#timer = setInterval(() => {
      if (step++ < last && !replay.closed) go();
      else clearInterval(this.#timer);
    }, Math.min(LONGEST_STEP, LONGEST_SHOW / (last - step + 1)));
  }
}
