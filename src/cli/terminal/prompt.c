/* The prompt, on libedit. History is kept between runs, in the user's state directory. */
#include "cli/terminal/prompt.h"

#include <ctype.h>
#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HISTORY_LENGTH = 1000, MAX_LINE_BYTES = 1 << 20, MAX_LISTED_COMPLETIONS = 200 };

struct Prompt {
  const Options *options;
  PromptSettings settings;
  EditLine *editor; /* NULL unless both input and output are a terminal */
  History *history;
  char *history_path; /* NULL if there is nowhere to keep it */
  struct sigaction earlier_interrupt;
  bool is_cancelled;
  char *label, *line;
  size_t capacity;
};

struct Completions {
  char *typed;
  char **words;
  size_t count, capacity;
};

/* ---- Completion ---- */

void offer_completion(Completions *completions, const char *word) {
  if (strncmp(word, completions->typed, strlen(completions->typed)) != 0) return;
  /* A name in bytecode may hold anything, and libedit would echo it raw. */
  for (size_t at = 0, size = strlen(word); at < size; at += character_size(word + at, size - at))
    if (unsafe_character(word + at, size - at) >= 0) return;
  completions->words = must_grow(completions->words, completions->count, &completions->capacity, sizeof(char *));
  completions->words[completions->count++] = format_text("%s", word);
}

static int compare_words(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

static void list_completions(const Terminal *terminal, const Completions *completions) {
  int32_t column = 0;
  terminal_newline(terminal);
  for (size_t i = 0; i < completions->count && i <= MAX_LISTED_COMPLETIONS; i++) {
    if (i > 0 && strcmp(completions->words[i], completions->words[i - 1]) == 0) continue;
    const char *word = i < MAX_LISTED_COMPLETIONS ? completions->words[i] : "...";
    if (column > 0 && column + text_width(word) + 2 > terminal->columns) {
      terminal_newline(terminal);
      column = 0;
    }
    terminal_print(terminal, STYLE_ACCENT, "  %s", word);
    column += text_width(word) + 2;
  }
  terminal_newline(terminal);
}

/* Types as much as all the words share, or lists them if that is nothing. Returns what libedit is to do next. */
static unsigned char apply_completions(const Prompt *prompt, Completions *completions) {
  qsort(completions->words, completions->count, sizeof(char *), compare_words);
  const char *first = completions->words[0], *last = completions->words[completions->count - 1];
  size_t typed = strlen(completions->typed), shared = typed;
  while (first[shared] && first[shared] == last[shared]) shared++;
  while (shared > typed && (first[shared] & 0xC0) == 0x80) shared--; /* only whole characters */
  bool is_only = strcmp(first, last) == 0;
  if (shared == typed && !is_only) {
    list_completions(&prompt->options->out, completions);
    return CC_REDISPLAY;
  }
  char *addition = format_text("%.*s%s", (int)(shared - typed), first + typed, is_only ? " " : "");
  el_insertstr(prompt->editor, addition);
  free(addition);
  return CC_REFRESH;
}

static bool is_word_byte(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || byte == '#' || byte & 0x80;
}

static Prompt *prompt_of(EditLine *editor) {
  void *prompt = NULL;
  el_get(editor, EL_CLIENTDATA, &prompt);
  return prompt;
}

static unsigned char complete_word(EditLine *editor, int key) {
  (void)key;
  const Prompt *prompt = prompt_of(editor);
  const LineInfo *line = el_line(editor);
  const char *start = line->cursor;
  while (start > line->buffer && is_word_byte(start[-1])) start--;
  char *before = format_text("%.*s", (int)(start - line->buffer), line->buffer);
  Completions completions = {.typed = format_text("%.*s", (int)(line->cursor - start), start)};
  prompt->settings.complete(prompt->settings.context, before, &completions);

  unsigned char result = CC_REFRESH_BEEP;
  if (!*completions.typed && !before[strspn(before, " ")] && prompt->settings.indents) {
    el_insertstr(editor, "  ");
    result = CC_REFRESH;
  } else if (completions.count > 0) {
    result = apply_completions(prompt, &completions);
  }
  for (size_t i = 0; i < completions.count; i++) free(completions.words[i]);
  free(completions.words);
  free(completions.typed);
  free(before);
  return result;
}

/* ---- On a terminal ---- */

static volatile sig_atomic_t interrupted;

/* One Ctrl-C during long work must not cost all that was entered. A second before the next prompt ends the command. */
static void note_interrupt(int number) {
  if (interrupted) {
    signal(number, SIG_DFL);
    raise(number);
  }
  interrupted = 1;
}

/* While a line is edited, Ctrl-C is a key: as a signal it would be lost unless libedit was waiting just then. */
static unsigned char cancel_line(EditLine *editor, int key) {
  (void)key;
  prompt_of(editor)->is_cancelled = true;
  return CC_EOF;
}

/* Ctrl-Z has then become a key too. */
static unsigned char suspend(EditLine *editor, int key) {
  (void)editor;
  (void)key;
  raise(SIGTSTP);
  return CC_REDISPLAY;
}

static char *label_of(EditLine *editor) { return prompt_of(editor)->label; }

/* Makes the directories on the way. History is a convenience, so a failure here is not reported. */
static char *find_history_path(const char *name) {
  const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
  bool has_state = state && state[0] == '/';
  if (!has_state && !(home && home[0] == '/')) return NULL;
  char *path =
      format_text("%s%s/skirmish/%s_history", has_state ? state : home, has_state ? "" : "/.local/state", name);
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
  return path;
}

static void open_editor(Prompt *prompt) {
  /* Names may be in any script, and libedit drops what its locale cannot read. */
  if (!setlocale(LC_CTYPE, "") || MB_CUR_MAX == 1) setlocale(LC_CTYPE, "C.UTF-8");
  HistEvent event;
  prompt->history = must_exist(history_init());
  history(prompt->history, &event, H_SETSIZE, HISTORY_LENGTH);
  history(prompt->history, &event, H_SETUNIQUE, 1);
  prompt->history_path = find_history_path(prompt->settings.name);
  if (prompt->history_path) history(prompt->history, &event, H_LOAD, prompt->history_path);

  EditLine *editor = prompt->editor = must_exist(el_init("skirmish", stdin, stdout, stderr));
  el_set(editor, EL_CLIENTDATA, prompt);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_PROMPT, label_of);
  el_set(editor, EL_HIST, history, prompt->history);
  /* The narrow form of EL_ADDFN leaks its copies of the names. */
  el_wset(editor, EL_ADDFN, L"complete", L"Complete the word", complete_word);
  el_set(editor, EL_BIND, "^I", "complete", NULL);
  el_wset(editor, EL_ADDFN, L"cancel", L"Drop the line", cancel_line);
  el_set(editor, EL_SETTY, "-d", "-isig", NULL);
  el_set(editor, EL_BIND, "^C", "cancel", NULL);
  el_wset(editor, EL_ADDFN, L"suspend", L"Stop until continued", suspend);
  el_set(editor, EL_BIND, "^Z", "suspend", NULL);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
  el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
  el_source(editor, NULL);
  sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
            &prompt->earlier_interrupt);
}

static PromptResult read_edited(Prompt *prompt) {
  int count = 0;
  interrupted = 0;
  prompt->is_cancelled = false;
  const char *line = el_gets(prompt->editor, &count);
  if (!line) {
    terminal_newline(&prompt->options->out);
    return interrupted || prompt->is_cancelled ? PROMPT_CANCELLED : PROMPT_END;
  }
  size_t size = strlen(line);
  free(prompt->line);
  prompt->line = format_text("%.*s", (int)(size - (size > 0 && line[size - 1] == '\n')), line);
  return PROMPT_LINE;
}

/* ---- From a pipe ---- */

static PromptResult refuse_input(const Prompt *prompt, const char *cause) {
  fail(prompt->options, STATUS_USAGE, "cannot read standard input: %s", cause);
  return PROMPT_FAILED;
}

static PromptResult read_plain(Prompt *prompt) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  size_t size = 0;
  int byte;
  for (;;) {
    prompt->line = must_grow(prompt->line, size, &prompt->capacity, 1);
    byte = getchar();
    if (byte == EOF || byte == '\n') break;
    if (byte == 0) return refuse_input(prompt, "it holds a NUL byte, so it is not UTF-8 text");
    if (size == MAX_LINE_BYTES) return refuse_input(prompt, "a line is past the limit of 1 MiB");
    prompt->line[size++] = (char)byte;
    if (size == strlen(byte_order_mark) && memcmp(prompt->line, byte_order_mark, size) == 0) size = 0;
  }
  if (ferror(stdin)) return refuse_input(prompt, strerror(errno));
  if (byte == EOF && size == 0) return PROMPT_END;
  prompt->line[size - (size > 0 && prompt->line[size - 1] == '\r')] = '\0';
  return PROMPT_LINE;
}

/* ---- Either ---- */

Prompt *prompt_open(const Options *options, const PromptSettings *settings) {
  Prompt *prompt = must_allocate(1, sizeof *prompt);
  *prompt = (Prompt){.options = options, .settings = *settings};
  if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) open_editor(prompt);
  return prompt;
}

void prompt_close(Prompt *prompt) {
  if (prompt->editor) {
    sigaction(SIGINT, &prompt->earlier_interrupt, NULL);
    el_end(prompt->editor);
    history_end(prompt->history);
  }
  free(prompt->history_path);
  free(prompt->label);
  free(prompt->line);
  free(prompt);
}

bool prompt_is_interactive(const Prompt *prompt) { return prompt->editor || isatty(STDIN_FILENO); }

PromptResult prompt_read(Prompt *prompt, const char *label, const char **line) {
  const Terminal *out = &prompt->options->out;
  TextBuilder safe;
  builder_start(&safe);
  terminal_print(&(Terminal){.file = safe.file}, STYLE_PLAIN, "%s", label);
  free(prompt->label);
  prompt->label = builder_finish(&safe);

  bool is_typed = prompt_is_interactive(prompt);
  if (is_typed && !prompt->editor) terminal_print(out, STYLE_PLAIN, "%s", label);
  /* A program that drives this one through pipes waits for the answer before it writes more. */
  fflush(out->file);
  PromptResult result = prompt->editor ? read_edited(prompt) : read_plain(prompt);
  *line = prompt->line;
  if (result == PROMPT_LINE && !is_typed && prompt->settings.echoes)
    terminal_print(out, STYLE_BOLD, "%s%s\n", label, *line);
  return result;
}

void prompt_remember(Prompt *prompt, const char *entry) {
  if (!prompt->editor || !entry[strspn(entry, " \t\n")]) return;
  HistEvent event;
  history(prompt->history, &event, H_ENTER, entry);
  if (prompt->history_path) history(prompt->history, &event, H_SAVE, prompt->history_path);
}
