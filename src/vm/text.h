/* The words that a running battle makes: lines for `say` and traces, and the reasons for refusals. */
#ifndef SKIRMISH_VM_TEXT_H
#define SKIRMISH_VM_TEXT_H

#include "base/utf8.h"
#include "vm/battle.h"

void sk_line_add(sk_battle *battle, const char *text);
void sk_line_add_number(sk_battle *battle, Fraction number);
void sk_line_add_units(sk_battle *battle, const uint64_t *set);
/* The line so far. The next addition starts a new one. */
const char *sk_line_finish(sk_battle *battle);

/* Sets `battle->refusal`. `subject` names the status, pool or item concerned, if any. */
void sk_describe_refusal(sk_battle *battle, sk_reason reason, const char *subject, int64_t needed, int64_t had);

#endif
