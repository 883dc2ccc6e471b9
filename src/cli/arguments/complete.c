/* Completes commands, flags and their values from the tables, and encounters and teams from the file that is named. */
#include "cli/arguments/complete.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/arguments/tables.h"
#include "cli/files/load.h"

/* What the words before the last one have settled. */
typedef struct {
  const Command *command;
  const char *operands[2];
  int32_t operand_count;
  const Flag *awaiting; /* the flag whose value the last word is */
  const char *typed;
} Context;

static void offer(const Context *context, const char *prefix, const char *name) {
  Terminal terminal = {.file = stdout};
  char *word = format_text("%s%s", prefix, name);
  if (strncmp(word, context->typed, strlen(context->typed)) == 0) terminal_print(&terminal, STYLE_PLAIN, "%s\n", word);
  free(word);
}

static void offer_files(void) { puts(":files"); }

static void offer_teams(const Context *context, const sk_program *program) {
  sk_battle *battle = NULL;
  if (sk_battle_new(program, sk_encounter_find(program, context->operands[1]), 0, &battle) != SK_OK) return;
  for (int32_t i = 0; i < sk_name_count(battle, SK_SORT_TEAM); i++)
    offer(context, "", sk_name(battle, SK_SORT_TEAM, i));
  sk_battle_free(battle);
}

static void offer_encounters(const Context *context, const sk_program *program) {
  for (int32_t i = 0; i < sk_encounter_count(program); i++) offer(context, "", sk_encounter_name(program, i));
}

/* A pipe or standard input would keep the shell waiting, and messages would land in the line being typed. */
static void offer_from_file(const Context *context, void (*offer_names)(const Context *, const sk_program *)) {
  struct stat facts;
  if (!context->operands[0] || stat(context->operands[0], &facts) != 0 || !S_ISREG(facts.st_mode)) return;
  TextBuilder discarded;
  builder_start(&discarded);
  Options options = {.out = {.file = discarded.file}, .err = {.file = discarded.file}};
  Input input;
  Script script = {0};
  if (input_read(&options, context->operands[0], &input) == STATUS_OK) {
    CompileRequest request = input_request(&options, &input, COMPILE_ENCOUNTERS);
    if (script_load(&options, &input, &request, LOAD_SILENT, &script) == STATUS_OK)
      offer_names(context, script.program);
  }
  script_free(&script);
  input_free(&input);
  free(builder_finish(&discarded));
}

static void offer_value(const Context *context) {
  const Flag *flag = context->awaiting;
  if (flag->kind == VALUE_PATH) offer_files();
  if (flag->field == offsetof(Options, team) || flag->field == offsetof(Options, best) ||
      flag->field == offsetof(Options, searches))
    offer_from_file(context, offer_teams);
  for (int32_t i = 0; flag->kind == VALUE_COLOUR && COLOUR_CHOICES[i]; i++) offer(context, "", COLOUR_CHOICES[i]);
  for (int32_t i = 0; flag->kind == VALUE_WARNING && compiler_warning_name(i); i++)
    offer(context, "", compiler_warning_name(i));
}

static void take_operand(Context *context, const char *word) {
  if (!context->command) {
    if (strcmp(word, "help") == 0) return;
    context->command = find_command(word);
    if (context->command) return;
    context->command = find_command("run");
  }
  if (context->operand_count < 2) context->operands[context->operand_count] = word;
  context->operand_count++;
}

static Context read_context(int32_t count, char *const *words) {
  Context context = {.typed = count > 0 ? words[count - 1] : ""};
  for (int32_t i = 0; i < count - 1; i++) {
    const char *value = NULL;
    const Flag *flag = context.awaiting ? NULL : find_flag(words[i], &value);
    if (!flag && !context.awaiting) take_operand(&context, words[i]);
    context.awaiting = flag && flag->kind != VALUE_NONE && !value ? flag : NULL;
  }
  const char *value = NULL;
  const Flag *flag = context.awaiting ? NULL : find_flag(context.typed, &value);
  if (flag && value) {
    context.awaiting = flag;
    context.typed = value;
  }
  return context;
}

void print_completions(int32_t count, char *const *words) {
  Context context = read_context(count, words);
  const Command *command = context.command;
  if (context.awaiting) {
    offer_value(&context);
  } else if (context.typed[0] == '-') {
    uint32_t bit = (command ? command : find_command("run"))->bit;
    for (const Flag *flag = FLAGS; flag->name; flag++)
      if (flag->commands & bit) offer(&context, "--", flag->name);
  } else if (!command) {
    for (command = COMMANDS; command->name; command++) offer(&context, "", command->name);
    if (strpbrk(context.typed, "./~")) offer_files();
  } else if (context.operand_count < file_operand_count(command)) {
    offer_files();
  } else if (context.operand_count < command->most) {
    offer_from_file(&context, offer_encounters);
  }
}
