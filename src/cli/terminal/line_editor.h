/* Editing, history and completion for a prompt. Built with -DSK_NO_LIBEDIT, there is never an editor, and lines are
 * read as the terminal gives them. */
#ifndef SKIRMISH_CLI_TERMINAL_LINE_EDITOR_H
#define SKIRMISH_CLI_TERMINAL_LINE_EDITOR_H

#include "cli/terminal/prompt.h"

typedef struct LineEditor LineEditor;

/* NULL unless both input and output are a terminal. The arguments must outlast it. */
LineEditor *line_editor_open(const Terminal *out, const PromptSettings *settings);
void line_editor_close(LineEditor *self);
/* Frees and replaces `*line`, if it gives PROMPT_LINE. */
PromptResult line_editor_read(LineEditor *self, char *label, char **line);
void line_editor_remember(LineEditor *self, const char *entry);

#endif
