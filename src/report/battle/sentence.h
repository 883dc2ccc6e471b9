/* Events in words. A sentence is a row of styled phrases, which a terminal or a page can show. */
#ifndef SKIRMISH_REPORT_BATTLE_SENTENCE_H
#define SKIRMISH_REPORT_BATTLE_SENTENCE_H

#include "report/formats/terminal.h"
#include "skirmish.h"

enum { MAX_PHRASES = 24 };

typedef struct {
  Style style;
  char *text;
} Phrase;

typedef struct {
  Phrase phrases[MAX_PHRASES];
  int32_t count;
} Sentence;

/* Adds nothing for an event that only gives the story its shape, such as the start of a turn. The text of
 * an event about a pile or the ground must list its cards or cells: see story.c. */
void sentence_add_event(Sentence *sentence, const sk_battle *battle, const sk_event *event);
/* Adds nothing unless a fight has ended or a team has won. `rounds` is the length of that fight. */
void sentence_add_outcome(Sentence *sentence, const sk_battle *battle, int32_t rounds);
void sentence_add_unit(Sentence *sentence, const sk_battle *battle, int32_t unit);
void sentence_add(Sentence *sentence, Style style, const char *format, ...) PRINTF_LIKE(3);

/* Without a line feed. Returns the columns that it took. */
int32_t sentence_print(const Sentence *sentence, const Terminal *terminal);
void sentence_free(Sentence *sentence);

#endif
