/* Open addressing with linear probing. A slot keeps part of the hash, so that a probe seldom touches another's key. */
#include "analysis/exact/dictionary.h"

#include "base/wide.h"

#include <string.h>

typedef struct Slot {
  uint32_t hash;
  uint32_t value; /* where it starts in the store; never 0 in a slot that is in use */
} Slot;

enum { FIRST_SLOT_COUNT = 8 };

Dictionary dictionary_new(Budget *budget, size_t value_size) {
  return (Dictionary){.budget = budget, .value_words = (value_size + sizeof(uint64_t) - 1) / sizeof(uint64_t)};
}

void dictionary_clear(Dictionary *dictionary) {
  budget_release(dictionary->budget, dictionary->store, dictionary->capacity * sizeof(uint64_t));
  budget_release(dictionary->budget, dictionary->slots, dictionary->slot_count * sizeof(Slot));
  *dictionary = (Dictionary){.budget = dictionary->budget, .value_words = dictionary->value_words};
}

uint64_t key_hash(Key key) {
  uint64_t hash = key.length;
  for (size_t i = 0; i < key.length; i++) {
    const Wide product = unsigned_product((hash + 0x2545f4914f6cdd1dU) ^ key.words[i], 0x9e3779b97f4a7c15U);
    hash = wide_low(product) ^ wide_high(product);
  }
  return hash;
}

Key dictionary_key(const Dictionary *dictionary, const void *value) {
  const uint64_t *words = value;
  return (Key){words + dictionary->value_words, words[-1]};
}

void *dictionary_next(const Dictionary *dictionary, const void *value) {
  size_t record = 0;
  if (value) {
    const Key key = dictionary_key(dictionary, value);
    record = (size_t)(key.words - dictionary->store) + key.length;
  }
  return record < dictionary->used ? dictionary->store + record + 1 : NULL;
}

static bool add_slots(Dictionary *dictionary) {
  const size_t count = dictionary->slot_count ? dictionary->slot_count * 2 : FIRST_SLOT_COUNT;
  Slot *slots = budget_allocate(dictionary->budget, count * sizeof *slots);
  if (!slots) return false;
  for (size_t i = 0; i < dictionary->slot_count; i++) {
    const Slot slot = dictionary->slots[i];
    if (!slot.value) continue;
    size_t index = slot.hash & (count - 1);
    while (slots[index].value) index = (index + 1) & (count - 1);
    slots[index] = slot;
  }
  budget_release(dictionary->budget, dictionary->slots, dictionary->slot_count * sizeof *slots);
  dictionary->slots = slots;
  dictionary->slot_count = count;
  return true;
}

static void *add_record(Dictionary *dictionary, Key key, Slot *slot) {
  const size_t start = dictionary->used + 1, end = start + dictionary->value_words + key.length;
  if (end > UINT32_MAX) {
    dictionary->budget->status = SK_ERROR_LIMIT;
    return NULL;
  }
  uint64_t *store = budget_grow(dictionary->budget, dictionary->store, end, &dictionary->capacity, sizeof *store);
  if (!store) return NULL;
  store[start - 1] = key.length;
  memset(store + start, 0, dictionary->value_words * sizeof *store);
  memcpy(store + start + dictionary->value_words, key.words, key.length * sizeof *store);
  dictionary->store = store;
  dictionary->used = end;
  dictionary->count++;
  slot->value = (uint32_t)start;
  return store + start;
}

void *dictionary_get(Dictionary *dictionary, Key key, bool *added) {
  *added = false;
  if (dictionary->count * 2 >= dictionary->slot_count && !add_slots(dictionary)) return NULL;
  const uint32_t hash = (uint32_t)key_hash(key);
  const size_t mask = dictionary->slot_count - 1;
  size_t index = hash & mask;
  for (; dictionary->slots[index].value; index = (index + 1) & mask) {
    if (dictionary->slots[index].hash != hash) continue;
    uint64_t *value = dictionary->store + dictionary->slots[index].value;
    const Key other = dictionary_key(dictionary, value);
    if (other.length == key.length && memcmp(other.words, key.words, key.length * sizeof *key.words) == 0) return value;
  }
  dictionary->slots[index].hash = hash;
  void *value = add_record(dictionary, key, &dictionary->slots[index]);
  *added = value != NULL;
  return value;
}
