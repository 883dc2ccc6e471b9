/* The range and mean of arithmetic on dice and constants. Each roll is independent, so these follow exactly from those
 * of the parts. */
#ifndef SKIRMISH_EDITOR_SPREAD_H
#define SKIRMISH_EDITOR_SPREAD_H

#include "check/model.h"

typedef struct {
  double low, high, mean;
} Spread;

/* False if the expression depends on anything else. */
bool find_spread(const Node *expression, Spread *spread);

#endif
