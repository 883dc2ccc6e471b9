/* Reads the lines of `play` and `repl`: with editing, history and completion on a terminal, and plainly from a pipe. */
#ifndef SKIRMISH_CLI_TERMINAL_PROMPT_H
#define SKIRMISH_CLI_TERMINAL_PROMPT_H

#include "cli/arguments/options.h"

typedef struct Prompt Prompt;
typedef struct Completions Completions;

/* Offers the words that could follow `before`, which is the line up to the word being typed. */
typedef void (*Completer)(void *context, const char *before, Completions *completions);
/* Keeps a copy of the word if it starts with what has been typed. */
void offer_completion(Completions *completions, const char *word);

typedef struct {
  const char *name; /* of the history file */
  Completer complete;
  void *context;
  bool indents; /* Tab at the start of a line indents it, as pasted source expects */
  bool echoes;  /* show piped lines after their prompt, so that the output reads as a transcript */
} PromptSettings;

typedef enum {
  PROMPT_LINE,
  PROMPT_CANCELLED, /* by Ctrl-C */
  PROMPT_END,
  PROMPT_FAILED /* already reported */
} PromptResult;

/* One may be open at a time. */
Prompt *prompt_open(const Options *options, const PromptSettings *settings);
void prompt_close(Prompt *prompt);
/* Whether a person is typing. */
bool prompt_is_interactive(const Prompt *prompt);

/* `*line` has no line end, and lasts until the next read. */
PromptResult prompt_read(Prompt *prompt, const char *label, const char **line);
/* Adds an entry, which may have several lines, to the history. */
void prompt_remember(Prompt *prompt, const char *entry);

#endif
