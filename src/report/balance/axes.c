/* Draws the frames of charts. */
#include "report/balance/axes.h"

#include "report/formats/markup.h"
#include "report/formats/numbers.h"
#include "report/formats/terminal.h"

#include <math.h>

enum { LEFT = 64, RIGHT = 18, TOP = 22, LINE = 22, CHARACTER = 8, VALUE_LINES = 4, MOST_TICKS = 12 };

Frame frame_begin(FILE *file, double width, double height, int32_t label_lines, const char *description) {
  fprintf(file, "<svg viewBox=\"0 0 %.0f %.0f\" role=\"img\"", width, height);
  MARKUP(file, " aria-label=\"$\">\n", description);
  return (Frame){file, {0, 1, LEFT, width - RIGHT}, {0, 1, height - LINE * label_lines - 4, TOP}};
}

void frame_end(const Frame *frame) { fputs("</svg>\n", frame->file); }

void frame_text(const Frame *frame, const char *classes, double x, double y, const char *text) {
  fprintf(frame->file, "<text x=\"%.1f\" y=\"%.1f\"", x, y);
  MARKUP(frame->file, " class=\"$\">$</text>\n", classes, text);
}

void frame_line(const Frame *frame, const char *classes, double x, double y, double end_x, double end_y) {
  fprintf(frame->file, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", classes, x, y, end_x, end_y);
}

void frame_label(const Frame *frame, double value, const char *text) {
  frame_text(frame, "middle", pixel(frame->x, value), frame->y.start + LINE * 0.7, text);
}

static Phrase tick_text(double value, const char *unit) {
  if (fabs(value) >= 1000 && fabs(value) < 1e7) return number_text(value);
  Phrase phrase;
  snprintf(phrase.text, sizeof phrase.text, "%.*g%s", fabs(value) < 1000 ? 6 : 3, value + 0.0, unit);
  return phrase;
}

void frame_value_axis(Frame *frame, double low, double high, bool is_rate) {
  double least_span = fmax(fabs(high) * 1e-6, 1e-12);
  if (high - low < least_span) high = low + fmax(fabs(low), 1);
  double step = is_rate && high - low > 0.8 ? 0.25 : round_step((high - low) / VALUE_LINES);
  double first = floor(low / step + 1e-9), count = fmax(1, ceil(high / step - 1e-9) - first);
  frame->y.low = first * step;
  frame->y.high = (first + count) * step;
  for (int32_t i = 0; i <= count; i++) {
    double value = (first + i) * step, y = pixel(frame->y, value);
    frame_line(frame, "rule", frame->x.start, y, frame->x.end, y);
    frame_text(frame, "end", frame->x.start - 8, y, tick_text(is_rate ? 100 * value : value, is_rate ? "%" : "").text);
  }
}

void frame_number_axis(const Frame *frame, bool whole, double least) {
  double widest =
      fmax(text_width(number_text(round(frame->x.low)).text), text_width(number_text(round(frame->x.high)).text));
  double room = (frame->x.end - frame->x.start) / (CHARACTER * (widest + (whole ? 2 : 5)));
  double step = round_step(fmax((frame->x.high - frame->x.low) / fmin(room, MOST_TICKS), whole ? 1 : 0));
  double first = ceil(fmax(frame->x.low, least) / step);
  for (int32_t i = 0; i <= MOST_TICKS && (first + i) * step <= frame->x.high; i++)
    frame_label(frame, (first + i) * step, tick_text((first + i) * step, "").text);
}

/* Every how many of a sweep's values a label of `size` pixels fits. */
static int32_t label_stride(Scale scale, double size) {
  return (int32_t)round_step(fmax(1, size / fabs(pixel(scale, 1) - pixel(scale, 0))));
}

static double widest_label(const Sweep *sweep) {
  char label[SWEEP_LABEL_SIZE];
  double widest = 1;
  for (int32_t i = 0; i < sweep->count; i++) widest = fmax(widest, text_width(sweep_label(sweep, i, label)));
  return widest;
}

void frame_make_room(Frame *frame, const Sweep *down) {
  frame->x.start = fmin(fmax(LEFT, CHARACTER * (widest_label(down) + 1)), frame->x.end / 2);
}

void frame_sweep_across(const Frame *frame, const Sweep *sweep) {
  char label[SWEEP_LABEL_SIZE];
  double widest = widest_label(sweep);
  for (int32_t i = 0; i < sweep->count; i += label_stride(frame->x, CHARACTER * (widest + 2)))
    frame_label(frame, i, sweep_label(sweep, i, label));
  frame_text(frame, "middle name", (frame->x.start + frame->x.end) / 2, frame->y.start + LINE * 1.7, sweep->name);
}

void frame_sweep_down(const Frame *frame, const Sweep *sweep) {
  char label[SWEEP_LABEL_SIZE];
  for (int32_t i = 0; i < sweep->count; i += label_stride(frame->y, LINE))
    frame_text(frame, "end", frame->x.start - 8, pixel(frame->y, i), sweep_label(sweep, i, label));
  frame_text(frame, "name", 0, frame->y.end - LINE * 0.6, sweep->name);
}
