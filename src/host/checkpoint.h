/* A checkpoint is sections, in the order of their tags. Whatever a script declares is stored by its name, and of a unit
 * only what differs from its class. docs/bytecode.md has the layout. */
#ifndef SKIRMISH_HOST_CHECKPOINT_H
#define SKIRMISH_HOST_CHECKPOINT_H

#include "vm/battle.h"

typedef enum {
  CHECKPOINT_SETUP = 0,
  CHECKPOINT_SAVE = 2, /* in place of all that follows, at a `decide` */
  CHECKPOINT_PROGRESS = 4,
  CHECKPOINT_GROUND = 6,
  CHECKPOINT_UNITS = 8,
  CHECKPOINT_VARIABLES = 10,
  CHECKPOINT_POSITION = 12
} CheckpointSection;

/* How a unit's equipped item or role is stored. */
enum { AS_ITS_CLASS, AS_NAMED };

/* Around a fight's turn stand TURN, CALL, RESUMES and then the KEEP instructions. */
enum { TURN_TO_RESUMES = 2, CALL_TO_RESUMES = 1 };

static inline bool is_keep(const Instruction *at) { return at->opcode >= OP_KEEP && at->opcode <= OP_KEEP_CELLS; }
/* A number that is stored, and stands for the opcode and type of such an instruction. */
static inline int32_t kept_kind(const Instruction *at) { return (at->opcode - OP_KEEP) * 64 + at->b; }

/* The role that follows from what the unit wields. */
static inline int32_t natural_role(const Ruleset *rules, const Unit *unit) {
  return unit[FIELD_EQUIPPED] ? rules->items.rows[unit[FIELD_EQUIPPED] - 1].role
                              : rules->templates.rows[unit[FIELD_TEMPLATE] - 1].role;
}

static inline const char *pile_of_field(const Ruleset *rules, const FieldRow *row) {
  return row->trait == TRAIT_COPIES ? rules_string(rules, rules->piles.rows[row->detail].name) : "";
}

#endif
