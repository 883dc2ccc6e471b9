/* A hash table from strings of 64-bit words to values of one size. Keys and values lie one after another in a single
 * block, in the order they came, so a value's address lasts only until the next is added. */
#ifndef SKIRMISH_ANALYSIS_EXACT_DICTIONARY_H
#define SKIRMISH_ANALYSIS_EXACT_DICTIONARY_H

#include "analysis/exact/budget.h"

typedef struct {
  const uint64_t *words;
  size_t length;
} Key;

typedef struct {
  Budget *budget;
  size_t value_words;
  uint64_t *store; /* each record is its key's length, its value, then its key */
  size_t used, capacity;
  struct Slot *slots;
  size_t slot_count, count;
} Dictionary;

Dictionary dictionary_new(Budget *budget, size_t value_size);
/* Leaves it empty and ready for use. */
void dictionary_clear(Dictionary *dictionary);
/* Finds a key's value, or adds a zeroed one and sets `*added`. NULL if the budget fails. */
void *dictionary_get(Dictionary *dictionary, Key key, bool *added);
/* The first value for NULL, and NULL after the last. */
void *dictionary_next(const Dictionary *dictionary, const void *value);
Key dictionary_key(const Dictionary *dictionary, const void *value);
uint64_t key_hash(Key key);

/* Word by word, with the shorter first. */
static inline int32_t key_compare(Key left, Key right) {
  const size_t shared = left.length < right.length ? left.length : right.length;
  for (size_t i = 0; i < shared; i++)
    if (left.words[i] != right.words[i]) return left.words[i] < right.words[i] ? -1 : 1;
  return (left.length > right.length) - (left.length < right.length);
}

#endif
