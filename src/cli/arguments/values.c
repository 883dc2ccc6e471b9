/* One reader for each kind of value. Each refusal says what the flag takes. */
#include "cli/arguments/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arguments/suggest.h"
#include "compiler/compiler.h"

enum { MAX_SHARDS = 1000000 };

const char *read_whole(const char *text, uint64_t *number) {
  if (!isdigit((unsigned char)*text)) return NULL;
  for (*number = 0; isdigit((unsigned char)*text); text++) {
    if (__builtin_mul_overflow(*number, 10, number) || __builtin_add_overflow(*number, *text - '0', number))
      return NULL;
    if (text[1] == '_' && isdigit((unsigned char)text[2])) text++;
  }
  return text;
}

static ExitStatus refuse(const Options *options, const Flag *flag, const char *value, const char *wanted) {
  return fail(options, STATUS_USAGE, "--%s takes %s, not `%s`", flag->name, wanted, value);
}

static ExitStatus store_count(const Options *options, const Flag *flag, const char *value, int64_t *field) {
  uint64_t number = 0;
  const char *rest = read_whole(value, &number);
  if (!rest || *rest || number < 1 || number > (uint64_t)flag->maximum)
    return fail(options, STATUS_USAGE, "--%s takes a whole number from 1 to %" PRId64 ", not `%s`", flag->name,
                flag->maximum, value);
  *field = (int64_t)number;
  return STATUS_OK;
}

static ExitStatus store_seed(const Options *options, const Flag *flag, const char *value, Seed *seed) {
  const char *rest = read_whole(value, &seed->value);
  if (!rest || *rest) return refuse(options, flag, value, "a whole number from 0 to 18446744073709551615");
  seed->given = true;
  return STATUS_OK;
}

static ExitStatus store_precision(const Options *options, const Flag *flag, const char *value, double *field) {
  char *rest = NULL;
  *field = strtod(value, &rest);
  if (*rest == '%') {
    *field /= 100;
    rest++;
  }
  if (*rest || !(*field > 0 && *field < 1))
    return refuse(options, flag, value, "a percentage above 0% and below 100%, such as 0.1%");
  return STATUS_OK;
}

static ExitStatus store_shard(const Options *options, const Flag *flag, const char *value, Shard *shard) {
  uint64_t index = 0, count = 0;
  const char *rest = read_whole(value, &index);
  rest = rest && *rest == '/' ? read_whole(rest + 1, &count) : NULL;
  if (!rest || *rest || index < 1 || index > count || count > MAX_SHARDS)
    return refuse(options, flag, value, "I/N, such as 2/8, with I from 1 to N and N up to 1000000");
  *shard = (Shard){(int64_t)index, (int64_t)count};
  return STATUS_OK;
}

static ExitStatus store_colour(Options *options, const Flag *flag, const char *value) {
  for (int32_t i = 0; COLOUR_CHOICES[i]; i++) {
    if (strcmp(COLOUR_CHOICES[i], value) != 0) continue;
    options->colour = (ColourChoice)i;
    options->out = terminal_open(stdout, options->colour);
    options->err = terminal_open(stderr, options->colour);
    return STATUS_OK;
  }
  return refuse(options, flag, value, "auto, always or never");
}

static ExitStatus store_setting(const Options *options, const Flag *flag, const char *value, Words *words) {
  const char *equals = strchr(value, '=');
  if (!equals || equals == value || !equals[1]) return refuse(options, flag, value, flag->placeholder);
  if (strchr("+-*/", equals[-1])) {
    fail(options, STATUS_USAGE, "--%s replaces a value, and cannot change one with `%c=`", flag->name, equals[-1]);
    advise(options, "work out the whole new value, and give that after a plain `=`");
    return STATUS_USAGE;
  }
  words->items[words->count++] = value;
  return STATUS_OK;
}

static ExitStatus store_warning(const Options *options, const char *value, Words *words) {
  Suggestion suggestion = {.word = value};
  for (int32_t i = 0; compiler_warning_name(i); i++) suggestion_consider(&suggestion, compiler_warning_name(i));
  if (suggestion.best && strcmp(suggestion.best, value) == 0) {
    words->items[words->count++] = value;
    return STATUS_OK;
  }
  fail(options, STATUS_USAGE, "there is no warning named `%s`", value);
  if (suggestion.best)
    advise(options, "did you mean `%s`?", suggestion.best);
  else
    advise(options, "`skirmish check --help` lists them");
  return STATUS_USAGE;
}

/* `--team a --team b` is `--team a,b`. */
static ExitStatus store_team(Options *options, const char *value) {
  char *teams = options->team ? format_text("%s,%s", options->team, value) : format_text("%s", value);
  free((void *)options->team);
  options->team = teams;
  return STATUS_OK;
}

ExitStatus store_value(Options *options, const Flag *flag, const char *value) {
  void *field = (char *)options + flag->field;
  if (flag->kind == VALUE_NONE) {
    *(bool *)field = true;
    return value ? fail(options, STATUS_USAGE, "--%s takes no value", flag->name) : STATUS_OK;
  }
  if (!value || (flag->kind == VALUE_PATH && !*value))
    return fail(options, STATUS_USAGE, "--%s needs a value: --%s %s", flag->name, flag->name, flag->placeholder);
  switch (flag->kind) {
  case VALUE_SETTING: return store_setting(options, flag, value, field);
  case VALUE_WORDS: ((Words *)field)->items[((Words *)field)->count++] = value; return STATUS_OK;
  case VALUE_WARNING: return store_warning(options, value, field);
  case VALUE_COUNT: return store_count(options, flag, value, field);
  case VALUE_SEED: return store_seed(options, flag, value, field);
  case VALUE_PRECISION: return store_precision(options, flag, value, field);
  case VALUE_SHARD: return store_shard(options, flag, value, field);
  case VALUE_COLOUR: return store_colour(options, flag, value);
  default: break;
  }
  if (flag->field == offsetof(Options, team)) return store_team(options, value);
  /* Keeping only the last would drop steps or a file without a word. */
  if (*(const char **)field) return fail(options, STATUS_USAGE, "--%s can be given only once", flag->name);
  *(const char **)field = value;
  return STATUS_OK;
}
