/* Decisions that the host makes. Like a draw, one is read from the instruction that waits, and has no state of its own.
 */
#include "bytecode/verify.h"
#include "vm/values.h"
#include "world/piles.h"
#include "world/turns.h"

#include <string.h>

void sk_battle_ask_decisions(sk_battle *battle, bool ask) { battle->asks_decisions = ask; }
void sk_battle_ask_turns(sk_battle *battle, bool ask) { battle->asks_turns = ask; }

/* Goes through the options, noting one by its number and one by its value. */
typedef struct {
  sk_decision decision;
  int32_t wanted;
  int64_t preferred_value, wanted_value;
  int32_t wanted_place; /* of a turn, in the queue */
} Options;

static void add_option(Options *options, int64_t value) {
  if (value == options->preferred_value) options->decision.preferred = options->decision.option_count;
  if (options->decision.option_count++ == options->wanted) options->wanted_value = value;
}

static void list_turns(const World *world, Options *options) {
  sk_decision *decision = &options->decision;
  *decision = (sk_decision){.kind = SK_DECISION_TURN, .type = SK_TYPE_UNIT, .team = SK_NONE, .unit = SK_NONE};
  for (int32_t place = world->state->queue_length - 1; place >= 0; place--) {
    const Unit *unit = waiting_unit(world, place);
    if (!unit) continue;
    if (decision->team == SK_NONE) decision->team = team_of(world, unit) - 1;
    if (world->queue[place] & TURN_IS_SETTLED || team_of(world, unit) - 1 != decision->team) return;
    if (decision->option_count == options->wanted) options->wanted_place = place;
    add_option(options, handle_of(world, unit));
  }
}

static Options list_options(const sk_battle *battle, const Instruction *at, int32_t wanted) {
  const World *world = &battle->world;
  const int64_t *registers = battle->registers + world->state->base;
  const uint64_t *bits = (const uint64_t *)registers + at->c;
  Options options = {.wanted = wanted};
  sk_decision *decision = &options.decision;
  if (at->opcode == OP_TURN) list_turns(world, &options);
  if (!is_between(at->opcode, OP_DECIDE_STEP, OP_DECIDE_CELL)) return options;
  decision->unit = sk_value_for_host(world, SK_TYPE_UNIT, registers[at->b]);
  decision->team = team_of(world, unit_of(world, registers[at->b])) - 1;
  options.preferred_value = registers[at->a];
  switch (at->opcode) {
  case OP_DECIDE_STEP:
    decision->kind = SK_DECISION_STEP;
    for (int32_t step = 0; step < at->c; step++) add_option(&options, step);
    break;
  case OP_DECIDE_UNIT:
    decision->type = SK_TYPE_UNIT;
    for (int32_t slot = 1; slot <= world->state->unit_count; slot++) {
      if (has_bit(bits, slot)) add_option(&options, (int64_t)slot << world->unit_shift);
    }
    break;
  case OP_DECIDE_NAME:
    decision->type = (sk_type)at->d;
    for (int32_t name = 1; name <= at->e; name++) {
      if (registers[at->c + name - 1] > 0) add_option(&options, name);
    }
    break;
  default:
    decision->type = SK_TYPE_CELL;
    for (int32_t cell = 1; cell < world->atlas.cell_count; cell++) {
      if (has_bit(bits, cell)) add_option(&options, cell);
    }
  }
  return options;
}

bool sk_has_decision(const sk_battle *battle, const Instruction *at) {
  const sk_decision decision = list_options(battle, at, SK_NONE).decision;
  return battle->query == QUERY_NONE && decision.option_count > 1 && battle->hosted[decision.team + 1];
}

static const Instruction *waiting_instruction(const sk_battle *battle) {
  return &battle->code[battle->world.state->position];
}

/* False unless a decision is due that has that option. */
static bool find_option(const sk_battle *battle, int32_t option, Options *options) {
  if (battle->world.state->phase != PHASE_AWAITING_DECISION || battle->is_running) return false;
  *options = list_options(battle, waiting_instruction(battle), option);
  return is_index(option, options->decision.option_count);
}

bool sk_decision_get(const sk_battle *battle, sk_decision *decision) {
  Options options;
  if (!find_option(battle, 1, &options)) return false;
  *decision = options.decision;
  return true;
}

int32_t sk_decision_option(const sk_battle *battle, int32_t option) {
  Options options;
  return find_option(battle, option, &options)
             ? sk_value_for_host(&battle->world, options.decision.type, options.wanted_value)
             : SK_NONE;
}

const char *sk_decision_text(sk_battle *battle, int32_t option) {
  const Ruleset *rules = battle->world.rules;
  Options options;
  if (!find_option(battle, option, &options)) return NULL;
  if (options.decision.kind != SK_DECISION_STEP)
    return sk_value_words(battle, options.decision.type, options.wanted_value);
  const int32_t text = rules->numbers.rows[waiting_instruction(battle)->k + option];
  return is_offset(rules->strings, text) ? rules_string(rules, text) : "";
}

static void bring_forward(World *world, int32_t place) {
  const int32_t slot = world->queue[place];
  const int32_t last = world->state->queue_length - 1;
  memmove(world->queue + place, world->queue + place + 1, (size_t)(last - place) * sizeof *world->queue);
  world->queue[last] = slot | TURN_IS_SETTLED;
}

sk_status sk_decision_answer(sk_battle *battle, int32_t option) {
  World *world = &battle->world;
  Options options;
  if (!find_option(battle, option, &options)) return SK_ERROR_ARGUMENT;
  if (options.decision.kind == SK_DECISION_TURN) {
    bring_forward(world, options.wanted_place);
  } else {
    battle->current = waiting_instruction(battle);
    const char *text = world->listener ? sk_decision_text(battle, option) : "";
    battle->is_running = true;
    REPORT(world, unit_in_slot(world, options.decision.unit + 1), NULL, 0, .kind = SK_EVENT_DECIDE, .text = text);
    battle->is_running = false;
    battle->registers[world->state->base + battle->current->a] = options.wanted_value;
    world->state->position++;
  }
  world->state->phase = PHASE_READY;
  return SK_OK;
}
