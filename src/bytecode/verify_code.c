/* Verifies instructions. */
#include "base/limits.h"
#include "bytecode/verify.h"

/* `before` and `after` count the instructions around this one in its function. */
static bool operand_holds(const Ruleset *rules, const Instruction *instruction, OperandKind kind, int32_t value,
                          int32_t before, int32_t after) {
  const int32_t window = rules->settings.window;
  switch (kind) {
  case OPERAND_NO:
  case OPERAND_WORK:
  case OPERAND_NUMBER: return true;
  case OPERAND_IN:
  case OPERAND_OUT:
  case OPERAND_INOUT: return is_index(value, window);
  case OPERAND_SET_IN:
  case OPERAND_SET_OUT:
  case OPERAND_SET_INOUT: return is_between(value, 0, window - rules->set_words);
  case OPERAND_POSITIVE: return value > 0;
  case OPERAND_FIELD: return is_field(rules, value);
  case OPERAND_PLACE: return is_writable_run(rules, value, 1);
  case OPERAND_JUMP: return is_between(value, 1, after);
  case OPERAND_BACK: return is_between(value, -before, 0);
  case OPERAND_SLIDE: return is_between(value, 0, window);
  case OPERAND_FUNCTION: return is_between(value, 1, rules->functions.count - 1);
  case OPERAND_STRING: return is_offset(rules->strings, value);
  case OPERAND_TABLE: return is_index(value, rules->numbers.count);
  case OPERAND_STATUS: return is_index(value, rules->statuses.count);
  case OPERAND_SKILL: return is_index(value, rules->skills.count);
  case OPERAND_CHAIN: return is_index(value, rules->chains.count);
  case OPERAND_ROLE: return is_between(value, 1, rules->roles.count);
  case OPERAND_TERRAIN: return is_index(value, rules->terrains.count);
  case OPERAND_TEMPLATE: return is_between(value, 1, rules->templates.count);
  case OPERAND_MEASURE: return value >= 0;
  case OPERAND_REASON: return is_between(value, 1, REASON_COUNT - 1);
  case OPERAND_EVENT: return is_index(value, EVENT_KIND_COUNT);
  case OPERAND_BAG_IN:
  case OPERAND_BAG_OUT:
  case OPERAND_BAG_INOUT: return is_between(value, 0, window - instruction->e);
  case OPERAND_WIDTH: return value > 0;
  case OPERAND_CELLS_IN:
  case OPERAND_CELLS_OUT:
  case OPERAND_CELLS_INOUT:
    return rules->settings.cell_words > 0 && is_between(value, 0, window - rules->settings.cell_words);
  case OPERAND_TYPE: return is_index(value, VALUE_TYPE_COUNT);
  case OPERAND_PILE: return is_index(value, rules->piles.count);
  case OPERAND_VARIABLE: return is_index(value, rules->variables.count);
  case OPERAND_HOST_FUNC: return is_index(value, rules->host_funcs.count);
  }
  return false;
}

static bool cases_hold(const Instruction *first, int32_t after) {
  if (!is_between(first->b, 1, after)) return false;
  for (const Instruction *test = first + 1; test < first + first->b; test++) {
    if (test->opcode != OP_IF_IS || test->a != first->a || test->k <= test[-1].k) return false;
  }
  return true;
}

/* The table has a field for each name, from 1. */
static bool lists_fields(const Ruleset *rules, int32_t table, int32_t names) {
  if ((int64_t)table + names >= rules->numbers.count) return false;
  for (int32_t name = 1; name <= names; name++) {
    if (!is_field(rules, rules->numbers.rows[table + name])) return false;
  }
  return true;
}

/* What an operand's kind alone does not say. */
static bool numbers_hold(const Ruleset *rules, const Instruction *instruction, int32_t after) {
  switch (instruction->opcode) {
  case OP_SHIFT: return instruction->d < 64;
  case OP_FRACTION_ROUND: return instruction->b <= ROUND_NEAREST;
  case OP_CHANCE_CONSTANT: return is_between(instruction->b, 1, instruction->k - 1);
  case OP_DICE: return is_between(instruction->b, 1, MAX_DICE) && is_between(instruction->k, 2, MAX_SIDES);
  case OP_TEAM:
  case OP_WIN: return is_between(instruction->k, 1, rules->teams.count);
  case OP_EXPIRE: return instruction->b + instruction->c <= rules->settings.timer_count;
  case OP_CAST_END_FLAG:
  case OP_CAST_END: return instruction->b <= 1;
  case OP_SWITCH: return cases_hold(instruction, after);
  case OP_NEXT_HELD:
    return rules->settings.holdings_field &&
           (int64_t)instruction->k + rules->holdings.count + holdings_size(rules->holdings.count) <
               rules->numbers.count;
  case OP_BAG_FIELDS: return lists_fields(rules, instruction->k, instruction->e);
  case OP_ARGUMENT: return instruction->c < SK_MAX_ARGUMENTS;
  case OP_PILE_DEAL:
  case OP_PILE_MOVE: return rules->piles.rows[instruction->d].type == rules->piles.rows[instruction->e].type;
  case OP_DECIDE_STEP: return (int64_t)instruction->k + instruction->c <= rules->numbers.count;
  case OP_JOIN: return rules->settings.team_field;
  case OP_BENCH:
  case OP_DEPLOY: return rules->settings.bench_field;
  case OP_LAY: return rules->lays;
  default: return true;
  }
}

static bool function_holds(Ruleset *rules, const Instruction *code, int32_t length) {
  for (int32_t at = 0; at < length; at++) {
    const Instruction *instruction = &code[at];
    const OpcodeShape *shape = sk_opcode_shape(instruction->opcode);
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      const int32_t value = operand_get(instruction, position);
      if (!operand_holds(rules, instruction, shape->operands[position], value, at, length - 1 - at)) return false;
    }
    if (!numbers_hold(rules, instruction, length - 1 - at)) return false;
    if (shape->operands[0] == OPERAND_SLIDE) {
      rules->most_slide = (int32_t)greater(rules->most_slide, instruction->a);
      rules->most_nesting = (int32_t)greater(rules->most_nesting, instruction->d);
    }
  }
  return sk_opcode_shape(code[length - 1].opcode)->effect == EFFECT_LEAVE;
}

const char *sk_verify_code(Ruleset *rules) {
  int32_t start = 0;
  for (int32_t i = 0; i < rules->functions.count; i++) {
    const int32_t length = rules->functions.rows[i].length;
    if (!is_between(length, 1, rules->code.count - start)) return "its functions do not match its code";
    if (!function_holds(rules, rules->code.rows + start, length)) return "an instruction is out of range";
    rules->function_starts[i] = start;
    start += length;
  }
  return start == rules->code.count ? NULL : "its functions do not match its code";
}
