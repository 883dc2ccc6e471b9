/* A setting is idle if the program is the same without it, and with another value in its place. */
#include "cli/files/idle_settings.h"

#include <stdlib.h>
#include <string.h>

#include "base/common.h"
#include "bytecode/program.h"

uint64_t program_fingerprint(const sk_compilation *compilation) {
  const sk_program *program = compilation_program(compilation);
  uint64_t fingerprint = 0;
  for (int32_t i = 0; i < program->setups.count; i++)
    fingerprint = hash_step(fingerprint, sk_encounter_at(program, i).fingerprint);
  return fingerprint;
}

typedef enum { PROGRAM_SAME, PROGRAM_DIFFERENT, PROGRAM_REFUSED } Likeness;

/* Compiles with `replacement` in place of one setting, or with NULL without it. */
static Likeness compare_with(CompileRequest request, const Script *script, int32_t index, const char *replacement) {
  const char *const *given = request.options.settings;
  size_t count = 0;
  while (given[count]) count++;
  const char **settings = must_allocate(count + 1, sizeof *settings), **next = settings;
  for (int32_t i = 0; given[i]; i++)
    if (i != index || replacement) *next++ = i == index ? replacement : given[i];
  request.options.settings = settings;
  sk_compilation *other = NULL;
  sk_status status = compile(&request, &other);
  if (status == SK_ERROR_MEMORY) out_of_memory();
  Likeness likeness = PROGRAM_REFUSED;
  if (status == SK_OK)
    likeness =
        program_fingerprint(other) == program_fingerprint(script->compilation) ? PROGRAM_SAME : PROGRAM_DIFFERENT;
  sk_compilation_free(other);
  free(settings);
  return likeness;
}

bool is_idle_setting(const CompileRequest *request, const Script *script, int32_t index) {
  if (compare_with(*request, script, index, NULL) != PROGRAM_SAME) return false;
  /* It may only repeat the script's own number, which is no mistake. */
  static const char *const nudges[] = {"+ 1", "* 0"};
  bool is_idle = true;
  for (int32_t i = 0; i < COUNT_OF(nudges) && is_idle; i++) {
    char *nudged = format_text("%s %s", request->options.settings[index], nudges[i]);
    is_idle = compare_with(*request, script, index, nudged) != PROGRAM_DIFFERENT;
    free(nudged);
  }
  return is_idle;
}

void warn_of_idle_setting(const Options *options, const CompileRequest *request, int32_t index) {
  const char *setting = options->settings.items[index];
  size_t name_length = strcspn(setting, "=");
  caution(options, "--set %s cannot change %s", setting,
          request->scope == COMPILE_ONE_ENCOUNTER ? "this encounter" : request->path);
  for (int32_t later = index + 1; later < options->settings.count; later++) {
    if (strncmp(setting, options->settings.items[later], name_length + 1) != 0) continue;
    advise(options, "the later --set %s replaces it", options->settings.items[later]);
    return;
  }
  advise(options, "nothing that is played uses `%.*s`, or it has that value already", (int)name_length, setting);
}

void warn_of_idle_settings(const Options *options, const CompileRequest *request, const Script *script) {
  for (int32_t i = 0; i < options->settings.count && !options->quiet; i++)
    if (is_idle_setting(request, script, i)) warn_of_idle_setting(options, request, i);
}
