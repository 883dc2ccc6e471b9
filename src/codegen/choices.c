/* Choosing among names, as a tactic does among its skills or its cards. Where it can, it does so without making the
 * set. */
#include "codegen/verbs.h"

/* What the instructions that take scores expect, and enough for any ranked name. */
enum { WIDE_SHIFT = 16, NARROW_SHIFT = 7 };
_Static_assert(MOST_RANKED < 1 << NARROW_SHIFT, "a score has room for its name");

typedef struct {
  const Node *condition; /* NULL to take them all */
  int32_t last_op;       /* past this it is not worth it */
  Value result;          /* the set of those that pass or, with scores, the best score */
  const Scores *scores;
} Sifting;

static void keep_skill(Coder *coder, const Sifting *sifting, const Declaration *skill) {
  if (!sifting->scores) {
    add_member(coder, sifting->result, name_value(coder, skill));
    return;
  }
  const Register score = REGISTER();
  EMIT(LOOKUP, .a = score, .b = sifting->scores->start,
       .k = sifting->scores->table + reached(coder->stage, skill)->index);
  EMIT(MAXIMUM, .a = sifting->result.base, .b = score, .c = sifting->result.base);
}

static void sift_skills(Coder *coder, Value unit, const Declaration *example, const void *detail) {
  (void)example;
  const Sifting *sifting = detail;
  EACH_PRESENT(skill, coder->stage, SORT_SKILL) {
    if (skill->parameters.count > 0 || coder->function->ops.count > sifting->last_op) continue;
    const Label reject = LABEL();
    jump_if_some(coder, level_of(coder, unit, skill), false, reject);
    if (!coder->function->is_dead && sifting->condition)
      test_condition(coder, name_value(coder, skill), sifting->condition, reject);
    keep_skill(coder, sifting, skill);
    PLACE(reject);
  }
}

/* The test is lowered for each skill that the unit's class has, and mostly folds. */
static bool sift_own_skills(Coder *coder, const Node *node, const Scores *scores, Value *result) {
  enum { MOST_SKILLS = 32, MOST_OPS = 600 };
  const Node *set = node->kind == NODE_WHERE ? node->left : node;
  const int32_t skills = coder->stage->present[SORT_SKILL].count;
  if (set->kind != NODE_CALL || set->variant != BUILTIN_SKILLS_OF || !coder->census || coder->trial || coder->silence ||
      skills < 1 || skills > MOST_SKILLS)
    return false;
  const Mark mark = mark_of(coder->function);
  const int64_t effort = coder->effort;
  const Value unit = lower_somebody(coder, set->right);
  *result = duplicate(coder, scores ? whole_value(0) : empty_value(node->type));
  const Sifting sifting = {set == node ? NULL : node->right, mark.op_count + MOST_OPS, *result, scores};
  coder->silence++;
  const bool is_done = lower_by_class(coder, unit, know_the_same_skills, sift_skills, &sifting) &&
                       coder->function->ops.count <= sifting.last_op;
  coder->silence--;
  if (!is_done) roll_back(coder->function, mark);
  coder->effort = effort;
  return is_done;
}

bool filter_own_skills(Coder *coder, const Node *node, Value *kept) { return sift_own_skills(coder, node, NULL, kept); }

/* The code that comes here has its answer in `best`, and what jumps to the label has to go through the set. */
static Value or_by_search(Coder *coder, const Node *node, Register best, Label unranked, Value owner, Value bag) {
  const Value result = typed_value(coder, best, node->type);
  const Label end = LABEL();
  JUMP(end);
  PLACE(unranked);
  /* This is for errors and the like, so it is lowered as briefly as if it were inside a loop. */
  coder->silence++;
  if (owner.type == TYPE_UNIT)
    bag = bag_of_fields(coder, owner, node->right->type, copies_field, node->right->declaration, false);
  if (!coder->function->is_dead)
    copy_value(coder, result, find_best(coder, node, bag.type == TYPE_UNKNOWN ? lower_set(coder, node->right) : bag));
  coder->silence--;
  PLACE(end);
  return result;
}

Value best_in_bag(Coder *coder, const Node *node, Value bag) {
  const Label unranked = LABEL();
  Scores scores;
  if (is_constant(bag) || !rank_names(coder, node, WIDE_SHIFT, unranked, &scores)) return find_best(coder, node, bag);
  const Register best = REGISTER();
  EMIT(BAG_BEST, .a = best, .b = bag.base, .c = scores.start, .e = width_of(coder, bag.type), .k = scores.table);
  return or_by_search(coder, node, best, unranked, (Value){0}, bag);
}

static Value best_in_pile(Coder *coder, const Node *node) {
  const Declaration *pile = node->right->declaration;
  const Value owner = hold(coder, lower_somebody(coder, node->right->left));
  const Label unranked = LABEL();
  Scores scores;
  if (!rank_names(coder, node, WIDE_SHIFT, unranked, &scores))
    return find_best(coder, node, bag_of_fields(coder, owner, node->right->type, copies_field, pile, false));
  const Register best = REGISTER();
  EMIT(PILE_BEST, .a = best, .b = in_register(coder, owner), .c = scores.start, .d = first_field_of(coder, pile),
       .e = reached(coder->stage, pile)->index, .k = scores.table);
  return or_by_search(coder, node, best, unranked, owner, (Value){0});
}

Value lower_best_name(Coder *coder, const Node *node) {
  if (is_pile(node->right) && coder->stage->options.optimises) return best_in_pile(coder, node);
  const Node *set = node->right->kind == NODE_WHERE ? node->right->left : node->right;
  const Mark mark = mark_of(coder->function);
  const Label unranked = LABEL();
  Scores scores;
  Value score;
  if (set->kind == NODE_CALL && set->variant == BUILTIN_SKILLS_OF && coder->census && !coder->silence &&
      rank_names(coder, node, NARROW_SHIFT, unranked, &scores) &&
      sift_own_skills(coder, node->right, &scores, &score)) {
    EMIT(MODULO, .a = score.base, .b = score.base, .k = 1 << NARROW_SHIFT);
    return or_by_search(coder, node, score.base, unranked, (Value){0}, (Value){0});
  }
  roll_back(coder->function, mark);
  return best_in_bag(coder, node, lower_set(coder, node->right));
}
