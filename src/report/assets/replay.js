// Plays back the steps that replay.c recorded. A script's text only ever becomes a text node, never markup.
"use strict";

/**
 * @typedef {[string, string]} Phrase its classes and its text
 * @typedef {{name: string, team: string, hp: number, max_hp: number, x: number, y: number, wields: ?string,
 *   pools: Record<string, {value: number, max: number}>,
 *   statuses: Record<string, {stacks: number, turns: ?number}>, benched?: boolean,
 *   piles?: Record<string, Record<string, number>>}} Unit
 * @typedef {{x: number, y: number}} Cell
 * @typedef {[number, number, number]} Laying a cell's x and y, and its new terrain
 * @typedef {[number, Unit | undefined]} Change a unit's index and its new state
 * @typedef {{kind: string, round: number, depth: number, opens: boolean, active: number, unit: number, other: number,
 *   amount: number, phrases: Phrase[], changes: Change[], laid?: Laying[], cell?: Cell}} Step
 * @typedef {{name: string, symbol: string, solid: boolean}} Terrain
 * @typedef {{width: number, height: number, terrains: Terrain[], cells: number[][], grid?: string}} Field
 * @typedef {{encounter: string, command: string, teams: string[], units: Unit[], map: ?Field, labels: string[],
 *   colours: number[], verdict: Phrase[], measures: [string, string][], steps: Step[]}} Battle
 */

const STEP_MILLISECONDS = 800;
const LOG_WINDOW = 1000;
const DEEPEST_INDENT = 16;
const LARGEST_LABELLED_MAP = 40;
const CELL_PIXELS = 84;
const HEX_RADIUS = 1 / Math.sqrt(3);
const HEADINGS = ["start", "round", "fight_end", "end"];
const AIMED_BY_UNIT = ["cast", "combat", "counter", "use", "trade", "redirect", "collide"];
const AIMED_BY_OTHER = ["damage", "heal", "apply", "push", "revive", "summon", "place", "hasten"];
/** @type {[RegExp, string][]} */
const TERRAIN_TINTS = [
  [/forest|wood|tree|grass|bush|thicket/, "#3f9b4b"],
  [/water|river|sea|lake|ford|ice/, "#3d8fe0"],
  [/lava|fire|flame|ember/, "#ee5a2a"],
  [/sand|hill|mud|road|bridge|swamp/, "#b58a3c"],
];
const SPARE_TINTS = ["#8a6fd6", "#d6a91e", "#2aa9a0", "#d2679a"];

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Battle} */
const battle = JSON.parse(byId("battle").textContent ?? "");
/** @type {Step[]} */
const steps = [
  {
    kind: "start", round: 0, depth: 0, opens: false, active: -1, unit: -1, other: -1, amount: 0, changes: [],
    phrases: [["muted", "The encounter begins."]],
  },
  ...battle.steps,
];
const last = steps.length - 1;
const slider = /** @type {HTMLInputElement} */ (byId("position"));

/** @type {(Unit | undefined)[]} The units after step `position`. One that is yet to be summoned is undefined. */
const units = [...battle.units];
/** @type {Change[][]} For each step that has been taken, the changes that take it back. */
const undoing = [];
/** @type {Laying[][]} The same for the ground. */
const unlaying = [];
const isHex = battle.map?.grid === "hex";
/** @type {Element[][]} For each unit, its row and its token. */
let unitElements = [];
let groundChanged = true;
let position = 0;
let logStart = -1;
let timer = 0;

// ---- Building blocks ----

/** @param {Element} parent @param {string} tag @param {string} classes @param {string} text */
function add(parent, tag, classes = "", text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.className = classes;
  child.textContent = text;
  return child;
}

/** @param {Element} parent @param {string} tag @param {Record<string, string | number>} attributes */
function addShape(parent, tag, attributes, text = "") {
  const child = /** @type {SVGElement} */ (document.createElementNS(byId("map").namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, String(value));
  child.textContent = text;
  return parent.appendChild(child);
}

// A cell is one unit wide, and browsers round fonts that small, so text is set in hundredths of a cell.
/** @param {Element} parent @param {string} classes @param {number} x @param {number} y @param {string} text */
function addText(parent, classes, x, y, text) {
  addShape(parent, "text", { class: classes, transform: `translate(${x} ${y}) scale(0.01)` }, text);
}

/** @param {Element} parent @param {Phrase[]} phrases */
function write(parent, phrases) {
  parent.replaceChildren();
  for (const [classes, text] of phrases) add(parent, "span", classes, text);
}

/** @param {string | undefined} team */
const teamClass = (team) => `team-${battle.colours[battle.teams.indexOf(team ?? "")]}`;
/** @param {Unit} unit */
const healthShare = (unit) => Math.max(0, Math.min(1, unit.hp / Math.max(1, unit.max_hp)));
/** @param {number} share */
const healthColour = (share) => `var(--${share >= 0.5 ? "good" : share >= 0.2 ? "warning" : "bad"})`;

// Returns what takes it back.
/** @param {Laying[]} layings @returns {Laying[]} */
function lay(layings = []) {
  const cells = battle.map?.cells ?? [];
  groundChanged ||= layings.length > 0;
  return layings.map(([x, y, terrain]) => {
    const before = cells[y][x];
    cells[y][x] = terrain;
    return /** @type {Laying} */ ([x, y, before]);
  }).reverse();
}

// Moves `units` and the ground to just after a step, without drawing.
/** @param {number} target */
function wind(target) {
  while (position < target) {
    const changes = steps[++position].changes;
    undoing[position] = changes.map(([index]) => [index, units[index]]);
    for (const [index, unit] of changes) units[index] = unit;
    unlaying[position] = lay(steps[position].laid);
  }
  for (; position > target; position--) {
    for (const [index, unit] of undoing[position]) units[index] = unit;
    lay(unlaying[position]);
  }
}

// ---- The map ----

/** @param {Terrain} terrain @param {number} index */
function terrainColour(terrain, index) {
  if (terrain.symbol === "." && !terrain.solid) return "var(--wash)";
  const named = TERRAIN_TINTS.find(([pattern]) => pattern.test(terrain.name));
  const tint = named ? named[1] : terrain.solid ? "var(--muted)" : SPARE_TINTS[index % SPARE_TINTS.length];
  return `color-mix(in srgb, ${tint} ${terrain.solid ? 80 : 35}%, var(--wash))`;
}

/** @param {Cell} cell */
const centre = ({ x, y }) =>
  isHex ? { x: x + 0.5 + (y % 2) / 2, y: (1 + 1.5 * y) * HEX_RADIUS } : { x: x + 0.5, y: y + 0.5 };

/** @param {Cell} cell */
function outline(cell) {
  if (!isHex) return `M${cell.x} ${cell.y}h1v1h-1z`;
  const { x, y } = centre(cell);
  const [top, side, half] = [y - HEX_RADIUS, HEX_RADIUS, HEX_RADIUS / 2].map((length) => length.toFixed(3));
  return `M${x} ${top}l.5 ${half}v${side}l-.5 ${half}l-.5 -${half}v-${side}z`;
}

/** @param {Field} field */
function frameMap({ width, height, terrains }) {
  const map = byId("map");
  const [across, down] = isHex ? [width + 1, (0.5 + 1.5 * height) * HEX_RADIUS + 0.5] : [width + 0.5, height + 0.5];
  map.setAttribute("viewBox", `-0.4 -0.4 ${across} ${down}`);
  map.style.maxWidth = `${across * CELL_PIXELS}px`;
  map.classList.toggle("large", height > LARGEST_LABELLED_MAP / 2);
  terrains.forEach((terrain, index) => {
    const entry = add(byId("legend"), "li");
    add(entry, "i").style.background = terrainColour(terrain, index);
    entry.append(terrain.name);
  });
  byId("legend").hidden = terrains.length < 2;
}

/** @param {Element} layer @param {Field} field */
function drawGround(layer, { width, height, terrains, cells }) {
  layer.replaceChildren();
  groundChanged = false;
  const outlines = terrains.map(() => "");
  cells.forEach((row, y) => row.forEach((terrain, x) => (outlines[terrain] += outline({ x, y }))));
  terrains.forEach((terrain, index) => {
    const style = `fill: ${terrainColour(terrain, index)}`;
    addShape(addShape(layer, "path", { d: outlines[index], style }), "title", {}, terrain.name);
  });
  if (Math.max(width, height) > LARGEST_LABELLED_MAP) return;
  addShape(layer, "path", { class: "grid", d: outlines.join("") });
  cells[0].forEach((_, x) => addText(layer, "axis", x + 0.5, -0.22, String(x)));
  cells.forEach((row, y) => {
    addText(layer, "axis", -0.22, centre({ x: 0, y }).y, String(y));
    row.map((index) => terrains[index]).forEach(({ symbol, solid }, x) => {
      const middle = centre({ x, y });
      if (symbol !== "." && !solid) addText(layer, "symbol", middle.x, middle.y, symbol);
    });
  });
}

/** @param {Element} layer @param {Unit} unit @param {string} label */
function makeToken(layer, unit, label) {
  const token = addShape(layer, "g", { class: `token ${teamClass(unit.team)}` });
  const title = addShape(token, "title", {});
  addShape(token, "circle", { class: "ring", cy: -0.06, r: 0.375 });
  addShape(token, "circle", { class: "body", cy: -0.06, r: 0.31 });
  addText(token, label.length > 2 ? "long" : "", 0, -0.06, label);
  const bar = { x: -0.34, y: 0.35, width: 0.68, height: 0.08, rx: 0.04 };
  addShape(token, "rect", { class: "track", ...bar });
  const life = addShape(token, "rect", { class: "life", ...bar });
  const marker = addShape(token, "circle", { class: "marker", cx: 0.25, cy: -0.3, r: 0.09 });
  /** @param {Unit} now */
  const redraw = (now) => {
    const statuses = Object.keys(now.statuses);
    const { x, y } = centre(now);
    if (!now.benched) token.style.transform = `translate(${x}px, ${y}px)`;
    token.style.setProperty("--team", `var(--${teamClass(now.team)})`);
    title.textContent = [`${now.name}: ${now.hp}/${now.max_hp} hp`, ...statuses].join(", ");
    life.setAttribute("width", String(bar.width * healthShare(now)));
    marker.style.display = statuses.length > 0 && now.hp > 0 ? "" : "none";
  };
  return { element: token, redraw };
}

/** @param {Element} layer @param {Unit} unit @param {Cell & {benched?: boolean}} goal */
function drawArrow(layer, unit, goal) {
  const [from, to] = [centre(unit), centre(goal)];
  const [across, down] = [to.x - from.x, to.y - from.y];
  const tip = Math.hypot(across, down) - 0.38;
  if (tip < 0 || unit.benched || goal.benched) return;
  addShape(layer, "path", {
    class: `arrow ${teamClass(unit.team)}`,
    transform: `translate(${from.x} ${from.y - 0.06}) rotate(${(Math.atan2(down, across) * 180) / Math.PI})`,
    d: `M0.36 0H${tip}l-0.13 -0.08v0.16l0.13 -0.08`,
  });
}

/** @param {Element} layer @param {Step} step */
function drawEffects(layer, step) {
  const [unit, other] = [units[step.unit], units[step.other]];
  layer.replaceChildren();
  if (!unit || !battle.map) return;
  if (step.cell) {
    addShape(layer, "path", { class: `aimed ${teamClass(unit.team)}`, d: outline(step.cell) });
    drawArrow(layer, unit, step.cell);
  }
  if (other && AIMED_BY_UNIT.includes(step.kind)) drawArrow(layer, unit, other);
  if (other && AIMED_BY_OTHER.includes(step.kind)) drawArrow(layer, other, unit);
  if (step.kind !== "damage" && step.kind !== "heal") return;
  const [tone, sign] = step.kind === "damage" ? ["bad", "−"] : ["good", "+"];
  addText(layer, `change ${tone}`, centre(unit).x, centre(unit).y - 0.56, sign + step.amount);
}

// ---- The teams ----

/** @param {Element} parent @param {Unit} unit @param {string} label */
function makeRow(parent, unit, label) {
  const row = add(parent, "div", "unit");
  add(row, "div", "badge", label);
  const facts = add(row, "div", "facts");
  add(facts, "span", "called", unit.name);
  const [wields, hp] = [add(facts, "span", "wields"), add(facts, "span", "hp")];
  const life = add(add(row, "div", "bar"), "div");
  const chips = add(row, "div", "chips");
  /** @param {Unit} now */
  const redraw = (now) => {
    wields.textContent = now.wields;
    hp.textContent = `${now.hp}/${now.max_hp}`;
    life.style.width = `${100 * healthShare(now)}%`;
    chips.replaceChildren();
    if (now.benched) add(chips, "span", "muted", "on the bench");
    for (const [name, contents] of Object.entries(now.piles ?? {})) {
      const entries = Object.entries(contents);
      const total = entries.reduce((sum, [, copies]) => sum + copies, 0);
      const list = entries.map(([card, copies]) => `${copies} ${card}`).join(", ");
      if (total > 0) add(chips, "span", "muted", `${name} ${total}`).title = list;
    }
    for (const [name, { value, max }] of Object.entries(now.pools)) {
      add(chips, "span", "accent", `${name} ${value}/${max}`);
    }
    for (const [name, { stacks, turns }] of now.hp > 0 ? Object.entries(now.statuses) : []) {
      const duration = turns ? ` · ${turns} turn${turns === 1 ? "" : "s"}` : "";
      add(chips, "span", "status", name + (stacks > 1 ? ` ×${stacks}` : "") + duration);
    }
  };
  return { element: row, redraw };
}

// Returns a function that brings the tokens and the rows up to date.
/** @param {Unit[]} everyone @param {Element} layer */
function makeUnits(everyone, layer) {
  const manned = new Set([...battle.units, ...steps.flatMap((step) => step.changes.map(([, unit]) => unit))]
    .map((unit) => unit?.team));
  const cards = new Map(battle.teams.filter((team) => manned.has(team)).map((team) => {
    const card = add(byId("teams"), "section", `card ${teamClass(team)}`);
    const heading = add(card, "h2");
    add(heading, "span", "name", team);
    return [team, { card, standing: add(heading, "span", "muted") }];
  }));
  const views = everyone.map((unit, index) => [
    makeRow(cards.get(unit.team)?.card ?? byId("teams"), unit, battle.labels[index]),
    makeToken(layer, unit, battle.labels[index]),
  ]);
  unitElements = views.map((pair) => pair.map(({ element }) => element));
  /** @type {(Unit | undefined)[]} */
  const drawn = [];
  return () => {
    views.forEach((pair, index) => {
      const unit = units[index];
      for (const { element, redraw } of pair) {
        element.toggleAttribute("hidden", !unit);
        element.classList.toggle("active", index === steps[position].active);
        if (!unit || unit === drawn[index]) continue;
        element.classList.toggle("defeated", unit.hp === 0);
        element.classList.toggle("benched", unit.benched === true);
        element.style.setProperty("--health", healthColour(healthShare(unit)));
        redraw(unit);
      }
      const card = cards.get(unit?.team ?? "")?.card;
      if (card && pair[0].element.parentNode !== card) card.append(pair[0].element);
      drawn[index] = unit;
    });
    for (const [team, { standing }] of cards) {
      const members = units.filter((unit) => unit?.team === team);
      standing.textContent = `${members.filter((unit) => unit?.hp && !unit.benched).length} of ${members.length} standing`;
    }
  };
}

// The playground plays on this page, through this function, `go`, `outline` and `addShape`.
/* exported elementsOf */
/** @param {number} unit */
function elementsOf(unit) {
  return unitElements[unit] ?? [];
}

// ---- The timeline and the log ----

/** @param {number} index */
const timelineX = (index) => (4 + (992 * index) / last).toFixed(1);

/** Draws each team's total hit points. It needs every step to have been taken once. */
function drawTimeline() {
  const starts = steps.flatMap((step, index) => (step.kind === "round" ? [`M${timelineX(index)} 0v100`] : []));
  if (starts.length <= 100) addShape(byId("health"), "path", { class: "rounds", d: starts.join("") });
  const curves = battle.teams.map((team) => {
    /** @param {(Unit | undefined)[]} some */
    const sum = (some) => some.reduce((total, unit) => total + (unit?.team === team ? unit.hp : 0), 0);
    /** @param {Change[]} changes */
    const sumOf = (changes = []) => sum(changes.map(([, unit]) => unit));
    let total = sum(battle.units);
    return steps.map((step, index) => (total += sumOf(step.changes) - sumOf(undoing[index])));
  });
  const highest = curves.flat().reduce((most, total) => Math.max(most, total), 1);
  curves.forEach((totals, team) => {
    if (totals.every((total) => total === 0)) return;
    const levels = totals.map((total) => (92 - (84 * total) / highest).toFixed(1));
    const turns = levels.map((level, index) => (level === levels[index - 1] ? "" : `H${timelineX(index)}V${level}`));
    const d = `M${timelineX(0)} ${levels[0]}${turns.join("")}H${timelineX(last)}`;
    addShape(byId("health"), "path", { class: `curve ${teamClass(battle.teams[team])}`, d });
  });
  return addShape(byId("health"), "path", { class: "cursor" });
}

// A long log holds only the lines near the current one.
/** @param {Unit[]} everyone */
function drawLog(everyone) {
  const log = byId("log");
  const start = Math.max(0, Math.floor(position / LOG_WINDOW) - 1) * LOG_WINDOW;
  if (start !== logStart) {
    logStart = start;
    log.replaceChildren();
    steps.slice(start, start + 3 * LOG_WINDOW).forEach((step, offset) => {
      const opens = step.opens ? `opens ${teamClass(everyone[step.active]?.team)}` : "";
      const line = add(log, "li", HEADINGS.includes(step.kind) ? "heading" : opens);
      line.style.setProperty("--depth", String(Math.min(step.depth, DEEPEST_INDENT)));
      line.onclick = () => go(start + offset);
      write(line, step.phrases);
    });
  }
  log.querySelector(".current")?.classList.remove("current");
  const current = /** @type {HTMLElement} */ (log.children[position - start]);
  current.classList.add("current");
  const offset = current.offsetTop - log.scrollTop;
  if (offset < 0 || offset > log.clientHeight * 0.85) log.scrollTop = current.offsetTop - log.clientHeight / 3;
}

// ---- Playing ----

/** Returns the function that draws the current step. */
function buildPage() {
  byId("title").textContent = battle.encounter || "Encounter";
  byId("command").textContent = battle.command;
  write(byId("verdict"), battle.verdict);
  byId("field").hidden = !battle.map;
  byId("measures").hidden = battle.measures.length === 0;
  for (const [name, value] of battle.measures) {
    const row = add(byId("measures").getElementsByTagName("tbody")[0], "tr");
    add(row, "td", "", name);
    add(row, "td", "number", value);
  }
  if (battle.map) frameMap(battle.map);
  const ground = addShape(byId("map"), "g", {});
  slider.max = String(last);

  wind(last);
  const everyone = /** @type {Unit[]} */ ([...units]);
  const drawUnits = makeUnits(everyone, addShape(byId("map"), "g", {}));
  const effects = addShape(byId("map"), "g", {});
  const cursor = drawTimeline();
  return () => {
    const step = steps[position];
    if (battle.map && groundChanged) drawGround(ground, battle.map);
    drawUnits();
    drawEffects(effects, step);
    drawLog(everyone);
    write(byId("caption"), step.phrases);
    byId("counter").textContent = `${step.round > 0 ? `Round ${step.round}, step` : "Step"} ${position} of ${last}`;
    cursor.setAttribute("d", `M${timelineX(position)} 0v100`);
    slider.value = String(position);
  };
}

const draw = buildPage();

// Pauses at a step.
/** @param {number} target */
function go(target) {
  clearTimeout(timer);
  timer = 0;
  byId("play").textContent = "Play";
  wind(Math.max(0, Math.min(last, target)));
  draw();
}

function playOn() {
  go(position === last ? 0 : position + 1);
  if (position === last) return;
  byId("play").textContent = "Pause";
  timer = setTimeout(playOn, STEP_MILLISECONDS / Number(/** @type {HTMLSelectElement} */ (byId("speed")).value));
}

/** @param {1 | -1} direction */
function goByRound(direction) {
  let target = position + direction;
  while (steps[target] && steps[target].kind !== "round") target += direction;
  go(target);
}

/** @type {[string, string, () => void][]} Each button, its key, and what they do. */
const CONTROLS = [
  ["first", "Home", () => go(0)],
  ["previous-round", "ArrowUp", () => goByRound(-1)],
  ["previous", "ArrowLeft", () => go(position - 1)],
  ["play", " ", () => (timer ? go(position) : playOn())],
  ["next", "ArrowRight", () => go(position + 1)],
  ["next-round", "ArrowDown", () => goByRound(1)],
  ["last", "End", () => go(last)],
];

for (const [id, , act] of CONTROLS) byId(id).onclick = act;
slider.oninput = () => go(Number(slider.value));
document.onkeydown = (event) => {
  const control = CONTROLS.find(([, key]) => key === event.key);
  if (!control || event.altKey || event.ctrlKey || event.metaKey || event.target === byId("speed")) return;
  event.preventDefault();
  control[2]();
};
go(0);
