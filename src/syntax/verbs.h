/* Every verb, with the form it takes. The lexer, the checker and the messages all read this table; to add a verb, add a
 * row here and a function in codegen/ that lowers it. */
#ifndef SKIRMISH_SYNTAX_VERBS_H
#define SKIRMISH_SYNTAX_VERBS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  VERB_NEEDS_NO_ACTOR = 1,                   /* in an encounter's steps and round handlers */
  VERB_IS_ORDER = 2,                         /* a tactic may give it */
  VERB_CHANGES_HP = 4 | VERB_NEEDS_NO_ACTOR, /* by an amount */
  VERB_PASSES_TIME = 8 | VERB_NEEDS_NO_ACTOR /* so it belongs only in an encounter's steps */
} VerbFlag;

/* A form's capitals are the parts that check/verbs.c knows; brackets mark what may be left out. */
/* clang-format off */
#define VERBS(X) \
  X(DAMAGE,   damage,   VERB_CHANGES_HP,     "N [as TAGS] [to WHO]",                "damage 2d6 as fire to target") \
  X(HEAL,     heal,     VERB_CHANGES_HP,     "N [to WHO]",                          "heal 10 to self") \
  X(APPLY,    apply,    VERB_NEEDS_NO_ACTOR, "STATUS [to WHO] [for DURATION]",      "apply 2 poison to target for 3 turns") \
  X(REMOVE,   remove,   VERB_NEEDS_NO_ACTOR, "STATUSES [from WHO]",                 "remove poison from self") \
  X(GIVE,     give,     VERB_NEEDS_NO_ACTOR, "ITEM [to WHO]",                       "give potion to target") \
  X(REVIVE,   revive,   VERB_NEEDS_NO_ACTOR, "WHO",                                 "revive target") \
  X(SUMMON,   summon,   VERB_NEEDS_NO_ACTOR, "RECRUIT [in TEAM] [at CELL]",         "summon wolf in red at (0, 2)") \
  X(WIN,      win,      VERB_NEEDS_NO_ACTOR, "TEAM",                                "win red") \
  X(COMBAT,   combat,   VERB_IS_ORDER,       "UNIT",                                "combat target") \
  X(COUNTER,  counter,  0,                   "UNIT",                                "target counter self") \
  X(CAST,     cast,     VERB_IS_ORDER,       "CALL [on UNIT]",                      "cast fireball on target") \
  X(EQUIP,    equip,    VERB_IS_ORDER,       "ITEM",                                "equip iron_sword") \
  X(UNEQUIP,  unequip,  VERB_IS_ORDER,       "",                                    "unequip") \
  X(TRADE,    trade,    VERB_IS_ORDER,       "ITEM [to UNIT]",                      "trade potion to lyn") \
  X(DROP,     drop,     VERB_IS_ORDER,       "ITEM",                                "drop potion") \
  X(USE,      use,      VERB_IS_ORDER,       "ITEM [on UNIT]",                      "use potion on lyn") \
  X(BECOME,   become,   0,                   "ROLE",                                "become support") \
  X(LEARN,    learn,    0,                   "SKILL",                               "learn fireball") \
  X(TRAIN,    train,    0,                   "SKILL by N",                          "train fireball by 50") \
  X(LEVEL_UP, level_up, 0,                   "SKILL",                               "level_up fireball") \
  X(MOVE,     move,     VERB_IS_ORDER,       "[to CELL] [toward GOAL] [away UNIT]", "move to (2, 3)`, `move toward foe` or `move away from foe") \
  X(PUSH,     push,     0,                   "WHO by N",                            "push target by 2") \
  X(FOLLOW,   follow,   VERB_IS_ORDER,       "TACTIC",                              "follow standard") \
  X(FIGHT,    fight,    VERB_PASSES_TIME,    "[for DURATION] [until CONDITION]",    "fight for 10 rounds until boss is defeated") \
  X(WAIT,     wait,     VERB_PASSES_TIME,    "DURATION",                            "wait 2 turns")
/* clang-format on */

#define VERB_ENUMERATOR(name, ...) VERB_##name,
typedef enum { VERBS(VERB_ENUMERATOR) VERB_COUNT } VerbKind;

typedef struct {
  const char *word;
  uint32_t flags;
  const char *form, *example;
} VerbShape;

const VerbShape *verb_shape(VerbKind verb);

static inline bool verb_has(int32_t verb, VerbFlag flag) { return (verb_shape((VerbKind)verb)->flags & flag) == flag; }

#endif
