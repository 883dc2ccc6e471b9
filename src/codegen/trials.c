#include "codegen/trials.h"

void suppose_field(Coder *coder, Value *field) {
  Trial *trial = coder->trial;
  int32_t digits = trial->current;
  for (int32_t i = 0; i < trial->input_count; digits /= count_values(trial->inputs[i++])) {
    if (trial->inputs[i].base != field->base || trial->inputs[i].field != field->field) continue;
    *field = whole_value(trial->inputs[i].low + digits % count_values(trial->inputs[i]));
    return;
  }
  Value input = *field;
  if (trial->starts_from_zero) {
    input.low = lesser(input.low, coder->stage->fields.items[input.field].low);
    if (input.low < 0) return;
    input.low = 0;
    input.high = greater(input.high, coder->stage->fields.items[input.field].high);
  }
  if (input.base >= trial->first_register || trial->input_count == MOST_INPUTS ||
      (int64_t)trial->cases * count_values(input) > trial->most_cases)
    return;
  /* The cases so far did not read it, so they stand as those of its lowest value. */
  trial->inputs[trial->input_count++] = input;
  trial->cases *= count_values(input);
  *field = whole_value(input.low);
}
