/* The verbs of items. The item is a value, so that one function can serve the host for all items, while in a script it
 * is a constant and the look-ups fold away. */
#include "codegen/verbs.h"

#define ITEM_SORTS (ONLY(ITEM) | ONLY(KIND))

typedef enum { COLUMN_KIND, COLUMN_MIN_RANGE, COLUMN_MAX_RANGE } Column;

static int32_t item_column(Stage *stage, const Declaration *item, const void *column) {
  const ItemRow *row = &stage->rules->items.rows[reached(stage, item)->index];
  return (const int32_t[]){row->kind, row->min_range, row->max_range}[*(const Column *)column];
}

static Value item_fact(Coder *coder, Value item, Column column) {
  static const Column columns[] = {COLUMN_KIND, COLUMN_MIN_RANGE, COLUMN_MAX_RANGE};
  return fact_about(coder, item, SORT_ITEM, item_column, &columns[column]);
}

static void check_carried(Coder *coder, const Attempt *attempt, Value item) {
  Value count = register_value(REGISTER(), 0, INT32_MAX);
  if (is_constant(item)) {
    count = count_in(coder, attempt->actor,
                     item.constant.numerator
                         ? coder->stage->rules->settings.item_field + (int32_t)item.constant.numerator - 1
                         : FIELD_ZERO);
  } else {
    EMIT(CARRIED, .a = count.base, .b = attempt->actor.base, .c = in_register(coder, item));
  }
  check_that(coder, attempt, count, COMPARE_AT_LEAST, whole_value(1), SK_REASON_NOT_CARRIED, "");
}

static void check_room(Coder *coder, const Attempt *attempt, Value unit) {
  const Value capacity = read_builtin(coder, unit, STAT_CAPACITY);
  check_that(coder, attempt, count_in(coder, unit, FIELD_CARRIED), COMPARE_LESS, capacity, SK_REASON_NO_ROOM, "");
}

static bool can_wield(const Stage *stage, const Declaration *unit, const void *kind) {
  (void)stage;
  return lists(unit, PROPERTY_CAN_WIELD, kind);
}

static void check_can_wield(Coder *coder, const Attempt *attempt, Value item) {
  const Listed *kinds = &coder->stage->present[SORT_KIND];
  const Value kind = item_fact(coder, item, COLUMN_KIND);
  const Label can = LABEL();
  for (int32_t i = 0; i < kinds->count; i++) {
    const Label other = LABEL();
    jump_if(coder, kind, COMPARE_NOT_EQUAL, whole_value(i + 1), other);
    if (!coder->function->is_dead)
      branch_among(coder, attempt->actor, SORT_UNIT, can_wield, kinds->items[i], true, can);
    PLACE(other);
  }
  refuse_plainly(coder, attempt, can, SK_REASON_CANNOT_WIELD, "");
}

static void note_item_change(Coder *coder, Value unit, Value item, bool is_loss) {
  const Stage *stage = coder->stage;
  const int64_t last = lesser(highest_numerator(item), stage->present[SORT_ITEM].count);
  for (int64_t number = greater(lowest_numerator(item), 1); number <= last && coder->census; number++)
    note_change(coder, unit, stage->rules->settings.item_field + (int32_t)number - 1, is_loss);
}

static void transfer(Coder *coder, Value from, Value to, Value item, sk_event_kind kind) {
  const Register giver = in_register(coder, from);
  const Register taker = in_register(coder, to);
  EMIT(TRANSFER, .a = giver, .b = taker, .c = in_register(coder, item), .k = (int32_t)kind);
  note_item_change(coder, from, item, true);
  if (kind != SK_EVENT_USE) note_item_change(coder, to, item, false);
  if (kind != SK_EVENT_GIVE) settle_pools(coder, from, ITEM_SORTS);
  if (kind == SK_EVENT_GIVE || kind == SK_EVENT_TRADE) settle_pools(coder, to, ITEM_SORTS);
}

static void check_trade(Coder *coder, const Attempt *attempt, Value target) {
  const Node *range = find_property(coder->stage->model->rules, PROPERTY_TRADE_RANGE);
  const Label is_near = LABEL();
  check_that(coder, attempt, attempt->actor, COMPARE_NOT_EQUAL, target, SK_REASON_NO_TARGET, "");
  branch_in_range(coder, attempt->actor, target, whole_value(range ? range->low : 0),
                  whole_value(range ? range->high : UNLIMITED), true, is_near);
  refuse_range(coder, attempt, is_near, target);
  check_sight(coder, attempt, bool_value(needs_sight(coder->stage->model, NULL)), target);
  check_room(coder, attempt, target);
}

static bool has_use(const Stage *stage, const Declaration *item, const void *detail) {
  (void)stage;
  (void)detail;
  return own_handler(item, EVENT_USE);
}

static bool may_be_in_use(const Stage *stage, const Declaration *item, const void *detail) {
  return has_use(stage, item, detail) && reached(stage, own_handler(item, EVENT_USE))->field;
}

static void use_item(Coder *coder, const Attempt *attempt, Value item, Value target) {
  const Label is_near = LABEL();
  jump_if(coder, attempt->actor, COMPARE_EQUAL, target, is_near);
  if (may_have_map(coder->stage)) {
    const Value low = item_fact(coder, item, COLUMN_MIN_RANGE);
    const Label is_in_range = LABEL();
    branch_in_range(coder, attempt->actor, target, low, item_fact(coder, item, COLUMN_MAX_RANGE), true, is_in_range);
    refuse_range(coder, attempt, is_in_range, target);
    check_sight(coder, attempt, sight_of_item(coder, item), target);
  }
  PLACE(is_near);
  EACH_CASE(cases, item, present_among(coder, ONLY(ITEM), may_be_in_use, NULL), NO_LABEL) {
    check_that(coder, attempt,
               count_in(coder, attempt->actor, reached(coder->stage, own_handler(cases.subject, EVENT_USE))->field),
               COMPARE_LESS, whole_value(1), SK_REASON_ROLE, "it is using that already");
  }
  const Label fail = commit(coder, attempt, FIELD_ACTED);
  transfer(coder, attempt->actor, target, item, SK_EVENT_USE);
  EACH_CASE(cases, item, present_among(coder, ONLY(ITEM), has_use, NULL), NO_LABEL)
  run_handler(coder, cases.subject, EVENT_USE, attempt->actor, target, fail);
}

void order_item(Coder *coder, const Attempt *attempt, sk_order_kind kind, Value item, Value target) {
  const bool is_action = kind == SK_ORDER_USE || kind == SK_ORDER_TRADE;
  check_order(coder, attempt, is_action ? FIELD_ACTED : FIELD_ZERO,
              is_action ? (kind == SK_ORDER_USE ? PREVENT_USE : PREVENT_TRADE) : PREVENT_EQUIP);
  if (is_action) check_alive(coder, attempt, target);
  if (kind == SK_ORDER_UNEQUIP)
    check_that(coder, attempt, count_in(coder, attempt->actor, FIELD_EQUIPPED), COMPARE_AT_LEAST, whole_value(1),
               SK_REASON_NOTHING_EQUIPPED, "");
  if (kind != SK_ORDER_UNEQUIP) check_carried(coder, attempt, item);
  if (kind == SK_ORDER_USE) {
    use_item(coder, attempt, item, target);
    return;
  }
  if (kind == SK_ORDER_TRADE) check_trade(coder, attempt, target);
  if (kind == SK_ORDER_EQUIP) check_can_wield(coder, attempt, item);
  commit(coder, attempt, is_action ? FIELD_ACTED : FIELD_ZERO);
  if (kind == SK_ORDER_TRADE || kind == SK_ORDER_DROP) {
    transfer(coder, attempt->actor, is_action ? target : slot_value(0), item,
             is_action ? SK_EVENT_TRADE : SK_EVENT_DROP);
    return;
  }
  EMIT(EQUIP, .a = attempt->actor.base, .b = in_register(coder, kind == SK_ORDER_EQUIP ? item : whole_value(0)));
  settle_pools(coder, attempt->actor, ITEM_SORTS);
}

static void use_one(Coder *coder, const Attempt *attempt, const Declaration *item, const Inputs *inputs) {
  order_item(coder, attempt, SK_ORDER_USE, name_value(coder, item), inputs->target);
}

static void lower_item_order(Coder *coder, const Verb *verb, const Attempt *attempt, sk_order_kind kind) {
  const Subject item = verb->what ? lower_subject(coder, verb->what) : (Subject){NULL, whole_value(0)};
  const Value target = verb->object ? lower_object(coder, verb) : attempt->actor;
  if (kind == SK_ORDER_USE) do_to_subject(coder, attempt, item, use_one, (Inputs){.target = target});
  if (kind != SK_ORDER_USE) order_item(coder, attempt, kind, item.value, target);
}

static int32_t has_uses(Stage *stage, const Declaration *item, const void *detail) {
  (void)detail;
  return reached(stage, item)->spent != 0;
}

void lower_wear(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value item = lower_subject(coder, verb->what).value;
  const Value uses = verb->amount ? pin(coder, rounded(coder, lower_value(coder, verb->amount))) : whole_value(1);
  check_able(coder, attempt);
  check_carried(coder, attempt, item);
  check_that(coder, attempt, fact_about(coder, item, SORT_ITEM, has_uses, NULL), COMPARE_AT_LEAST, whole_value(1),
             SK_REASON_NO_EFFECT, "the item has no `uses`");
  const Register actor = in_register(coder, attempt->actor);
  const Register name = in_register(coder, item);
  EMIT(WEAR, .a = actor, .b = name, .c = in_register(coder, uses));
  note_item_change(coder, attempt->actor, item, true);
  settle_pools(coder, attempt->actor, ITEM_SORTS);
}

void lower_equip(Coder *coder, const Verb *verb, Attempt *attempt) {
  lower_item_order(coder, verb, attempt, SK_ORDER_EQUIP);
}
void lower_unequip(Coder *coder, const Verb *verb, Attempt *attempt) {
  lower_item_order(coder, verb, attempt, SK_ORDER_UNEQUIP);
}
void lower_trade(Coder *coder, const Verb *verb, Attempt *attempt) {
  lower_item_order(coder, verb, attempt, SK_ORDER_TRADE);
}
void lower_drop(Coder *coder, const Verb *verb, Attempt *attempt) {
  lower_item_order(coder, verb, attempt, SK_ORDER_DROP);
}
void lower_use(Coder *coder, const Verb *verb, Attempt *attempt) {
  lower_item_order(coder, verb, attempt, SK_ORDER_USE);
}

void lower_give(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value item = lower_subject(coder, verb->what).value;
  const Each each = each_object(coder, attempt, lower_object(coder, verb));
  check_that(coder, attempt, item, COMPARE_AT_LEAST, whole_value(1), SK_REASON_NO_EFFECT, "it is given `nothing`");
  check_room(coder, attempt, each.member);
  transfer(coder, slot_value(0), each.member, item, SK_EVENT_GIVE);
  each_end(coder, &each);
}
