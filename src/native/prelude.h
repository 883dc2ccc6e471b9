/* What every file of native code starts with, once gather.awk has put the headers in place. Macros whose names start
 * with NATIVE_ come before it, from emit.c, and the functions follow.
 *
 * Each instruction is its interpreter's own body, given constant operands. A function keeps its registers in the array
 * `r`, which the C compiler dissolves, and puts them in the battle's `frame`: either as they are written, or only where
 * it leaves or calls the interpreter. */
#ifndef SKIRMISH_NATIVE_PRELUDE_H
#define SKIRMISH_NATIVE_PRELUDE_H

#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

#include "base/platform.h"

/* These hints are for an interpreter. */
#undef OUT_OF_LINE
#undef KEEP_BRANCH
#define OUT_OF_LINE ALWAYS_INLINE
#define KEEP_BRANCH() (void)0
#define forget_loads() (void)0

#include "bytecode/program.h"

static const Settings native_settings = {NATIVE_SETTINGS};
static const Instruction native_code[] = {NATIVE_CODE};

#define SETTINGS(world) ((void)(world), &native_settings)
#define STATUS_COUNT(world) NATIVE_STATUS_COUNT
#define UNIT_SHIFT(world) NATIVE_UNIT_SHIFT
#define UNIT_SIZE(world) (1U << NATIVE_UNIT_SHIFT)
#define PILE(world, pile) ((void)(world), (const Pile[]){NATIVE_PILES}[pile])
#define SET_WORDS(world) 1
#define IS_HEARD(world) false
#if NATIVE_SLOT_COUNT > 0
#define HAS_MAP(world) NATIVE_HAS_MAP
#define HANDLE_MASK(world) ((uint32_t)(NATIVE_SLOT_COUNT - 1) << NATIVE_UNIT_SHIFT)
#define SLOT_BITS(world) (UINT64_MAX >> (64 - NATIVE_SLOT_COUNT))
#endif
#define CODE native_code
#define ASKS_DRAWS false
#define ASKS_TURNS false
#define PACES false
#define MARK() ((void)at)

#include "vm/native.h"

#include "vm/instructions/board.h"
#include "vm/instructions/control.h"
#include "vm/instructions/draws.h"
#include "vm/instructions/numbers.h"
#include "vm/instructions/reports.h"
#include "vm/instructions/sets.h"
#include "vm/instructions/turns.h"
#include "vm/instructions/units.h"

/* clang-format off */
#define FUNCTION(number) \
  static int32_t function_##number(MAYBE_UNUSED sk_battle *battle, MAYBE_UNUSED int64_t *restrict frame, \
                                   MAYBE_UNUSED int32_t depth, MAYBE_UNUSED int32_t entry)
#define BEGIN(register_count) \
  MAYBE_UNUSED int64_t r[register_count]; \
  MAYBE_UNUSED const Instruction *next; \
  MAYBE_UNUSED int32_t left
#define GET(index) r[index] = frame[index];
#define PUT(index) frame[index] = r[index];
#define LEAVE(way, position) return (position) * LEFT_WAYS + (way);
#define UNWIND(way, position) { world->state->call_count = depth; LEAVE(way, position) }

/* An instruction that is compiled in place, then the ways on from it. */
#define INLINE(position, name) next = do_##name(battle, native_code + (position), r);
#define BRANCH(target) if (next == native_code + (target)) goto at_##target;
#define OR_STOP if (UNLIKELY(!next)) goto stopped;
/* A bag is indexed as it runs, so it stays in the frame. */
#define IN_FRAME(position, name) next = do_##name(battle, native_code + (position), frame);
/* Likewise, one that the interpreter does. */
#define PERFORM(position) next = sk_perform(battle, battle->code + (position), frame);
#define FOLLOW(target) if (next == battle->code + (target)) goto at_##target;

/* The calls under way are written down only if the callee leaves them to the interpreter. */
#define CALL(position, number, start, slide, self, target, price, puts) \
  if (UNLIKELY(depth >= battle->quick_calls || world->work < (price))) { puts UNWIND(LEFT_HANDING_OVER, position) } \
  world->work -= (price); \
  frame[slide] = r[self]; \
  frame[(slide) + 1] = r[target]; \
  left = function_##number(battle, frame + (slide), depth + 1, start); \
  if (UNLIKELY(left & LEFT_HANDING_OVER)) { puts battle->calls[depth] = (position); return left; }
#define IF_FAILED(target) if (left & LEFT_BY_FAIL) goto at_##target;
/* clang-format on */

static void native_link(const NativeImport *imports) {
#define LINK(name) \
  if (!(name)) memcpy(&(name), &imports[IMPORT_##name], sizeof(name));
  NATIVE_IMPORTS(LINK)
}

static int32_t native_run(sk_battle *battle, int64_t *frame, int32_t depth, int32_t position);
static const Pile native_piles[] = {NATIVE_PILES};
static const uint8_t native_marks[] = {NATIVE_MARKS};
static const int32_t native_starts[] = {NATIVE_STARTS};

extern const sk_native NATIVE_NAME;
const sk_native NATIVE_NAME = {.version = NATIVE_VERSION,
                               .build = NATIVE_BUILD,
                               .settings = &native_settings,
                               .status_count = NATIVE_STATUS_COUNT,
                               .slot_count = NATIVE_SLOT_COUNT,
                               .has_map = NATIVE_HAS_MAP,
                               .code = native_code,
                               .marks = native_marks,
                               .function_starts = native_starts,
                               .piles = native_piles,
                               .pile_count = COUNT_OF(native_piles) - 1,
                               .code_count = COUNT_OF(native_code),
                               .function_count = COUNT_OF(native_starts),
                               .link = native_link,
                               .run = native_run};

#endif
