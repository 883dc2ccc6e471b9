#include "editor/spread.h"

static bool exactly(Fraction value, Spread *spread) {
  if (value.denominator == 0) return false;
  const double number = (double)value.numerator / (double)value.denominator;
  *spread = (Spread){number, number, number};
  return true;
}

static Spread times(Spread left, Spread right) {
  const double corners[] = {left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high};
  Spread product = {corners[0], corners[0], left.mean * right.mean};
  for (int32_t i = 1; i < COUNT_OF(corners); i++) {
    if (corners[i] < product.low) product.low = corners[i];
    if (corners[i] > product.high) product.high = corners[i];
  }
  return product;
}

static Spread scaled(Spread spread, double factor) { return times(spread, (Spread){factor, factor, factor}); }

static Spread of_dice(double count, double sides) { return (Spread){count, count * sides, count * (sides + 1) / 2}; }

static bool is_fixed(Spread spread) { return spread.low >= spread.high; }

static bool is_whole(Spread spread) {
  return is_fixed(spread) && spread.low >= INT32_MIN && spread.low <= INT32_MAX && spread.low == (int32_t)spread.low;
}

static bool find_arithmetic(const Node *node, Spread *spread) {
  Spread left;
  Spread right;
  if (!find_spread(node->left, &left) || !find_spread(node->right, &right)) return false;
  if (node->variant == OPERATION_SUBTRACT) right = scaled(right, -1);
  switch (node->variant) {
  case OPERATION_MULTIPLY: *spread = times(left, right); return true;
  case OPERATION_DIVIDE:
    if (!is_fixed(right) || right.low == 0) return false;
    *spread = scaled(left, 1 / right.low);
    return true;
  default: *spread = (Spread){left.low + right.low, left.high + right.high, left.mean + right.mean}; return true;
  }
}

static bool find_call(const Node *node, Spread *spread) {
  Spread first;
  Spread second;
  if (node->declaration || (node->variant != BUILTIN_ROLL && node->variant != BUILTIN_RANDOM)) return false;
  if (!find_spread(node->right, &first) || !find_spread(node->right->next, &second) || !is_whole(first) ||
      !is_whole(second))
    return false;
  if (node->variant == BUILTIN_ROLL) {
    *spread = of_dice(first.low, second.low);
    return first.low >= 0 && second.low >= 1;
  }
  *spread = (Spread){first.low, second.low, (first.low + second.low) / 2};
  return first.low <= second.low;
}

bool find_spread(const Node *expression, Spread *spread) {
  switch (expression->kind) {
  case NODE_NUMBER: return exactly(expression->number, spread);
  case NODE_DICE:
    *spread = of_dice((double)expression->number.numerator, (double)expression->number.denominator);
    return true;
  case NODE_NAME:
    return is_of(expression->declaration, ONLY(CONST)) && expression->declaration->type == TYPE_NUMBER &&
           exactly(expression->declaration->value, spread);
  case NODE_NEGATE:
  case NODE_PERCENT:
    if (!find_spread(expression->left, spread)) return false;
    *spread = scaled(*spread, expression->kind == NODE_NEGATE ? -1 : 0.01);
    return true;
  case NODE_ARITHMETIC: return find_arithmetic(expression, spread);
  case NODE_CALL: return find_call(expression, spread);
  default: return false;
  }
}
