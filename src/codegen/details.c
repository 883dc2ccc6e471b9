/* What a ruleset tells a host about its declarations, for tooltips. A sealed one has no host to tell. */
#include "codegen/stage.h"

typedef struct {
  Stage *stage;
  VECTOR(DetailRow) rows;
  DetailRow current;
} Describing;

static void add_detail(Describing *describing, DetailKind kind, int32_t subject, int32_t value) {
  PUSH(describing->stage->arena, describing->rows,
       (DetailRow){describing->current.sort, describing->current.index, (int32_t)kind, subject, value});
}

static void describe(Describing *describing, const Declaration *declaration) {
  Stage *stage = describing->stage;
  const Node *about = find_property(declaration, PROPERTY_ABOUT);
  int32_t power;
  if (about) add_detail(describing, DETAIL_ABOUT, 0, stage_string(stage, about->right->text.bytes));
  for (const Declaration *from = declaration; from; from = from->parent) {
    const Node *tags = own_property(from, PROPERTY_TAGS);
    EACH_NODE (tag, tags ? tags->right : NULL)
      add_detail(describing, DETAIL_TAG, reached(stage, tag->declaration)->index, 0);
    for (int32_t i = 0; i < from->properties.count && !is_of(declaration, UNIT_SORTS); i++) {
      const Declaration *stat =
          from->properties.items[i]->variant == PROPERTY_STAT ? from->properties.items[i]->declaration : NULL;
      if (stat && stat->type != TYPE_CELL)
        add_detail(describing, DETAIL_STAT, reached(stage, stat)->index,
                   stage_number(stage, stat->type, from->properties.items[i]->low));
    }
  }
  if (declaration->display_name)
    add_detail(describing, DETAIL_DISPLAY_NAME, 0, stage_string(stage, declaration->display_name));
  if (find_property(declaration, PROPERTY_POWER) && has_fixed_power(declaration, &power))
    add_detail(describing, DETAIL_STAT, reached(stage, stage->model->stats[STAT_POWER])->index, power);
}

void stage_fill_details(Stage *stage) {
  static const struct {
    sk_sort public_sort;
    Sort sort;
  } sorts[] = {{SK_SORT_SKILL, SORT_SKILL}, {SK_SORT_STATUS, SORT_STATUS},   {SK_SORT_ITEM, SORT_ITEM},
               {SK_SORT_ROLE, SORT_ROLE},   {SK_SORT_TERRAIN, SORT_TERRAIN}, {SK_SORT_CLASS, SORT_UNIT}};
  Describing describing = {.stage = stage};
  for (int32_t i = 0; i < COUNT_OF(sorts) && !stage->sealed; i++) {
    EACH_PRESENT(declaration, stage, sorts[i].sort) {
      describing.current =
          (DetailRow){.sort = (int32_t)sorts[i].public_sort, .index = reached(stage, declaration)->index};
      describe(&describing, declaration);
    }
  }
  ADOPT(details, describing.rows);
}
