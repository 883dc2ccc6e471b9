/* A program's skills as outlines in the words of their source, with the prerequisites between them. */
#ifndef SKIRMISH_REPORT_SCRIPT_OUTLINE_H
#define SKIRMISH_REPORT_SCRIPT_OUTLINE_H

#include "report/formats/terminal.h"

struct Model;

typedef enum { PART_BLOCK, PART_CONDITION, PART_RANDOM, PART_PASSIVE, PART_VERB, PART_CAST, PART_NOTE } PartKind;

/* One line of an outline. A part's own parts follow it, one level deeper. */
typedef struct {
  PartKind kind;
  char *text;
  int32_t depth;
  bool is_last;          /* among its siblings */
  struct Outline *skill; /* what it casts, or NULL */
} Part;

/* `skill` needs this one, at `level`. */
typedef struct {
  struct Outline *skill;
  int32_t level;
} Unlock;

typedef struct Outline {
  char *name;       /* with its parameters */
  char *properties; /* as written, one a line */
  Part *parts;
  Unlock *unlocks;
  size_t part_count, part_capacity, unlock_count, unlock_capacity;
  int32_t need_count;
} Outline;

typedef struct {
  Outline *skills; /* in declaration order */
  size_t count;
} Outlines;

Outlines outline_skills(const struct Model *model);
void outlines_free(Outlines *outlines);

#endif
