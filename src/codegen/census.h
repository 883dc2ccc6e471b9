/* The census of a sealed ruleset: which classes of unit can be on each side, and for which of them a status or an item
 * can come or go.
 *
 * It starts from the encounter as written, as if nothing ever changed. Lowering relies on it, and also adds to it
 * whatever it finds that the rules can do. Code is kept only from a try that added nothing, so all that it relied on
 * holds.
 */
#ifndef SKIRMISH_CODEGEN_CENSUS_H
#define SKIRMISH_CODEGEN_CENSUS_H

#include "codegen/stage.h"

/* One bit for each class, by its index. */
typedef uint64_t Classes;
#define ANY_CLASS UINT64_MAX
enum { MOST_CLASSES = 64 };

typedef struct Census {
  const Stage *stage;
  Classes all;
  Classes *sides;    /* by the number of a team */
  Classes *changers; /* by field */
  int32_t tries;
  bool has_grown;
  bool is_closed; /* what is left to lower is orders that no host will give */
} Census;

/* NULL if the ruleset cannot have one. */
Census *census_begin(Stage *stage);
/* After a try: whether there has to be another. */
bool census_needs_retry(Census *census);

void census_note_change(Census *census, Classes classes, int32_t field);
/* The same, for a change that a class which never has any cannot undergo. */
void census_note_loss(Census *census, Classes classes, int32_t field);
void census_note_recruit(Census *census, Classes recruit, int64_t first_side, int64_t final_side);

Classes census_allies(const Census *census, Classes classes);
Classes census_enemies(const Census *census, Classes classes);
/* Narrows a range to what the field can be in those classes. */
void census_narrow(const Census *census, Classes classes, int32_t field, int64_t *low, int64_t *high);

static inline Classes class_bit(const Stage *stage, const Declaration *unit) {
  return (Classes)1 << reached(stage, unit)->index;
}
static inline const Declaration *first_class(const Stage *stage, Classes classes) {
  return stage->present[SORT_UNIT].items[lowest_bit(classes)];
}

#endif
