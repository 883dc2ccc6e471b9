/* Native code, as the runtime sees it: a ruleset's functions, translated to C by src/native and compiled. It runs where
 * quick steps would, and leaves the very same state. What it cannot do, the general interpreter does, up to the next
 * place where it can be entered. */
#ifndef SKIRMISH_VM_NATIVE_H
#define SKIRMISH_VM_NATIVE_H

#include "vm/battle.h"
#include "world/piles.h"

/* The functions of the runtime that native code calls. They are not exported, so it is handed pointers to them. */
#define NATIVE_IMPORTS(X) \
  X(sk_after_damage) \
  X(sk_arithmetic_message) \
  X(sk_bounded_distance) \
  X(sk_bury) \
  X(sk_carried) \
  X(sk_change_pile) \
  X(sk_count_down_holdings) \
  X(sk_expire) \
  X(sk_fail) \
  X(sk_fraction_apply) \
  X(sk_fraction_compare) \
  X(sk_fraction_make) \
  X(sk_fraction_round) \
  X(sk_line_finish) \
  X(sk_move_copies) \
  X(sk_note_holding) \
  X(sk_occupant) \
  X(sk_perform) \
  X(sk_plan_toward) \
  X(sk_queue_the_living) \
  X(sk_remove_status) \
  X(sk_settle) \
  X(sk_sort_keeping_keys) \
  X(sk_sort_queue) \
  X(sk_survey_distances) \
  X(sk_walk)

/* Any of those. */
typedef void (*NativeImport)(void);
#define IMPORT_ENUMERATOR(name) IMPORT_##name,
enum { NATIVE_IMPORTS(IMPORT_ENUMERATOR) NATIVE_IMPORT_COUNT };

/* What is known of each instruction. A loose one is read from the battle as it runs, so it may differ from that which
 * was translated in all but its registers and jumps: the points of a sweep share their native code in this way. */
enum { NATIVE_ENTRY = 1, NATIVE_LOOSE = 2 };
#define FIXED_KINDS (REGISTER_KINDS | TARGET_KINDS | KIND_BIT(WIDTH) | KIND_BIT(SLIDE))

/* A native function gives one of these, plus LEFT_WAYS times the position of the instruction that is to be done next.
 */
typedef enum { LEFT_BY_RETURN, LEFT_BY_FAIL, LEFT_HANDING_OVER, LEFT_STOPPED, LEFT_WAYS } Leaving;

/* Tells builds of one release apart, where they lay a battle out differently. */
#define NATIVE_BUILD \
  ((uint64_t)sizeof(sk_battle) << 32 | (uint64_t)offsetof(sk_battle, generator) << 16 | OPCODE_COUNT << 6 | \
   NATIVE_IMPORT_COUNT)

struct sk_native {
  /* These two stay first in every release. */
  const char *version;
  uint64_t build;

  /* What the code takes for granted. It is for sets of one word, and for any setup if `slot_count` is 0. */
  const Settings *settings;
  int32_t status_count, slot_count;
  bool has_map;
  const Instruction *code;
  const uint8_t *marks;
  const int32_t *function_starts;
  const Pile *piles;
  int32_t code_count, function_count, pile_count;

  void (*link)(const NativeImport *imports);
  /* From an entry, with `depth` calls under way. */
  int32_t (*run)(sk_battle *battle, int64_t *frame, int32_t depth, int32_t position);
};

/* Hands it the runtime's functions. False if it is from another release. */
bool sk_native_link(const sk_native *native);
/* Whether it was made from code like this. */
bool sk_native_matches(const sk_native *native, const Ruleset *rules);
/* Whether code that matches can run this setup. False for NULL. */
bool sk_native_suits(const sk_native *native, const Encounter *encounter);
/* Runs from `from` if it can, and gives the instruction that the general interpreter has to do, or NULL to stop. */
const Instruction *sk_run_native(sk_battle *battle, const Instruction *from);

static inline int32_t first_position(const Encounter *encounter) {
  return encounter->rules.function_starts[encounter->rules.scenes.rows[encounter->setup.scene].steps];
}

#endif
