/* Compiles and replays the entries of a journal. */
#include "cli/repl/journal.h"

#include <stdlib.h>
#include <string.h>

#include "base/common.h"
#include "base/limits.h"
#include "cli/repl/input.h"
#include "cli/repl/names.h"
#include "report/battle/narrator.h"
#include "report/script/diagnostics.h"

/* What is new in the entries, and so how far to replay them and what to tell. */
typedef enum {
  NEWS_RULES,    /* no new step: play all in silence, and warn if they now go differently */
  NEWS_NONE,     /* play all in silence */
  NEWS_STEP,     /* tell the last step */
  NEWS_REHEARSAL /* stop before the last step */
} News;

/* The entries as a request takes them. */
typedef struct {
  const char **declarations, **steps;
  size_t declaration_count, step_count;
} Sources;

typedef struct {
  uint64_t history;
  FightClock clock;
  Narrator *narrator; /* NULL while the past is replayed */
} Hearing;

static size_t latest_start(const Journal *journal) {
  size_t index = journal->count - 1;
  while (journal->entries[index].kind != ENTRY_START) index--;
  return index;
}

const char *journal_encounter(const Journal *journal) { return journal->entries[latest_start(journal)].key; }

static bool is_replaced(const Journal *journal, size_t index) {
  const char *key = journal->entries[index].key;
  for (const Entry *later = journal->entries + index + 1; key && later < journal->entries + journal->count; later++)
    if (later->kind == ENTRY_DECLARATION && later->key && strcmp(later->key, key) == 0) return true;
  return false;
}

static Sources gather_sources(const Journal *journal) {
  /* There is room for the training ground, and for the NULL at the end of each list. */
  Sources sources = {.declarations = must_allocate(journal->count + 1, sizeof(char *)),
                     .steps = must_allocate(journal->count + 1, sizeof(char *))};
  /* An empty first step gives `spawned` handlers a piece of their own. */
  sources.steps[sources.step_count++] = "";
  size_t start = latest_start(journal);
  for (size_t i = 0; i < journal->count; i++) {
    const Entry *entry = &journal->entries[i];
    if (entry->kind == ENTRY_DECLARATION && !is_replaced(journal, i))
      sources.declarations[sources.declaration_count++] = entry->text;
    if (entry->kind != ENTRY_DECLARATION && i > start) sources.steps[sources.step_count++] = entry->text;
  }
  return sources;
}

/* ---- Compiling ---- */

/* Every compilation repeats the warnings of the one before. */
static bool is_new_warning(Journal *journal, const sk_diagnostic *warning) {
  const char *line = warning->span.text ? warning->span.text : "";
  char *identity = format_text("%s\n%.*s", warning->message, (int)strcspn(line, "\n"), line);
  for (size_t i = 0; i < journal->warning_count; i++) {
    if (strcmp(journal->warnings[i], identity) != 0) continue;
    free(identity);
    return false;
  }
  journal->warnings = must_grow(journal->warnings, journal->warning_count, &journal->warning_capacity, sizeof(char *));
  journal->warnings[journal->warning_count++] = identity;
  return true;
}

static void report_new_warnings(Journal *journal, const sk_compilation *compilation) {
  for (int32_t i = 0; i < sk_diagnostic_count(compilation) && !journal->options->quiet; i++) {
    const sk_diagnostic *diagnostic = sk_diagnostic_get(compilation, i);
    if (is_new_warning(journal, diagnostic)) print_diagnostic(&journal->options->err, diagnostic);
  }
}

static ExitStatus load(const Journal *journal, const CompileRequest *request, Script *script) {
  return script_load(journal->options, &journal->input, request,
                     LOAD_NO_WARNINGS | LOAD_FROM_SOURCE | (journal->is_trying ? LOAD_SILENT : 0), script);
}

/* The caster knows every skill and has every pool, so the program is compiled once to learn what those are. */
static ExitStatus load_with_training_ground(const Journal *journal, CompileRequest request, Sources *sources,
                                            Script *script) {
  const char **ground = &sources->declarations[sources->declaration_count];
  char *bare = training_ground(NULL);
  *ground = bare;
  request.encounter = TRAINING_GROUND;
  request.steps = NULL;
  ExitStatus status = load(journal, &request, script);
  char *furnished = status == STATUS_OK ? training_ground(compilation_model(script->compilation)) : NULL;
  if (furnished) {
    script_free(script);
    *ground = furnished;
    request.steps = sources->steps;
    request.steps_self = "caster";
    request.steps_target = "dummy";
    status = load(journal, &request, script);
  }
  free(bare);
  free(furnished);
  return status;
}

/* ---- Replaying ---- */

static uint64_t hash_text(uint64_t hash, const char *text) {
  while (*text) hash = hash_step(hash, (unsigned char)*text++);
  return hash;
}

static void hear(void *context, sk_battle *battle, const sk_event *event) {
  Hearing *hearing = context;
  const int64_t numbers[] = {event->kind, event->unit, event->other, event->x, event->y, event->amount, event->value};
  for (int32_t i = 0; i < COUNT_OF(numbers); i++) hearing->history = hash_step(hearing->history, (uint64_t)numbers[i]);
  hearing->history = hash_text(hash_text(hearing->history, event->name), event->text);
  clock_hear(&hearing->clock, battle, event);
  if (hearing->narrator) narrate(hearing->narrator, battle, event);
}

static ExitStatus replay(Journal *journal, size_t step_count, News news, Playthrough *playthrough) {
  const Options *options = journal->options;
  Narrator narrator = {.terminal = &options->out, .explain = options->explain, .draws_maps = true};
  Hearing hearing = {0};
  sk_status status = SK_OK;
  sk_battle_listen(playthrough->battle, hear, &hearing);
  for (size_t i = 0; i < step_count - (news == NEWS_REHEARSAL) && status == SK_OK; i++) {
    if (news == NEWS_STEP && i == step_count - 1) hearing.narrator = &narrator;
    /* Each step gets the whole allowance of work, however many came before. */
    sk_battle_limit(playthrough->battle, options->max_steps > 0 ? options->max_steps : DEFAULT_MAX_STEPS);
    status = sk_advance(playthrough->battle);
  }
  sk_battle_listen(playthrough->battle, NULL, NULL);
  narrator_pause(&narrator, playthrough->battle);
  playthrough->history = hearing.history;
  playthrough->clock = hearing.clock;
  journal->told_something = narrator.started;
  if (status == SK_OK || status == SK_FINISHED) return STATUS_OK;
  fflush(options->out.file);
  print_battle_error(&options->err, playthrough->battle, journal->input.name);
  if (news == NEWS_RULES)
    advise(options, "that is an earlier step, replayed by the new rules; `:reset` forgets the steps");
  return exit_status_of(status);
}

static ExitStatus build_playthrough(Journal *journal, News news, Playthrough *playthrough) {
  *playthrough = (Playthrough){0};
  Sources sources = gather_sources(journal);
  CompileRequest request = input_request(journal->options, &journal->input, COMPILE_ONE_ENCOUNTER);
  request.encounter = journal_encounter(journal);
  request.declarations = sources.declarations;
  request.steps = sources.steps;
  request.steps_name = "<input>";
  ExitStatus status = request.encounter ? load(journal, &request, &playthrough->script)
                                        : load_with_training_ground(journal, request, &sources, &playthrough->script);
  if (status == STATUS_OK) {
    report_new_warnings(journal, playthrough->script.compilation);
    status = script_start(journal->options, &playthrough->script, journal->seed, &playthrough->battle);
  }
  if (status == STATUS_OK) status = replay(journal, sources.step_count, news, playthrough);
  free(sources.declarations);
  free(sources.steps);
  return status;
}

void playthrough_free(Playthrough *playthrough) {
  sk_battle_free(playthrough->battle);
  script_free(&playthrough->script);
}

static ExitStatus rebuild(Journal *journal, News news) {
  Playthrough playthrough;
  ExitStatus status = build_playthrough(journal, news, &playthrough);
  if (status != STATUS_OK) {
    playthrough_free(&playthrough);
    return status;
  }
  if (news == NEWS_RULES && playthrough.history != journal->playthrough.history)
    terminal_print(&journal->options->out, STYLE_WARNING,
                   "By the new rules the steps so far go differently; `:state` shows the result.\n");
  playthrough_free(&journal->playthrough);
  journal->playthrough = playthrough;
  return STATUS_OK;
}

/* ---- Changing the entries ---- */

static void push_entry(Journal *journal, Entry entry) {
  journal->entries = must_grow(journal->entries, journal->count, &journal->capacity, sizeof(Entry));
  journal->entries[journal->count++] = entry;
}

static void drop_entries(Journal *journal, size_t count) {
  for (; journal->count > count; journal->count--) {
    free(journal->entries[journal->count - 1].text);
    free(journal->entries[journal->count - 1].key);
  }
}

static bool is_wanted_variable(const Journal *journal, const Entry *entry) {
  return entry->kind == ENTRY_STEP && entry > journal->entries + latest_start(journal) &&
         mentions_variable(journal->entries[journal->count - 1].text, entry->text);
}

/* A `var` among the steps can hold any value, and one at the top of a file cannot. So it is moved there only if the
 * latest declaration does not compile without it. */
static ExitStatus rebuild_with_declaration(Journal *journal) {
  Entry *const first = journal->entries, *const end = first + journal->count;
  for (const Entry *entry = first; entry < end; entry++) journal->is_trying |= is_wanted_variable(journal, entry);
  const bool may_need_variables = journal->is_trying;
  ExitStatus status = rebuild(journal, NEWS_RULES);
  journal->is_trying = false;
  if (status != STATUS_BAD_INPUT || !may_need_variables) return status;
  bool *is_moved = must_allocate(journal->count, sizeof *is_moved);
  for (Entry *entry = first; entry < end; entry++) {
    is_moved[entry - first] = is_wanted_variable(journal, entry);
    if (is_moved[entry - first]) entry->kind = ENTRY_DECLARATION;
  }
  status = rebuild(journal, NEWS_NONE);
  for (Entry *entry = first; entry < end; entry++) {
    if (is_moved[entry - first] && status == STATUS_OK) entry->key = declaration_key(entry->text);
    if (is_moved[entry - first] && status != STATUS_OK) entry->kind = ENTRY_STEP;
  }
  free(is_moved);
  return status;
}

ExitStatus journal_add(Journal *journal, Entry entry) {
  push_entry(journal, entry);
  ExitStatus status = entry.kind == ENTRY_DECLARATION ? rebuild_with_declaration(journal) : rebuild(journal, NEWS_STEP);
  if (status != STATUS_OK) drop_entries(journal, journal->count - 1);
  return status;
}

ExitStatus journal_rewind(Journal *journal, size_t count) {
  size_t earlier_count = journal->count;
  journal->count = count;
  ExitStatus status = rebuild(journal, NEWS_NONE);
  journal->count = earlier_count;
  if (status == STATUS_OK) drop_entries(journal, count);
  return status;
}

ExitStatus journal_rehearse(Journal *journal, const char *steps, Playthrough *playthrough) {
  push_entry(journal, (Entry){.kind = ENTRY_STEP, .text = format_text("%s", steps)});
  ExitStatus status = build_playthrough(journal, NEWS_REHEARSAL, playthrough);
  drop_entries(journal, journal->count - 1);
  return status;
}

static const char *file_operand(const Options *options) {
  return options->operands.count > 0 ? options->operands.items[0] : NULL;
}

ExitStatus journal_reload(Journal *journal) {
  const char *path = file_operand(journal->options);
  if (path && strcmp(path, "-") == 0)
    return fail(journal->options, STATUS_USAGE, "standard input cannot be read again");
  Input spare = journal->input;
  ExitStatus status = input_read(journal->options, path, &journal->input);
  if (status == STATUS_OK) status = rebuild(journal, NEWS_RULES);
  if (status == STATUS_OK) {
    input_free(&spare);
  } else {
    input_free(&journal->input);
    journal->input = spare;
  }
  return status;
}

ExitStatus journal_open(const Options *options, Journal *journal, char **encounter) {
  *journal = (Journal){.options = options, .seed = choose_seed(options)};
  *encounter = NULL;
  ExitStatus status = input_read(options, file_operand(options), &journal->input);
  if (status != STATUS_OK) return status;
  Script script;
  CompileRequest request = input_request(options, &journal->input, COMPILE_ENCOUNTERS);
  status = load(journal, &request, &script);
  if (status == STATUS_OK && (sk_encounter_count(script.program) > 0 || options->operands.count > 1)) {
    script_free(&script);
    request = input_request(options, &journal->input, COMPILE_ONE_ENCOUNTER);
    status = load(journal, &request, &script);
    if (status == STATUS_OK) *encounter = format_text("%s", sk_encounter_name(script.program, script.encounter));
  }
  script_free(&script);
  return status;
}

void journal_close(Journal *journal) {
  playthrough_free(&journal->playthrough);
  drop_entries(journal, 0);
  free(journal->entries);
  for (size_t i = 0; i < journal->warning_count; i++) free(journal->warnings[i]);
  free(journal->warnings);
  input_free(&journal->input);
}
