#include "codegen/codegen.h"

#include "base/limits.h"
#include "codegen/verbs.h"
#include "syntax/diagnostics.h"

enum { MOST_RETRIES = 3, FRAMES_IN_A_LEVEL = 4 };

typedef struct {
  Coder coder;
  Arena *scratch;
  VECTOR(Instruction) code;
  VECTOR(int32_t) places;
  VECTOR(FunctionRow) rows;
  int64_t all_frames;
} Assembly;

static void lower_steps(Coder *coder) {
  const Stage *stage = coder->stage;
  const Model *model = stage->model;
  const bool is_chosen = stage->declaration == model->chosen;
  coder->nesting = 0;
  const Visit *visit =
      enter(coder, stage->declaration, slot_value(is_chosen ? slot_of_placement(stage, model->self_placement) : 0),
            slot_value(is_chosen ? slot_of_placement(stage, model->target_placement) : 0));
  spawn(coder, make_set(coder, (Op){.opcode = OP_LIVING}));
  if (stage->declaration->body) {
    lower_body(coder, NO_LABEL);
  } else {
    lower_fight(coder, &(Verb){0}, NULL);
  }
  EMIT(RETURN);
  leave(coder, visit);
}

static int32_t place_of_call(Stage *stage, Context *context) {
  if (!context || !context->outer) return 0;
  if (!context->place)
    context->place =
        1 + stage_place(stage, context->call, context->outer->within, place_of_call(stage, context->outer));
  return context->place - 1;
}

static void assemble_op(Assembly *assembly, Op op, int32_t index) {
  Coder *coder = &assembly->coder;
  Stage *stage = coder->stage;
  Instruction instruction = {.opcode = (uint16_t)op.opcode};
  if (op.opcode == OP_CALL) op.k = function_of(coder, coder->routines.items[op.k]);
  for (int32_t position = 0; position < OPERAND_COUNT; position++) {
    const OperandKind kind = operand_kind(&op, position);
    if (kind != OPERAND_NO)
      operand_set(&instruction, position, op.operands[position] - (is_target_kind(kind) ? index : 0));
  }
  PUSH(stage->arena, assembly->code, instruction);
  if (stage->options.strips) return;
  const int32_t place =
      op.context ? stage_place(stage, op.span, op.context->within, place_of_call(stage, op.context)) : 0;
  PUSH(stage->arena, assembly->places, place);
}

/* Function 0, the encounter's steps, has no routine. */
static void generate_function(Assembly *assembly, Routine *routine) {
  Coder *coder = &assembly->coder;
  Stage *stage = coder->stage;
  Function function;
  coder->function = &function;
  coder->inlines = stage->options.optimises && !(routine && routine->is_for_host);
  for (int32_t tries = 0; tries == 0 || coder->must_retry; tries++) {
    arena_clear(assembly->scratch);
    function = (Function){.arena = assembly->scratch, .span = NOWHERE};
    coder->must_retry = false;
    coder->all_slots_general = tries >= MOST_RETRIES;
    if (routine) lower_function(coder, routine);
    if (!routine) lower_steps(coder);
  }
  resolve_labels(&function);
  if (stage->options.optimises) optimise(&function);
  assembly->all_frames += allocate_registers(&function, &stage->encounter->settings.window);
  remove_idle_moves(&function);
  if (stage->encounter->settings.window > MAX_REGISTERS) {
    report_fatal(stage->session, routine && routine->subject ? routine->subject->span : stage->declaration->span,
                 "this is past the limit of 65,000 values in use at once");
  }
  for (int32_t i = 0; i < function.ops.count; i++) assemble_op(assembly, function.ops.items[i], i);
  PUSH(stage->arena, assembly->rows, (FunctionRow){function.ops.count});
  if (assembly->code.count > MAX_INSTRUCTIONS)
    report_fatal(stage->session, stage->declaration->span,
                 "this encounter is past the limit of 8,388,608 instructions");
  coder->function = NULL;
}

/* A function can only come round again through a handler, and that only once for each unit. A query may come on top. */
static void size_the_stack(const Assembly *assembly) {
  Stage *stage = assembly->coder.stage;
  Settings *settings = &stage->encounter->settings;
  const int64_t laps = (int64_t)stage->guard_count * settings->unit_capacity + 2;
  settings->call_capacity = (int32_t)lesser(laps * assembly->rows.count, (int64_t)FRAMES_IN_A_LEVEL * MAX_NESTING);
  settings->register_capacity = 3 * settings->window;
  stage_check_size(stage);
  const int64_t room = (MAX_STATE_BYTES - stage->encounter->layout.size) / (int64_t)sizeof(int64_t);
  settings->register_capacity +=
      (int32_t)lesser(lesser(laps * assembly->all_frames, (int64_t)settings->call_capacity * settings->window), room);
}

static void *keep(Session *session, const void *rows, int32_t count, size_t row_size) {
  return arena_copy_text(&session->arena, rows, (size_t)count * row_size);
}

#define ADOPT(table, vector) (encounter.table.rows = (vector).items, encounter.table.count = (vector).count)
#define KEEP_TABLE(Row, table) \
  encounter.table.rows = keep(session, encounter.table.rows, encounter.table.count, sizeof(Row));

Encounter generate_encounter(const Model *model, Declaration *declaration, CodeOptions options, Workspace *workspace) {
  Session *session = model->session;
  Encounter encounter = {.settings.window = MIN_WINDOW};
  Stage stage = {.arena = &workspace->stage,
                 .session = session,
                 .model = model,
                 .declaration = declaration,
                 .options = options,
                 .encounter = &encounter};
  Assembly assembly = {.coder.stage = &stage, .scratch = &workspace->function};
  Coder *coder = &assembly.coder;
  stage_reach(&stage);
  stage_lay_out(&stage);
  stage_fill_tables(&stage);
  PUSH(stage.arena, coder->functions, NULL);
  for (int32_t i = 0, rounds = 0; rounds < 2; rounds++) {
    for (; i < coder->functions.count; i++) generate_function(&assembly, coder->functions.items[i]);
    if (rounds == 0) add_host_functions(coder);
  }
  size_the_stack(&assembly);
  stage_leave(&stage);

  ADOPT(code, assembly.code);
  ADOPT(code_places, assembly.places);
  ADOPT(functions, assembly.rows);
  ADOPT(numbers, stage.numbers);
  ADOPT(chains, stage.chains);
  ADOPT(places, stage.places);
  ENCOUNTER_TABLES(KEEP_TABLE)
  ENCOUNTER_DEBUG_TABLES(KEEP_TABLE)
  KEEP_TABLE(Instruction, code)
  encounter.strings = (Blob){stage.strings.count - 1, keep(session, stage.strings.items, stage.strings.count, 1)};
  encounter.debug_strings =
      (Blob){stage.debug_strings.count - 1, keep(session, stage.debug_strings.items, stage.debug_strings.count, 1)};
  arena_clear(&workspace->stage);
  arena_clear(&workspace->function);
  return encounter;
}
