/* Where each part of a battle's state goes. */
#include "base/common.h"
#include "base/limits.h"
#include "bytecode/verify.h"

static int32_t exponent_for(int64_t count) {
  int32_t exponent = 0;
  while ((int64_t)1 << exponent < count) exponent++;
  return exponent;
}

/* Takes room for one part, keeping 8-byte alignment. */
static int32_t reserve(int64_t *end, int64_t size) {
  const int64_t start = lesser(*end, MAX_STATE_BYTES);
  *end += (size + 7) / 8 * 8;
  return (int32_t)start;
}

bool sk_lay_out(Encounter *encounter) {
  const Settings *settings = &encounter->settings;
  Layout *layout = &encounter->layout;
  /* Powers of two let the VM make any register a safe unit handle with one mask. */
  layout->slot_count = 1 << exponent_for(settings->unit_capacity + 1);
  layout->unit_shift = exponent_for(settings->field_count);
  layout->set_words = (layout->slot_count + 63) / 64;
  layout->stride = settings->width + 1;
  layout->cell_count = settings->width > 0 ? (settings->height + 2) * layout->stride : 0;
  layout->board_words = (layout->cell_count + 63) / 64;

  /* One set and one board for everybody, one for units of no team, then one for each team. */
  const int64_t groups = (int64_t)encounter->teams.count + 2;
  int64_t end = STATE_HEADER_SIZE;
  layout->sets = reserve(&end, groups * layout->set_words * 8);
  layout->boards = reserve(&end, groups * layout->board_words * 8);
  layout->measures = reserve(&end, (int64_t)encounter->measures.count * 16);
  layout->keys = reserve(&end, (int64_t)settings->unit_capacity * 16);
  layout->queue = reserve(&end, (int64_t)settings->unit_capacity * 4);
  layout->units = reserve(&end, ((int64_t)layout->slot_count << layout->unit_shift) * 4);
  layout->calls = reserve(&end, (int64_t)settings->call_capacity * 4);
  layout->registers = reserve(&end, (int64_t)settings->register_capacity * 8);
  layout->size = reserve(&end, 0);
  return end <= MAX_STATE_BYTES;
}
