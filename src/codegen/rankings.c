/* `highest` and `lowest` of a set of names, such as the best move by a chart of types. Such a key often depends only on
 * the name and on a field or two with few values. Then it is worked out here for every case, by lowering it with those
 * as constants, and the names are ranked beforehand. */
#include "codegen/trials.h"

enum { MOST_KEYS = 1024, NO_RANKING = -1 };

typedef struct {
  Trial trial;
  int32_t names, shift, unit_count;
  Register units[MOST_INPUTS]; /* that must be somebody */
} Ranking;

static bool note_somebody(Ranking *ranking, const Op *op) {
  if (op->opcode != OP_SOMEBODY || op->a >= ranking->trial.first_register) return false;
  for (int32_t i = 0; i < ranking->unit_count; i++) {
    if (ranking->units[i] == op->a) return true;
  }
  if (ranking->unit_count == MOST_INPUTS) return false;
  ranking->units[ranking->unit_count++] = op->a;
  return true;
}

typedef enum { KEY_IS_KNOWN, KEY_IS_AN_ERROR, KEY_IS_UNKNOWN } Finding;

static Finding try_key(Coder *coder, Ranking *ranking, const Node *key, Value name, Fraction *result) {
  Function *function = coder->function;
  const Mark mark = mark_of(function);
  const Value value = lower_key(coder, name, key);
  Finding finding = is_constant(value) ? KEY_IS_KNOWN : KEY_IS_UNKNOWN;
  for (int32_t i = mark.op_count; i < function->ops.count; i++) {
    if (!note_somebody(ranking, &function->ops.items[i]) && function->ops.items[i].opcode != OP_LABEL)
      finding = KEY_IS_UNKNOWN;
  }
  if (function->is_dead) finding = KEY_IS_AN_ERROR;
  roll_back(function, mark);
  *result = value.constant;
  return finding;
}

/* A name's score is how many it beats, and then its number. Of equals, the first wins. */
static void score_names(const Fraction *keys, int32_t names, bool wants_highest, int32_t shift, int32_t *scores) {
  for (int32_t name = 0; name < names; name++) {
    int32_t beaten = 0;
    for (int32_t other = 0; other < names; other++) {
      const int32_t order = sk_fraction_compare(keys[name], keys[other]) * (wants_highest ? 1 : -1);
      beaten += order > 0 || (order == 0 && name < other);
    }
    scores[name] = beaten << shift | (name + 1);
  }
}

/* Gives each case the start of its scores. False if some key is unknown. */
static bool try_cases(Coder *coder, Ranking *ranking, Type type, const Node *key, bool wants_highest, int32_t *scores,
                      int32_t *starts) {
  Trial *trial = coder->trial;
  Fraction *keys = NEW_ARRAY(coder->function->arena, Fraction, ranking->names);
  for (trial->current = 0; trial->current < trial->cases; trial->current++) {
    starts[trial->current] = trial->current * ranking->names;
    for (int32_t name = 0; name < ranking->names && starts[trial->current] != NO_RANKING; name++) {
      const Finding finding =
          try_key(coder, ranking, key, name_value(coder, listed_as(coder->stage, type)->items[name]), &keys[name]);
      if (finding == KEY_IS_UNKNOWN) return false;
      if (finding == KEY_IS_AN_ERROR) starts[trial->current] = NO_RANKING;
    }
    if (starts[trial->current] != NO_RANKING)
      score_names(keys, ranking->names, wants_highest, ranking->shift, scores + starts[trial->current]);
  }
  return true;
}

static Value find_start(Coder *coder, const Ranking *ranking, const int32_t *starts) {
  const Trial *trial = &ranking->trial;
  Value found = whole_value(0);
  bool are_all_ranked = true;
  for (int32_t i = trial->input_count - 1; i >= 0; i--) {
    const Value digit = calculate(coder, OPERATION_SUBTRACT, trial->inputs[i], whole_value(trial->inputs[i].low));
    found = calculate(coder, OPERATION_ADD,
                      calculate(coder, OPERATION_MULTIPLY, found, whole_value(count_values(trial->inputs[i]))), digit);
  }
  for (int32_t i = 0; i < trial->cases; i++) are_all_ranked &= starts[i] != NO_RANKING;
  return are_all_ranked ? calculate(coder, OPERATION_MULTIPLY, found, whole_value(ranking->names))
                        : look_up_number(coder, starts, trial->cases, found);
}

bool rank_names(Coder *coder, const Node *node, int32_t shift, Label unranked, Scores *found) {
  const Node *key = node->right->next;
  const int32_t names = listed_as(coder->stage, node->type)->count;
  if (!coder->stage->options.optimises || coder->trial || coder->function->is_dead || key->rolls || names < 1 ||
      names > MOST_RANKED)
    return false;
  Ranking ranking = {{coder->function->widths.count, MOST_KEYS / names, .cases = 1}, .names = names, .shift = shift};
  int32_t *scores = NEW_ARRAY(coder->function->arena, int32_t, MOST_KEYS);
  int32_t *starts = NEW_ARRAY(coder->function->arena, int32_t, MOST_KEYS);
  const int64_t effort = coder->effort;
  coder->trial = &ranking.trial;
  const bool is_ranked = try_cases(coder, &ranking, node->type, key, node->variant != BUILTIN_LOWEST, scores, starts);
  coder->trial = NULL;
  coder->effort = effort;
  if (!is_ranked) return false;
  for (int32_t i = 0; i < ranking.unit_count; i++)
    jump_if(coder, unit_value(ranking.units[i], true), COMPARE_EQUAL, slot_value(0), unranked);
  const Value start = find_start(coder, &ranking, starts);
  jump_if(coder, start, COMPARE_LESS, whole_value(0), unranked);
  *found = (Scores){stage_table(coder->stage, scores, ranking.trial.cases * names), in_register(coder, start)};
  return true;
}
