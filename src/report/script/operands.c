/* Registers are r0, sets {r0}, fields .hp and jumps ->12. Nothing here knows one opcode from another. */
#include "report/script/operands.h"

#include "report/battle/events.h"

static const char *const FIELD_NAMES[FIELD_FIRST_FREE] = {[FIELD_ZERO] = "zero",
                                                          [FIELD_SIDE] = "team",
                                                          [FIELD_TEMPLATE] = "template",
                                                          [FIELD_CELL] = "cell",
                                                          [FIELD_TERRAIN] = "terrain",
                                                          [FIELD_EQUIPPED] = "equipped",
                                                          [FIELD_ROLE] = "role",
                                                          [FIELD_HP] = "hp",
                                                          [FIELD_MAX_HP] = "max_hp",
                                                          [FIELD_ABLE] = "able",
                                                          [FIELD_DYING] = "dying",
                                                          [FIELD_IN_TURN] = "in_turn",
                                                          [FIELD_ACTED] = "acted",
                                                          [FIELD_MOVED] = "moved",
                                                          [FIELD_CARRIED] = "carried",
                                                          [FIELD_KIND] = "kind",
                                                          [FIELD_ITEM_POWER] = "item_power",
                                                          [FIELD_MIN_RANGE] = "min_range",
                                                          [FIELD_MAX_RANGE] = "max_range",
                                                          [FIELD_OWN_MIN_RANGE] = "own_min_range",
                                                          [FIELD_OWN_MAX_RANGE] = "own_max_range"};

/* Such as stacks(poison). A stat has no trait, and a field that only the compiler knows has no name. */
typedef struct {
  const char *trait;
  int32_t name;
} FieldName;

static FieldName name_field(const Ruleset *rules, int32_t field) {
  const Settings *settings = &rules->settings;
  const NamedRow *statuses = rules->statuses.rows;
  const FieldRow *row = rules->is_version_1 ? NULL : &rules->fields.rows[field];
  if (row && row->trait != TRAIT_NONE)
    return (FieldName){row->trait == TRAIT_STAT || row->trait == TRAIT_POOL ? NULL : sk_trait_word((Trait)row->trait),
                       row->name};
  for (int32_t i = 0; i < rules->stats.count; i++)
    if (rules->stats.rows[i].field == field) return (FieldName){NULL, rules->stats.rows[i].name};
  if (is_index(field - settings->stacks_field, rules->statuses.count))
    return (FieldName){"stacks", statuses[field - settings->stacks_field].name};
  if (settings->source_field && is_index(field - settings->source_field, rules->statuses.count))
    return (FieldName){"source", statuses[field - settings->source_field].name};
  if (is_index(field - settings->timer_field, rules->statuses.count))
    return (FieldName){"timer", statuses[field - settings->timer_field].name};
  if (is_index(field - settings->item_field, rules->items.count))
    return (FieldName){"carried", rules->items.rows[field - settings->item_field].name};
  for (int32_t i = 0; i < rules->skills.count; i++) {
    const SkillRow *skill = &rules->skills.rows[i];
    if (skill->level_field == field) return (FieldName){"level", skill->name};
    if (skill->xp_field == field) return (FieldName){"xp", skill->name};
    if (skill->timer_field == field) return (FieldName){"cooldown", skill->name};
  }
  return (FieldName){0};
}

static void print_field(const Terminal *terminal, const Ruleset *rules, int32_t field) {
  if (is_index(field, FIELD_FIRST_FREE) && FIELD_NAMES[field]) {
    terminal_print(terminal, STYLE_STATUS, ".%s", FIELD_NAMES[field]);
    return;
  }
  FieldName found = name_field(rules, field);
  if (found.trait)
    terminal_print(terminal, STYLE_STATUS, ".%s(%s)", found.trait, rules_string(rules, found.name));
  else if (found.name)
    terminal_print(terminal, STYLE_STATUS, ".%s", rules_string(rules, found.name));
  else
    terminal_print(terminal, STYLE_STATUS, ".%d", field);
}

static void print_chain(const Terminal *terminal, const Ruleset *rules, int32_t first) {
  for (int32_t i = 0; i < rules->chains.rows[first].length; i++) {
    const SkillRow *skill = &rules->skills.rows[rules->chains.rows[first + i].skill];
    terminal_print(terminal, STYLE_ACCENT, "%s%s", i > 0 ? ">" : "", rules_string(rules, skill->name));
  }
}

/* The verifier has checked every index. */
static const char *row_name(const Ruleset *rules, OperandKind kind, int32_t value) {
  switch (kind) {
  case OPERAND_STATUS: return rules_string(rules, rules->statuses.rows[value].name);
  case OPERAND_SKILL: return rules_string(rules, rules->skills.rows[value].name);
  case OPERAND_ROLE: return rules_string(rules, rules->roles.rows[value - 1].name);
  case OPERAND_TERRAIN: return rules_string(rules, rules->terrains.rows[value].name);
  case OPERAND_TEMPLATE: return rules_string(rules, rules->templates.rows[value - 1].name);
  case OPERAND_MEASURE:
    return rules->settings.is_sealed && value < rules->measures.count
               ? rules_string(rules, rules->measures.rows[value].name)
               : NULL;
  case OPERAND_TYPE: return sk_type_word((sk_type)value);
  case OPERAND_PILE: return rules_string(rules, rules->piles.rows[value].name);
  case OPERAND_VARIABLE: return rules_string(rules, rules->variables.rows[value].name);
  case OPERAND_HOST_FUNC: return rules_string(rules, rules->host_funcs.rows[value].name);
  case OPERAND_REASON: return reason_name(value);
  case OPERAND_EVENT: return event_name((sk_event_kind)value);
  default: return NULL;
  }
}

static void print_operand(const Terminal *terminal, const Ruleset *rules, OperandKind kind, int32_t value,
                          int32_t position) {
  const char *name = row_name(rules, kind, value);
  const uint64_t bit = UINT64_C(1) << kind;
  if (bit & (REGISTER_KINDS | KIND_BIT(SLIDE))) {
    terminal_print(terminal, STYLE_PLAIN, bit & (EACH_USE(SET) | EACH_USE(BAG) | EACH_USE(CELLS)) ? "{r%d}" : "r%d",
                   value);
    return;
  }
  switch (kind) {
  case OPERAND_FIELD:
  case OPERAND_PLACE: print_field(terminal, rules, value); break;
  case OPERAND_JUMP:
  case OPERAND_BACK: terminal_print(terminal, STYLE_WARNING, "->%d", position + value); break;
  case OPERAND_FUNCTION: terminal_print(terminal, STYLE_WARNING, "function %d", value); break;
  case OPERAND_TABLE: terminal_print(terminal, STYLE_PLAIN, "numbers[%d]", value); break;
  case OPERAND_STRING: terminal_print(terminal, STYLE_GOOD, "\"%s\"", rules_string(rules, value)); break;
  case OPERAND_CHAIN: print_chain(terminal, rules, value); break;
  default:
    if (name)
      terminal_print(terminal, STYLE_ACCENT, "%s", name);
    else
      terminal_print(terminal, STYLE_PLAIN, "%d", value);
  }
}

static bool is_shown(OperandKind kind) { return kind != OPERAND_NO && kind != OPERAND_WORK; }

void print_operands(const Terminal *terminal, const Ruleset *rules, int32_t position, int32_t padding) {
  const Instruction *instruction = &rules->code.rows[position];
  const OpcodeShape *shape = sk_opcode_shape((Opcode)instruction->opcode);
  bool is_first = true;
  for (int32_t i = 0; i < OPERAND_COUNT; i++) {
    OperandKind kind = (OperandKind)shape->operands[i];
    if (!is_shown(kind)) continue;
    terminal_repeat(terminal, STYLE_PLAIN, is_first ? " " : ", ", is_first ? padding : 1);
    print_operand(terminal, rules, kind, operand_get(instruction, i), position);
    is_first = false;
  }
}
