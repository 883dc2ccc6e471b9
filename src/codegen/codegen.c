#include "codegen/codegen.h"

#include "base/limits.h"
#include "codegen/verbs.h"
#include "syntax/diagnostics.h"

enum { MOST_RETRIES = 3 };

typedef struct {
  Coder coder;
  Arena *scratch;
  VECTOR(Instruction) code;
  VECTOR(int32_t) places;
  VECTOR(FunctionRow) rows;
  int64_t all_frames;
} Assembly;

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

/* In a try that is lost already, it only matters what else the function leads to. */
static void pass_over_function(Coder *coder) {
  for (int32_t i = 0; i < coder->function->ops.count; i++) {
    const Op *op = &coder->function->ops.items[i];
    if (op->opcode == OP_CALL) function_of(coder, coder->routines.items[op->k]);
    coder->finished_ops += op->opcode != OP_LABEL;
  }
  coder->function = NULL;
}

static void generate_function(Assembly *assembly, Routine *routine) {
  Coder *coder = &assembly->coder;
  Stage *stage = coder->stage;
  Function function;
  coder->function = &function;
  coder->inlines = stage->options.optimises && !routine->is_for_host;
  for (int32_t tries = 0; tries == 0 || coder->must_retry; tries++) {
    arena_clear(assembly->scratch);
    function = (Function){.arena = assembly->scratch, .span = NOWHERE};
    coder->must_retry = false;
    coder->all_slots_general = tries >= MOST_RETRIES;
    lower_function(coder, routine);
  }
  if (coder->census && coder->census->has_grown) {
    pass_over_function(coder);
    return;
  }
  resolve_labels(&function);
  if (stage->options.optimises) optimise(&function);
  if (stage->options.keeps_constants && routine->function == 1) hoist_constants(&function);
  assembly->all_frames += allocate_registers(&function, &stage->rules->settings.window);
  remove_idle_moves(&function);
  form_switches(&function);
  if (stage->rules->settings.window > MAX_REGISTERS) {
    report_fatal(stage->session, routine->subject ? routine->subject->span : stage->span,
                 "this is past the limit of 65,000 values in use at once");
  }
  for (int32_t i = 0; i < function.ops.count; i++) assemble_op(assembly, function.ops.items[i], i);
  coder->finished_ops = assembly->code.count;
  PUSH(stage->arena, assembly->rows, (FunctionRow){function.ops.count});
  if (assembly->code.count > MAX_INSTRUCTIONS)
    report_fatal(stage->session, stage->span, "these rules are past the limit of 8,388,608 instructions");
  coder->function = NULL;
}

static void *keep(Session *session, const void *rows, int32_t count, size_t row_size) {
  return arena_copy_text(&session->arena, rows, (size_t)count * row_size);
}

#define KEEP_TABLE(Row, table) rules.table.rows = keep(session, rules.table.rows, rules.table.count, sizeof(Row));

static Ruleset keep_ruleset(const Stage *stage) {
  Session *session = stage->session;
  Ruleset rules = *stage->rules;
  RULESET_TABLES(KEEP_TABLE)
  RULESET_DEBUG_TABLES(KEEP_TABLE)
  KEEP_TABLE(Instruction, code)
  rules.strings = (Blob){stage->strings.count - 1, keep(session, stage->strings.items, stage->strings.count, 1)};
  rules.debug_strings =
      (Blob){stage->debug_strings.count - 1, keep(session, stage->debug_strings.items, stage->debug_strings.count, 1)};
  return rules;
}

static void generate_functions(Assembly *assembly) {
  Coder *coder = &assembly->coder;
  Stage *stage = coder->stage;
  stage->rules->settings.window = MIN_WINDOW;
  for (int32_t scene = 0; scene < stage->scenes.count; scene++)
    stage->rules->scenes.rows[scene].steps = steps_function(coder, stage->scenes.items[scene]);
  int32_t done = 0;
  while (done < coder->functions.count) generate_function(assembly, coder->functions.items[done++]);
  if (coder->census && stage->options.is_unattended) {
    if (coder->census->has_grown) return;
    coder->census->is_closed = true;
  }
  add_host_functions(coder);
  while (done < coder->functions.count) generate_function(assembly, coder->functions.items[done++]);
}

static void generate_code(Stage *stage, Arena *scratch) {
  Census *census = census_begin(stage);
  Assembly assembly;
  do {
    assembly = (Assembly){.coder = {.stage = stage, .census = census}, .scratch = scratch};
    generate_functions(&assembly);
  } while (census_needs_retry(census));
  stage->rules->settings.frame_total = (int32_t)lesser(assembly.all_frames, INT32_MAX);
  ADOPT(code, assembly.code);
  ADOPT(code_places, assembly.places);
  ADOPT(functions, assembly.rows);
  ADOPT(numbers, stage->numbers);
  ADOPT(chains, stage->chains);
  ADOPT(places, stage->places);
  ADOPT(fields, stage->fields);
  ADOPT(variables, stage->variables);
}

void generate_ruleset(const Model *model, Listed encounters, CodeOptions options, Workspace *workspace) {
  Session *session = model->session;
  if (!workspace->table) workspace->table = NEW_ARRAY(&session->arena, Reached, model->everything.count);
  Stage stage = {.arena = &workspace->stage,
                 .session = session,
                 .model = model,
                 .options = options,
                 .sealed = options.breadth == BREADTH_SEALED ? encounters.items[0] : NULL,
                 .span = encounters.count > 0 ? encounters.items[0]->span : NOWHERE,
                 .rules = &(Ruleset){.set_words = 1},
                 .table = workspace->table};
  if (!stage.sealed) PUSH(stage.arena, stage.scenes, NULL);
  for (int32_t i = 0; i < encounters.count; i++) PUSH(stage.arena, stage.scenes, encounters.items[i]);
  stage_start_pools(&stage);
  stage_reach(&stage);
  stage_fill_scenes(&stage);
  stage_lay_out(&stage);
  stage_fill_tables(&stage);
  stage_fill_details(&stage);
  generate_code(&stage, &workspace->function);
  for (int32_t scene = !stage.sealed; scene < stage.scenes.count; scene++) {
    Setup setup = stage_setup(&stage, scene);
    setup.ruleset = workspace->rulesets.count;
    PUSH(&session->arena, workspace->setups, setup);
  }
  PUSH(&session->arena, workspace->rulesets, keep_ruleset(&stage));
  stage_leave(&stage);
  arena_clear(&workspace->stage);
  arena_clear(&workspace->function);
}
