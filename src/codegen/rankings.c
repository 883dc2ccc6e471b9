/* `highest` and `lowest` of a set of names, such as the best move by a chart of types. Such a key often depends only on
 * the name and on a field or two with few values. Then it is worked out here for every case, by lowering it with those
 * as constants, and the names are ranked beforehand. */
#include "codegen/coder.h"

enum { MOST_INPUTS = 3, MOST_KEYS = 1024, NO_RANKING = -1 };

typedef struct Trial {
  Register first_register; /* those from here on are made inside the key */
  int32_t names, cases;
  int32_t input_count, unit_count;
  Value inputs[MOST_INPUTS];
  Register units[MOST_INPUTS]; /* that must be somebody */
  int32_t current;             /* the case, in which the first input changes fastest */
} Trial;

static int32_t count_values(Value input) { return (int32_t)lesser(input.high - input.low + 1, MOST_KEYS + 1); }

void suppose_field(Coder *coder, Value *field) {
  Trial *trial = coder->trial;
  int32_t digits = trial->current;
  for (int32_t i = 0; i < trial->input_count; digits /= count_values(trial->inputs[i++])) {
    if (trial->inputs[i].base != field->base || trial->inputs[i].field != field->field) continue;
    *field = whole_value(trial->inputs[i].low + digits % count_values(trial->inputs[i]));
    return;
  }
  if (field->base >= trial->first_register || trial->input_count == MOST_INPUTS ||
      trial->cases * count_values(*field) > MOST_KEYS / trial->names)
    return;
  /* The cases so far did not read it, so they stand as those of its lowest value. */
  trial->inputs[trial->input_count++] = *field;
  trial->cases *= count_values(*field);
  *field = whole_value(field->low);
}

static bool note_somebody(Trial *trial, const Op *op) {
  if (op->opcode != OP_SOMEBODY || op->a >= trial->first_register) return false;
  for (int32_t i = 0; i < trial->unit_count; i++) {
    if (trial->units[i] == op->a) return true;
  }
  if (trial->unit_count == MOST_INPUTS) return false;
  trial->units[trial->unit_count++] = op->a;
  return true;
}

typedef enum { KEY_IS_KNOWN, KEY_IS_AN_ERROR, KEY_IS_UNKNOWN } Finding;

static Finding try_key(Coder *coder, const Node *key, Value name, Fraction *result) {
  Function *function = coder->function;
  const Mark mark = mark_of(function);
  const Value value = lower_key(coder, name, key);
  Finding finding = is_constant(value) ? KEY_IS_KNOWN : KEY_IS_UNKNOWN;
  for (int32_t i = mark.op_count; i < function->ops.count; i++) {
    if (!note_somebody(coder->trial, &function->ops.items[i]) && function->ops.items[i].opcode != OP_LABEL)
      finding = KEY_IS_UNKNOWN;
  }
  if (function->is_dead) finding = KEY_IS_AN_ERROR;
  roll_back(function, mark);
  *result = value.constant;
  return finding;
}

/* A name's score is how many it beats, and then its number. Of equals, the first wins. */
static void score_names(const Fraction *keys, int32_t names, bool wants_highest, int32_t *scores) {
  for (int32_t name = 0; name < names; name++) {
    int32_t beaten = 0;
    for (int32_t other = 0; other < names; other++) {
      const int32_t order = sk_fraction_compare(keys[name], keys[other]) * (wants_highest ? 1 : -1);
      beaten += order > 0 || (order == 0 && name < other);
    }
    scores[name] = beaten << 16 | (name + 1);
  }
}

/* Gives each case the start of its scores. False if some key is unknown. */
static bool try_cases(Coder *coder, Type type, const Node *key, bool wants_highest, int32_t *scores, int32_t *starts) {
  Trial *trial = coder->trial;
  Fraction *keys = NEW_ARRAY(coder->function->arena, Fraction, trial->names);
  for (trial->current = 0; trial->current < trial->cases; trial->current++) {
    starts[trial->current] = trial->current * trial->names;
    for (int32_t name = 0; name < trial->names && starts[trial->current] != NO_RANKING; name++) {
      const Finding finding =
          try_key(coder, key, name_value(coder, listed_as(coder->stage, type)->items[name]), &keys[name]);
      if (finding == KEY_IS_UNKNOWN) return false;
      if (finding == KEY_IS_AN_ERROR) starts[trial->current] = NO_RANKING;
    }
    if (starts[trial->current] != NO_RANKING)
      score_names(keys, trial->names, wants_highest, scores + starts[trial->current]);
  }
  return true;
}

static Value find_start(Coder *coder, const Trial *trial, const int32_t *starts) {
  Value found = whole_value(0);
  bool are_all_ranked = true;
  for (int32_t i = trial->input_count - 1; i >= 0; i--) {
    const Value digit = calculate(coder, OPERATION_SUBTRACT, trial->inputs[i], whole_value(trial->inputs[i].low));
    found = calculate(coder, OPERATION_ADD,
                      calculate(coder, OPERATION_MULTIPLY, found, whole_value(count_values(trial->inputs[i]))), digit);
  }
  for (int32_t i = 0; i < trial->cases; i++) are_all_ranked &= starts[i] != NO_RANKING;
  return are_all_ranked ? calculate(coder, OPERATION_MULTIPLY, found, whole_value(trial->names))
                        : look_up_number(coder, starts, trial->cases, found);
}

void rank_by_table(Coder *coder, Value set, const Node *key, bool wants_highest, Value best, Label end) {
  enum { MOST_NAMES = 64 };
  Trial trial = {coder->function->widths.count, listed_as(coder->stage, best.type)->count, .cases = 1};
  if (!coder->stage->options.optimises || coder->trial || coder->function->is_dead || is_constant(set) || key->rolls ||
      trial.names < 1 || trial.names > MOST_NAMES)
    return;
  int32_t *scores = NEW_ARRAY(coder->function->arena, int32_t, MOST_KEYS);
  int32_t *starts = NEW_ARRAY(coder->function->arena, int32_t, MOST_KEYS);
  const int64_t effort = coder->effort;
  coder->trial = &trial;
  const bool is_ranked = try_cases(coder, best.type, key, wants_highest, scores, starts);
  coder->trial = NULL;
  coder->effort = effort;
  if (!is_ranked) return;
  const Label unranked = LABEL();
  for (int32_t i = 0; i < trial.unit_count; i++)
    jump_if(coder, unit_value(trial.units[i], true), COMPARE_EQUAL, slot_value(0), unranked);
  const Value start = find_start(coder, &trial, starts);
  jump_if(coder, start, COMPARE_LESS, whole_value(0), unranked);
  EMIT(BAG_BEST, .a = best.base, .b = set.base, .c = in_register(coder, start), .e = trial.names,
       .k = stage_table(coder->stage, scores, trial.cases * trial.names));
  JUMP(end);
  PLACE(unranked);
}
