/* Walks the checked syntax tree of each skill. */
#include "report/script/outline.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "check/model.h"

enum { LONGEST_QUOTE = 72 };

typedef struct {
  const Model *model;
  const Declaration **declarations; /* of the skills, in order */
  Outlines outlines;
  Outline *current;
} Outliner;

/* Writes source text on one line, cut short if it is long. */
static void write_quote(FILE *file, const Model *model, Span span) {
  const char *text = model->session->files.items[span.file].text.bytes + span.offset;
  for (int32_t at = 0, characters = 0; at < span.length; at++) {
    bool is_space = isspace((unsigned char)text[at]);
    if (is_space && (at + 1 == span.length || isspace((unsigned char)text[at + 1]))) continue;
    if (!is_utf8_continuation(text[at]) && ++characters > LONGEST_QUOTE) {
      fputs("...", file);
      return;
    }
    fputc(is_space ? ' ' : text[at], file);
  }
}

static Outline *outline_of(const Outliner *outliner, const Declaration *skill) {
  for (size_t low = 0, high = outliner->outlines.count; skill && low < high;) {
    size_t middle = low + (high - low) / 2;
    if (outliner->declarations[middle] == skill) return &outliner->outlines.skills[middle];
    if (outliner->declarations[middle]->order < skill->order)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

/* The text is `before`, and then the source of `span`. */
static Part *add_part(Outliner *outliner, PartKind kind, int32_t depth, const char *before, Span span) {
  TextBuilder text;
  builder_start(&text);
  fputs(before, text.file);
  if (span.file >= 0) write_quote(text.file, outliner->model, span);
  Outline *outline = outliner->current;
  outline->parts = must_grow(outline->parts, outline->part_count, &outline->part_capacity, sizeof(Part));
  outline->parts[outline->part_count] = (Part){.kind = kind, .text = builder_finish(&text), .depth = depth};
  return &outline->parts[outline->part_count++];
}

/* From the start of a step up to the brace or the step that follows its head. */
static Span head_of(const Node *node, const Node *body) {
  return (Span){node->span.file, node->span.offset, body->span.offset - node->span.offset};
}

static void add_step(Outliner *outliner, const Node *step, int32_t depth);

static void add_steps(Outliner *outliner, const Node *list, int32_t depth) {
  for (const Node *step = list; step; step = step->next)
    if (is_step_or_note(step) || step->kind == NODE_ARM) add_step(outliner, step, depth);
}

/* Braces that only hold a body are no part of their own. */
static void add_body(Outliner *outliner, const Node *body, int32_t depth) {
  if (body->kind == NODE_BLOCK && body->variant == BLOCK_PLAIN)
    add_steps(outliner, body->body, depth);
  else
    add_step(outliner, body, depth);
}

static void add_branches(Outliner *outliner, const Node *step, int32_t depth) {
  PartKind kind = step->kind == NODE_IF ? PART_CONDITION : PART_RANDOM;
  for (const char *before = ""; step && step->kind != NODE_BLOCK; step = step->otherwise, before = "else ") {
    add_part(outliner, kind, depth, before, head_of(step, step->body));
    add_body(outliner, step->body, depth + 1);
  }
  if (!step) return;
  add_part(outliner, kind, depth, "else", NOWHERE);
  add_body(outliner, step, depth + 1);
}

static void add_step(Outliner *outliner, const Node *step, int32_t depth) {
  static const char *const block_words[] = {[BLOCK_PLAIN] = "combined",
                                            [BLOCK_COMBINED] = "combined",
                                            [BLOCK_SEQUENTIAL] = "sequential",
                                            [BLOCK_FIRST] = "first",
                                            [BLOCK_TRY] = "try"};
  switch (step->kind) {
  case NODE_BLOCK:
    add_part(outliner, PART_BLOCK, depth, block_words[step->variant], NOWHERE);
    add_steps(outliner, step->body, depth + 1);
    break;
  case NODE_CHOOSE:
    add_part(outliner, PART_RANDOM, depth, "choose", NOWHERE);
    add_steps(outliner, step->body, depth + 1);
    break;
  case NODE_IF:
  case NODE_CHANCE: add_branches(outliner, step, depth); break;
  case NODE_ARM:
  case NODE_REPEAT:
  case NODE_FOR:
    add_part(outliner, step->kind == NODE_FOR ? PART_BLOCK : PART_RANDOM, depth,
             step->kind == NODE_ARM ? "weight " : "", head_of(step, step->body));
    add_body(outliner, step->body, depth + 1);
    break;
  case NODE_VERB:
    if (step->variant == VERB_CAST)
      add_part(outliner, PART_CAST, depth, "", step->span)->skill = outline_of(outliner, step->verb->subject);
    else
      add_part(outliner, PART_VERB, depth, "", step->span);
    break;
  default: add_part(outliner, PART_NOTE, depth, "", step->span);
  }
}

static void add_passives(Outliner *outliner, const Declaration *skill) {
  for (int32_t i = 0; i < skill->modifiers.count; i++)
    add_part(outliner, PART_PASSIVE, 0, "", skill->modifiers.items[i]->node->span);
  for (int32_t i = 0; i < skill->handlers.count; i++) {
    const Declaration *handler = skill->handlers.items[i];
    add_part(outliner, PART_PASSIVE, 0, "", head_of(handler->node, handler->node->right));
    if (handler->body) add_body(outliner, handler->body, 1);
  }
}

/* Going backwards, a part is the last of its siblings unless one has been met since the last shallower part. */
static void mark_last_parts(Outline *outline) {
  bool *has_sibling = must_allocate(outline->part_count + 1, sizeof(bool));
  for (size_t i = outline->part_count; i-- > 0;) {
    Part *part = &outline->parts[i];
    part->is_last = !has_sibling[part->depth];
    has_sibling[part->depth] = true;
    has_sibling[part->depth + 1] = false;
  }
  free(has_sibling);
}

static char *quote_properties(const Model *model, const Declaration *skill) {
  TextBuilder text;
  builder_start(&text);
  for (int32_t i = 0; i < skill->properties.count; i++) {
    if (i > 0) fputc('\n', text.file);
    write_quote(text.file, model, skill->properties.items[i]->span);
  }
  return builder_finish(&text);
}

static char *quote_name(const Declaration *skill) {
  TextBuilder text;
  builder_start(&text);
  fputs(skill->name->text, text.file);
  for (int32_t i = 0; i < skill->parameters.count; i++)
    fprintf(text.file, "%s%s", i > 0 ? ", " : "(", skill->parameters.items[i]->name->text);
  if (skill->parameters.count > 0) fputc(')', text.file);
  return builder_finish(&text);
}

static void add_needs(Outliner *outliner, const Declaration *skill) {
  const Node *needs = own_property(skill, PROPERTY_NEEDS);
  for (const Node *entry = needs ? needs->right : NULL; entry; entry = entry->next) {
    Outline *needed = outline_of(outliner, entry->declaration);
    if (!needed) continue;
    needed->unlocks = must_grow(needed->unlocks, needed->unlock_count, &needed->unlock_capacity, sizeof(Unlock));
    needed->unlocks[needed->unlock_count++] = (Unlock){outliner->current, entry->variant};
    outliner->current->need_count++;
  }
}

Outlines outline_skills(const Model *model) {
  Outliner outliner = {model, must_allocate((size_t)model->declarations.count, sizeof(Declaration *)), {0}, NULL};
  Outlines *outlines = &outliner.outlines;
  for (int32_t i = 0; i < model->declarations.count; i++)
    if (model->declarations.items[i]->sort == SORT_SKILL)
      outliner.declarations[outlines->count++] = model->declarations.items[i];
  outlines->skills = must_allocate(outlines->count, sizeof(Outline));

  for (size_t i = 0; i < outlines->count; i++) {
    const Declaration *skill = outliner.declarations[i];
    outliner.current = &outlines->skills[i];
    outliner.current->name = quote_name(skill);
    outliner.current->properties = quote_properties(model, skill);
    add_passives(&outliner, skill);
    if (skill->body) add_body(&outliner, skill->body, 0);
    mark_last_parts(outliner.current);
    add_needs(&outliner, skill);
  }
  free(outliner.declarations);
  return *outlines;
}

void outlines_free(Outlines *outlines) {
  for (Outline *skill = outlines->skills; skill < outlines->skills + outlines->count; skill++) {
    for (size_t i = 0; i < skill->part_count; i++) free(skill->parts[i].text);
    free(skill->name);
    free(skill->properties);
    free(skill->parts);
    free(skill->unlocks);
  }
  free(outlines->skills);
}
