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

static Spread of_exploding_dice(double count, double sides) {
  enum { MOST_THROWS = 21 };
  Spread spread = of_dice(count, sides);
  double throws = 0;
  for (int32_t i = 0; i < MOST_THROWS; i++) throws = 1 + throws / sides;
  return (Spread){sides > 1 ? count : count * MOST_THROWS, spread.high * MOST_THROWS, spread.mean * throws};
}

/* The mean of the lesser of `most` and the number of dice that succeed. The binomial's terms are taken outward from its
 * peak, where they cannot underflow. */
static double mean_of_successes(int32_t count, double chance, int32_t most) {
  const int32_t peak = (int32_t)(count * chance);
  const double odds = chance / (1 - chance);
  double total = 1;
  double sum = (double)lesser(peak, most);
  for (int32_t step = -1; step <= 1; step += 2) {
    double term = 1;
    for (int32_t hits = peak + step; hits >= 0 && hits <= count && term > 1e-18; hits += step) {
      term *= step > 0 ? odds * (count - hits + 1) / hits : (hits + 1) / (odds * (count - hits));
      total += term;
      sum += term * (double)lesser(hits, most);
    }
  }
  return sum / total;
}

/* The highest dice add up to, for each face, how many of them show that face or more. The lowest mirror them. */
static bool of_kept_dice(int32_t count, int32_t sides, int32_t kept, Spread *spread) {
  enum { MOST_WORK = 10000000 };
  if ((int64_t)count * sides > MOST_WORK) return false;
  const int32_t most = kept < 0 ? -kept : kept;
  *spread = of_dice(most, sides);
  double mean = most;
  for (int32_t face = 2; face <= sides; face++) mean += mean_of_successes(count, (sides - face + 1.0) / sides, most);
  spread->mean = kept > 0 ? mean : spread->low + spread->high - mean;
  return true;
}

static bool find_dice(const Node *node, Spread *spread) {
  const int32_t count = (int32_t)node->number.numerator;
  const int32_t sides = (int32_t)node->number.denominator;
  if (node->variant != 0 && node->variant != EXPLODES) return of_kept_dice(count, sides, node->variant, spread);
  *spread = node->variant == 0 ? of_dice(count, sides) : of_exploding_dice(count, sides);
  return true;
}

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
  case NODE_DICE: return find_dice(expression, spread);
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
