/* Writes each function of the bytecode as a C function, in the words of prelude.h. */
#include "native/emit.h"

#include "vm/native.h"

#include <stdlib.h>
#include <string.h>

extern const unsigned char native_prelude[];

#define OPCODE_NAME(name, ...) #name,
static const char *const OPCODE_NAMES[] = {OPCODES(OPCODE_NAME)};

/* Beside those of vm/native.h. */
enum { IS_TARGET = 4, IS_CALLED = 8, IS_TRANSLATED = 16 };

typedef struct {
  FILE *file;
  const Translation *translation;
  const Ruleset *rules;
  uint8_t *marks; /* by position */
  bool *is_held;  /* by register: whether the function in hand keeps it in `r` */
  int32_t held_end;
  bool stops; /* whether that function needs the label */
} Emitter;

/* Whether to compile an instruction in place. The rest are rare, or spend their time in the runtime anyway. Whatever
 * these call must be in NATIVE_IMPORTS. */
static bool is_inlined(Opcode opcode) {
  static const uint16_t runs[][2] = {{OP_CONSTANT, OP_ROUND},
                                     {OP_COORDINATE, OP_NEXT},
                                     {OP_AWAIT, OP_COMMIT},
                                     {OP_SET_OF, OP_PAY},
                                     {OP_DAMAGE, OP_BURY},
                                     {OP_APPLY, OP_EXPIRE},
                                     {OP_TERRAIN_COST, OP_TERRAIN_COST},
                                     {OP_PLAN_TOWARD, OP_PLAN_TOWARD},
                                     {OP_WALK, OP_WALK},
                                     {OP_NEW_ROUND, OP_DENY},
                                     {OP_REPORT, OP_REPORT},
                                     {OP_IF_SUM_BELOW, OP_SETUP},
                                     {OP_SWITCH, OP_KEEP_UNITS},
                                     {OP_VARIABLE, OP_ASSIGN_VALUE},
                                     {OP_PILE_SIZE, OP_PILE_MOVE},
                                     {OP_CELL_FACT, OP_CELL_FACT},
                                     {OP_SET_HOLDS, OP_PILE_DEAL},
                                     {OP_LOOKUP_FIELDS, OP_PILE_BEST}};
  for (int32_t i = 0; i < COUNT_OF(runs); i++)
    if (opcode >= runs[i][0] && opcode <= runs[i][1]) return true;
  return false;
}

static uint64_t kind_bit(const Instruction *at, int32_t operand) {
  return UINT64_C(1) << sk_opcode_shape(at->opcode)->operands[operand];
}

static bool jumps(const Instruction *at) { return kind_bit(at, OPERAND_COUNT - 1) & TARGET_KINDS; }
static Effect effect_of(const Instruction *at) { return (Effect)sk_opcode_shape(at->opcode)->effect; }
static bool is_loose(const Emitter *emitter, int32_t position) { return emitter->marks[position] & NATIVE_LOOSE; }

/* ---- What to translate, and where it can be entered ---- */

static void mark_function(const Ruleset *rules, uint8_t *marks, int32_t function) {
  const int32_t start = rules->function_starts[function];
  marks[start] |= IS_TRANSLATED;
  for (int32_t position = start; position < start + rules->functions.rows[function].length; position++) {
    const Instruction *at = &rules->code.rows[position];
    if (jumps(at)) marks[position + at->j] |= IS_TARGET;
    if (at->opcode == OP_CALL) marks[rules->function_starts[at->k]] |= IS_CALLED;
    /* Each entry hinders the C compiler. After a pause, the interpreter sees the turn out. */
    if (at->opcode == OP_TURN) marks[position] |= NATIVE_ENTRY | IS_TARGET;
    if (at->opcode == OP_ASK_HOST) marks[position + 1] |= NATIVE_ENTRY | IS_TARGET;
  }
}

/* The caller frees them. */
static uint8_t *make_marks(const Translation *translation) {
  const Ruleset *rules = translation->rules;
  const Encounter *encounter = translation->encounter;
  uint8_t *marks = calloc((size_t)rules->code.count, 1);
  if (!marks) return NULL;
  /* A game gives orders, and so enters many functions. In a simulation, the C compiler is left free to merge them. */
  for (int32_t function = 0; function < rules->functions.count; function++) {
    const int32_t start = rules->function_starts[function];
    if (!encounter || start == first_position(encounter)) marks[start] = IS_CALLED | NATIVE_ENTRY;
  }
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (int32_t function = 0; function < rules->functions.count; function++) {
      const uint8_t mark = marks[rules->function_starts[function]];
      if (mark & IS_TRANSLATED || !(mark & IS_CALLED)) continue;
      mark_function(rules, marks, function);
      has_grown = true;
    }
  }
  for (int32_t i = 0; translation->loose && i < rules->code.count; i++)
    if (translation->loose[i]) marks[i] |= NATIVE_LOOSE;
  return marks;
}

double native_compile_seconds(const Translation *translation) {
  /* As measured with GCC, which takes longer for each instruction of a long function. */
  const double start = 0.3, each = 0.0016, doubling_length = 1500;
  const Ruleset *rules = translation->rules;
  uint8_t *marks = make_marks(translation);
  double seconds = start;
  for (int32_t function = 0; function < rules->functions.count; function++) {
    const double length = rules->functions.rows[function].length;
    if (!marks || marks[rules->function_starts[function]] & IS_TRANSLATED)
      seconds += length * each * (1 + length / doubling_length);
  }
  free(marks);
  return seconds;
}

/* ---- Instructions ---- */

static void emit_gets(const Emitter *emitter, int32_t first, int32_t end) {
  for (int32_t index = first; index < end && index < emitter->held_end; index++)
    if (emitter->is_held[index]) fprintf(emitter->file, " GET(%d)", index);
}

static bool is_written_again(const Emitter *emitter, int32_t position, int32_t end) {
  const Instruction *code = emitter->rules->code.rows;
  const int32_t reg = code[position].a;
  for (const Instruction *at = code + position + 1; at < code + end; at++) {
    if (kind_bit(at, 0) & KIND_BIT(SLIDE) && at->a <= reg) return true;
    for (int32_t operand = 0; operand < OPERAND_COUNT; operand++)
      if (kind_bit(at, operand) & WRITTEN_KINDS &&
          is_index(reg - operand_get(at, operand), sk_operand_room(emitter->rules, at, operand)))
        return true;
  }
  return false;
}

/* The constants that a function sets first and then keeps are set at every entry, or the C compiler could not tell. */
static void emit_kept_constants(const Emitter *emitter, int32_t start, int32_t end) {
  enum { MOST_LOOKED_AT = 64 };
  const Instruction *code = emitter->rules->code.rows;
  for (int32_t at = start;
       at < start + MOST_LOOKED_AT && (code[at].opcode == OP_CONSTANT || code[at].opcode == OP_UNIT); at++)
    if (!is_loose(emitter, at) && !is_written_again(emitter, at, end))
      fprintf(emitter->file, " INLINE(%d, %s)", at, OPCODE_NAMES[code[at].opcode]);
}

/* Brings the battle's registers in a range up to date, unless each is copied as it is written. */
static void emit_puts(const Emitter *emitter, int32_t position, int32_t first, int32_t end) {
  const Translation *translation = emitter->translation;
  for (int32_t index = first; translation->live && index < end && index < emitter->held_end; index++)
    if (emitter->is_held[index] && has_bit(translation->live + (size_t)position * translation->live_words, index))
      fprintf(emitter->file, " PUT(%d)", index);
}

static void emit_call(const Emitter *emitter, int32_t position, const Instruction *at) {
  FILE *file = emitter->file;
  emit_puts(emitter, position, at->a, INT32_MAX);
  fprintf(file, " CALL(%d, %d, %d, %d, %d, %d, %d, {", position, at->k, emitter->rules->function_starts[at->k], at->a,
          at->b, at->c, at->e);
  emit_puts(emitter, position, 0, at->a);
  fputs(" })", file);
  emit_gets(emitter, at->a, INT32_MAX);
  fprintf(file, " IF_FAILED(%d)", position + at->j);
}

/* The tests that follow then see only the values that have no case here. */
static void emit_cases(const Emitter *emitter, int32_t position, const Instruction *first) {
  fprintf(emitter->file, " switch (r[%d]) {", first->a);
  for (int32_t i = 0; i < first->b && !is_loose(emitter, position + i); i++)
    fprintf(emitter->file, " case %d: goto at_%d;", first[i].k, position + i + first[i].j);
  fputs(" default: break; }", emitter->file);
}

static void emit_inlined(Emitter *emitter, int32_t position, const Instruction *at) {
  FILE *file = emitter->file;
  if (at->opcode == OP_SWITCH) emit_cases(emitter, position, at);
  fprintf(file, " INLINE(%d, %s)", position, OPCODE_NAMES[at->opcode == OP_SWITCH ? OP_IF_IS : at->opcode]);
  for (int32_t operand = 0; operand < OPERAND_COUNT && !emitter->translation->live; operand++)
    if (kind_bit(at, operand) & WRITTEN_KINDS) fprintf(file, " PUT(%d)", operand_get(at, operand));
  if (jumps(at)) fprintf(file, " BRANCH(%d)", position + at->j);
  /* Any other that stops has failed, and never goes on. */
  if (at->opcode == OP_AWAIT) emit_puts(emitter, position, 0, INT32_MAX);
  fputs(effect_of(at) == EFFECT_LEAVE ? " goto stopped;" : " OR_STOP", file);
  emitter->stops = true;
}

static int32_t operand_end(const Emitter *emitter, const Instruction *at, int32_t operand) {
  return operand_get(at, operand) + sk_operand_room(emitter->rules, at, operand);
}

/* One that works on the battle's own registers. */
static void emit_in_frame(Emitter *emitter, int32_t position, const Instruction *at) {
  FILE *file = emitter->file;
  const bool is_in_place = ((at->opcode >= OP_BAG_LIST && at->opcode <= OP_BAG_PICK) || at->opcode == OP_BAG_BEST) &&
                           !is_loose(emitter, position);
  if (at->opcode == OP_PAUSE) emit_puts(emitter, position, 0, INT32_MAX);
  for (int32_t operand = 0; operand < OPERAND_COUNT; operand++)
    if (kind_bit(at, operand) & REGISTER_KINDS)
      emit_puts(emitter, position, operand_get(at, operand), operand_end(emitter, at, operand));
  if (is_in_place)
    fprintf(file, " IN_FRAME(%d, %s)", position, OPCODE_NAMES[at->opcode]);
  else
    fprintf(file, " PERFORM(%d)", position);
  for (int32_t operand = 0; operand < OPERAND_COUNT; operand++)
    if (kind_bit(at, operand) & WRITTEN_KINDS)
      emit_gets(emitter, operand_get(at, operand), operand_end(emitter, at, operand));
  if (jumps(at)) fprintf(file, " %s(%d)", is_in_place ? "BRANCH" : "FOLLOW", position + at->j);
  fputs(effect_of(at) == EFFECT_LEAVE ? " goto stopped;" : " OR_STOP", file);
  emitter->stops = true;
}

static void emit_leaving(const Emitter *emitter, int32_t position, Opcode opcode) {
  FILE *file = emitter->file;
  fputs(is_decision(opcode) ? " if (battle->asks_decisions) {" : " {", file);
  emit_puts(emitter, position, 0, INT32_MAX);
  if (opcode == OP_RETURN || opcode == OP_FAIL)
    fprintf(file, " LEAVE(LEFT_BY_%s, %d) }", OPCODE_NAMES[opcode], position);
  else
    fprintf(file, " UNWIND(LEFT_HANDING_OVER, %d) }", position);
}

static void emit_instruction(Emitter *emitter, int32_t position) {
  FILE *file = emitter->file;
  const Instruction *at = &emitter->rules->code.rows[position];
  const Opcode opcode = (Opcode)at->opcode;
  if (emitter->marks[position] & IS_TARGET) fprintf(file, "at_%d:\n", position);
  fputc(' ', file);
  if (opcode == OP_CALL)
    emit_call(emitter, position, at);
  else if (needs_true_calls(opcode) || is_decision(opcode))
    emit_leaving(emitter, position, opcode);
  else if (is_inlined(opcode) && !is_loose(emitter, position))
    emit_inlined(emitter, position, at);
  else
    emit_in_frame(emitter, position, at);
  fputc('\n', file);
}

/* ---- Functions ---- */

static void find_held_registers(Emitter *emitter, int32_t start, int32_t end) {
  memset(emitter->is_held, 0, (size_t)emitter->held_end);
  emitter->held_end = 1;
  for (const Instruction *at = emitter->rules->code.rows + start; at < emitter->rules->code.rows + end; at++) {
    if (at->opcode != OP_CALL && !is_inlined((Opcode)at->opcode)) continue;
    for (int32_t operand = 0; operand < OPERAND_COUNT; operand++) {
      if (!(kind_bit(at, operand) & REGISTER_KINDS)) continue;
      emitter->is_held[operand_get(at, operand)] = true;
      emitter->held_end = (int32_t)greater(emitter->held_end, operand_get(at, operand) + 1);
    }
  }
}

static void emit_function(Emitter *emitter, int32_t function) {
  FILE *file = emitter->file;
  const int32_t start = emitter->rules->function_starts[function];
  const int32_t end = start + emitter->rules->functions.rows[function].length;
  find_held_registers(emitter, start, end);
  emitter->stops = false;
  fprintf(file, "\nFUNCTION(%d) {\n  BEGIN(%d);", function, emitter->held_end);
  emit_gets(emitter, 0, INT32_MAX);
  emit_kept_constants(emitter, start, end);
  fputc('\n', file);
  for (int32_t position = start + 1; position < end; position++)
    if (emitter->marks[position] & NATIVE_ENTRY) fprintf(file, "  if (entry == %d) goto at_%d;\n", position, position);
  for (int32_t position = start; position < end; position++) emit_instruction(emitter, position);
  if (emitter->stops) fputs("stopped:\n  UNWIND(LEFT_STOPPED, 0)\n", file);
  fputs("}\n", file);
}

static void emit_functions(Emitter *emitter) {
  FILE *file = emitter->file;
  const Ruleset *rules = emitter->rules;
  for (int32_t function = 0; function < rules->functions.count; function++)
    if (emitter->marks[rules->function_starts[function]] & IS_TRANSLATED) fprintf(file, "FUNCTION(%d);\n", function);
  for (int32_t function = 0; function < rules->functions.count; function++)
    if (emitter->marks[rules->function_starts[function]] & IS_TRANSLATED) emit_function(emitter, function);
  fputs("\nstatic int32_t native_run(sk_battle *battle, int64_t *frame, int32_t depth, int32_t position) {\n"
        "  switch (position) {\n",
        file);
  for (int32_t position = 0, function = 0; position < rules->code.count; position++) {
    function += position == rules->function_starts[function] + rules->functions.rows[function].length;
    if (emitter->marks[position] & NATIVE_ENTRY)
      fprintf(file, "  case %d: return function_%d(battle, frame, depth, position);\n", position, function);
  }
  fputs("  default: LEAVE(LEFT_HANDING_OVER, position)\n  }\n}\n", file);
}

/* ---- The file ---- */

static void emit_item(FILE *file, int32_t index, int32_t number) {
  enum { ITEMS_IN_A_LINE = 20 };
  fprintf(file, "%s %d,", index % ITEMS_IN_A_LINE ? "" : " \\\n ", number);
}

static void emit_tables(const Emitter *emitter) {
  FILE *file = emitter->file;
  const Ruleset *rules = emitter->rules;
  /* The fingerprint is left out, so that rules which differ only in their tables share their code. */
  int32_t settings[offsetof(Settings, fingerprint) / sizeof(int32_t)];
  memcpy(settings, &rules->settings, sizeof settings);
  fputs("#define NATIVE_SETTINGS", file);
  for (int32_t i = 0; i < COUNT_OF(settings); i++) emit_item(file, i, settings[i]);
  fputs(" {0}\n#define NATIVE_STARTS", file);
  for (int32_t i = 0; i < rules->functions.count; i++) emit_item(file, i, rules->function_starts[i]);
  fputs("\n#define NATIVE_PILES", file);
  for (int32_t i = 0; i < rules->piles.count; i++)
    fprintf(file, " {%d, %d},", pile_at(rules, i).first_field, pile_at(rules, i).names);
  fputs(" {0, 0}\n#define NATIVE_MARKS", file);
  for (int32_t i = 0; i < rules->code.count; i++) emit_item(file, i, emitter->marks[i] & (NATIVE_ENTRY | NATIVE_LOOSE));
  fputs("\n#define NATIVE_CODE", file);
  for (int32_t i = 0; i < rules->code.count; i++) {
    Instruction at = rules->code.rows[i];
    for (int32_t operand = 0; operand < OPERAND_COUNT && is_loose(emitter, i); operand++)
      if (!(kind_bit(&at, operand) & FIXED_KINDS)) operand_set(&at, operand, 0);
    fprintf(file, " \\\n  {OP_%s, {{%d, %d, %d, %d, %d}}, %d, %d},", OPCODE_NAMES[at.opcode], at.a, at.b, at.c, at.d,
            at.e, at.k, at.j);
  }
  fputs("\n\n", file);
}

static void emit_facts(const Emitter *emitter) {
  const Translation *translation = emitter->translation;
  const Layout layout = translation->encounter ? translation->encounter->layout : (Layout){0};
  fprintf(
      emitter->file,
      "/* Native code for one set of rules, written by Skirmish %s. Compile it as C11, with optimisation, and then:\n"
      " *\n *   extern const sk_native %s;\n *   sk_program_attach(program, &%s);\n */\n"
      "#define NATIVE_NAME %s\n#define NATIVE_VERSION \"%s\"\n#define NATIVE_STATUS_COUNT %d\n"
      "#define NATIVE_UNIT_SHIFT %d\n#define NATIVE_SLOT_COUNT %d\n#define NATIVE_HAS_MAP %d\n",
      SK_VERSION, translation->name, translation->name, translation->name, SK_VERSION, emitter->rules->statuses.count,
      emitter->rules->unit_shift, layout.slot_count, layout.cell_count > 0);
}

bool native_emit(FILE *file, const Translation *translation) {
  Emitter emitter = {.file = file,
                     .translation = translation,
                     .rules = translation->rules,
                     .marks = make_marks(translation),
                     .is_held = calloc((size_t)translation->rules->settings.window + 1, sizeof(bool))};
  const bool has_room = emitter.marks && emitter.is_held;
  if (has_room) {
    emit_facts(&emitter);
    emit_tables(&emitter);
    fprintf(file, "%s\n", (const char *)native_prelude);
    emit_functions(&emitter);
  }
  free(emitter.marks);
  free(emitter.is_held);
  return has_room;
}
