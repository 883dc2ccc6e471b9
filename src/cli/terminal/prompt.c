#include "cli/terminal/prompt.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/terminal/line_editor.h"
#include "syntax/source.h"
#include "system/system.h"

enum { MAX_LINE_BYTES = 1 << 20 };

struct Prompt {
  const Options *options;
  PromptSettings settings;
  LineEditor *editor; /* may be NULL */
  char *label, *line;
  size_t capacity;
  bool follows_return; /* so a line feed ends no line of its own */
  bool is_in_long_text;
};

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
    if (prompt->follows_return && byte == '\n') byte = getchar();
    prompt->follows_return = byte == '\r';
    if (byte == EOF || byte == '\n' || byte == '\r') break;
    if (byte == 0) return refuse_input(prompt, "it holds a NUL byte, so it is not UTF-8 text");
    if (size == MAX_LINE_BYTES) return refuse_input(prompt, "a line is past the limit of 1 MiB");
    prompt->line[size++] = (char)byte;
    if (size == strlen(byte_order_mark) && memcmp(prompt->line, byte_order_mark, size) == 0) size = 0;
  }
  if (ferror(stdin)) return refuse_input(prompt, strerror(errno));
  /* Some DOS editors end a file with Ctrl-Z. */
  if (byte == EOF && size > 0 && prompt->line[size - 1] == 0x1A) size--;
  if (byte == EOF && size == 0) return PROMPT_END;
  prompt->line[size] = '\0';
  return PROMPT_LINE;
}

/* Outside quotes, whatever a script takes for a blank becomes a plain space, such as the no-break one of pasted text.
 */
static void flatten_blanks(Prompt *prompt) {
  const Text text = {prompt->line, (int32_t)strlen(prompt->line)};
  char *end = prompt->line;
  bool is_quoted = false;
  for (int32_t start = 0, next = 0; start < text.length; start = next) {
    const int32_t character = text_next(text, &next);
    if (!is_quoted && strncmp(text.bytes + start, "\"\"\"", 3) == 0) {
      prompt->is_in_long_text = !prompt->is_in_long_text;
      next = start + 3;
    } else if (character == '"' && !prompt->is_in_long_text) {
      is_quoted = !is_quoted;
    } else if (character == '\\' && is_quoted && next < text.length) {
      text_next(text, &next);
    }
    const bool is_blank = character == '\f' || character == '\v' || character == 0x2060 ||
                          (character != '\t' && is_blank_character(character));
    if (is_blank && !is_quoted && !prompt->is_in_long_text)
      *end++ = ' ';
    else
      end = (char *)memmove(end, text.bytes + start, (size_t)(next - start)) + (next - start);
  }
  *end = '\0';
}

Prompt *prompt_open(const Options *options, const PromptSettings *settings) {
  Prompt *prompt = must_allocate(1, sizeof *prompt);
  *prompt = (Prompt){.options = options, .settings = *settings};
  prompt->editor = line_editor_open(&options->out, &prompt->settings);
  return prompt;
}

void prompt_close(Prompt *prompt) {
  if (prompt->editor) line_editor_close(prompt->editor);
  free(prompt->label);
  free(prompt->line);
  free(prompt);
}

bool prompt_is_interactive(const Prompt *prompt) { return prompt->editor || system_is_terminal(stdin); }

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
  PromptResult result =
      prompt->editor ? line_editor_read(prompt->editor, prompt->label, &prompt->line) : read_plain(prompt);
  if (result == PROMPT_LINE) flatten_blanks(prompt);
  if (result == PROMPT_CANCELLED) prompt->is_in_long_text = false;
  *line = prompt->line;
  if (result == PROMPT_LINE && !is_typed && prompt->settings.echoes)
    terminal_print(out, STYLE_BOLD, "%s%s\n", label, *line);
  return result;
}

void prompt_remember(Prompt *prompt, const char *entry) {
  if (prompt->editor && entry[strspn(entry, " \t\n")]) line_editor_remember(prompt->editor, entry);
}
