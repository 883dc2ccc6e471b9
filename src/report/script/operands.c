/* Registers are r0, sets {r0}, fields .hp and jumps ->12. Nothing here knows one opcode from another. */
#include "report/script/operands.h"

#include "report/battle/events.h"

static const char *const FIELD_NAMES[FIELD_FIRST_FREE] = {[FIELD_ZERO] = "zero",
                                                          [FIELD_TEAM] = "team",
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

/* Such as stacks(poison). A stat has no aspect, and a field that only the compiler knows has no name. */
typedef struct {
  const char *aspect;
  int32_t name;
} FieldName;

static FieldName name_field(const Encounter *encounter, int32_t field) {
  const Settings *settings = &encounter->settings;
  const NamedRow *statuses = encounter->statuses.rows;
  for (int32_t i = 0; i < encounter->stats.count; i++)
    if (encounter->stats.rows[i].field == field) return (FieldName){NULL, encounter->stats.rows[i].name};
  if (is_index(field - settings->stacks_field, encounter->statuses.count))
    return (FieldName){"stacks", statuses[field - settings->stacks_field].name};
  if (settings->source_field && is_index(field - settings->source_field, encounter->statuses.count))
    return (FieldName){"source", statuses[field - settings->source_field].name};
  if (is_index(field - settings->timer_field, encounter->statuses.count))
    return (FieldName){"timer", statuses[field - settings->timer_field].name};
  if (is_index(field - settings->item_field, encounter->items.count))
    return (FieldName){"carried", encounter->items.rows[field - settings->item_field].name};
  for (int32_t i = 0; i < encounter->skills.count; i++) {
    const SkillRow *skill = &encounter->skills.rows[i];
    if (skill->level_field == field) return (FieldName){"level", skill->name};
    if (skill->xp_field == field) return (FieldName){"xp", skill->name};
    if (skill->timer_field == field) return (FieldName){"cooldown", skill->name};
  }
  return (FieldName){0};
}

static void print_field(const Terminal *terminal, const Encounter *encounter, int32_t field) {
  if (is_index(field, FIELD_FIRST_FREE) && FIELD_NAMES[field]) {
    terminal_print(terminal, STYLE_STATUS, ".%s", FIELD_NAMES[field]);
    return;
  }
  FieldName found = name_field(encounter, field);
  if (found.aspect)
    terminal_print(terminal, STYLE_STATUS, ".%s(%s)", found.aspect, encounter_string(encounter, found.name));
  else if (found.name)
    terminal_print(terminal, STYLE_STATUS, ".%s", encounter_string(encounter, found.name));
  else
    terminal_print(terminal, STYLE_STATUS, ".%d", field);
}

static void print_chain(const Terminal *terminal, const Encounter *encounter, int32_t first) {
  for (int32_t i = 0; i < encounter->chains.rows[first].length; i++) {
    const SkillRow *skill = &encounter->skills.rows[encounter->chains.rows[first + i].skill];
    terminal_print(terminal, STYLE_ACCENT, "%s%s", i > 0 ? ">" : "", encounter_string(encounter, skill->name));
  }
}

/* The verifier has checked every index. */
static const char *row_name(const Encounter *encounter, OperandKind kind, int32_t value) {
  switch (kind) {
  case OPERAND_STATUS: return encounter_string(encounter, encounter->statuses.rows[value].name);
  case OPERAND_SKILL: return encounter_string(encounter, encounter->skills.rows[value].name);
  case OPERAND_ROLE: return encounter_string(encounter, encounter->roles.rows[value - 1].name);
  case OPERAND_TERRAIN: return encounter_string(encounter, encounter->terrains.rows[value].name);
  case OPERAND_TEMPLATE: return encounter_string(encounter, encounter->templates.rows[value - 1].name);
  case OPERAND_MEASURE: return encounter_string(encounter, encounter->measures.rows[value].name);
  case OPERAND_REASON: return reason_name(value);
  case OPERAND_EVENT: return event_name((sk_event_kind)value);
  default: return NULL;
  }
}

static void print_operand(const Terminal *terminal, const Encounter *encounter, OperandKind kind, int32_t value,
                          int32_t position) {
  const char *name = row_name(encounter, kind, value);
  switch (kind) {
  case OPERAND_IN:
  case OPERAND_OUT:
  case OPERAND_INOUT:
  case OPERAND_SLIDE: terminal_print(terminal, STYLE_PLAIN, "r%d", value); break;
  case OPERAND_SET_IN:
  case OPERAND_SET_OUT:
  case OPERAND_SET_INOUT: terminal_print(terminal, STYLE_PLAIN, "{r%d}", value); break;
  case OPERAND_FIELD:
  case OPERAND_PLACE: print_field(terminal, encounter, value); break;
  case OPERAND_JUMP:
  case OPERAND_BACK: terminal_print(terminal, STYLE_WARNING, "->%d", position + value); break;
  case OPERAND_FUNCTION: terminal_print(terminal, STYLE_WARNING, "function %d", value); break;
  case OPERAND_TABLE: terminal_print(terminal, STYLE_PLAIN, "numbers[%d]", value); break;
  case OPERAND_STRING: terminal_print(terminal, STYLE_GOOD, "\"%s\"", encounter_string(encounter, value)); break;
  case OPERAND_CHAIN: print_chain(terminal, encounter, value); break;
  default:
    if (name)
      terminal_print(terminal, STYLE_ACCENT, "%s", name);
    else
      terminal_print(terminal, STYLE_PLAIN, "%d", value);
  }
}

static bool is_shown(OperandKind kind) { return kind != OPERAND_NO && kind != OPERAND_WORK; }

void print_operands(const Terminal *terminal, const Encounter *encounter, int32_t position, int32_t padding) {
  const Instruction *instruction = &encounter->code.rows[position];
  const OpcodeShape *shape = sk_opcode_shape((Opcode)instruction->opcode);
  bool is_first = true;
  for (int32_t i = 0; i < OPERAND_COUNT; i++) {
    OperandKind kind = (OperandKind)shape->operands[i];
    if (!is_shown(kind)) continue;
    terminal_repeat(terminal, STYLE_PLAIN, is_first ? " " : ", ", is_first ? padding : 1);
    print_operand(terminal, encounter, kind, operand_get(instruction, i), position);
    is_first = false;
  }
}
