/* The one layout of a script. Only the space between tokens changes, and punctuation that does nothing. */
#ifndef SKIRMISH_EDITOR_FORMAT_H
#define SKIRMISH_EDITOR_FORMAT_H

#include "editor/draft.h"

/* The draft must have no errors. The result is read back, and its `bytes` are NULL unless the parser is given the same
 * tokens by both, so a fault here cannot harm a script. */
Text format_draft(Arena *arena, const Draft *draft);

#endif
