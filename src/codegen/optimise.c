/* Small improvements to one function: dead code, needless jumps and moves, and pairs of ops that one can replace. */
#include "codegen/ir.h"

#include <string.h>

typedef struct {
  Function *function;
  int32_t *reads, *writes; /* by register */
  bool *is_target;         /* by op */
  int32_t after;           /* the op that follows the pair being looked at */
} Survey;

static Survey survey_of(Function *function) {
  Survey survey = {function, NEW_ARRAY(function->arena, int32_t, function->widths.count),
                   NEW_ARRAY(function->arena, int32_t, function->widths.count),
                   NEW_ARRAY(function->arena, bool, function->ops.count + 1), 0};
  for (int32_t i = 0; i < function->ops.count; i++) {
    const Op *op = &function->ops.items[i];
    count_registers(survey.reads, op, read_operands(op), 1);
    count_registers(survey.writes, op, written_operands(op), 1);
    for (uint32_t left = target_operands(op); left; left &= left - 1)
      survey.is_target[op->operands[lowest_bit(left)]] = true;
  }
  return survey;
}

static bool is_local(const Survey *survey, Register reg) { return reg >= survey->function->fixed_registers; }

static bool only_writes_a(const Op *op) {
  return is_written(operand_kind(op, 0)) && !is_read(operand_kind(op, 0)) && !is_written(operand_kind(op, 1)) &&
         !is_target_kind(operand_kind(op, OPERAND_COUNT - 1));
}

static void remove_dead_code(Function *function) {
  const Survey survey = survey_of(function);
  for (int32_t i = function->ops.count - 1, next = function->ops.count; i >= 0; i--) {
    Op *op = &function->ops.items[i];
    const bool jumps = operand_kind(op, OPERAND_COUNT - 1) == OPERAND_JUMP;
    const bool goes_nowhere = jumps && op->j <= next && (effect_of(op) == EFFECT_PURE || op->opcode == OP_JUMP);
    const bool is_unused =
        effect_of(op) == EFFECT_PURE && only_writes_a(op) && is_local(&survey, op->a) && survey.reads[op->a] == 0;
    if (!goes_nowhere && !is_unused) {
      next = i;
      continue;
    }
    count_registers(survey.reads, op, read_operands(op), -1);
    op->opcode = OP_NOTHING;
  }
  compact(function);
}

static bool is_temporary(const Survey *survey, Register reg) {
  return is_local(survey, reg) && survey->reads[reg] == 1 && survey->writes[reg] == 1;
}

static bool gives_pair(const Op *op) {
  return operand_kind(op, 0) == OPERAND_OUT && operand_kind(op, 1) == OPERAND_OUT && operand_kind(op, 2) == OPERAND_IN;
}

/* Each of these looks at two ops in a row, and on success leaves one op in `first` that does the work of both. */
static bool simplify_pair(const Survey *survey, Op *first, const Op *second) {
  if (has_opposite(first) && second->opcode == OP_JUMP && first->j == survey->after) {
    first->opcode = opposite_of(first->opcode);
    first->j = second->j;
    return true;
  }
  if (first->opcode == OP_COUNT && (second->opcode == OP_IF_BELOW || second->opcode == OP_IF_NOT_BELOW) &&
      second->k == 1 && second->a == first->a && is_temporary(survey, first->a)) {
    first->opcode = second->opcode == OP_IF_BELOW ? OP_IF_EMPTY : OP_IF_NOT_EMPTY;
    first->a = first->b;
    first->j = second->j;
    return true;
  }
  if ((second->opcode == OP_MOVE || second->opcode == OP_SET_COPY) && only_writes_a(first) && first->a == second->b &&
      is_temporary(survey, first->a)) {
    first->a = second->a;
    return true;
  }
  if (second->opcode == OP_MOVE && gives_pair(first) && is_temporary(survey, second->b) &&
      (first->a == second->b || first->b == second->b) && first->a != second->a && first->b != second->a) {
    first->operands[first->b == second->b] = second->a;
    return true;
  }
  return false;
}

static bool tests_lack(const Op *op) { return op->opcode == OP_IF_FIELD_BELOW && op->k == 1; }

static bool fuse_comparison(const Survey *survey, Op *sum, const Op *test) {
  if (sum->opcode != OP_SUM_FIELDS || (test->opcode != OP_IF_BELOW && test->opcode != OP_IF_NOT_BELOW) ||
      test->a != sum->a || !is_temporary(survey, sum->a) || !has_small_weights(sum)) {
    return false;
  }
  *sum = (Op){.opcode = test->opcode == OP_IF_BELOW ? OP_IF_SUM_BELOW : OP_IF_NOT_SUM_BELOW,
              .a = sum->b,
              .b = sum->c,
              .c = sum->d,
              .d = sum->e,
              .e = packed_weights(sum),
              .k = test->k,
              .j = test->j,
              .span = test->span,
              .context = test->context};
  return true;
}

static bool fuse_pair(const Survey *survey, Op *first, const Op *second) {
  if (fuse_comparison(survey, first, second)) return true;
  if (tests_lack(first) && first->b < FIELD_FIRST_FREE && tests_lack(second) && first->j == second->j) {
    first->opcode = OP_IF_EITHER_LACKS;
    first->c = second->a;
    first->d = second->b;
    return true;
  }
  const bool is_cast = second->opcode == OP_CAST;
  if (!second->is_vouched_for || (!is_cast && second->opcode != OP_DAMAGE) ||
      (!tests_lack(first) && first->opcode != OP_IF_EITHER_LACKS))
    return false;
  const Register *parties = second->operands + !is_cast;
  for (int32_t position = 0; position < (tests_lack(first) ? 2 : 4); position += 2) {
    const Register unit = first->operands[position];
    if (first->operands[position + 1] != FIELD_HP || (unit != parties[0] && unit != parties[1])) return false;
  }
  const int32_t target = first->j;
  *first = *second;
  first->opcode = is_cast ? OP_CAST_IF_ALIVE : OP_DAMAGE_IF_ALIVE;
  first->j = target;
  return true;
}

/* Moves a test of hp past the arithmetic that follows it, so that it can be fused with the damage that it guards.
 * The arithmetic is pure, so it does no harm to have run it for a unit that has fallen. */
static void sink_life_tests(Function *function) {
  const Survey survey = survey_of(function);
  Op *ops = function->ops.items;
  for (int32_t i = function->ops.count - 3; i >= 0; i--) {
    if (!tests_lack(&ops[i]) || ops[i].b != FIELD_HP) continue;
    int32_t end = i + 1;
    while (!survey.is_target[end] && ops[end].opcode <= OP_AT_LEAST && effect_of(&ops[end]) == EFFECT_PURE &&
           is_temporary(&survey, ops[end].a))
      end++;
    const int32_t damage = end + (tests_lack(&ops[end]) && !survey.is_target[end]);
    if (ops[damage].opcode != OP_DAMAGE || survey.is_target[damage]) continue;
    const Op test = ops[i];
    memmove(ops + i, ops + i + 1, sizeof *ops * (size_t)(end - 1 - i));
    ops[end - 1] = test;
  }
}

/* A cast that succeeds inside a `combined` goes on to note that, which its last instruction can do on the way. */
static void fuse_flags(Function *function) {
  for (int32_t i = 0; i < function->ops.count; i++) {
    Op *op = &function->ops.items[i];
    const Op *next = op->opcode == OP_CAST_END ? &function->ops.items[op->j] : NULL;
    if (!next || next->opcode != OP_CONSTANT || next->k != 1 || next->a < 0) continue;
    op->opcode = OP_CAST_END_FLAG;
    op->c = next->a;
    op->j++;
  }
}

static void merge_pairs(Function *function, bool (*merge)(const Survey *, Op *, const Op *)) {
  Survey survey = survey_of(function);
  Op *ops = function->ops.items;
  for (int32_t i = 1, first = 0; i < function->ops.count; i++) {
    survey.after = i + 1;
    if (!survey.is_target[i] && merge(&survey, &ops[first], &ops[i])) {
      ops[i].opcode = OP_NOTHING;
    } else {
      first = i;
    }
  }
  compact(function);
}

static void return_in_place(Function *function) {
  for (int32_t i = 0; i < function->ops.count; i++) {
    Op *op = &function->ops.items[i];
    const int32_t opcode = op->opcode == OP_JUMP ? function->ops.items[op->j].opcode : OP_NOTHING;
    if (opcode == OP_RETURN || opcode == OP_FAIL) op->opcode = opcode;
  }
}

void remove_idle_moves(Function *function) {
  for (int32_t i = 0; i < function->ops.count; i++) {
    Op *op = &function->ops.items[i];
    const bool copies =
        op->opcode == OP_MOVE || op->opcode == OP_SET_COPY || op->opcode == OP_BAG_COPY || op->opcode == OP_CELLS_COPY;
    if (copies && op->a == op->b) op->opcode = OP_NOTHING;
  }
  compact(function);
}

void form_switches(Function *function) {
  Op *ops = function->ops.items;
  for (int32_t first = 0, end; first < function->ops.count; first = end) {
    end = first + 1;
    if (ops[first].opcode != OP_IF_IS) continue;
    while (end - first < UINT16_MAX && ops[end].opcode == OP_IF_IS && ops[end].a == ops[first].a &&
           ops[end].k > ops[end - 1].k)
      end++;
    if (end - first < LEAST_SWITCHED) continue;
    ops[first].opcode = OP_SWITCH;
    ops[first].b = end - first;
  }
}

void optimise(Function *function) {
  for (int32_t round = 0; round < 2; round++) {
    apply_facts(function);
    remove_dead_code(function);
    merge_pairs(function, simplify_pair);
  }
  return_in_place(function);
  fuse_flags(function);
  apply_facts(function);
  remove_dead_code(function);
  sink_selections(function);
  sink_life_tests(function);
  merge_pairs(function, fuse_pair);
}
