/* Values as the code holds them, as a host sees them, and in words. */
#ifndef SKIRMISH_VM_VALUES_H
#define SKIRMISH_VM_VALUES_H

#include "vm/battle.h"

int32_t sk_value_for_host(const World *world, sk_type type, int64_t value);
/* False if there is no such thing. */
bool sk_value_from_host(const World *world, sk_type type, int64_t given, int64_t *value);
/* May use the battle's `value_text`. */
const char *sk_value_words(sk_battle *battle, sk_type type, int64_t value);
/* Calls a host func on the battle's `arguments`. SK_REFUSED if the host gives no answer. */
sk_status sk_ask_host(sk_battle *battle, int32_t host_func, Fraction *result);

/* decisions.c. Whether the battle should stop at a DECIDE or a TURN. */
bool sk_has_decision(const sk_battle *battle, const Instruction *at);

#endif
