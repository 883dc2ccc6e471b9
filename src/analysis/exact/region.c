/* A region holds no loop, so one pass in the order of the code meets each instruction after all that can lead to it. */
#include "analysis/exact/region.h"

#include "vm/battle.h"

#include <string.h>

typedef struct {
  Region *region;
  const Liveness *liveness;
  int32_t start;
  bool reached[REGION_SPAN];
  bool tangled;
  int32_t draws, length;
} Scan;

static bool is_between(const Instruction *instruction, Opcode first, Opcode last) {
  return instruction->opcode >= first && instruction->opcode <= last;
}

static bool tests_field(const Instruction *at) { return is_between(at, OP_IF_FIELD_BELOW, OP_IF_NOT_FIELD_IS); }

static bool belongs(const Scan *scan, const Instruction *at) {
  if (tests_field(at)) return !has_bit(scan->region->written, at->a);
  const OpcodeShape *shape = sk_opcode_shape(at->opcode);
  if (memchr(shape->operands, OPERAND_FIELD, sizeof shape->operands)) return false;
  return shape->effect == EFFECT_DRAW || is_between(at, OP_CONSTANT, OP_OTHER) || is_between(at, OP_JUMP, OP_IF_NOT_IS);
}

static void add_probe(Scan *scan, Probe probe) {
  Region *region = scan->region;
  for (int32_t i = 0; i < region->probe_count; i++)
    if (memcmp(&region->probes[i], &probe, sizeof probe) == 0) return;
  scan->tangled |= region->probe_count == REGION_MAX_PROBES;
  if (!scan->tangled) region->probes[region->probe_count++] = probe;
}

static void add_exit(Scan *scan, int32_t position) {
  Region *region = scan->region;
  scan->tangled |= region->exit_count == REGION_MAX_EXITS;
  if (!scan->tangled) region->exits[region->exit_count++] = position;
}

static void reach(Scan *scan, int32_t position) {
  if (position - scan->start < REGION_SPAN)
    scan->reached[position - scan->start] = true;
  else
    add_exit(scan, position);
}

/* Where an input is only compared with a constant, the result is all that matters. */
static void note_inputs(Scan *scan, const Instruction *at) {
  const uint64_t *written = scan->region->written;
  if (is_between(at, OP_IF_BELOW, OP_IF_NOT_FIELD_IS)) {
    const bool below =
        is_between(at, OP_IF_BELOW, OP_IF_NOT_BELOW) || is_between(at, OP_IF_FIELD_BELOW, OP_IF_NOT_FIELD_BELOW);
    if (!has_bit(written, at->a))
      add_probe(scan, (Probe){below ? PROBE_BELOW : PROBE_IS, at->a, tests_field(at) ? at->b : SK_NONE, at->k});
    return;
  }
  for (int32_t i = 0; i < OPERAND_COUNT; i++) {
    const int32_t first = operand_get(at, i), count = operand_reads(scan->liveness->encounter, at, i);
    for (int32_t offset = 0; offset < count; offset++)
      if (!has_bit(written, first + offset)) add_probe(scan, (Probe){PROBE_VALUE, first + offset, SK_NONE, 0});
  }
}

static void include(Scan *scan, int32_t position) {
  const Encounter *encounter = scan->liveness->encounter;
  const Instruction *at = &encounter->rules.code.rows[position];
  const OpcodeShape *shape = sk_opcode_shape(at->opcode);
  note_inputs(scan, at);
  for (int32_t i = 0; i < OPERAND_COUNT; i++) {
    const int32_t operand = operand_get(at, i), count = operand_writes(encounter, at, i);
    if (count) registers_add(scan->region->written, operand, count);
    if (shape->operands[i] == OPERAND_JUMP) reach(scan, position + operand);
  }
  if (shape->effect != EFFECT_LEAVE) reach(scan, position + 1);
  scan->draws += shape->effect == EFFECT_DRAW;
  scan->length++;
}

bool region_find(Region *region, const Liveness *liveness, int32_t start) {
  const Instruction *code = liveness->encounter->rules.code.rows;
  Scan scan = {.region = region, .liveness = liveness, .start = start, .reached = {true}};
  for (int32_t offset = 0; offset < REGION_SPAN; offset++) {
    if (!scan.reached[offset]) continue;
    if (belongs(&scan, &code[start + offset]))
      include(&scan, start + offset);
    else
      add_exit(&scan, start + offset);
  }
  /* A register that some ways through the region write may keep its first value on the others. */
  for (int32_t index = 0; index < liveness->encounter->rules.settings.window; index++)
    if (has_bit(region->written, index) && has_bit(live_at(liveness, start), index))
      add_probe(&scan, (Probe){PROBE_VALUE, index, SK_NONE, 0});
  const bool one_chance = scan.draws == 1 && is_between(&code[start], OP_CHANCE, OP_CHANCE_CONSTANT);
  return !scan.tangled && scan.length > 1 && !one_chance;
}

Key region_key(const Region *region, const sk_battle *battle, uint64_t words[REGION_MAX_PROBES]) {
  const int64_t *registers = battle->registers + battle->world.state->base;
  for (int32_t i = 0; i < region->probe_count; i++) {
    const Probe *probe = &region->probes[i];
    int64_t value = registers[probe->index];
    if (probe->field != SK_NONE) value = unit_of(&battle->world, value)[probe->field];
    if (probe->kind != PROBE_VALUE) value = probe->kind == PROBE_BELOW ? value < probe->bound : value == probe->bound;
    words[i] = (uint64_t)value;
  }
  return (Key){words, (size_t)region->probe_count};
}
