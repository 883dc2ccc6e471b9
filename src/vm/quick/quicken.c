/* Joins a ruleset's steps up, and settles what is at hand at each.
 *
 * The first unit is the same throughout a function: `self`, or the unit whose turn it is. The second is the latest
 * other that was used. Jumps go forward, so one pass sees all that leads to a step before the step; a jump back that
 * would arrive with less than its target counts on is handed over, after which everything is fetched afresh. */
#include "base/memory.h"
#include "vm/quick/steps.h"

#include <string.h>

static Hand common_part(Hand one, Hand other) {
  return (Hand){one.first == other.first ? one.first : SK_NONE, one.second == other.second ? one.second : SK_NONE,
                one.value == other.value ? one.value : SK_NONE};
}

static Hand without_registers(Hand hand, int32_t first, int32_t count) {
  return (Hand){is_index(hand.first - first, count) ? SK_NONE : hand.first,
                is_index(hand.second - first, count) ? SK_NONE : hand.second,
                is_index(hand.value - first, count) ? SK_NONE : hand.value};
}

static Hand without_what_is_written(Hand hand, const Instruction *at, const Ruleset *rules) {
  const uint8_t *operands = sk_opcode_shape(at->opcode)->operands;
  for (int32_t i = 0; i < SMALL_OPERAND_COUNT; i++) {
    if (WRITTEN_KINDS >> operands[i] & 1) hand = without_registers(hand, at->small[i], sk_operand_room(rules, at, i));
  }
  return hand;
}

/* Picks the kind that finds its units where they are. Gives what is at hand once it has them and its value. */
static Hand take_operands(Draft *draft) {
  const Step *step = &draft->step;
  const StepFacts facts = sk_step_facts[draft->kind];
  const int32_t count = (facts.units[0] != IN_no) + (facts.units[1] != IN_no);
  Hand hand = draft->hand;
  int32_t variant = 0;
  bool has_all = count > 0;
  for (int32_t i = 0; i < count; i++) {
    const int32_t unit = operand_named(step, facts.units[i]);
    variant = variant * 2 + (unit != hand.first);
    has_all &= unit == hand.first || unit == hand.second;
  }
  if (has_all) draft->kind = (uint8_t)(draft->kind + 1 + variant);
  if (!has_all && count > 0) hand.second = operand_named(step, facts.units[count - 1]);
  if (facts.input != IN_no) hand.value = operand_named(step, facts.input);
  return hand;
}

static void arrive(const Drafts *all, int32_t from, int32_t target, Hand hand) {
  if (target == SK_NONE) return;
  Draft *draft = &all->drafts[target];
  const Hand common = draft->is_reached ? common_part(draft->hand, hand) : hand;
  if (target > from) {
    draft->hand = common;
    draft->is_reached = true;
  } else if (common.first != draft->hand.first || common.second != draft->hand.second) {
    all->drafts[from].kind = STEP_HAND_OVER;
  }
}

static void follow_edges(const Drafts *all, int32_t position) {
  const Instruction *at = &all->rules->code.rows[position];
  Draft *draft = &all->drafts[position];
  const StepKind kind = draft->kind;
  const Hand kept = without_what_is_written(take_operands(draft), at, all->rules);
  Hand passed = kept;
  if (sk_step_facts[kind].traits & GIVES) passed.value = at->a;
  if (sk_step_facts[kind].traits & FINDS) *(kind == STEP_TURN ? &passed.first : &passed.second) = at->a;
  /* An order returns to its AWAIT as a function does to its CALL. */
  if (at->opcode == OP_CALL || at->opcode == OP_AWAIT) {
    const Hand returned = {kept.first, SK_NONE, SK_NONE};
    arrive(all, position, position + 1, returned);
    arrive(all, position, draft->jump, returned);
    return;
  }
  arrive(all, position, draft->next, passed);
  arrive(all, position, draft->jump, kept);
}

static void draft_function(const Drafts *all, int32_t start, int32_t end) {
  const Instruction *code = all->rules->code.rows;
  Draft *drafts = all->drafts;
  Hand entry = {0, 1, SK_NONE};
  for (int32_t position = start; position < end; position++) {
    drafts[position] = sk_translate(all->rules, position);
    if (code[position].opcode == OP_TURN) entry.first = SK_NONE;
    if (sk_opcode_shape(code[position].opcode)->operands[OPERAND_COUNT - 1] != OPERAND_BACK) continue;
    /* Until the loop's own jumps are seen, only its first unit and its member can be counted on. */
    Draft *head = &drafts[position + code[position].j];
    head->is_loop_head = true;
    head->loop_member = code[position].opcode == OP_NEXT ? code[position].a : SK_NONE;
  }
  arrive(all, SK_NONE, start, entry);
  for (int32_t position = start; position < end; position++) {
    Draft *draft = &drafts[position];
    if (!draft->is_reached) arrive(all, SK_NONE, position, (Hand){entry.first, SK_NONE, SK_NONE});
    if (draft->is_loop_head)
      draft->hand = common_part(draft->hand, (Hand){draft->hand.first, draft->loop_member, SK_NONE});
    if (draft->kind == STEP_TURN) draft->hand.first = SK_NONE;
    follow_edges(all, position);
  }
}

/* Steps that do nothing only ever lead forward, and later ones have been seen to already. */
static int32_t past_skips(const Draft *drafts, int32_t target) {
  return target != SK_NONE && drafts[target].kind == STEP_SKIP ? drafts[target].next : target;
}

/* Places a draft, and after it those that it usually leads to. Where one of those has its place already, a leap does.
 */
static void place_run(Drafts *all, int32_t at) {
  while (at != SK_NONE && all->drafts[at].place == SK_NONE) {
    Draft *draft = &all->drafts[at];
    draft->place = all->step_count;
    all->order[all->step_count++] = at;
    if (sk_step_facts[draft->kind].traits & LEAPS || draft->kind == STEP_HAND_OVER) return;
    at = draft->next;
    if (at == SK_NONE || all->drafts[at].place == SK_NONE) continue;
    all->drafts[all->draft_count] = (Draft){.kind = STEP_SKIP, .next = at, .jump = SK_NONE, .place = SK_NONE};
    at = draft->next = all->draft_count++;
  }
}

/* A switch goes straight to its tests, which a stray jump among them may have drawn apart. */
static bool has_tests_in_a_row(const Draft *first) {
  for (int32_t test = 1; test < first->step.f; test++) {
    if (first[test].place != first->place + test) return false;
  }
  return true;
}

void sk_draft_steps(Drafts *all) {
  const Ruleset *rules = all->rules;
  all->draft_count = rules->code.count;
  for (int32_t i = 0; i < rules->functions.count; i++)
    draft_function(all, rules->function_starts[i], rules->function_starts[i] + rules->functions.rows[i].length);
  for (int32_t pass = 0; pass < 2; pass++) {
    for (int32_t position = rules->code.count - 1; position >= 0; position--) {
      Draft *draft = &all->drafts[position];
      if (rules->code.rows[position].opcode == OP_CALL)
        draft->next = rules->function_starts[rules->code.rows[position].k];
      if (pass > 0 || draft->kind == STEP_SKIP) draft->next = past_skips(all->drafts, draft->next);
      if (pass > 0) draft->jump = past_skips(all->drafts, draft->jump);
    }
  }
  for (int32_t position = 0; position < rules->code.count; position++) {
    Draft *draft = &all->drafts[position];
    if (draft->kind != STEP_SKIP) place_run(all, position);
    if ((draft->kind == STEP_SWITCH || draft->kind == STEP_DENSE_SWITCH) && !has_tests_in_a_row(draft))
      draft->kind = STEP_TEST;
  }
}

static int32_t way_between(const Drafts *all, const Draft *from, int32_t to) {
  return (all->drafts[to].place - from->place) * (int32_t)sizeof(Step);
}

static Steps *write_steps(const Drafts *all, const sk_allocator *allocator) {
  const size_t count = (size_t)all->step_count;
  const size_t head_size = sizeof(Steps) + (size_t)all->rules->code.count * sizeof(StepEntry);
  Steps *steps = sk_allocate(allocator, head_size + CACHE_LINE + count * (sizeof(Step) + sizeof(int32_t)));
  if (!steps) return NULL;
  Step *rows = (void *)((char *)steps + head_size + CACHE_LINE - ((uintptr_t)steps + head_size) % CACHE_LINE);
  steps->rows = rows;
  steps->positions = memcpy(rows + count, all->order, count * sizeof(int32_t));
  for (size_t place = 0; place < count; place++) {
    const Draft *draft = &all->drafts[all->order[place]];
    rows[place] = draft->step;
    if (draft->jump != SK_NONE) rows[place].jump = way_between(all, draft, draft->jump);
    if (sk_step_facts[draft->kind].traits & LEAPS) rows[place].j = way_between(all, draft, draft->next);
  }
  for (int32_t position = 0; position < all->rules->code.count; position++) {
    const Draft *draft = &all->drafts[past_skips(all->drafts, position)];
    steps->entries[position] =
        (StepEntry){rows + draft->place, (uint16_t)greater(draft->hand.first, 0),
                    (uint16_t)greater(draft->hand.second, 0), (uint16_t)greater(draft->hand.value, 0)};
  }
  return steps;
}

bool sk_quicken(Ruleset *rules, const sk_allocator *allocator) {
  const size_t room = 2 * (size_t)rules->code.count;
  Draft *drafts = sk_allocate(allocator, room * (sizeof(Draft) + sizeof(int32_t)));
  if (!drafts) return false;
  Drafts all = {rules, drafts, (void *)(drafts + room), 0, 0};
  sk_draft_steps(&all);
  sk_choose_handlers(&all);
  rules->steps = write_steps(&all, allocator);
  sk_release(allocator, drafts);
  return rules->steps;
}
