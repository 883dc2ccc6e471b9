#include "syntax/phrasebook.h"

#include <string.h>

typedef struct {
  Meant meant;
  const char *words;  /* with spaces between */
  const char *advice; /* a single word is a replacement */
} Phrase;

static const Phrase phrases[] = {
    {MEANT_DECLARATION, "function def fn", "write `func name(x) = x + 1`"},
    {MEANT_DECLARATION, "spell ability", "skill"},
    {MEANT_DECLARATION, "weapon", "write `item name: sword { power: 10 }`"},
    {MEANT_DECLARATION, "character monster enemy player", "unit"},
    {MEANT_DECLARATION, "effect buff debuff", "status"},
    {MEANT_DECLARATION, "battle scene", "encounter"},
    {MEANT_DECLARATION, "deck", "pile"},
    {MEANT_DECLARATION, "chart", "table"},
    {MEANT_DECLARATION, "include", "import"},
    {MEANT_DECLARATION, "end", "a body is closed with `}`"},

    {MEANT_STEP, "while loop", "use `repeat N { }`, `repeat until C { }`, or `fight until C`"},
    {MEANT_STEP, "elif elseif elsif", "write `else if`"},
    {MEANT_STEP, "unless", "write `if not C { }`"},
    {MEANT_STEP, "conditional", "write `if C { }`"},
    {MEANT_STEP, "when", "for an event, write a handler such as `on damage_taken { }`; for a condition, `when: C`"},
    {MEANT_STEP, "end", "a body is closed with `}`"},
    {MEANT_STEP, "return stop break", "`require C` stops a skill early, and it returns nothing"},
    {MEANT_STEP, "print log echo", "write `say \"text\"`"},
    {MEANT_STEP, "assert", "expect"},
    {MEANT_STEP, "int float local", "let"},
    {MEANT_STEP, "sequence", "sequential"},
    {MEANT_STEP, "start begin battle vs versus", "put each side in a team, as in `team red { lyn }`, and then `fight`"},
    {MEANT_STEP, "deal deals hurt", "write `damage 10`"},
    {MEANT_STEP, "restore", "write `heal 10`, or `self.mana += 10` for a pool"},
    {MEANT_STEP, "inflict", "apply"},
    {MEANT_STEP, "kill", "write `target.hp = 0`"},
    {MEANT_STEP, "attack attacks hit hits", "write `combat U` to strike with a weapon, or `damage 10`"},
    {MEANT_STEP, "shuffle", "a pile has no order, so it is always shuffled"},
    {MEANT_STEP, "discard", "move a card between piles with `take slash from self.hand; put slash in self.discard`"},
    {MEANT_STEP, "teleport", "write `place self at (2, 3)`"},
    {MEANT_STEP, "random", "write `choose { 1: STEP; 1: STEP }`, or `chance 50% { }`"},

    {MEANT_LINK, "extends inherits", "a parent follows a colon: `unit lyn: hero { }`"},
    {MEANT_LINK, "times", "leave it out after a count, as in `repeat 3 { }`; to multiply, write `*`"},
    {MEANT_LINK, "x", "to multiply, write `*`"},
    {MEANT_LINK, "d", "dice have no spaces: `2d6`"},
    {MEANT_LINK, "less below under", "compare with `<` or `<=`"},
    {MEANT_LINK, "greater more above over", "compare with `>` or `>=`"},
    {MEANT_LINK, "equals", "=="},
    {MEANT_LINK, "do", "a body goes between `{` and `}`"},
    {MEANT_LINK, "per", "for something that happens every turn, write `on turn_start { }`"},
    {MEANT_LINK, "percent", "%"},
    {MEANT_LINK, "sees", "write it like `sees(self, target)`"},

    {MEANT_PROPERTY, "description name text title", "about"},
    {MEANT_SKILL_PROPERTY, "target targets", "aim"},
    {MEANT_SKILL_PROPERTY, "mana mana_cost mp", "write it like `cost: 10 mana`, with `pool mana` at the top level"},
    {MEANT_SKILL_PROPERTY, "level levels", "a skill has a `max_level`; a unit knows it as in `skills: slash level 2`"},
    {MEANT_SKILL_PROPERTY, "requires prerequisites", "needs"},
    {MEANT_SKILL_PROPERTY, "chance accuracy", "put the steps in a block: `chance 80% { damage 10 }`"},
    {MEANT_SKILL_PROPERTY, "pp charges", "uses"},
    {MEANT_ITEM_PROPERTY, "durability charges", "uses"},
    {MEANT_ITEM_PROPERTY, "damage might", "power"},
    {MEANT_ITEM_PROPERTY, "kind type", "an item's kind follows its name: `item cleaver: axe { }`"},
    {MEANT_UNIT_PROPERTY, "health life hit_points", "hp"},
    {MEANT_UNIT_PROPERTY, "attack damage",
     "a unit strikes with its `power`; for a number of your own, declare a `stat` at the top level"},
    {MEANT_UNIT_PROPERTY, "weapon equipped", "wields"},
    {MEANT_UNIT_PROPERTY, "inventory", "items"},
    {MEANT_UNIT_PROPERTY, "spells abilities", "skills"},
    {MEANT_UNIT_PROPERTY, "class", "a unit's class follows its name: `unit lyn: hero { }`"},
    {MEANT_UNIT_PROPERTY, "team", "a unit joins a team in an encounter: `team red { lyn }`"},
    {MEANT_UNIT_PROPERTY, "side", "a whole team takes a side: `team red { lyn }; team guests { side: red; grom }`"},
    {MEANT_STATUS_PROPERTY, "stacks", "max_stacks"},
    {MEANT_STATUS_PROPERTY, "turns", "write it like `duration: 3 turns`"},
    {MEANT_STATUS_PROPERTY, "damage", "say when it happens: `on turn_start { damage 2 }`"},

    {MEANT_CHOICE, "attack attacks", "attacking is `combat`"},
    {MEANT_CHOICE, "all everything", "list each one, with commas between"},

    {MEANT_AIM, "all every everyone everything area aoe many",
     "a skill aims at one unit, and a step reaches more: leave `aim` out, and write it like `damage 5 to enemies`"},
    {MEANT_AIM, "allies friend", "a friend is an `ally`; a step reaches them all with `to allies`"},
    {MEANT_AIM, "enemies foe", "a foe is an `enemy`; a step reaches them all with `to enemies`"},

    {MEANT_EVENT, "turn start each_turn tick", "turn_start"},
    {MEANT_EVENT, "end", "turn_end"},
    {MEANT_EVENT, "death die dies killed", "defeat"},
    {MEANT_EVENT, "damaged hurt attacked", "damage_taken"},
    {MEANT_EVENT, "hit attack damage", "write `damage_dealt` for when it hits, or `damage_taken` for when it is hit"},
    {MEANT_EVENT, "heal healed", "being_healed"},
    {MEANT_EVENT, "expire expired", "removed"},

    {MEANT_VALUE, "caster user me owner", "self"},
    {MEANT_VALUE, "attacker defender victim opponent", "target"},
    {MEANT_VALUE, "null nil none None", "nobody"},
    {MEANT_VALUE, "yes", "true"},
    {MEANT_VALUE, "no", "false"},
    {MEANT_VALUE, "everyone all", "units"},
    {MEANT_VALUE, "melee adjacent", "write a distance in cells, such as `range: 1`"},
    {MEANT_VALUE, "forever permanent infinite unlimited",
     "leave out `duration`, `uses` or a skill's `range`, and it has no end"},

    {MEANT_STAT, "health life", "hp"},
    {MEANT_STAT, "max_health", "max_hp"},
    {MEANT_STAT, "alive is_alive dead is_dead defeated", "ask with `is`: `target is alive`, `target is defeated`"},
    {MEANT_STAT, "side", "ask with `target is ally` or `target is enemy`, which go by side, or compare its `team`"},
    {MEANT_STAT, "level", "a skill's own level is plain `level`; to give units one, declare `stat level`"},

    {MEANT_FUNC, "root", "sqrt"},
    {MEANT_FUNC, "power exp", "pow"},
    {MEANT_FUNC, "log ln log2 log10 sin cos tan",
     "numbers are exact, so there is no such function; list the values in a `table`"},
    {MEANT_FUNC, "rand randint", "random"},
    {MEANT_FUNC, "int trunc", "floor"},
    {MEANT_FUNC, "len length size", "count"},

    {MEANT_STATUS, "all everything",
     "to remove several statuses at once, give them one of their `tags` and remove that"},

    {MEANT_STATE, "dead", "defeated"},
    {MEANT_STATE, "friend friendly", "ally"},
    {MEANT_STATE, "foe hostile", "enemy"},
};

static const char *find_advice(Meant meant, const char *word) {
  const size_t wanted = strlen(word);
  for (int32_t i = 0; i < COUNT_OF(phrases); i++) {
    for (const char *at = phrases[i].words; phrases[i].meant == meant && *at; at += strspn(at, " ")) {
      const size_t length = strcspn(at, " ");
      if (length == wanted && memcmp(at, word, length) == 0) return phrases[i].advice;
      at += length;
    }
  }
  return NULL;
}

bool is_in_phrasebook(Meant meant, const char *word) { return find_advice(meant, word) != NULL; }

bool advise_from_phrasebook(Session *session, Diagnostic *diagnostic, Meant meant, const char *word) {
  const char *advice = find_advice(meant, word);
  if (!advice) return false;
  if (strchr(advice, ' ')) {
    add_help(session, diagnostic, "%s", advice);
  } else {
    advise_writing(session, diagnostic, advice);
  }
  return true;
}
