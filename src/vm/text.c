#include "vm/text.h"

#include "world/sets.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void sk_line_add(sk_battle *battle, const char *text) {
  int32_t length = 0;
  while (text[length] && battle->line_length + length < battle->line_capacity - 1) length++;
  while (length > 0 && is_utf8_continuation(text[length])) length--;
  memcpy(battle->line + battle->line_length, text, (size_t)length);
  battle->line_length += length;
  /* The compiler skips unheard lines, so this charges only bytecode that does not. */
  if (!battle->world.listener) battle->world.work -= length / 16;
}

void sk_line_add_number(sk_battle *battle, Fraction number) {
  char text[FRACTION_TEXT_SIZE];
  sk_line_add(battle, sk_fraction_format(number, text));
}

void sk_line_add_units(sk_battle *battle, const uint64_t *set) {
  const char *separator = "";
  for (int32_t slot = 1; slot <= battle->world.state->unit_count; slot++) {
    if (!has_bit(set, slot)) continue;
    sk_line_add(battle, separator);
    sk_line_add(battle, sk_name(battle, SK_SORT_UNIT, slot - 1));
    separator = ", ";
  }
  if (!*separator) sk_line_add(battle, "nobody");
  if (!battle->world.listener) battle->world.work -= battle->world.state->unit_count;
}

const char *sk_line_finish(sk_battle *battle) {
  battle->line[battle->line_length] = '\0';
  battle->line_length = 0;
  return battle->line;
}

const char *sk_status_text(sk_status status) {
  static const char texts[][40] = {
      [SK_OK] = "no error",
      [SK_FINISHED] = "the encounter has finished",
      [SK_NEEDS_ORDER] = "an order is needed",
      [SK_NEEDS_DRAW] = "a draw is needed",
      [SK_REFUSED] = "the order is not legal",
      [SK_ERROR_MEMORY] = "out of memory",
      [SK_ERROR_ARGUMENT] = "a wrong argument, or the wrong moment",
      [SK_ERROR_FORMAT] = "the file is damaged or does not fit",
      [SK_ERROR_VERSION] = "the file comes from a later release",
      [SK_ERROR_RUNTIME] = "the script went wrong",
      [SK_ERROR_LIMIT] = "the script ran past a limit",
      [SK_ERROR_EXPECTATION] = "an expectation does not hold",
      [SK_ERROR_SOURCE] = "the source does not compile",
      [SK_ERROR_FILE] = "a source file cannot be read",
      [SK_NEEDS_DECISION] = "a decision is needed",
  };
  return is_index(status, COUNT_OF(texts)) ? texts[status] : NULL;
}

const char *sk_reason_text(sk_reason reason) {
  static const char texts[REASON_COUNT][32] = {
      [SK_REASON_NONE] = "allowed",
      [SK_REASON_NOT_NOW] = "no order is awaited",
      [SK_REASON_INVALID] = "no such order",
      [SK_REASON_NO_ACTIONS] = "no actions left this turn",
      [SK_REASON_ALREADY_MOVED] = "already moved this turn",
      [SK_REASON_ACTOR_DEFEATED] = "the actor is defeated",
      [SK_REASON_PREVENTED] = "prevented by a status",
      [SK_REASON_NO_TARGET] = "no valid target",
      [SK_REASON_OUT_OF_RANGE] = "out of range",
      [SK_REASON_NOT_KNOWN] = "the skill is not known",
      [SK_REASON_CONDITION] = "its `when` does not hold",
      [SK_REASON_COOLDOWN] = "on cooldown",
      [SK_REASON_COST] = "cannot pay the cost",
      [SK_REASON_NOT_CARRIED] = "the item is not carried",
      [SK_REASON_CANNOT_WIELD] = "cannot wield that kind of item",
      [SK_REASON_NOTHING_EQUIPPED] = "nothing is equipped",
      [SK_REASON_NO_ROOM] = "no room for the item",
      [SK_REASON_ROLE] = "its role cannot do that",
      [SK_REASON_NO_WAY] = "no way to a new cell",
      [SK_REASON_NO_EFFECT] = "it would have no effect",
      [SK_REASON_NO_USES] = "no uses left",
  };
  return is_index(reason, REASON_COUNT) ? texts[reason] : NULL;
}

void sk_describe_refusal(sk_battle *battle, sk_reason reason, const char *subject, int64_t needed, int64_t had) {
  char *text = battle->refusal.message;
  const size_t size = sizeof battle->refusal.message;
  int length;
  if (reason == SK_REASON_COST) {
    length = snprintf(text, size, "needs %" PRId64 " %s, has %" PRId64, needed, subject, had);
  } else if (reason == SK_REASON_COOLDOWN && had > 1) {
    length = snprintf(text, size, "on cooldown for %" PRId64 " more turn%s", had - 1, had == 2 ? "" : "s");
  } else if (reason == SK_REASON_PREVENTED) {
    length = snprintf(text, size, "prevented by %s", subject);
  } else if (reason == SK_REASON_OUT_OF_RANGE && had >= 0) {
    length = snprintf(text, size, "out of range at distance %" PRId64, had);
  } else {
    length = snprintf(text, size, "%s", *subject ? subject : sk_reason_text(reason));
  }
  if (length >= (int)size) sk_trim_cut_character(text);
  battle->refusal.reason = reason;
}
