/* Dice: plain, exploding, and those of which only some are kept. */
#include "codegen/coder.h"

enum { MOST_EXPLOSIONS = 20 };

static Value roll_one(Coder *coder, int32_t count, int32_t sides) {
  if (count == 0 || sides == 1) return whole_value(count);
  const Value sum = register_value(REGISTER(), count, (int64_t)count * sides);
  EMIT(DICE, .a = sum.base, .b = count, .k = sides);
  return sum;
}

void add_to(Coder *coder, Value total, Value addend) {
  EMIT(SUM, .a = total.base, .b = total.base, .c = in_register(coder, addend), .k = 1, .j = 1);
}

static Value roll_exploding(Coder *coder, int32_t count, int32_t sides) {
  if (count == 0 || sides == 1) return whole_value((int64_t)count * (MOST_EXPLOSIONS + 1));
  const Value total =
      register_value(duplicate(coder, whole_value(0)).base, count, (int64_t)count * sides * (MOST_EXPLOSIONS + 1));
  const Register dice_left = duplicate(coder, whole_value(count)).base;
  const Label settled = LABEL();
  const Label next_die = place_loop_head(coder->function);
  const Register rolls_left = duplicate(coder, whole_value(MOST_EXPLOSIONS + 1)).base;
  const Label next_roll = place_loop_head(coder->function);
  const Value face = roll_one(coder, 1, sides);
  add_to(coder, total, face);
  jump_if(coder, face, COMPARE_LESS, whole_value(sides), settled);
  EMIT(REPEAT, .a = rolls_left, .j = next_roll);
  PLACE(settled);
  EMIT(REPEAT, .a = dice_left, .j = next_die);
  return total;
}

/* Each die sinks through the best so far, which stay in order, so that exact odds see few states. */
static Value roll_keeping(Coder *coder, int32_t count, int32_t sides, int32_t kept, bool keeps_highest) {
  Register *best = NEW_ARRAY(coder->function->arena, Register, kept);
  for (int32_t i = 0; i < kept; i++) best[i] = duplicate(coder, whole_value(keeps_highest ? 0 : sides)).base;
  const Register left = duplicate(coder, whole_value(count)).base;
  const Label head = place_loop_head(coder->function);
  Register face = in_register(coder, roll_one(coder, 1, sides));
  for (int32_t i = 0; i < kept; i++) {
    const Register worse = REGISTER();
    emit(coder->function, (Op){.opcode = keeps_highest ? OP_MINIMUM : OP_MAXIMUM, .a = worse, .b = best[i], .c = face});
    emit(coder->function,
         (Op){.opcode = keeps_highest ? OP_MAXIMUM : OP_MINIMUM, .a = best[i], .b = best[i], .c = face});
    face = worse;
  }
  EMIT(REPEAT, .a = left, .j = head);
  const Value total = register_value(duplicate(coder, whole_value(0)).base, kept, (int64_t)kept * sides);
  for (int32_t i = 0; i < kept; i++) add_to(coder, total, register_value(best[i], 1, sides));
  return total;
}

Value lower_dice(Coder *coder, const Node *node) {
  const int32_t count = (int32_t)node->number.numerator;
  const int32_t sides = (int32_t)node->number.denominator;
  const Value sum =
      node->variant == 0 ? roll_one(coder, count, sides)
      : node->variant == EXPLODES
          ? roll_exploding(coder, count, sides)
          : roll_keeping(coder, count, sides, node->variant > 0 ? node->variant : -node->variant, node->variant > 0);
  if (!is_constant(sum)) trace(coder, SK_EVENT_TRACE, "$s rolls $v", source_of(coder, node), sum);
  return sum;
}
