/* Joins a ruleset's steps up, and settles which units are at hand at each.
 *
 * The first unit is the same throughout a function: `self`, or the unit whose turn it is. The second is whichever the
 * steps ahead will want soonest. An edge along which either is wrong leads to its step's `unready` handler. */
#include "base/memory.h"
#include "vm/quick/steps.h"

typedef struct {
  const Ruleset *rules;
  Step *steps;
  Draft *drafts;
} Quickener;

/* The registers whose units are at hand, or SK_NONE. */
typedef struct {
  int32_t first, second;
} Hand;

static bool writes(const Ruleset *rules, int32_t position, int32_t target) {
  const Instruction *at = &rules->code.rows[position];
  const uint8_t *operands = sk_opcode_shape(at->opcode)->operands;
  for (int32_t i = 0; i < SMALL_OPERAND_COUNT; i++) {
    if (at->small[i] == target && WRITTEN_KINDS >> operands[i] & 1) return true;
  }
  return false;
}

static bool starts_turn(StepKind kind) { return kind == STEP_TURN || kind == STEP_TURN_WITH_HOLDINGS; }

/* These put the unit that they find in register a, and keep it at hand along their `next` edge. */
static bool finds_unit(StepKind kind) {
  return kind == STEP_FIRST || kind == STEP_NEXT || kind == STEP_LOWEST || kind == STEP_LOWEST_FIELD ||
         kind == STEP_LOWEST_RATIO || kind == STEP_PICK || kind == STEP_NEAREST || starts_turn(kind);
}

static bool is_call(StepKind kind) { return kind == STEP_CALL || kind == STEP_CALL_12; }

/* Steps that do nothing only ever lead forward, and later ones have been seen to already. */
static int32_t past_skips(const Quickener *quickener, int32_t target) {
  return target != SK_NONE && quickener->drafts[target].kind == STEP_SKIP ? quickener->drafts[target].next : target;
}

static int32_t wanted_at(const Quickener *quickener, int32_t position, int32_t target) {
  if (target <= position || !quickener->drafts[target].wants_second) return SK_NONE;
  const int32_t wanted = quickener->steps[target].second;
  return writes(quickener->rules, position, wanted) ? SK_NONE : wanted;
}

static void bring_units(const Quickener *quickener, int32_t position) {
  Draft *draft = &quickener->drafts[position];
  Step *step = &quickener->steps[position];
  int32_t wanted = SK_NONE;
  if (draft->kind != STEP_HAND_OVER && !finds_unit(draft->kind) && !is_call(draft->kind)) {
    wanted = wanted_at(quickener, position, draft->next);
    if (wanted == SK_NONE) wanted = wanted_at(quickener, position, draft->jump);
  }
  const int32_t unit = draft->units[draft->unit_count == 2];
  const bool could_be_second = draft->unit_count == 2 ? draft->units[0] == step->first : draft->unit_count == 1;
  if (draft->unit_count == 1 && unit == step->first) {
    draft->kind++;
  } else if (could_be_second && (wanted == SK_NONE || wanted == unit)) {
    draft->kind = (uint8_t)(draft->kind + (draft->unit_count == 1 ? 2 : 1));
    wanted = unit;
  }
  draft->wants_second = wanted != SK_NONE;
  step->second = (uint16_t)greater(wanted, 0);
}

static void draft_function(const Quickener *quickener, int32_t start, int32_t end) {
  const Instruction *code = quickener->rules->code.rows;
  uint16_t first = 0;
  for (int32_t position = start; position < end; position++) {
    if (code[position].opcode == OP_TURN) first = code[position].a;
  }
  for (int32_t position = end - 1; position >= start; position--) {
    Draft *draft = &quickener->drafts[position];
    *draft = sk_translate(quickener->rules, position, first, &quickener->steps[position]);
    if (draft->next > position && step_facts(draft->kind).stride == 0) draft->next = past_skips(quickener, draft->next);
    if (draft->jump > position) draft->jump = past_skips(quickener, draft->jump);
    bring_units(quickener, position);
  }
}

static const StepHandler *edge(const Quickener *quickener, Hand hand, int32_t target) {
  if (target == SK_NONE) return NULL;
  const Step *step = &quickener->steps[target];
  const Draft *draft = &quickener->drafts[target];
  const bool is_ready = hand.first == step->first && (!draft->wants_second || hand.second == step->second);
  return is_ready || draft->always_fetches ? &step->ready : &step->unready;
}

static Hand hand_kept(const Quickener *quickener, int32_t position) {
  const Step *step = &quickener->steps[position];
  const bool keeps_second =
      quickener->drafts[position].wants_second && !writes(quickener->rules, position, step->second);
  return (Hand){writes(quickener->rules, position, step->first) ? SK_NONE : step->first,
                keeps_second ? step->second : SK_NONE};
}

/* Along the `next` edge. */
static Hand hand_passed_on(const Quickener *quickener, int32_t position) {
  const StepKind kind = quickener->drafts[position].kind;
  const Hand kept = hand_kept(quickener, position);
  const int32_t found = quickener->steps[position].a;
  return finds_unit(kind) ? (Hand){starts_turn(kind) ? found : kept.first, found} : kept;
}

/* A step that goes a fixed way cannot choose between handlers. */
static void find_fetches(const Quickener *quickener, int32_t position) {
  const Draft *draft = &quickener->drafts[position];
  if (step_facts(draft->kind).stride > 0 &&
      edge(quickener, hand_passed_on(quickener, position), draft->next) == &quickener->steps[draft->next].unready) {
    quickener->drafts[draft->next].always_fetches = true;
  }
}

static bool ends_cast(const Quickener *quickener, const StepHandler *way, int32_t target) {
  const Draft *draft = &quickener->drafts[target];
  return way == &quickener->steps[target].ready && !draft->always_fetches &&
         (draft->kind == STEP_CAST_END_1 || draft->kind == STEP_CAST_END_FLAG_1);
}

static void link_step(const Quickener *quickener, int32_t position) {
  const Ruleset *rules = quickener->rules;
  Draft *draft = &quickener->drafts[position];
  Step *step = &quickener->steps[position];
  step->next = edge(quickener, hand_passed_on(quickener, position), draft->next);
  step->jump = edge(quickener, hand_kept(quickener, position), draft->jump);
  if (is_call(draft->kind) || draft->kind == STEP_AWAIT) {
    const Hand fetched_by_return = {step->first, step->c};
    const int32_t back = past_skips(quickener, position + 1);
    step->back = edge(quickener, fetched_by_return, back);
    step->jump = edge(quickener, fetched_by_return, draft->jump);
    step->ends_cast = ends_cast(quickener, step->back, back) && ends_cast(quickener, step->jump, draft->jump);
  }
  if (is_call(draft->kind)) {
    const int32_t entry = rules->function_starts[rules->code.rows[position].k];
    draft->next = past_skips(quickener, entry);
    step->next = edge(quickener, (Hand){0, 1}, draft->next);
  }
}

bool sk_quicken(Ruleset *rules, const sk_allocator *allocator) {
  const size_t count = (size_t)rules->code.count;
  char *memory = sk_allocate(allocator, count * sizeof(Step) + CACHE_LINE);
  Draft *drafts = memory ? sk_allocate(allocator, count * sizeof(Draft)) : NULL;
  rules->step_memory = memory;
  if (!drafts) return false;
  const Quickener quickener = {rules, (void *)(memory + CACHE_LINE - (uintptr_t)memory % CACHE_LINE), drafts};
  for (int32_t i = 0; i < rules->functions.count; i++) {
    const int32_t start = rules->function_starts[i];
    draft_function(&quickener, start, start + rules->functions.rows[i].length);
  }
  for (int32_t position = 0; position < rules->code.count; position++) find_fetches(&quickener, position);
  for (int32_t position = 0; position < rules->code.count; position++) link_step(&quickener, position);
  sk_choose_handlers(quickener.steps, drafts, rules->code.count);
  sk_release(allocator, drafts);
  rules->steps = quickener.steps;
  return true;
}
