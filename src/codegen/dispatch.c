/* Choosing among many declarations in less time than it takes to test for each. Lowering emits a run of tests with
 * rising numbers, which the last pass turns into one SWITCH. */
#include "codegen/coder.h"

static int32_t holding_at(const Held *held, int32_t index) {
  const Declaration *holder = held->passives->items[index].holder;
  /* A weapon's passives also work for its heirs, which are other holdings. */
  return holder && !(holder->sort == SORT_ITEM && kind_of(holder)) ? reached(held->coder->stage, holder)->holding : 0;
}

/* Where the run of rising holdings that starts at an index ends, and whether it is worth a loop. */
static bool find_run(const Held *held, int32_t first, int32_t *end) {
  enum { LEAST_LOOPED = 8 };
  int32_t holders = holding_at(held, first) > 0;
  for (*end = first + 1;
       holders > 0 && *end < held->passives->count && holding_at(held, *end) >= holding_at(held, *end - 1); ++*end)
    holders += holding_at(held, *end) > holding_at(held, *end - 1);
  return holders >= (held->coder->stage->options.optimises ? LEAST_LOOPED : 1);
}

int32_t holdings_table(Coder *coder, const Passives *passives, int32_t first, int32_t end) {
  const int32_t count = coder->stage->rules->holdings.count;
  const int32_t size = count + 1 + holdings_size(count);
  int32_t *table = NEW_ARRAY(coder->function->arena, int32_t, size);
  for (int32_t i = end - 1; i >= first; i--) {
    const int32_t holding = reached(coder->stage, passives->items[i].holder)->holding;
    table[holding] = i - first + 1;
    mark_holding(table + count + 1, count, (uint32_t)holding, true);
  }
  return stage_table(coder->stage, table, size);
}

/* Each case runs at most once and in order, so what lowering knows of ranges holds as it would without the loop. */
static void open_loop(Held *held) {
  Coder *coder = held->coder;
  const Register unit = in_register(coder, held->unit);
  const Register cursor = duplicate(coder, whole_value(0)).base;
  const Register found = REGISTER();
  held->again = LABEL();
  held->done = LABEL();
  held->head = place_loop_head(coder->function);
  EMIT(NEXT_HELD, .a = found, .b = cursor, .c = unit,
       .k = holdings_table(coder, held->passives, held->index, held->end), .j = held->done);
  for (int32_t i = held->index; i < held->end; i++) {
    if (i > held->index && holding_at(held, i) == holding_at(held, i - 1)) continue;
    held->labels[i] = LABEL();
    EMIT(IF_IS, .a = found, .k = i - held->index + 1, .j = held->labels[i]);
  }
}

Held held_begin(Coder *coder, Value unit, const Passives *passives) {
  return (Held){.coder = coder,
                .unit = unit,
                .passives = passives,
                .index = -1,
                .labels = NEW_ARRAY(coder->function->arena, Label, passives->count)};
}

bool held_next(Held *held) {
  Coder *coder = held->coder;
  if (++held->index == held->end && held->head) {
    PLACE(held->again);
    EMIT(LOOP, .j = held->head);
    PLACE(held->done);
    held->head = NO_LABEL;
  }
  if (held->index == held->passives->count || (coder->function->is_dead && !held->head)) return false;
  if (held->index == held->end && find_run(held, held->index, &held->end)) open_loop(held);
  held->passive = held->passives->items[held->index];
  if (!held->labels[held->index]) return true;
  JUMP(held->again);
  PLACE(held->labels[held->index]);
  return true;
}

bool needs_loop(Coder *coder, const Passives *passives) {
  const Held held = {.coder = coder, .passives = passives};
  for (int32_t first = 0; first < passives->count;) {
    if (find_run(&held, first, &first)) return true;
  }
  return false;
}

const Passives *present_among(Coder *coder, Sorts sorts, Match matches, const void *wanted) {
  const Stage *stage = coder->stage;
  const uintptr_t key[] = {sorts, (uintptr_t)matches, (uintptr_t)wanted};
  MapEntry *entry = map_entry(stage->arena, &coder->selections, key, sizeof key);
  if (entry->pointer) return entry->pointer;
  Passives *found = entry->pointer = NEW(stage->arena, Passives);
  for (int32_t i = 0; i < stage->reached.count; i++) {
    const Declaration *candidate = stage->reached.items[i];
    if (is_of(candidate, sorts) && candidate->name && is_present(stage, candidate) && matches(stage, candidate, wanted))
      PUSH(stage->arena, *found, (Passive){NULL, candidate});
  }
  return found;
}

static int32_t find_case(const Stage *stage, const Passives *candidates, int64_t number) {
  for (int32_t low = 0, high = candidates->count; low < high;) {
    const int32_t middle = low + (high - low) / 2;
    const int32_t found = number_of(stage, candidates->items[middle].holder);
    if (found == number) return middle;
    if (found < number) low = middle + 1;
    if (found > number) high = middle;
  }
  return -1;
}

Cases cases_begin(Coder *coder, Value number, const Passives *candidates, Label otherwise) {
  Cases cases = {.coder = coder, .candidates = candidates, .index = -1, .last = candidates->count - 1, .end = LABEL()};
  const Label missing = otherwise && otherwise != NO_OTHER_CASE ? otherwise : cases.end;
  if (is_constant(number) || (otherwise == NO_OTHER_CASE && candidates->count == 1)) {
    if (is_constant(number)) cases.last = find_case(coder->stage, candidates, number.constant.numerator);
    cases.index = (int32_t)greater(cases.last - 1, -1);
    if (cases.last < 0) JUMP(missing);
    return cases;
  }
  /* A few tests are as quick on the field itself. */
  if (candidates->count >= LEAST_SWITCHED) number = register_value(in_register(coder, number), INT32_MIN, INT32_MAX);
  cases.labels = NEW_ARRAY(coder->function->arena, Label, candidates->count);
  for (int32_t i = 0; i < candidates->count; i++) {
    cases.labels[i] = LABEL();
    if (i > 0 || otherwise != NO_OTHER_CASE)
      jump_if(coder, number, COMPARE_EQUAL, whole_value(number_of(coder->stage, candidates->items[i].holder)),
              cases.labels[i]);
  }
  JUMP(otherwise == NO_OTHER_CASE && candidates->count > 0 ? cases.labels[0] : missing);
  return cases;
}

bool cases_next(Cases *cases) {
  Coder *coder = cases->coder;
  if (cases->subject) JUMP(cases->end);
  if (++cases->index > cases->last) {
    PLACE(cases->end);
    return false;
  }
  cases->subject = cases->candidates->items[cases->index].holder;
  if (cases->labels) PLACE(cases->labels[cases->index]);
  return true;
}

Value look_up_number(Coder *coder, const int32_t *table, int32_t count, Value index) {
  if (is_constant(index))
    return whole_value(is_index(index.constant.numerator, count) ? table[index.constant.numerator] : 0);
  Value found = register_value(REGISTER(), table[0], table[0]);
  for (int32_t i = 1; i < count; i++) {
    found.low = lesser(found.low, table[i]);
    found.high = greater(found.high, table[i]);
  }
  if (found.low == found.high) return whole_value(found.low);
  EMIT(LOOKUP, .a = found.base, .b = in_register(coder, index), .k = stage_table(coder->stage, table, count));
  return found;
}

typedef struct {
  const int32_t *numbers;
  int32_t low, high, least_of_a_name;
  int32_t table; /* plus 1, once it is needed */
} Facts;

static Facts *facts_of(Coder *coder, Sort sort, FactFinder find, const void *detail) {
  Stage *stage = coder->stage;
  const Listed *present = &stage->present[sort];
  const uintptr_t key[] = {sort, (uintptr_t)find, (uintptr_t)detail};
  MapEntry *entry = map_entry(stage->arena, &coder->selections, key, sizeof key);
  if (entry->pointer) return entry->pointer;
  int32_t *numbers = NEW_ARRAY(stage->arena, int32_t, present->count + 1);
  Facts *facts = entry->pointer = NEW(stage->arena, Facts);
  facts->numbers = numbers;
  facts->least_of_a_name = INT32_MAX;
  for (int32_t i = 1; i <= present->count; i++) {
    numbers[i] = find(stage, present->items[i - 1], detail);
    facts->low = (int32_t)lesser(facts->low, numbers[i]);
    facts->least_of_a_name = (int32_t)lesser(facts->least_of_a_name, numbers[i]);
    facts->high = (int32_t)greater(facts->high, numbers[i]);
  }
  return facts;
}

int32_t facts_table(Coder *coder, Sort sort, FactFinder find, const void *detail) {
  Facts *facts = facts_of(coder, sort, find, detail);
  if (!facts->table)
    facts->table = stage_table(coder->stage, facts->numbers, coder->stage->present[sort].count + 1) + 1;
  return facts->table - 1;
}

Value fact_about(Coder *coder, Value number, Sort sort, FactFinder find, const void *detail) {
  const Listed *present = &coder->stage->present[sort];
  if (is_constant(number))
    return whole_value(is_index(number.constant.numerator - 1, present->count)
                           ? find(coder->stage, present->items[number.constant.numerator - 1], detail)
                           : 0);
  const Facts *facts = facts_of(coder, sort, find, detail);
  if (facts->low == facts->high) return whole_value(0);
  const Label is_listed = LABEL();
  const bool is_something = number.low > 0 && number.high <= present->count;
  const Value found = register_value(REGISTER(), is_something ? facts->least_of_a_name : facts->low, facts->high);
  const Register index = in_register(coder, number);
  EMIT(LOOKUP, .a = found.base, .b = index, .k = facts_table(coder, sort, find, detail));
  if (sort != SORT_TEAM || coder->stage->sealed) return found;
  EMIT(IF_BELOW, .a = index, .k = present->count + 1, .j = is_listed);
  copy_value(coder, found, whole_value(0));
  PLACE(is_listed);
  return found;
}
