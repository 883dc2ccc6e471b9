/* Picks the sequences that take a run through its steps in the fewest handlers. */
#include "vm/quick/sequences.h"
#include "vm/quick/steps.h"

#include <string.h>

/* clang-format off */
#define KINDS(a, b, c, d, ...) {STEP_##a, STEP_##b, STEP_##c, STEP_##d}
#define SEQUENCE_KINDS(...) PADDED(KINDS, __VA_ARGS__),
#define FIRST_KIND(a, ...) STEP_##a,
/* clang-format on */

int32_t sk_follower(const Draft *drafts, const Draft *draft) {
  if (draft->next == SK_NONE || draft->kind == STEP_SWITCH || draft->kind == STEP_DENSE_SWITCH) return SK_NONE;
  const Step *next = &drafts[draft->next].step;
  const StepFacts before = sk_step_facts[draft->kind];
  const StepFacts after = sk_step_facts[drafts[draft->next].kind];
  if (!(before.traits & GIVES) || after.input == IN_no) return draft->next;
  const bool overwrites = !(before.traits & after.traits & CHAINS) || next->a == draft->step.a;
  return operand_named(next, after.input) == draft->step.a && overwrites ? draft->next : SK_NONE;
}

/* Nothing is known yet of those in earlier places, which count as 0. */
static int32_t handlers_after(const Draft *drafts, const Draft *last) {
  return last->next == SK_NONE ? 0 : drafts[last->next].handlers_ahead;
}

void sk_choose_handlers(const Drafts *all) {
  static const uint8_t sequences[][LONGEST_SEQUENCE] = {SEQUENCES(SEQUENCE_KINDS)};
  static const uint8_t firsts[] = {SEQUENCES(FIRST_KIND) STEP_NOTHING};
  for (int32_t place = all->step_count - 1; place >= 0; place--) {
    Draft *first = &all->drafts[all->order[place]];
    int32_t best = first->kind;
    int32_t fewest = handlers_after(all->drafts, first);
    for (const uint8_t *row = memchr(firsts, first->kind, sizeof firsts); row && *row == first->kind; row++) {
      const int32_t i = (int32_t)(row - firsts);
      const Draft *last = first;
      for (int32_t part = 1; last && part < LONGEST_SEQUENCE && sequences[i][part]; part++) {
        const int32_t next = sk_follower(all->drafts, last);
        last = next != SK_NONE && all->drafts[next].kind == sequences[i][part] ? &all->drafts[next] : NULL;
      }
      if (!last || handlers_after(all->drafts, last) > fewest) continue;
      best = STEP_KIND_COUNT + i;
      fewest = handlers_after(all->drafts, last);
    }
    first->handlers_ahead = fewest + 1;
    first->step.handler =
        sk_step_handler(best, first->hand.value == operand_named(&first->step, sk_step_facts[first->kind].input));
  }
}
