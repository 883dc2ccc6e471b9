/* The command is found first, so that a flag can be judged, and a near one suggested, among that command's own. */
#include "cli/arguments/parse.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/arguments/suggest.h"
#include "cli/arguments/values.h"

static bool is_flag(const char *word) { return word[0] == '-' && word[1]; }

/* The position of the first word that is neither a flag nor a flag's value, or `count`. */
static int32_t first_operand(int32_t count, char *const *words) {
  for (int32_t i = 0; i < count; i++) {
    if (strcmp(words[i], "--") == 0) return i + 1;
    if (!is_flag(words[i])) return i;
    const char *value = NULL;
    const Flag *flag = find_flag(words[i], &value);
    if (flag && flag->kind != VALUE_NONE && !value) i++;
  }
  return count;
}

static ExitStatus refuse_command(const Options *options, const char *word) {
  Suggestion suggestion = {.word = word};
  for (const Command *command = COMMANDS; command->name; command++) suggestion_consider(&suggestion, command->name);
  fail(options, STATUS_USAGE, "there is no command or file named `%s`", word);
  if (suggestion.best)
    advise(options, "did you mean `skirmish %s`?", suggestion.best);
  else
    advise(options, "`skirmish --help` lists the commands");
  return STATUS_USAGE;
}

static void advise_owners(const Options *options, const Flag *flag) {
  TextBuilder owners;
  builder_start(&owners);
  const char *separator = "";
  for (const Command *command = COMMANDS; command->name; command++) {
    if (!(flag->commands & command->bit)) continue;
    fprintf(owners.file, "%s%s", separator, command->name);
    separator = ", ";
  }
  char *text = builder_finish(&owners);
  advise(options, "it is for: %s", text);
  free(text);
}

static ExitStatus refuse_flag(const Options *options, const char *word) {
  const Command *command = options->command;
  const char *start = word + strspn(word, "-");
  char *name = format_text("%.*s", (int)strcspn(start, "="), start);
  Suggestion suggestion = {.word = name};
  for (const Flag *flag = FLAGS; flag->name; flag++)
    if (!command || flag->commands & command->bit) suggestion_consider(&suggestion, flag->name);
  fail(options, STATUS_USAGE, "there is no option `%.*s`", (int)strcspn(word, "="), word);
  if (suggestion.best)
    advise(options, "did you mean `--%s`?", suggestion.best);
  else
    advise(options, "`skirmish %s%s--help` lists the options", command ? command->name : "", command ? " " : "");
  free(name);
  return STATUS_USAGE;
}

/* `-exact` is a long flag that lacks a dash, and not `-e xact`. */
static bool lacks_dash(const char *word) {
  const char *value = NULL;
  char *mended = format_text("-%s", word);
  bool found = word[1] != '-' && find_flag(mended, &value);
  free(mended);
  return found;
}

static ExitStatus read_flag(Options *options, char *const *words, int32_t *at) {
  const char *word = words[*at], *value = NULL;
  const Flag *flag = find_flag(word, &value);
  if (!flag || lacks_dash(word)) return refuse_flag(options, word);
  if (options->command && !(flag->commands & options->command->bit)) {
    fail(options, STATUS_USAGE, "`%s` has no option --%s", options->command->name, flag->name);
    advise_owners(options, flag);
    return STATUS_USAGE;
  }
  const char *next = words[*at + 1], *unused = NULL;
  /* In `--html --json`, the path was forgotten. */
  bool next_is_flag = next && strncmp(next, "--", 2) == 0 && find_flag(next, &unused);
  if (flag->kind != VALUE_NONE && !value && next && !next_is_flag) value = words[++*at];
  return store_value(options, flag, value);
}

static ExitStatus check_operands(const Options *options) {
  const Command *command = options->command;
  const Words *operands = &options->operands;
  if (operands->count >= command->fewest && operands->count <= command->most) return STATUS_OK;
  if (operands->count < command->fewest)
    fail(options, STATUS_USAGE, "`%s` needs %s", command->name, command->fewest > 1 ? "two files" : "a file");
  else
    fail(options, STATUS_USAGE, "`%s` is one word too many", operands->items[command->most]);
  advise(options, "write `skirmish %s%s%s`", command->name, *command->operands ? " " : "", command->operands);
  return STATUS_USAGE;
}

static ExitStatus check_combination(const Options *options) {
  if (options->native && options->no_native)
    return fail(options, STATUS_USAGE, "choose one of --native and --no-native");
  if (options->json && (options->csv || options->tap))
    return fail(options, STATUS_USAGE, "choose one of --json and --%s", options->csv ? "csv" : "tap");
  if (options->html && strcmp(options->html, "-") == 0 && (options->json || options->csv))
    return fail(options, STATUS_USAGE, "--html - and --%s would both write to standard output",
                options->json ? "json" : "csv");
  return STATUS_OK;
}

static ExitStatus read_words(Options *options, int32_t count, char *const *words, int32_t command_at) {
  bool flags_ended = false;
  for (int32_t at = 0; at < count; at++) {
    ExitStatus status = STATUS_OK;
    if (flags_ended || !is_flag(words[at])) {
      if (at != command_at) options->operands.items[options->operands.count++] = words[at];
    } else if (strcmp(words[at], "--") == 0) {
      flags_ended = true;
    } else {
      status = read_flag(options, words, &at);
    }
    if (status != STATUS_OK) return status;
  }
  return STATUS_OK;
}

static Words room_for_words(int32_t count) { return (Words){must_allocate((size_t)count + 1, sizeof(char *)), 0}; }

ExitStatus parse_options(int32_t count, char *const *words, Options *options) {
  *options = (Options){.out = terminal_open(stdout, COLOUR_AUTO),
                       .err = terminal_open(stderr, COLOUR_AUTO),
                       .best = room_for_words(count),
                       .searches = room_for_words(count),
                       .operands = room_for_words(count),
                       .settings = room_for_words(count),
                       .sweeps = room_for_words(count),
                       .varied = room_for_words(count),
                       .goals = room_for_words(count),
                       .allowed = room_for_words(count)};
  int32_t command_at = first_operand(count, words);
  if (command_at < count && strcmp(words[command_at], "help") == 0) {
    options->help = true;
    command_at += 1 + first_operand(count - command_at - 1, words + command_at + 1);
  }
  const char *first = command_at < count ? words[command_at] : NULL;
  options->command = first ? find_command(first) : NULL;
  bool names_file = first && !options->command && (strpbrk(first, "./") || !strcmp(first, "-") || !access(first, F_OK));
  if (names_file) options->command = find_command("run");

  ExitStatus status = read_words(options, count, words, names_file ? -1 : command_at);
  if (status != STATUS_OK) return status;
  if (first && !options->command) return refuse_command(options, first);
  if (!options->command || options->help || options->version) return STATUS_OK;
  status = check_operands(options);
  return status == STATUS_OK ? check_combination(options) : status;
}

void free_options(Options *options) {
  free(options->best.items);
  free(options->searches.items);
  free(options->operands.items);
  free(options->settings.items);
  free(options->sweeps.items);
  free(options->varied.items);
  free(options->goals.items);
  free(options->allowed.items);
  free((void *)options->team);
}
