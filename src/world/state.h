/* The state of a battle: one block without pointers, laid out by the encounter (see Layout).
 *
 *   State | sets | boards | measures | keys | ground | queue | variables | units | calls | registers
 *
 * Whatever has ended is zeroed, so equal games have equal bytes up to the last unit in use. Of the calls, the first
 * `call_count` matter; of the registers, those below `base + window` that are live. */
#ifndef SKIRMISH_WORLD_STATE_H
#define SKIRMISH_WORLD_STATE_H

#include "bytecode/program.h"

/* Saves hold these numbers. */
typedef enum {
  PHASE_READY,
  PHASE_AWAITING_ORDER,
  PHASE_AWAITING_DRAW,
  PHASE_FINISHED,
  PHASE_FAILED,
  PHASE_AWAITING_DECISION,
  PHASE_COUNT
} Phase;

typedef struct {
  int32_t phase;
  int32_t position;   /* the next instruction; the draw or AWAIT itself while one is awaited */
  int32_t base;       /* the running function's register 0 */
  int32_t call_count; /* each call is the position of its CALL or AWAIT */
  int32_t nesting;    /* skills, funcs and handlers inside one another, inlined or not */
  int32_t round;
  int32_t queue_length; /* turns still to come in this round */
  int32_t active;       /* the slot of the unit whose turn it is */
  int32_t unit_count;   /* slots 1 to unit_count are in use */
  int32_t teams_standing;
  int32_t outcome; /* an sk_outcome */
  int32_t winner;  /* the team that names a side, from 1 */
} State;

_Static_assert(sizeof(State) == STATE_HEADER_SIZE, "the layout leaves exactly this much room");

#endif
