/* The line editor, on libedit. History is kept between runs, in the user's state directory. */
#include "cli/terminal/line_editor.h"

#ifdef SK_NO_LIBEDIT
void offer_completion(MAYBE_UNUSED Completions *completions, MAYBE_UNUSED const char *word) {}
LineEditor *line_editor_open(MAYBE_UNUSED const Terminal *out, MAYBE_UNUSED const PromptSettings *settings) {
  return NULL;
}
void line_editor_close(MAYBE_UNUSED LineEditor *self) {}
PromptResult line_editor_read(MAYBE_UNUSED LineEditor *self, MAYBE_UNUSED char *label, MAYBE_UNUSED char **line) {
  return PROMPT_END;
}
void line_editor_remember(MAYBE_UNUSED LineEditor *self, MAYBE_UNUSED const char *entry) {}
#else

#include <ctype.h>
#include <histedit.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

enum { HISTORY_LENGTH = 1000, MAX_LISTED_COMPLETIONS = 200 };

/* libedit can catch signals itself, but it passes each on to the whole process group, which would end the caller too.
 */
static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

struct LineEditor {
  const Terminal *out;
  const PromptSettings *settings;
  EditLine *editor;
  History *history;
  char *history_path; /* NULL if there is nowhere to keep it */
  struct sigaction earlier[COUNT_OF(ENDING_SIGNALS)];
  bool is_cancelled;
  char *label;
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
static unsigned char apply_completions(const LineEditor *self, Completions *completions) {
  qsort(completions->words, completions->count, sizeof(char *), compare_words);
  const char *first = completions->words[0], *last = completions->words[completions->count - 1];
  size_t typed = strlen(completions->typed), shared = typed;
  while (first[shared] && first[shared] == last[shared]) shared++;
  while (shared > typed && (first[shared] & 0xC0) == 0x80) shared--; /* only whole characters */
  bool is_only = strcmp(first, last) == 0;
  if (shared == typed && !is_only) {
    list_completions(self->out, completions);
    return CC_REDISPLAY;
  }
  char *addition = format_text("%.*s%s", (int)(shared - typed), first + typed, is_only ? " " : "");
  el_insertstr(self->editor, addition);
  free(addition);
  return CC_REFRESH;
}

static bool is_word_byte(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || byte == '#' || byte & 0x80;
}

static LineEditor *owner_of(EditLine *editor) {
  void *owner = NULL;
  el_get(editor, EL_CLIENTDATA, &owner);
  return owner;
}

static unsigned char complete_word(EditLine *editor, int key) {
  (void)key;
  const LineEditor *self = owner_of(editor);
  const LineInfo *line = el_line(editor);
  const char *start = line->cursor;
  while (start > line->buffer && is_word_byte(start[-1])) start--;
  char *before = format_text("%.*s", (int)(start - line->buffer), line->buffer);
  Completions completions = {.typed = format_text("%.*s", (int)(line->cursor - start), start)};
  self->settings->complete(self->settings->context, before, &completions);

  unsigned char result = CC_REFRESH_BEEP;
  if (!*completions.typed && !before[strspn(before, " ")] && self->settings->indents) {
    el_insertstr(editor, "  ");
    result = CC_REFRESH;
  } else if (completions.count > 0) {
    result = apply_completions(self, &completions);
  }
  for (size_t i = 0; i < completions.count; i++) free(completions.words[i]);
  free(completions.words);
  free(completions.typed);
  free(before);
  return result;
}

/* ---- Editing ---- */

static volatile sig_atomic_t interrupted;
static struct termios usual_modes;

/* One Ctrl-C during long work must not cost all that was entered. A second before the next prompt ends the command. */
static void note_signal(int number) {
  if (number == SIGINT && !interrupted) {
    interrupted = 1;
    return;
  }
  /* From the background, this would only stop the command. */
  if (tcgetpgrp(STDIN_FILENO) == getpgrp() || tcgetpgrp(STDIN_FILENO) < 0)
    tcsetattr(STDIN_FILENO, TCSANOW, &usual_modes);
  signal(number, SIG_DFL);
  raise(number);
}

/* While a line is edited, Ctrl-C is a key: as a signal it would be lost unless libedit was waiting just then. */
static unsigned char cancel_line(EditLine *editor, int key) {
  (void)key;
  owner_of(editor)->is_cancelled = true;
  return CC_EOF;
}

/* Ctrl-Z has then become a key too. */
static unsigned char suspend(EditLine *editor, int key) {
  (void)editor;
  (void)key;
  struct termios editing_modes;
  if (tcgetattr(STDIN_FILENO, &editing_modes) != 0) return CC_ERROR;
  tcsetattr(STDIN_FILENO, TCSADRAIN, &usual_modes);
  /* As the key itself would, this stops the whole job. */
  kill(0, SIGTSTP);
  tcsetattr(STDIN_FILENO, TCSADRAIN, &editing_modes);
  return CC_REDISPLAY;
}

static char *label_of(EditLine *editor) { return owner_of(editor)->label; }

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

LineEditor *line_editor_open(const Terminal *out, const PromptSettings *settings) {
  if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &usual_modes) != 0) return NULL;
  LineEditor *self = must_allocate(1, sizeof *self);
  *self = (LineEditor){.out = out, .settings = settings};
  /* Names may be in any script, and libedit drops what its locale cannot read. */
  if (!setlocale(LC_CTYPE, "") || MB_CUR_MAX == 1) setlocale(LC_CTYPE, "C.UTF-8");
  HistEvent event;
  self->history = must_exist(history_init());
  history(self->history, &event, H_SETSIZE, HISTORY_LENGTH);
  history(self->history, &event, H_SETUNIQUE, 1);
  self->history_path = find_history_path(self->settings->name);
  if (self->history_path) history(self->history, &event, H_LOAD, self->history_path);

  EditLine *editor = self->editor = must_exist(el_init("skirmish", stdin, stdout, stderr));
  el_set(editor, EL_CLIENTDATA, self);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_PROMPT, label_of);
  el_set(editor, EL_HIST, history, self->history);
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
  for (int32_t i = 0; i < COUNT_OF(ENDING_SIGNALS); i++) {
    sigaction(ENDING_SIGNALS[i], NULL, &self->earlier[i]);
    if (self->earlier[i].sa_handler != SIG_IGN)
      sigaction(ENDING_SIGNALS[i], &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
  }
  return self;
}

void line_editor_close(LineEditor *self) {
  for (int32_t i = 0; i < COUNT_OF(ENDING_SIGNALS); i++) sigaction(ENDING_SIGNALS[i], &self->earlier[i], NULL);
  el_end(self->editor);
  history_end(self->history);
  free(self->history_path);
  free(self);
}

PromptResult line_editor_read(LineEditor *self, char *label, char **line) {
  self->label = label;
  int count = 0;
  interrupted = 0;
  self->is_cancelled = false;
  const char *typed = el_gets(self->editor, &count);
  if (!typed) {
    terminal_newline(self->out);
    return interrupted || self->is_cancelled ? PROMPT_CANCELLED : PROMPT_END;
  }
  size_t size = strlen(typed);
  free(*line);
  *line = format_text("%.*s", (int)(size - (size > 0 && typed[size - 1] == '\n')), typed);
  return PROMPT_LINE;
}

void line_editor_remember(LineEditor *self, const char *entry) {
  HistEvent event;
  history(self->history, &event, H_ENTER, entry);
  if (self->history_path) history(self->history, &event, H_SAVE, self->history_path);
}
#endif
