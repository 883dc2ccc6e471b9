/* Writes a `skirmish run` command that can be pasted into a shell. */
#include "cli/commands/replay_hint.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void write_shell_word(FILE *file, const char *before, const char *word) {
  bool plain = *word != '\0';
  for (const char *at = word; *at; at++)
    plain &= isalnum((unsigned char)*at) || (*at & 0x80) || strchr("_-+=./%:,", *at);
  fprintf(file, "%s%s", before, plain ? "" : "'");
  for (const char *at = word; *at; at++) {
    if (*at == '\'')
      fputs("'\\''", file);
    else
      fputc(*at, file);
  }
  if (!plain) fputc('\'', file);
}

char *replay_command(const Replay *replay) {
  TextBuilder command;
  builder_start(&command);
  write_shell_word(command.file, "skirmish run ", replay->file);
  if (replay->encounter && *replay->encounter) write_shell_word(command.file, " ", replay->encounter);
  fprintf(command.file, " --seed %" PRIu64, replay->seed);
  for (const char *const *setting = replay->settings; *setting; setting++)
    write_shell_word(command.file, " --set ", *setting);
  for (const char *const *search = replay->searches; search && *search; search++)
    write_shell_word(command.file, " --search ", *search);
  if (replay->steps) write_shell_word(command.file, " -e ", replay->steps);
  if (replay->max_steps) fprintf(command.file, " --max-steps %" PRId64, replay->max_steps);
  return builder_finish(&command);
}

void print_replay(const Terminal *terminal, const char *sentence, const Replay *replay) {
  char *text = replay_command(replay);
  terminal_print(terminal, STYLE_PLAIN, "%s Watch it with:\n", sentence);
  terminal_print(terminal, STYLE_ACCENT, "  %s\n", text);
  free(text);
}

void print_more_errors(const Terminal *terminal, const Summary *summary) {
  if (summary->error_count > MOST_ERRORS_SHOWN)
    terminal_print(terminal, STYLE_DIM, "... and %d more; --json lists them all\n",
                   summary->error_count - MOST_ERRORS_SHOWN);
}
