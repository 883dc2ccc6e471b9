/* The verbs of piles, and playing a skill from one. */
#include "codegen/verbs.h"

int32_t copies_field(Stage *stage, const Declaration *name, const void *pile) {
  return name->name ? reached(stage, pile)->field + reached(stage, name)->index : FIELD_ZERO;
}

static int32_t index_of_pile(const Coder *coder, const Declaration *pile) { return reached(coder->stage, pile)->index; }

int32_t first_field_of(const Coder *coder, const Declaration *pile) {
  return (int32_t)lesser(reached(coder->stage, pile)->field, coder->stage->fields.count - 1);
}

Value ask_pile(Coder *coder, Opcode opcode, Value unit, const Declaration *pile) {
  const Value answer = opcode == OP_PILE_PICK ? typed_value(coder, REGISTER(), pile->type)
                                              : register_value(REGISTER(), 0, most_members(TYPE_SKILLS));
  emit(coder->function, (Op){.opcode = (int32_t)opcode,
                             .a = answer.base,
                             .b = in_register(coder, unit),
                             .c = first_field_of(coder, pile),
                             .k = index_of_pile(coder, pile)});
  return answer;
}

static Value lower_count(Coder *coder, const Verb *verb) {
  return verb->amount ? pin(coder, rounded(coder, lower_value(coder, verb->amount))) : whole_value(1);
}

static Value lower_owner(Coder *coder, const Node *pile) {
  return hold(coder, pin(coder, lower_value(coder, pile->left)));
}

static void change_pile(Coder *coder, const Verb *verb, const Attempt *attempt, int32_t sign, const char *failure) {
  const Value count = lower_count(coder, verb);
  const Register name = in_register(coder, lower_subject(coder, verb->what).value);
  const Register owner = in_register(coder, lower_owner(coder, verb->piles[0]));
  check_that(coder, attempt, count, COMPARE_AT_LEAST, whole_value(1), SK_REASON_NO_EFFECT, "the number is below 1");
  const Register change = in_register(coder, calculate(coder, OPERATION_MULTIPLY, count, whole_value(sign)));
  emit_attempt(coder, attempt,
               (Op){.opcode = OP_PILE_CHANGE,
                    .a = owner,
                    .b = name,
                    .c = change,
                    .k = index_of_pile(coder, verb->piles[0]->declaration)},
               SK_REASON_NO_EFFECT, failure);
}

void lower_put(Coder *coder, const Verb *verb, Attempt *attempt) {
  change_pile(coder, verb, attempt, 1, "there is nothing to put, or nobody to have it");
}

void lower_take(Coder *coder, const Verb *verb, Attempt *attempt) {
  change_pile(coder, verb, attempt, -1, "the pile holds none");
}

void lower_draw(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Declaration *from = verb->piles[0]->declaration;
  const Value count = lower_count(coder, verb);
  const Value giver = lower_owner(coder, verb->piles[0]);
  const Value taker = lower_owner(coder, verb->piles[1]);
  const Label end = LABEL();
  Op move = {.opcode = OP_PILE_MOVE,
             .a = in_register(coder, giver),
             .b = in_register(coder, taker),
             .d = index_of_pile(coder, from),
             .e = index_of_pile(coder, verb->piles[1]->declaration)};
  EMIT(PILE_DEAL, .a = move.a, .b = move.b, .c = in_register(coder, count), .d = move.d, .e = move.e, .j = end);
  const Value size = ask_pile(coder, OP_PILE_SIZE, giver, from);
  check_that(coder, attempt, taker, COMPARE_NOT_EQUAL, slot_value(0), SK_REASON_NO_TARGET, "");
  check_that(coder, attempt, count, COMPARE_AT_LEAST, whole_value(1), SK_REASON_NO_EFFECT, "the number is below 1");
  check_that(coder, attempt, size, COMPARE_AT_LEAST, whole_value(1), SK_REASON_NO_EFFECT, "the pile is empty");
  const Label takes_some = LABEL();
  jump_if(coder, count, COMPARE_LESS, size, takes_some);
  move.c = in_register(coder, whole_value(0));
  emit(coder->function, move);
  JUMP(end);
  PLACE(takes_some);
  const Register left = duplicate(coder, count).base;
  const Label head = place_loop_head(coder->function);
  move.c = ask_pile(coder, OP_PILE_PICK, giver, from).base;
  emit(coder->function, move);
  EMIT(REPEAT, .a = left, .j = head);
  PLACE(end);
}

static bool is_played_from(const Stage *stage, const Declaration *pile, const void *detail) {
  (void)stage;
  (void)detail;
  return own_property(pile, PROPERTY_PLAYS_TO);
}

static const Passives *hands_for(Coder *coder, const Declaration *skill) {
  static const Passives none;
  return is_card(coder->stage, skill) ? present_among(coder, ONLY(PILE), is_played_from, NULL) : &none;
}

Value find_card(Coder *coder, const Attempt *attempt, const Declaration *skill) {
  const Passives *hands = hands_for(coder, skill);
  const Value level = level_of(coder, attempt->actor, skill);
  const Label found = LABEL();
  const bool is_settled =
      hands->count == 0 || (hands->count == 1 && is_constant(level) && level.constant.numerator == 0);
  Value hand = whole_value(hands->count > 0 ? number_of(coder->stage, hands->items[0].holder) : 0);
  if (!is_settled)
    hand = register_value(duplicate(coder, whole_value(0)).base, 0, coder->stage->present[SORT_PILE].count);
  jump_if_some(coder, level, true, found);
  for (int32_t i = 0; i < hands->count; i++) {
    if (!is_settled) copy_value(coder, hand, whole_value(number_of(coder->stage, hands->items[i].holder)));
    jump_if_field(coder, attempt->actor, copies_field(coder->stage, skill, hands->items[i].holder), true, found);
  }
  const char *why = "";
  if (hands->count > 0)
    why = hands->count > 1
              ? "it holds no such card"
              : arena_format(coder->stage->arena, "there is none in its %s", name_of(hands->items[0].holder));
  refuse_plainly(coder, attempt, found, SK_REASON_NOT_KNOWN, why);
  return hand;
}

void move_card(Coder *coder, Value unit, const Declaration *skill, Value hand, bool lands) {
  EACH_CASE(cases, hand, hands_for(coder, skill), NO_LABEL) {
    const Declaration *pile =
        !lands
            ? cases.subject
            : property_declaration(find_property(skill, PROPERTY_PLAYS_TO) ? skill : cases.subject, PROPERTY_PLAYS_TO);
    if (!pile) continue;
    EMIT(PILE_CARD, .a = unit.base, .b = number_of(coder->stage, skill), .c = lands, .k = index_of_pile(coder, pile));
  }
}
