/* The file that `play` saves. A battle's save fits only the bytecode that made it, and a later compiler may give other
 * bytecode for the same source, so the file carries the bytecode too. docs/playing.md has the layout. */
#ifndef SKIRMISH_CLI_PLAY_SAVE_H
#define SKIRMISH_CLI_PLAY_SAVE_H

#include <stdio.h>

#include "skirmish.h"

typedef struct {
  const void *bytes;
  size_t size;
} Bytes;

typedef struct {
  uint32_t origin;      /* the checksum of the FILE that the game began from */
  uint32_t fight_start; /* the round before the first of this fight */
  const char *encounter;
  const char *teams; /* with commas between them */
  Bytes bytecode, battle;
} SavedGame;

uint32_t origin_of(Bytes file);
void write_saved_game(FILE *file, const SavedGame *game);
/* The result points into `file`. */
bool read_saved_game(Bytes file, SavedGame *game, sk_error *error);

#endif
