/* Captures a fault from a stopped battle, and the rolls that lead to it. */
#include "analysis/common/fault.h"

#include "vm/battle.h"

#include <stdlib.h>
#include <string.h>

static int32_t place_index(const Encounter *encounter, int32_t position) {
  return encounter->rules.code_places.count ? encounter->rules.code_places.rows[position] : 0;
}

void describe_position(const sk_battle *battle, int32_t position, sk_place *place) {
  const Encounter *encounter = battle->world.encounter;
  sk_place_describe(battle->program, &encounter->rules, place_index(encounter, position), place);
}

uint64_t fault_identity(const sk_battle *battle, sk_status status) {
  const Encounter *encounter = battle->world.encounter;
  const int32_t position = battle->world.state->position, index = place_index(encounter, position);
  if (index == 0) return hash_step(status, (uint64_t)position);
  const PlaceRow *place = &encounter->rules.places.rows[index];
  const uint64_t file = hash_step(status, (uint64_t)place->file);
  return hash_step(hash_step(file, (uint64_t)place->offset), (uint64_t)place->length);
}

bool fault_init(Fault *fault, const sk_battle *battle, sk_status status) {
  *fault = (Fault){.status = status, .message = strdup(sk_battle_error(battle))};
  mpq_init(fault->probability);
  while (fault->place_count < FAULT_MAX_PLACES &&
         sk_battle_place(battle, fault->place_count, &fault->places[fault->place_count]))
    fault->place_count++;
  return fault->message != NULL;
}

void fault_retrace(Fault *fault, sk_battle *battle, Answerer answer, void *context) {
  Roll ring[FAULT_MAX_ROLLS], roll = {0};
  int32_t positions[FAULT_MAX_ROLLS];
  int64_t count = 0;
  while (sk_draw_get(battle, &roll.draw) && answer(context, &roll.draw, &roll.outcome)) {
    ring[count % FAULT_MAX_ROLLS] = roll;
    positions[count++ % FAULT_MAX_ROLLS] = battle->world.state->position;
    sk_draw_answer(battle, roll.outcome);
    sk_advance(battle);
  }
  fault->roll_count = (int32_t)lesser(count, FAULT_MAX_ROLLS);
  fault->earlier_rolls = count - fault->roll_count;
  for (int32_t i = 0; i < fault->roll_count; i++) {
    const int64_t slot = (fault->earlier_rolls + i) % FAULT_MAX_ROLLS;
    fault->rolls[i] = ring[slot];
    describe_position(battle, positions[slot], &fault->rolls[i].place);
  }
}

static int compare_faults(const void *left, const void *right) {
  const Fault *first = left, *second = right;
  const int order = mpq_cmp(second->probability, first->probability);
  if (order) return order;
  const int32_t lines = first->places[0].line - second->places[0].line;
  return lines ? lines : strcmp(first->message, second->message);
}

void faults_sort(Fault *faults, int32_t count) {
  if (count > 1) qsort(faults, (size_t)count, sizeof *faults, compare_faults);
}

void faults_free(Fault *faults, int32_t count) {
  for (int32_t i = 0; i < count; i++) {
    mpq_clear(faults[i].probability);
    free(faults[i].message);
  }
  free(faults);
}
