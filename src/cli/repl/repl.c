/* `skirmish repl`: declarations, steps and expressions against a live encounter. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arguments/suggest.h"
#include "cli/commands/commands.h"
#include "cli/play/orders.h"
#include "cli/repl/input.h"
#include "cli/repl/names.h"
#include "cli/repl/odds.h"
#include "report/battle/board.h"
#include "report/battle/sheet.h"
#include "report/formats/table.h"

enum { MAX_ENTRY_BYTES = 1 << 20 };

typedef struct {
  const Options *options;
  Journal journal;
  Prompt *prompt;
  bool is_over;
  ExitStatus status;
} Repl;

typedef struct {
  const char *word, *operand, *summary;
  void (*run)(Repl *repl, const char *rest);
} ReplCommand;

static const char BLANKS[] = " \t\n";

/* ---- Commands ---- */

static void odds(Repl *repl, const char *rest) {
  if (*rest)
    show_odds(&repl->journal, rest);
  else
    fail(repl->options, STATUS_USAGE, "`:odds` needs steps or an expression, as in `:odds 2d6`");
}

static void state(Repl *repl, const char *rest) {
  const Terminal *out = &repl->options->out;
  sk_battle *battle = repl->journal.playthrough.battle;
  int32_t unit = SK_NONE;
  if (*rest) {
    if (parse_unit(repl->options, battle, rest, &unit)) draw_sheet(out, battle, unit);
    return;
  }
  if (sk_battle_get(battle, SK_BATTLE_ROUND) > 0)
    terminal_print(out, STYLE_BOLD, "Round %d\n", sk_battle_get(battle, SK_BATTLE_ROUND));
  draw_map(out, battle);
  if (sk_battle_get(battle, SK_BATTLE_WIDTH) > 0) terminal_newline(out);
  draw_units(out, battle);
  draw_measures(out, battle);
  draw_outcome(out, battle, repl->journal.playthrough.clock.rounds);
}

/* The latest entry that is more than a question; 0, the journal's start, if there is none. */
static size_t latest_change(const Journal *journal) {
  size_t index = journal->count - 1;
  while (journal->entries[index].kind == ENTRY_QUESTION) index--;
  return index;
}

static void undo(Repl *repl, const char *rest) {
  (void)rest;
  size_t index = latest_change(&repl->journal);
  if (index == 0) {
    fail(repl->options, STATUS_USAGE, "there is nothing to undo");
    return;
  }
  const char *text = repl->journal.entries[index].text;
  char *shown = format_text("%.*s%s", (int)strcspn(text, "\n"), text, strchr(text, '\n') ? " ..." : "");
  if (journal_rewind(&repl->journal, index) == STATUS_OK)
    terminal_print(&repl->options->out, STYLE_DIM, "Took back `%s`.\n", shown);
  free(shown);
}

static void reload(Repl *repl, const char *rest) {
  (void)rest;
  if (journal_reload(&repl->journal) == STATUS_OK)
    terminal_print(&repl->options->out, STYLE_DIM, "Reloaded %s.\n", repl->journal.input.name);
  else
    advise(repl->options, "the earlier version is still in use");
}

static void reset(Repl *repl, const char *rest) {
  const char *encounter = *rest ? rest : journal_encounter(&repl->journal);
  if (encounter && strcmp(encounter, TRAINING_GROUND) == 0) encounter = NULL;
  Entry entry = {ENTRY_START, format_text(":reset%s%s", *rest ? " " : "", rest),
                 encounter ? format_text("%s", encounter) : NULL};
  if (journal_add(&repl->journal, entry) == STATUS_OK)
    terminal_print(&repl->options->out, STYLE_DIM, "At the start of %s.\n", encounter ? encounter : TRAINING_GROUND);
}

static void quit(Repl *repl, const char *rest) {
  (void)rest;
  repl->is_over = true;
}

static void help(Repl *repl, const char *rest);

static const ReplCommand REPL_COMMANDS[] = {
    {"odds", "STEPS", "the exact odds of some steps or an expression, without running them", odds},
    {"state", "[UNIT]", "the map and the units, or all about one unit", state},
    {"undo", "", "take back the latest step or declaration", undo},
    {"reload", "", "read the file again, and replay the steps", reload},
    {"reset", "[ENCOUNTER]", "forget the steps and keep the declarations", reset},
    {"help", "", "show this", help},
    {"quit", "", "leave, as Ctrl-D does", quit},
    {0}};

static void add_help_row(Table *table, const char *sign, const char *word, const char *operand, const char *summary) {
  table_cell(table, STYLE_ACCENT, "%s%s %s", sign, word, operand);
  table_cell(table, STYLE_PLAIN, "%s", summary);
}

static void help(Repl *repl, const char *rest) {
  (void)rest;
  bool is_training = !journal_encounter(&repl->journal);
  const char *unit = sk_name(repl->journal.playthrough.battle, SK_SORT_UNIT, 0);
  Table *table = table_new();
  table_column(table, "", ALIGN_LEFT);
  table_column(table, "", ALIGN_LEFT);
  add_help_row(table, "", "skill zap", "{ damage 2d6 }", "a declaration; enter it again to change it");
  add_help_row(table, "", is_training ? "cast zap" : "damage 2d6 to", is_training || !unit ? "" : unit, "a step");
  add_help_row(table, "", is_training ? "dummy.hp" : "count(units)", "", "an expression");
  for (const ReplCommand *command = REPL_COMMANDS; command->word; command++)
    add_help_row(table, ":", command->word, command->operand, command->summary);
  table_finish(table, &repl->options->out, 2);
  terminal_print(&repl->options->out, STYLE_PLAIN, "An open brace continues on the next line. Tab completes names.\n");
}

/* `text` follows the colon. The start of a command's word will do, and stands for the first that it fits. */
static void run_command(Repl *repl, const char *text) {
  size_t length = strcspn(text, BLANKS);
  char *word = format_text("%.*s", (int)length, strcmp(text, "exit") == 0 ? "quit" : text);
  const char *rest = text + length + strspn(text + length, BLANKS);
  Suggestion suggestion = {.word = word};
  const ReplCommand *command = REPL_COMMANDS;
  for (; command->word && (length == 0 || strncmp(command->word, word, length) != 0); command++)
    suggestion_consider(&suggestion, command->word);
  if (!command->word) {
    fail(repl->options, STATUS_USAGE, "there is no command `:%s`", word);
    advise(repl->options, suggestion.best ? "did you mean `:%s`?" : "`:%s` lists them",
           suggestion.best ? suggestion.best : "help");
  } else if (*rest && !*command->operand) {
    fail(repl->options, STATUS_USAGE, "`:%s` takes nothing after it", command->word);
  } else {
    command->run(repl, rest);
  }
  free(word);
}

/* ---- Source ---- */

static bool declare(Repl *repl, const char *text) {
  Journal *journal = &repl->journal;
  char *key = declaration_key(text);
  bool replaces = false;
  for (const Entry *entry = journal->entries; key && entry < journal->entries + journal->count; entry++)
    replaces |= entry->kind == ENTRY_DECLARATION && entry->key && strcmp(entry->key, key) == 0;
  if (journal_add(journal, (Entry){ENTRY_DECLARATION, format_text("%s", text), key}) != STATUS_OK) return false;
  if (!repl->options->quiet)
    terminal_print(&repl->options->out, STYLE_DIM, "%s %s.\n", replaces ? "Replaced" : "Declared",
                   key ? key : "a handler");
  return true;
}

static bool perform(Repl *repl, const char *text, bool should_show) {
  if (journal_add(&repl->journal, (Entry){.kind = ENTRY_STEP, .text = format_text("%s", text)}) != STATUS_OK)
    return false;
  if (should_show && !repl->journal.told_something && !repl->options->quiet)
    terminal_print(&repl->options->out, STYLE_DIM, "Nothing happens.\n");
  return true;
}

/* A brace that starts a line belongs to the declaration before it, which was taken as it stood. */
static bool add_body(Repl *repl, const Entry *head, const char *body) {
  char *text = format_text("%s\n%s", head->text, body);
  bool is_declared = declare(repl, text);
  free(text);
  return is_declared;
}

/* False drops the rest of the entry. */
static bool run_statement(Repl *repl, const char *text) {
  const Entry *latest = &repl->journal.entries[repl->journal.count - 1];
  if (*text == '{' && latest->kind == ENTRY_DECLARATION && !strchr(latest->text, '{'))
    return add_body(repl, latest, text);
  switch (classify_input(text)) {
  case INPUT_NOTHING: return true;
  case INPUT_CONTINUATION:
    fail(repl->options, STATUS_USAGE, "the step that this `else` belongs to has already run");
    advise(repl->options, "write `} else {` on one line; `:undo` takes the step back");
    return false;
  case INPUT_DECLARATION: return declare(repl, text);
  case INPUT_STEP: return perform(repl, text, true);
  case INPUT_NOTE: return perform(repl, text, false);
  case INPUT_EXPRESSION:
    return journal_add(&repl->journal, (Entry){.kind = ENTRY_QUESTION, .text = format_text("say %s", text)}) ==
           STATUS_OK;
  }
  return false;
}

/* What people type first at any prompt, and is no use as a name. */
static bool is_bare_command(const char *text) {
  return strcmp(text, "help") == 0 || strcmp(text, "quit") == 0 || strcmp(text, "exit") == 0;
}

static void run_entry(Repl *repl, const char *text) {
  if (*text == ':' || is_bare_command(text)) {
    run_command(repl, text + (*text == ':'));
    return;
  }
  for (bool goes_on = true; goes_on && *text;) {
    size_t length = statement_length(text);
    char *statement = format_text("%.*s", (int)length, text);
    goes_on = run_statement(repl, statement);
    free(statement);
    text += length + (text[length] == ';');
    text += strspn(text, BLANKS);
  }
}

/* ---- The conversation ---- */

static void complete(void *context, const char *before, Completions *completions) {
  const Playthrough *playthrough = &((Repl *)context)->journal.playthrough;
  if (strcmp(before, ":") != 0) {
    offer_names(compilation_model(playthrough->script.compilation), playthrough->battle, before, completions);
    return;
  }
  for (const ReplCommand *command = REPL_COMMANDS; command->word; command++)
    offer_completion(completions, command->word);
}

/* A blank line ends an entry whose brackets are closed, so that the compiler can say what it lacks. */
static bool wants_more(const char *entry, const char *line) {
  if (*entry == ':') {
    if (entry[1] != 'o') return false;
    entry += strcspn(entry, BLANKS);
  }
  InputProgress progress = input_progress(entry);
  return progress == INPUT_OPEN || (progress == INPUT_UNFINISHED && line[strspn(line, BLANKS)]);
}

/* Reads lines until they make a whole. What is unfinished when the input ends is run as it is. NULL if cancelled. */
static char *read_entry(Repl *repl) {
  char *entry = NULL;
  const char *line = NULL;
  do {
    PromptResult result = prompt_read(repl->prompt, entry ? ". " : "> ", &line);
    if (result == PROMPT_LINE && entry && strlen(entry) > MAX_ENTRY_BYTES) {
      fail(repl->options, STATUS_USAGE, "an entry is past the limit of 1 MiB");
      result = PROMPT_FAILED;
    }
    if (result == PROMPT_FAILED) repl->status = STATUS_USAGE;
    repl->is_over = result == PROMPT_FAILED || (result == PROMPT_END && !entry);
    if (result == PROMPT_END) return entry;
    char *longer = NULL;
    if (result == PROMPT_LINE)
      longer = entry ? format_text("%s\n%s", entry, line) : format_text("%s", line + strspn(line, BLANKS));
    free(entry);
    entry = longer;
  } while (entry && wants_more(entry, line));
  return entry;
}

static void converse(Repl *repl) {
  while (!repl->is_over) {
    char *entry = read_entry(repl);
    if (!entry) continue;
    for (char *end = entry + strlen(entry); end > entry && strchr(BLANKS, end[-1]);) *--end = '\0';
    prompt_remember(repl->prompt, entry);
    run_entry(repl, entry);
    free(entry);
  }
}

/* From a pipe, standard output holds only the answers, and a seed that was picked goes with the messages. */
static void introduce(const Repl *repl, const char *encounter) {
  const Options *options = repl->options;
  if (!prompt_is_interactive(repl->prompt)) {
    if (!options->seed.given) terminal_print(&options->err, STYLE_DIM, "seed %" PRIu64 "\n", repl->journal.seed);
    return;
  }
  terminal_print(&options->out, STYLE_BOLD, "%s", encounter ? encounter : "A caster and a dummy");
  terminal_print(&options->out, STYLE_PLAIN, ", seed %" PRIu64 ". Try `%s`, or `:help`.\n", repl->journal.seed,
                 encounter ? ":state" : "damage 2d6");
}

ExitStatus command_repl(const Options *options) {
  Repl repl = {.options = options};
  char *encounter = NULL;
  repl.status = journal_open(options, &repl.journal, &encounter);
  if (repl.status == STATUS_OK) {
    repl.prompt = prompt_open(options, &(PromptSettings){"repl", complete, &repl, .indents = true});
    introduce(&repl, encounter);
    repl.status = journal_add(&repl.journal, (Entry){.kind = ENTRY_START, .key = encounter});
    if (repl.status == STATUS_OK) converse(&repl);
    prompt_close(repl.prompt);
  }
  journal_close(&repl.journal);
  return repl.status;
}
