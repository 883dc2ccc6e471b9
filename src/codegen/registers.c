/* Register allocation by linear scan. Lowering sets every register before any loop that carries it, so a register lives
 * from its first mention to its last, stretched to the end of the loops that it enters. */
#include "codegen/ir.h"

typedef struct {
  int32_t first, last; /* ops, from 1 */
  int32_t place;       /* from 1 */
  Register next_ending;
} Life;

typedef struct {
  int32_t width;
  VECTOR(int32_t) places;
} Spare;

typedef struct {
  Function *function;
  Life *lives;
  Register *ending; /* by op: a list of the registers that end there, each plus 1 */
  VECTOR(Spare) spares;
  int32_t size;
} Allocator;

static void find_lives(Allocator *allocator) {
  const Function *function = allocator->function;
  for (int32_t i = 0; i < function->ops.count; i++) {
    const Op *op = &function->ops.items[i];
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      if (!is_register_kind(operand_kind(op, position)) || op->operands[position] < 0) continue;
      Life *life = &allocator->lives[op->operands[position]];
      if (!life->first) life->first = i + 1;
      life->last = i + 1;
    }
  }
}

static void stretch_over_loops(Allocator *allocator) {
  const Function *function = allocator->function;
  /* For each op, the end of the innermost loop around it, from 1. A loop's last op counts as outside it. */
  int32_t *enclosing = NEW_ARRAY(function->arena, int32_t, function->ops.count + 1);
  for (int32_t at = function->ops.count, loop = 0; at > 0; at--) {
    while (loop && function->ops.items[loop - 1].j >= at) loop = enclosing[loop];
    enclosing[at] = loop;
    if (operand_kind(&function->ops.items[at - 1], OPERAND_COUNT - 1) == OPERAND_BACK) loop = at;
  }
  for (Register reg = function->fixed_registers; reg < function->widths.count; reg++) {
    Life *life = &allocator->lives[reg];
    if (!life->first) continue;
    while (enclosing[life->last] && life->first <= function->ops.items[enclosing[life->last] - 1].j)
      life->last = enclosing[life->last];
    life->next_ending = allocator->ending[life->last];
    allocator->ending[life->last] = reg + 1;
  }
}

static Spare *spare_of(Allocator *allocator, Register reg) {
  const int32_t width = allocator->function->widths.items[reg];
  for (int32_t i = 0; i < allocator->spares.count; i++) {
    if (allocator->spares.items[i].width == width) return &allocator->spares.items[i];
  }
  PUSH(allocator->function->arena, allocator->spares, (Spare){.width = width});
  return &allocator->spares.items[allocator->spares.count - 1];
}

static void give_place(Allocator *allocator, Register reg) {
  Life *life = &allocator->lives[reg];
  if (life->place) return;
  Spare *spare = spare_of(allocator, reg);
  if (spare->places.count > 0) {
    life->place = spare->places.items[--spare->places.count];
  } else {
    life->place = allocator->size + 1;
    allocator->size = (int32_t)lesser((int64_t)allocator->size + spare->width, INT32_MAX / 2);
  }
}

static void free_places(Allocator *allocator, int32_t at, bool were_born_here) {
  for (Register next = allocator->ending[at]; next; next = allocator->lives[next - 1].next_ending) {
    const Life *life = &allocator->lives[next - 1];
    if ((life->first == at) != were_born_here) continue;
    Spare *spare = spare_of(allocator, next - 1);
    PUSH(allocator->function->arena, spare->places, life->place);
  }
}

int32_t allocate_registers(Function *function, int32_t *window) {
  Allocator allocator = {.function = function, .lives = NEW_ARRAY(function->arena, Life, function->widths.count)};
  allocator.ending = NEW_ARRAY(function->arena, Register, function->ops.count + 1);
  find_lives(&allocator);
  stretch_over_loops(&allocator);
  for (Register reg = 0; reg < function->fixed_registers; reg++) give_place(&allocator, reg);
  for (int32_t at = 1; at <= function->ops.count; at++) {
    const Op *op = &function->ops.items[at - 1];
    /* The VM reads an instruction's operands before it writes, so a result may take the place of one that ends. */
    free_places(&allocator, at, false);
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      if (is_register_kind(operand_kind(op, position)) && op->operands[position] >= 0)
        give_place(&allocator, op->operands[position]);
    }
    free_places(&allocator, at, true);
  }
  for (int32_t i = 0; i < function->ops.count; i++) {
    Op *op = &function->ops.items[i];
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      int32_t *operand = &op->operands[position];
      if (operand_kind(op, position) == OPERAND_SLIDE) *operand = allocator.size;
      if (is_register_kind(operand_kind(op, position)))
        *operand = *operand < 0 ? allocator.size - 1 - *operand : allocator.lives[*operand].place - 1;
    }
  }
  *window = (int32_t)greater(*window, allocator.size + function->outgoing_registers);
  return allocator.size;
}
