/* Every verb, with the form it takes. The lexer, the checker and the messages all read this table; to add a verb, add a
 * row here and a function in codegen/ that lowers it. */
#ifndef SKIRMISH_SYNTAX_VERBS_H
#define SKIRMISH_SYNTAX_VERBS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  VERB_NEEDS_NO_ACTOR = 1,                    /* in an encounter's steps and round handlers */
  VERB_IS_ORDER = 2,                          /* a tactic may give it */
  VERB_CHANGES_HP = 4 | VERB_NEEDS_NO_ACTOR,  /* by an amount */
  VERB_PASSES_TIME = 8 | VERB_NEEDS_NO_ACTOR, /* so it belongs only in an encounter's steps */
  VERB_BRINGS = 16,                           /* what it names must be in the ruleset */
  VERB_COUNTS = 32,                           /* a number may come before what it names */
  VERB_IS_NO_KEYWORD = 64 /* scripts older than the verb may use its word as a name: see syntax/layout.c */
} VerbFlag;

/* A form's capitals are the parts that check/verbs.c knows; brackets mark what may be left out. */
/* clang-format off */
#define VERBS(X) \
  X(DAMAGE,   damage,   "N [as TAGS] [to WHO]",                 "damage 2d6 as fire to target", \
    VERB_CHANGES_HP) \
  X(HEAL,     heal,     "N [to WHO]",                           "heal 10 to self", \
    VERB_CHANGES_HP) \
  X(APPLY,    apply,    "STATUS [to WHO] [for DURATION]",       "apply 2 poison to target for 3 turns", \
    VERB_NEEDS_NO_ACTOR | VERB_BRINGS | VERB_COUNTS) \
  X(REMOVE,   remove,   "STATUSES [from WHO]",                  "remove poison from self", \
    VERB_NEEDS_NO_ACTOR | VERB_COUNTS) \
  X(GIVE,     give,     "ITEM [to WHO]",                        "give potion to target", \
    VERB_NEEDS_NO_ACTOR | VERB_BRINGS) \
  X(REVIVE,   revive,   "WHO",                                  "revive target", \
    VERB_NEEDS_NO_ACTOR) \
  X(SUMMON,   summon,   "RECRUIT [in TEAM] [at CELL]",          "summon wolf in red at (0, 2)", \
    VERB_NEEDS_NO_ACTOR | VERB_BRINGS) \
  X(WIN,      win,      "TEAM",                                 "win red", \
    VERB_NEEDS_NO_ACTOR) \
  X(COMBAT,   combat,   "UNIT",                                 "combat target", \
    VERB_IS_ORDER) \
  X(COUNTER,  counter,  "UNIT",                                 "target counter self", \
    0) \
  X(CAST,     cast,     "CALL [on AIM]",                        "cast fireball on target", \
    VERB_IS_ORDER | VERB_BRINGS) \
  X(EQUIP,    equip,    "ITEM",                                 "equip iron_sword", \
    VERB_IS_ORDER) \
  X(UNEQUIP,  unequip,  "",                                     "unequip", \
    VERB_IS_ORDER) \
  X(TRADE,    trade,    "ITEM [to UNIT]",                       "trade potion to lyn", \
    VERB_IS_ORDER) \
  X(DROP,     drop,     "ITEM",                                 "drop potion", \
    VERB_IS_ORDER) \
  X(USE,      use,      "ITEM [on UNIT]",                       "use potion on lyn", \
    VERB_IS_ORDER) \
  X(BECOME,   become,   "ROLE",                                 "become support", \
    VERB_BRINGS) \
  X(LEARN,    learn,    "SKILL",                                "learn fireball", \
    VERB_BRINGS) \
  X(TRAIN,    train,    "SKILL by N",                           "train fireball by 50", \
    0) \
  X(LEVEL_UP, level_up, "SKILL",                                "level_up fireball", \
    0) \
  X(MOVE,     move,     "[to CELL] [toward GOAL] [away UNIT]",  "move to (2, 3)`, `move toward foe` or `move away from foe", \
    VERB_IS_ORDER) \
  X(PUSH,     push,     "WHO by N [from CELL]",                 "push target by 2", \
    0) \
  X(FOLLOW,   follow,   "TACTIC",                               "follow standard", \
    VERB_IS_ORDER | VERB_BRINGS) \
  X(FIGHT,    fight,    "[for DURATION] [until CONDITION]",     "fight for 10 rounds until boss is defeated", \
    VERB_PASSES_TIME) \
  X(WAIT,     wait,     "DURATION",                             "wait 2 turns", \
    VERB_PASSES_TIME) \
  X(PUT,      put,      "COPIES in PILE",                       "put 2 strike in self.deck", \
    VERB_IS_NO_KEYWORD | VERB_NEEDS_NO_ACTOR | VERB_COUNTS | VERB_BRINGS) \
  X(TAKE,     take,     "COPIES from PILE",                     "take strike from self.hand", \
    VERB_IS_NO_KEYWORD | VERB_NEEDS_NO_ACTOR | VERB_COUNTS) \
  X(DRAW,     draw,     "[N] from PILE to PILE",                "draw 2 from self.deck to self.hand", \
    VERB_IS_NO_KEYWORD | VERB_NEEDS_NO_ACTOR) \
  X(WEAR,     wear,     "ITEM [by N]",                          "wear iron_sword by 2", \
    VERB_IS_NO_KEYWORD) \
  X(REFRESH,  refresh,  "SKILL",                                "refresh fireball", \
    VERB_IS_NO_KEYWORD) \
  X(FORGET,   forget,   "SKILL",                                "forget fireball", \
    VERB_IS_NO_KEYWORD) \
  X(PLACE,    place,    "UNIT at CELL",                         "place self at (2, 3)", \
    VERB_IS_NO_KEYWORD | VERB_NEEDS_NO_ACTOR) \
  X(LAY,      lay,      "TERRAIN at CELLS",                     "lay wall at (2, 3)", \
    VERB_IS_NO_KEYWORD | VERB_NEEDS_NO_ACTOR | VERB_BRINGS) \
  X(REDIRECT, redirect, "to UNIT",                              "redirect to source", \
    VERB_IS_NO_KEYWORD) \
  X(HASTEN,   hasten,   "WHO",                                  "hasten target", \
    VERB_IS_NO_KEYWORD | VERB_NEEDS_NO_ACTOR) \
  X(JOIN,     join,     "TEAM",                                 "target join red", \
    VERB_IS_NO_KEYWORD) \
  X(BENCH,    bench,    "WHO",                                  "bench self", \
    VERB_IS_NO_KEYWORD | VERB_NEEDS_NO_ACTOR) \
  X(DEPLOY,   deploy,   "WHO [at CELL]",                        "deploy spare at (0, 2)", \
    VERB_IS_NO_KEYWORD | VERB_NEEDS_NO_ACTOR)
/* clang-format on */

#define VERB_ENUMERATOR(name, ...) VERB_##name,
typedef enum { VERBS(VERB_ENUMERATOR) VERB_COUNT } VerbKind;

typedef struct {
  const char *word;
  uint32_t flags;
  const char *form, *example;
} VerbShape;

const VerbShape *verb_shape(VerbKind verb);

/* It takes a VerbKind or a node's variant, which differ in sign. */
static inline bool verb_has(int64_t verb, VerbFlag flag) { return (verb_shape((VerbKind)verb)->flags & flag) == flag; }

#endif
