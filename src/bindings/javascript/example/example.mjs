// Compiles a duel, asks for its odds, then plays it, saving and resuming on the way: `node example.mjs`.
import { Program } from "skirmish";
import { compile, odds } from "skirmish/tools";

const source = `
skill slash { chance 75% { damage 1d6 + 2 } }
unit knight { hp: 20; skills: slash }
unit ogre { hp: 24; skills: slash }

encounter duel {
  team heroes { knight }
  team monsters { ogre }
  fight
}`;

const { outcome } = await odds(source);
console.log(`the heroes win ${(100 * (outcome?.wins.heroes ?? 0)).toFixed(1)}% of the time`);

const { bytecode } = await compile(source);
const program = await Program.load(bytecode);
const first = program.battle({ seed: 7 });
first.control("heroes");
first.advance();

const battle = program.battle({ seed: 0 });
battle.restore(first.save());
battle.listen((event) => {
  if (event.kind === "damage") console.log(`${battle.name("unit", event.unit)} loses ${event.amount} hp`);
});
while (battle.advance() === "needs_order") {
  if (battle.give({ kind: "cast", subject: "slash", target: "ogre" })) battle.endTurn();
}
console.log(`winner: ${battle.name("team", battle.get("winner"))}`);
