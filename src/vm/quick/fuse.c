/* Picks the sequences that take a run through its steps in the fewest handlers. */
#include "vm/quick/sequences.h"
#include "vm/quick/steps.h"

/* clang-format off */
#define KINDS(a, b, c, d, e, f, ...) {STEP_##a, STEP_##b, STEP_##c, STEP_##d, STEP_##e, STEP_##f}
#define SEQUENCE_KINDS(...) PADDED(KINDS, __VA_ARGS__),
/* clang-format on */

/* The step that could run as one with that at `position`, or SK_NONE. */
static int32_t follower(const Step *steps, const Draft *drafts, int32_t position) {
  const int32_t next = drafts[position].next;
  if (drafts[position].kind == STEP_SWITCH || drafts[position].kind == STEP_DENSE_SWITCH) return SK_NONE;
  if (next == SK_NONE || steps[position].next != &steps[next].ready || drafts[next].always_fetches) return SK_NONE;
  const bool passes_value =
      step_facts(drafts[position].kind).flow & GIVES && step_facts(drafts[next].kind).flow & TAKES;
  return passes_value && steps[next].input != steps[position].a ? SK_NONE : next;
}

/* How many handlers run after that of the step at `last`. Nothing is known yet of those before `position`. */
static int32_t handlers_after(const Draft *drafts, int32_t last, int32_t position) {
  return drafts[last].next > position ? drafts[drafts[last].next].handlers_ahead : 0;
}

void sk_choose_handlers(Step *steps, Draft *drafts, int32_t count) {
  static const uint8_t sequences[][LONGEST_SEQUENCE] = {SEQUENCES(SEQUENCE_KINDS)};
  for (int32_t position = count - 1; position >= 0; position--) {
    const uint8_t kind = drafts[position].kind;
    int32_t best = kind;
    int32_t fewest = handlers_after(drafts, position, position);
    for (int32_t i = 0; i < COUNT_OF(sequences); i++) {
      if (sequences[i][0] != kind) continue;
      int32_t last = position;
      for (int32_t part = 1; last != SK_NONE && part < LONGEST_SEQUENCE && sequences[i][part]; part++) {
        last = follower(steps, drafts, last);
        if (last != SK_NONE && drafts[last].kind != sequences[i][part]) last = SK_NONE;
      }
      if (last == SK_NONE || handlers_after(drafts, last, position) > fewest) continue;
      best = STEP_KIND_COUNT + i;
      fewest = handlers_after(drafts, last, position);
    }
    drafts[position].handlers_ahead = fewest + 1;
    const bool always_fetches = drafts[position].always_fetches;
    steps[position].ready = sk_step_handler(always_fetches ? HANDLER_ALWAYS_FETCH : best);
    steps[position].unready = sk_step_handler(always_fetches ? best : HANDLER_FETCH);
  }
}
