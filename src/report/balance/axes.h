/* The frame of an SVG chart: its size, its scales, and their lines and labels. */
#ifndef SKIRMISH_REPORT_BALANCE_AXES_H
#define SKIRMISH_REPORT_BALANCE_AXES_H

#include "analysis/sampling/sweep.h"

#include <stdio.h>

/* Maps the values from `low` to `high` onto the pixels from `start` to `end`. */
typedef struct {
  double low, high, start, end;
} Scale;

typedef struct {
  FILE *file;
  Scale x, y;
} Frame;

static inline double pixel(Scale scale, double value) {
  return scale.start + (value - scale.low) / (scale.high - scale.low) * (scale.end - scale.start);
}

/* Opens the <svg>, with room for `label_lines` of text below. The caller sets the ranges of the scales. */
Frame frame_begin(FILE *file, double width, double height, int32_t label_lines, const char *description);
void frame_end(const Frame *frame);
/* Widens the range to round numbers, makes it the y scale, and draws its lines. */
void frame_value_axis(Frame *frame, double low, double high, bool is_rate);
/* Labels round numbers along x, from `least` up. */
void frame_number_axis(const Frame *frame, bool whole, double least);
/* Widens the left margin for the labels of frame_sweep_down. */
void frame_make_room(Frame *frame, const Sweep *down);
/* Labels as many of a sweep's values as fit, and names it. The scale must be in positions. */
void frame_sweep_across(const Frame *frame, const Sweep *sweep);
void frame_sweep_down(const Frame *frame, const Sweep *sweep);
void frame_text(const Frame *frame, const char *classes, double x, double y, const char *text);
void frame_line(const Frame *frame, const char *classes, double x, double y, double end_x, double end_y);
/* Under the x axis. */
void frame_label(const Frame *frame, double value, const char *text);

#endif
