// player.c, through the npm package.
import { readFileSync } from "node:fs";
import { Program, SkirmishError } from "skirmish";
import { EventKind } from "./node_modules/skirmish/header.js";

function play(battle, decisions) {
  if (battle.names("team").length > 0) battle.control(0, decisions > 0);
  while (battle.advance() === "needs_order" && decisions-- > 0) {
    const orders = battle.orders();
    const order = orders[(battle.get("round") * 31 + battle.get("active_unit") * 7) % (orders.length + 1)];
    if (order) battle.give(order);
    else battle.endTurn();
  }
  return Buffer.from(battle.save()).toString("hex");
}

const lines = [];
for (const job of readFileSync(0, "utf8").trim().split("\n")) {
  const [file, encounter, seed, decisions, heard, save] = job.split(" ");
  const battle = (await Program.load(readFileSync(file))).battle({ encounter, seed: BigInt(seed) });
  if (heard === "1")
    battle.listen(({ kind, unit, other, x, y, amount, value, name, text }) =>
      lines.push([EventKind.numberOf(kind), unit, other, x, y, amount, value, `${name}|${text}`].join(" ")));
  if (save !== "-") battle.restore(Buffer.from(save, "hex"));
  try {
    lines.push(`= ${play(battle, Number(decisions))}`);
  } catch (error) {
    if (!(error instanceof SkirmishError)) throw error;
    lines.push(`= error ${error.message}`);
  }
}
console.log(lines.join("\n"));
