/* Sets of units, of cells and of names. Each is held in its own way, and this hides which. */
#include "base/limits.h"
#include "codegen/coder.h"

typedef struct {
  Opcode copy, add, count, holds, pick, keep, decide;
} SetOpcodes;

static const SetOpcodes *opcodes_for(Type set) {
  static const SetOpcodes units = {OP_SET_COPY, OP_SET_WITH,   OP_COUNT,      OP_SET_HOLDS,
                                   OP_PICK,     OP_KEEP_UNITS, OP_DECIDE_UNIT};
  static const SetOpcodes cells = {OP_CELLS_COPY, OP_CELLS_ADD,  OP_CELLS_COUNT, OP_CELLS_HOLD,
                                   OP_CELLS_PICK, OP_KEEP_CELLS, OP_DECIDE_CELL};
  static const SetOpcodes names = {OP_BAG_COPY, OP_BAG_ADD,  OP_BAG_COUNT,  OP_BAG_HOLDS,
                                   OP_BAG_PICK, OP_KEEP_BAG, OP_DECIDE_NAME};
  return set == TYPE_UNITS ? &units : set == TYPE_CELLS ? &cells : &names;
}

int32_t width_of(Coder *coder, Type type) {
  Stage *stage = coder->stage;
  if (type == TYPE_UNITS || !is_set_type(type)) return 1;
  if (type != TYPE_CELLS) return (int32_t)greater(listed_as(stage, type_shape(type)->member)->count, 1);
  const Board *board = stage->sealed ? stage->sealed->board : NULL;
  stage->rules->settings.cell_words = !stage->sealed ? MOST_BOARD_WORDS
                                      : board        ? (cells_with_border(board->width, board->height) + 63) / 64
                                                     : 1;
  return stage->rules->settings.cell_words;
}

/* Gives an instruction on a bag its width. */
static void emit_on(Coder *coder, Type set, Op op) {
  if (operand_kind(&op, SMALL_OPERAND_COUNT - 1) == OPERAND_WIDTH) op.e = width_of(coder, set);
  emit(coder->function, op);
}

Value make_set_of(Coder *coder, Type type, Op op) {
  const Value set = typed_value(coder, new_registers(coder->function, width_of(coder, type)), type);
  op.a = set.base;
  emit_on(coder, type, op);
  return type == TYPE_UNITS ? identified(coder, set, identity_of_result(coder, &op)) : set;
}

Value make_set(Coder *coder, Op op) { return make_set_of(coder, TYPE_UNITS, op); }

void copy_set(Coder *coder, Register destination, Value set) {
  if (!is_constant(set)) {
    emit_on(coder, set.type, (Op){.opcode = (int32_t)opcodes_for(set.type)->copy, .a = destination, .b = set.base});
    return;
  }
  const Opcode opcode = set.type == TYPE_UNITS ? OP_SET_OF : set.type == TYPE_CELLS ? OP_CELLS_OF : OP_BAG_LIST;
  const Register empty = in_register(coder, whole_value(opcode == OP_BAG_LIST ? -1 : 0));
  emit_on(coder, set.type, (Op){.opcode = (int32_t)opcode, .a = destination, .b = empty});
}

void add_member(Coder *coder, Value set, Value member) {
  emit_on(coder, set.type,
          (Op){.opcode = (int32_t)opcodes_for(set.type)->add, .a = set.base, .b = in_register(coder, member)});
}

int64_t most_members(Type set) {
  return set == TYPE_UNITS ? MAX_UNITS : set == TYPE_CELLS ? MAX_MAP_SIDE * MAX_MAP_SIDE : (int64_t)INT32_MAX << 16;
}

Value count_members(Coder *coder, Value set) {
  if (is_constant(set)) return whole_value(0);
  const Value count = register_value(REGISTER(), 0, most_members(set.type));
  emit_on(coder, set.type, (Op){.opcode = (int32_t)opcodes_for(set.type)->count, .a = count.base, .b = set.base});
  return count;
}

void branch_is_member(Coder *coder, Value set, Value member, bool sense, Label label) {
  const Value copies = is_constant(set) ? whole_value(0) : register_value(REGISTER(), 0, INT32_MAX);
  if (!is_constant(set))
    emit_on(coder, set.type,
            (Op){.opcode = (int32_t)opcodes_for(set.type)->holds,
                 .a = copies.base,
                 .b = set.base,
                 .c = in_register(coder, member)});
  jump_if_some(coder, copies, sense, label);
}

Value pick_member(Coder *coder, Value set) {
  const Value member = typed_value(coder, REGISTER(), type_shape(set.type)->member);
  emit_on(coder, set.type,
          (Op){.opcode = (int32_t)opcodes_for(set.type)->pick, .a = member.base, .b = in_register(coder, set)});
  return identified(coder, member, identity_of(coder, set));
}

Value offer_members(Coder *coder, Value set, Value preferred) {
  const Register chosen = duplicate(coder, preferred).base;
  const Register player = in_register(coder, coder->frame->self);
  emit_on(coder, set.type,
          (Op){.opcode = (int32_t)opcodes_for(set.type)->decide,
               .a = chosen,
               .b = player,
               .c = in_register(coder, set),
               .d = (int32_t)public_type(set.type)});
  return typed_value(coder, chosen, type_shape(set.type)->member);
}

void emit_keep(Coder *coder, Value value) {
  emit_on(coder, value.type,
          (Op){.opcode = is_set_type(value.type) ? (int32_t)opcodes_for(value.type)->keep : OP_KEEP,
               .a = value.base,
               .b = (int32_t)public_type(value.type)});
  if (value.form == FORM_PAIR) EMIT(KEEP, .a = value.bottom, .b = SK_TYPE_NUMBER);
}

Value lower_set(Coder *coder, const Node *node) {
  return lower_as(coder, node, is_set_type(node->type) ? node->type : type_shape(node->type)->set);
}

Each each_begin(Coder *coder, Value members, Label fail) {
  Each each = {.member = members, .fail = fail, .is_loop = is_set_type(members.type)};
  each.skip = fail && !each.is_loop ? fail : LABEL();
  if (!each.is_loop) {
    each.member = members.type == TYPE_UNIT ? hold(coder, members) : members;
    return each;
  }
  const bool is_of_units = members.type == TYPE_UNITS;
  each.rest = duplicate(coder, members);
  each.member = is_of_units
                    ? unit_value(REGISTER(), false)
                    : typed_value(coder, duplicate(coder, whole_value(0)).base, type_shape(members.type)->member);
  each.member.low = 1;
  each.member.high = greater(each.member.high, 1);
  each.member.is_borrowed = !is_of_units;
  each.end = LABEL();
  if (fail) each.any = duplicate(coder, bool_value(false)).base;
  if (is_of_units) EMIT(FIRST, .a = each.member.base, .b = each.rest.base, .j = each.end);
  identified(coder, each.member, identity_of(coder, members));
  each.head = place_loop_head(coder->function);
  if (!is_of_units)
    emit_on(coder, members.type,
            (Op){.opcode = members.type == TYPE_CELLS ? OP_CELLS_TAKE : OP_BAG_TAKE,
                 .a = each.member.base,
                 .b = each.rest.base,
                 .j = each.end});
  coder->loop_depth++;
  return each;
}

void each_keep(Coder *coder, const Each *each) {
  keep_for_later(coder, each->member);
  keep_for_later(coder, each->rest);
  if (each->fail) keep_for_later(coder, register_value(each->any, 0, 1));
}

void each_end(Coder *coder, const Each *each) {
  if (each->is_loop && each->fail) EMIT(CONSTANT, .a = each->any, .k = 1);
  if (each->skip != each->fail) PLACE(each->skip);
  if (!each->is_loop) return;
  coder->loop_depth--;
  if (each->rest.type == TYPE_UNITS) EMIT(NEXT, .a = each->member.base, .b = each->rest.base, .j = each->head);
  if (each->rest.type != TYPE_UNITS) EMIT(LOOP, .j = each->head);
  PLACE(each->end);
  if (each->fail) EMIT(IF_BELOW, .a = each->any, .k = 1, .j = each->fail);
}

Value bag_of_fields(Coder *coder, Value unit, Type set, FactFinder field, const void *detail, bool counts_once) {
  const Sort sort = type_shape(type_shape(set)->member)->sort;
  if (coder->stage->present[sort].count == 0) return empty_value(set);
  const int32_t table = facts_table(coder, sort, field, detail);
  return make_set_of(coder, set,
                     (Op){.opcode = OP_BAG_FIELDS, .b = in_register(coder, unit), .c = counts_once, .k = table});
}
