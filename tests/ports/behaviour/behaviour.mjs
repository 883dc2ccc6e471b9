// The npm package's own habits. That it plays as the C library does is test_everywhere.py's to show.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { NONE, Program, reasonText, version } from "skirmish";
import { command, compile, odds, sim } from "skirmish/tools";

const source = readFileSync("rules.skill", "utf8");
const { bytecode } = await compile(source);
const program = await Program.load(bytecode);
const choices = await Program.load((await compile(readFileSync("choices.skill", "utf8"))).bytecode);
const SLASH = { kind: "cast", subject: "slash", target: "ogre" };

function waiting(from = program) {
  const battle = from.battle({ encounter: "duel", seed: 1 });
  battle.control("heroes");
  assert.equal(battle.advance(), "needs_order");
  return battle;
}

test("a battle is read by index or by name", async () => {
  const battle = waiting();
  assert.deepEqual(battle.names("unit"), ["knight", "ogre"]);
  assert.deepEqual([battle.stat("knight", "mana"), battle.unit(1, "max_hp"), battle.outcome], [4, 24, "fighting"]);
  assert.deepEqual([battle.unit("knight", "carried", "élixir"), battle.skill("smite", "parameters")], [1, 1]);
  assert.equal(battle.find("unit", "nobody"), NONE);
  assert.throws(() => battle.stat("nobody", "hp"), /no unit named "nobody"/);
  assert.throws(() => battle.get("rounds"), /use one of round,/);
  assert.throws(() => battle.unit(0.5, "hp"), RangeError);
  assert.throws(() => program.battle({ seed: 1 }), /there are: duel, broken/);
  assert.throws(() => battle.restart(-1), RangeError);
  assert.equal(await version(), JSON.parse(readFileSync("node_modules/skirmish/package.json")).version);
});

test("an order is refused with a reason, or carried out with its arguments", async () => {
  const battle = waiting();
  assert.deepEqual(battle.give({ ...SLASH, subject: "bolt" }), { reason: "cost", message: "needs 5 mana, has 4" });
  assert.equal(await reasonText("out_of_range"), "out of range");
  assert.equal(battle.check(SLASH), null);
  assert.throws(() => battle.give({ ...SLASH, arguments: Array(9).fill(0) }), /at most 8/);
  assert.equal(battle.give({ ...SLASH, subject: "smite", arguments: [7] }), null);
  assert.equal(battle.unit("ogre", "hp"), 17);
});

test("a forecast and the host's own dice agree on a die", () => {
  const battle = waiting();
  const { hit, meanDamage, mostDamage } = battle.forecast(SLASH).units[1];
  assert.deepEqual([hit.toFixed(9), meanDamage.toFixed(9), mostDamage], ["1.000000000", "3.500000000", 6]);
  assert.equal(battle.forecast({ ...SLASH, subject: "bolt" }).status, "refused");
  battle.askDraws();
  assert.equal(battle.give(SLASH), null);
  assert.equal(battle.draw.second, 6n);
  battle.answer(5);
  battle.advance();
  assert.equal(battle.unit("ogre", "hp"), 19);
});

test("a clone goes its own way, and outlives its program", async () => {
  const own = await Program.load(bytecode);
  const battle = waiting(own);
  own.free();
  const copy = battle.clone();
  copy.control("heroes", false);
  assert.equal(copy.advance(), "finished");
  assert.deepEqual([copy.measure("third"), battle.measure("third")], [{ numerator: 1n, denominator: 3n }, null]);
  assert.deepEqual(battle.clone(copy).save(), battle.save());
  battle.free();
  assert.throws(() => battle.advance(), /freed/);
});

test("bad bytes and a script that goes wrong throw", async () => {
  await assert.rejects(Program.load(bytecode.slice(0, 100)), { status: "error_format", message: /cut short/ });
  assert.throws(() => waiting().restore(new Uint8Array(0)), { status: "error_format" });
  assert.throws(() => program.battle({ encounter: "broken", seed: 1 }).advance(), (error) => {
    assert.deepEqual([error.message, error.places[0].text], ["division by zero", "  measure bad = 1 / (knight.hp - 20)"]);
    return true;
  });
});

test("a listener can be stopped, and cannot break its battle", () => {
  const battle = waiting();
  const stop = battle.listen(() => battle.restart(2));
  assert.throws(() => battle.give(SLASH), /not change it/);
  stop();
  battle.control("heroes", false);
  assert.equal(battle.advance(), "finished");
});

test("a setup makes a fight up, on a board that can be asked about", () => {
  const setup = program.setup().map(5, 1).unit("a", "knight", { name: "zoë", x: 0, y: 0 }).unit("b", "ogre", { x: 4, y: 0 });
  assert.throws(() => setup.unit("b", "dragon", { x: 2, y: 0 }), /dragon/);
  const battle = setup.limits({ rounds: 3 }).battle({ seed: 1 });
  setup.free();
  battle.setStat("zoë", "hp", 9);
  battle.place("zoë", { x: 1, y: 0 });
  assert.throws(() => battle.place("zoë", { x: 4, y: 0 }), { status: "error_argument" });
  battle.control("a");
  battle.advance();
  assert.deepEqual([battle.baseStat("zoë", "hp"), battle.turns(), battle.reach("zoë").length], [9, [1], 3]);
  assert.deepEqual(battle.path("zoë", { x: 3, y: 0 }), [{ x: 2, y: 0 }, { x: 3, y: 0 }]);
  assert.deepEqual([battle.distance({ x: 1, y: 0 }, { x: 4, y: 0 }), battle.inSight({ x: 0, y: 0 }, { x: 9, y: 0 })], [3, false]);
});

test("a tooltip can be drawn", () => {
  const battle = waiting();
  assert.deepEqual([battle.about("skill", "slash"), battle.displayName("skill", "slash")], ["A quick cut.", "Slash"]);
  assert.deepEqual([battle.hasTag("class", "knight", "steel"), battle.cost("knight", "bolt", "mana")], [true, 5]);
  assert.deepEqual([battle.parameters("smite"), battle.targets("knight", "slash")], [["number"], [1]]);
  assert.equal(battle.declaredStat("class", "knight", "max_mana"), 4);
});

test("a checkpoint outlives a patch", async () => {
  const battle = waiting();
  battle.setUnit("ogre", "stacks", 1, "burning");
  const patched = await Program.load((await compile(source.replace("5 mana", "3 mana"))).bytecode);
  const resumed = patched.resume(battle.checkpoint());
  assert.equal(resumed.advance(), "needs_order");
  assert.deepEqual([resumed.unit("ogre", "stacks", "burning"), resumed.give({ ...SLASH, subject: "bolt" })], [1, null]);
});

test("a host func is answered, in a clone and in a forecast too", () => {
  const battle = waiting(choices);
  const strike = { ...SLASH, subject: "strike" };
  const least = (of) => of.forecast(strike).units[1].leastDamage;
  assert.equal(least(battle), 3);
  battle.bind("bonus", (view, who, base) => view.unit(who, "hp") / base);
  battle.setVariable("tide", 2);
  assert.deepEqual([least(battle), least(battle.clone()), battle.variable("tide")], [12, 12, 2]);
  battle.bind("bonus", () => undefined);
  assert.equal(least(battle), 4);
  battle.bind("bonus", () => 0.5);
  assert.throws(() => battle.give(strike), RangeError);
});

test("a pile is read and set by name, and a decision is made", () => {
  const battle = waiting(choices);
  battle.setPile("knight", "hand", "either", 2);
  assert.deepEqual(["strike", "either"].map((card) => battle.pile("knight", "hand", card)), [1, 2]);
  battle.askDecisions();
  battle.give({ ...SLASH, subject: "either" });
  assert.equal(battle.advance(), "needs_decision");
  assert.deepEqual([battle.decision.preferred, battle.decision.options.length], [0, 2]);
  battle.decide(1);
  battle.advance();
  assert.deepEqual([battle.unit("ogre", "hp"), battle.decision], [14, null]);
});

test("battles survive the memory's growth", () => {
  const first = waiting();
  const many = Array.from({ length: 5000 }, () => first.clone());
  assert.deepEqual(many.at(-1).save(), first.save());
});

test("the compiler takes imports, settings and flags, and says what is wrong", async () => {
  const project = { main: "é/main.skill", files: { "é/main.skill": 'import "../rules.skill"', "rules.skill": source } };
  const stripped = await compile(project, { set: { "ogre.hp": 50 }, flags: ["strip"] });
  assert.ok(stripped.bytecode.length < bytecode.length);
  assert.equal(waiting(await Program.load(stripped.bytecode)).unit("ogre", "hp"), 50);
  await assert.rejects(compile("\nskill a { damge 1 }"), (error) => {
    assert.match(error.message, /^main.skill:2:11: /);
    assert.equal(error.diagnostics[0].span.text, "skill a { damge 1 }");
    return true;
  });
  // Whether this fits depends on the engine.
  await compile(`encounter a { ${"if d6 > 1 { ".repeat(990)} say 1 ${"}".repeat(990)} }`)
    .catch((error) => assert.match(error.message, /nests too deeply/));
  await assert.rejects(compile('import "rules.skill"'), /cannot import/);
});

test("odds, sim and any other command run over files in memory", async () => {
  const steps = "measure six = d6 == 6";
  assert.equal((await odds(source, { encounter: "duel", steps, exact: true })).measures.six.mean, "1/6");
  assert.equal((await sim(bytecode, { encounter: "duel", runs: 30, seed: 2n ** 63n })).runs, 30);
  await assert.rejects(odds(source, { encounter: "duel", maxStates: 2 }), /too many ways/);
  const done = await command(["sim", "a.skill", "duel", "--runs", "9", "--html", "out.html"], { "a.skill": source });
  assert.deepEqual([done.status, Object.keys(done.files)], [0, ["out.html"]]);
});
