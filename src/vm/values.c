#include "vm/values.h"

#include <inttypes.h>
#include <string.h>

int32_t sk_value_for_host(const World *world, sk_type type, int64_t value) {
  const Atlas *atlas = &world->atlas;
  switch (type) {
  case SK_TYPE_NUMBER:
  case SK_TYPE_BOOL: return (int32_t)value;
  case SK_TYPE_UNIT:
    return is_in_play(world, unit_of(world, value)) ? slot_of(world, unit_of(world, value)) - 1 : SK_NONE;
  case SK_TYPE_CELL:
    return is_on_map(atlas, value) ? atlas->cells[value].y * atlas->rules.width + atlas->cells[value].x : SK_NONE;
  case SK_TYPE_TEAM: return team_number(world, value) - 1;
  default: return value >= 1 && value <= sk_type_size(world->rules, type) ? (int32_t)value - 1 : SK_NONE;
  }
}

bool sk_value_from_host(const World *world, sk_type type, int64_t given, int64_t *value) {
  const Setup *setup = &world->encounter->setup;
  *value = type == SK_TYPE_NUMBER ? given : type == SK_TYPE_BOOL && given > 0;
  if (type == SK_TYPE_NUMBER || type == SK_TYPE_BOOL || given == SK_NONE) return true;
  const int32_t counts[] = {[SK_TYPE_UNIT] = world->state->unit_count,
                            [SK_TYPE_CELL] = setup->cells.count,
                            [SK_TYPE_TEAM] = setup->teams.count};
  if (!is_index(given, type <= SK_TYPE_TEAM ? counts[type] : sk_type_size(world->rules, type))) return false;
  *value = given + 1;
  if (type == SK_TYPE_UNIT) *value <<= world->unit_shift;
  if (type == SK_TYPE_CELL) *value = cell_at(&world->atlas, given % setup->width, given / setup->width);
  if (type == SK_TYPE_TEAM) *value = setup->teams.rows[given].value;
  return true;
}

const char *sk_value_words(sk_battle *battle, sk_type type, int64_t value) {
  const World *world = &battle->world;
  const int32_t index = sk_value_for_host(world, type, value);
  if (type == SK_TYPE_NUMBER) return sk_fraction_format(whole_fraction(value), battle->value_text);
  if (type == SK_TYPE_BOOL) return value ? "true" : "false";
  if (type == SK_TYPE_UNIT) return index == SK_NONE ? "nobody" : sk_name(battle, SK_SORT_UNIT, index);
  if (type == SK_TYPE_TEAM && index != SK_NONE) return team_name(world, index + 1);
  if (type == SK_TYPE_CELL && index != SK_NONE) {
    (void)snprintf(battle->value_text, sizeof battle->value_text, "(%d, %d)", world->atlas.cells[value].x,
                   world->atlas.cells[value].y);
    return battle->value_text;
  }
  const int32_t name = fits_32_bits(value) ? sk_type_name(world->rules, type, (int32_t)value) : 0;
  return name ? rules_string(world->rules, name) : "nothing";
}

const char *sk_value_text(sk_battle *battle, sk_type type, int32_t value) {
  int64_t held;
  return is_index(type, VALUE_TYPE_COUNT) && sk_value_from_host(&battle->world, type, value, &held)
             ? sk_value_words(battle, type, held)
             : NULL;
}

sk_status sk_battle_bind(sk_battle *battle, const char *name, sk_host_func function, void *context) {
  const int32_t index = sk_name_find(battle, SK_SORT_HOST_FUNC, name);
  if (index == SK_NONE) return SK_ERROR_ARGUMENT;
  battle->bindings[index] = (Binding){function, context};
  return SK_OK;
}

sk_status sk_ask_host(sk_battle *battle, int32_t host_func, Fraction *result) {
  const World *world = &battle->world;
  const HostFuncRow *row = &world->rules->host_funcs.rows[host_func];
  const Binding binding = battle->bindings[host_func];
  if (!binding.function) return SK_REFUSED;
  sk_value arguments[SK_MAX_ARGUMENTS];
  for (int32_t i = 0; i < row->parameter_count; i++) {
    const sk_type type = parameter_type_in(row->parameter_types, i);
    Fraction given = whole_fraction(sk_value_for_host(world, type, battle->arguments[i].numerator));
    if (type == SK_TYPE_NUMBER)
      sk_fraction_make(battle->arguments[i].numerator, battle->arguments[i].denominator, &given);
    arguments[i] = (sk_value){given.numerator, given.denominator};
  }
  sk_value answer = {0, 1};
  const bool was_running = battle->is_running;
  battle->is_running = true;
  const bool has_answered = binding.function(binding.context, battle, arguments, row->parameter_count, &answer);
  battle->is_running = was_running;
  if (!has_answered) return SK_REFUSED;
  if (sk_fraction_make(answer.numerator, answer.denominator, result) == ARITHMETIC_OK &&
      (row->type == SK_TYPE_NUMBER ||
       (result->denominator == 1 &&
        sk_value_from_host(world, (sk_type)row->type, result->numerator, &result->numerator))))
    return SK_OK;
  return sk_fail(battle, SK_ERROR_RUNTIME, "the host gave `%s` the result %" PRId64 "/%" PRId64 ", which is no %s",
                 rules_string(world->rules, row->name), answer.numerator, answer.denominator,
                 sk_type_word((sk_type)row->type));
}
