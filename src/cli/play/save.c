/* A saved game is a save's envelope with a flag of its own, around a checksum and four counted fields. One more
 * word follows if the fight is not the first thing to have had rounds. */
#include "cli/play/save.h"

#include <stdlib.h>
#include <string.h>

#include "bytecode/envelope.h"
#include "report/formats/memory.h"

enum { FLAG_WHOLE_GAME = 1, WORD_SIZE = 4 };
enum { SAVED_ENCOUNTER, SAVED_TEAM, SAVED_BYTECODE, SAVED_BATTLE, SAVED_FIELD_COUNT };

uint32_t origin_of(Bytes file) { return sk_checksum(file.bytes, file.size); }

static Bytes bytes_of_name(const char *name) { return (Bytes){name, strlen(name) + 1}; }

static bool is_name(Bytes field) { return field.size > 0 && strnlen(field.bytes, field.size) == field.size - 1; }

void write_saved_game(FILE *file, const SavedGame *game) {
  const Bytes fields[] = {bytes_of_name(game->encounter), bytes_of_name(game->teams), game->bytecode, game->battle};
  size_t size = ENVELOPE_SIZE + WORD_SIZE + (game->fight_start > 0 ? WORD_SIZE : 0);
  for (int32_t i = 0; i < SAVED_FIELD_COUNT; i++) size += WORD_SIZE + fields[i].size;
  uint8_t *bytes = must_allocate(size, 1), *at = bytes + ENVELOPE_HEADER_SIZE;
  sk_put_little_endian(at, game->origin, WORD_SIZE);
  at += WORD_SIZE;
  for (int32_t i = 0; i < SAVED_FIELD_COUNT; i++) {
    sk_put_little_endian(at, fields[i].size, WORD_SIZE);
    memcpy(at + WORD_SIZE, fields[i].bytes, fields[i].size);
    at += WORD_SIZE + fields[i].size;
  }
  if (game->fight_start > 0) sk_put_little_endian(at, game->fight_start, WORD_SIZE);
  sk_envelope_seal(bytes, size, ENVELOPE_SAVE, FLAG_WHOLE_GAME);
  fwrite(bytes, 1, size, file);
  free(bytes);
}

/* False unless the fields fill the payload exactly. */
static bool split_fields(const uint8_t *at, size_t left, Bytes fields[SAVED_FIELD_COUNT], uint32_t *fight_start) {
  for (int32_t i = 0; i < SAVED_FIELD_COUNT; i++) {
    if (left < WORD_SIZE) return false;
    size_t size = (size_t)sk_get_little_endian(at, WORD_SIZE);
    if (size > left - WORD_SIZE) return false;
    fields[i] = (Bytes){at + WORD_SIZE, size};
    at += WORD_SIZE + size;
    left -= WORD_SIZE + size;
  }
  *fight_start = left == WORD_SIZE ? (uint32_t)sk_get_little_endian(at, WORD_SIZE) : 0;
  return left == 0 || left == WORD_SIZE;
}

bool read_saved_game(Bytes file, SavedGame *game, sk_error *error) {
  uint16_t flags = 0;
  if (sk_envelope_open(file.bytes, file.size, ENVELOPE_SAVE, &flags, error) != SK_OK) return false;
  if (flags != FLAG_WHOLE_GAME) {
    sk_refuse_file(error, SK_ERROR_FORMAT, "the save was not made by `skirmish play`");
    return false;
  }
  const uint8_t *payload = (const uint8_t *)file.bytes + ENVELOPE_HEADER_SIZE;
  size_t size = file.size - ENVELOPE_SIZE;
  Bytes fields[SAVED_FIELD_COUNT];
  uint32_t fight_start = 0;
  if (size < WORD_SIZE || !split_fields(payload + WORD_SIZE, size - WORD_SIZE, fields, &fight_start) ||
      !is_name(fields[SAVED_ENCOUNTER]) || !is_name(fields[SAVED_TEAM])) {
    sk_refuse_file(error, SK_ERROR_FORMAT, "the save is damaged: its parts do not fit together");
    return false;
  }
  *game = (SavedGame){(uint32_t)sk_get_little_endian(payload, WORD_SIZE),
                      fight_start,
                      fields[SAVED_ENCOUNTER].bytes,
                      fields[SAVED_TEAM].bytes,
                      fields[SAVED_BYTECODE],
                      fields[SAVED_BATTLE]};
  return true;
}
