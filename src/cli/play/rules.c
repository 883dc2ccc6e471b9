#include "cli/play/rules.h"

#include <stdlib.h>
#include <string.h>

#include "bytecode/program.h"

static void note_bytecode(Rules *rules) {
  rules->bytecode = (Bytes){rules->input.bytes, rules->input.size};
  rules->origin = origin_of(rules->bytecode);
  if (rules->script.compilation)
    rules->bytecode.bytes = sk_compilation_bytecode(rules->script.compilation, &rules->bytecode.size);
}

ExitStatus rules_from_operands(const Options *options, Rules *rules) {
  const ExitStatus status = load_encounter(options, true, &rules->input, &rules->script);
  if (status == STATUS_OK) note_bytecode(rules);
  return status;
}

ExitStatus rules_from_save(const Options *options, Rules *rules, SavedGame *saved) {
  const ExitStatus status = input_read(options, options->load, &rules->input);
  if (status != STATUS_OK) return status;
  sk_error error;
  Script *script = &rules->script;
  if (!read_saved_game((Bytes){rules->input.bytes, rules->input.size}, saved, &error) ||
      sk_program_load(saved->bytecode.bytes, saved->bytecode.size, NULL, &script->owned, &error) != SK_OK)
    return fail(options, STATUS_BAD_INPUT, "%s: %s", rules->input.name, error.message);
  script->program = script->owned;
  script->encounter = sk_encounter_find(script->program, saved->encounter);
  rules->bytecode = saved->bytecode;
  rules->origin = saved->origin;
  return script->encounter != SK_NONE
             ? STATUS_OK
             : fail(options, STATUS_BAD_INPUT, "%s: the save is damaged: its bytecode lacks its encounter",
                    rules->input.name);
}

static CompileRequest request_for(const Options *options, const Input *input, const char *encounter) {
  CompileRequest request = input_request(options, input, COMPILE_ONE_ENCOUNTER);
  request.encounter = encounter;
  request.is_hosted = true;
  return request;
}

ExitStatus rules_from_file(const Options *options, const char *path, const char *encounter, Rules *rules) {
  ExitStatus status = input_read(options, path, &rules->input);
  if (status != STATUS_OK) return status;
  CompileRequest request = request_for(options, &rules->input, encounter);
  /* Compiling the whole file tells a mistake in it from a missing encounter. */
  if (rules->input.bytecode ||
      script_load(options, &rules->input, &request, LOAD_SILENT, &rules->script) != STATUS_OK) {
    script_free(&rules->script);
    request = input_request(options, &rules->input, COMPILE_ENCOUNTERS);
    status = script_load(options, &rules->input, &request, LOAD_NO_WARNINGS, &rules->script);
  }
  if (status != STATUS_OK) return status;
  rules->script.encounter = sk_encounter_find(rules->script.program, encounter);
  note_bytecode(rules);
  return STATUS_OK;
}

void rules_free(Rules *rules) {
  script_free(&rules->script);
  input_free(&rules->input);
}

bool have_same_source(const Rules *one, const Rules *other) {
  const sk_program *first = one->script.program, *second = other->script.program;
  if (first->stripped || second->stripped) return one->origin == other->origin;
  /* The standard rules come first and belong to a release. Settings come last. */
  for (int32_t i = 1; i < first->sources.count && i < second->sources.count; i++) {
    const SourceText *earlier = &first->sources.rows[i], *later = &second->sources.rows[i];
    if (strcmp(later->name.bytes, "--set") != 0 && strcmp(earlier->text.bytes, later->text.bytes) != 0) return false;
  }
  return true;
}

static uint64_t fingerprint_of(const Script *script) {
  return sk_encounter_at(script->program, script->encounter).fingerprint;
}

bool have_same_effect(const Options *options, const Rules *saved, const Rules *other) {
  const sk_program *program = saved->script.program;
  if (fingerprint_of(&saved->script) == fingerprint_of(&other->script)) return true;
  if (!program->rulesets.rows[0].is_version_1 || program->stripped) return false;
  const Input input = {.name = saved->input.name, .bytecode = saved->script.owned};
  const CompileRequest request = request_for(options, &input, sk_encounter_name(program, saved->script.encounter));
  Script anew;
  const bool is_same = script_load(options, &input, &request, LOAD_SILENT | LOAD_FROM_SOURCE, &anew) == STATUS_OK &&
                       fingerprint_of(&anew) == fingerprint_of(&other->script);
  script_free(&anew);
  return is_same;
}

static sk_battle *resume_under(const Script *script, Bytes checkpoint, sk_error *error) {
  sk_battle *battle = NULL;
  if (sk_battle_resume(script->program, checkpoint.bytes, checkpoint.size, &battle, error) == SK_ERROR_MEMORY)
    out_of_memory();
  return battle;
}

/* A unit may still bear what the script declares and no longer hands out. */
static sk_battle *resume_with_every_declaration(const Options *options, Rules *rules, Bytes checkpoint,
                                                sk_error *error) {
  const sk_program *program = rules->script.program;
  if (program->stripped) return NULL;
  CompileRequest request = request_for(options, &rules->input, sk_encounter_name(program, rules->script.encounter));
  request.options.flags |= SK_COMPILE_OPEN;
  Script open;
  sk_battle *battle = script_load(options, &rules->input, &request, LOAD_SILENT, &open) == STATUS_OK
                          ? resume_under(&open, checkpoint, error)
                          : NULL;
  script_free(battle ? &rules->script : &open);
  if (battle) rules->script = open;
  note_bytecode(rules);
  return battle;
}

sk_battle *carry_over(const Options *options, const sk_battle *battle, Rules *rules, sk_error *error) {
  const size_t size = sk_battle_checkpoint(battle, NULL, 0);
  if (size == 0) {
    *error = (sk_error){"the game began on bytecode of format version 1, which is tied to its rules"};
    return NULL;
  }
  void *bytes = must_allocate(size, 1);
  const Bytes checkpoint = {bytes, sk_battle_checkpoint(battle, bytes, size)};
  sk_battle *resumed = resume_under(&rules->script, checkpoint, error);
  if (!resumed) resumed = resume_with_every_declaration(options, rules, checkpoint, error);
  if (resumed && options->max_steps > 0) sk_battle_limit(resumed, options->max_steps);
  free(bytes);
  return resumed;
}
