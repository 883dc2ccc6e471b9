/* Code that makes text for a listener: lines for `say`, failed expectations, and the traces of `--explain`. */
#include "codegen/coder.h"

#include <string.h>

const char *source_of(const Coder *coder, const Node *node) {
  return is_tracing(coder) ? span_text(coder->stage->session, node->span) : "";
}

static void add_string(Coder *coder, const char *text) {
  if (*text && !coder->function->is_dead) EMIT(TEXT, .k = stage_string(coder->stage, text));
}

void add_listed(Coder *coder, Value member, Value has_any) {
  const Label is_first = LABEL();
  jump_if_some(coder, has_any, false, is_first);
  add_string(coder, ", ");
  PLACE(is_first);
  EMIT(TEXT_VALUE, .a = in_register(coder, member), .b = (int32_t)public_type(member.type));
  copy_value(coder, has_any, bool_value(true));
}

static void add_members(Coder *coder, Value set) {
  const Value has_any = register_value(duplicate(coder, bool_value(false)).base, 0, 1);
  const Label end = LABEL();
  const Each each = each_begin(coder, set, NO_LABEL);
  add_listed(coder, each.member, has_any);
  each_end(coder, &each);
  jump_if_some(coder, has_any, true, end);
  add_string(coder, "nothing");
  PLACE(end);
}

static void add_value(Coder *coder, Value value) {
  if (value.type == TYPE_NUMBER) {
    value = as_pair(coder, value);
    EMIT(TEXT_NUMBER, .a = value.base, .b = value.bottom);
  } else if (value.type == TYPE_BOOL) {
    const Label no = LABEL();
    const Label end = LABEL();
    jump_if(coder, value, COMPARE_LESS, whole_value(1), no);
    add_string(coder, "true");
    JUMP(end);
    PLACE(no);
    add_string(coder, "false");
    PLACE(end);
  } else if (value.type == TYPE_UNIT || value.type == TYPE_UNITS) {
    EMIT(TEXT_UNITS, .a = in_register(coder, as_type(coder, value, TYPE_UNITS)));
  } else if (is_set_type(value.type)) {
    add_members(coder, value);
  } else {
    EMIT(TEXT_VALUE, .a = in_register(coder, value), .b = (int32_t)public_type(value.type));
  }
}

static void add_list(Coder *coder, const char *format, va_list arguments) {
  Arena *arena = coder->function->arena;
  const char *pending = "";
  for (const char *mark; (mark = strchr(format, '$')); format = mark + 2) {
    pending = arena_format(arena, "%s%.*s%s", pending, (int)(mark - format), format,
                           mark[1] == 's' ? va_arg(arguments, const char *) : "");
    if (mark[1] == 's') continue;
    add_string(coder, pending);
    add_value(coder, va_arg(arguments, Value));
    pending = "";
  }
  add_string(coder, arena_format(arena, "%s%s", pending, format));
}

void add_text(Coder *coder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_list(coder, format, arguments);
  va_end(arguments);
}

bool is_tracing(const Coder *coder) { return coder->stage->options.explains && coder->silence == 0; }

void trace(Coder *coder, sk_event_kind kind, const char *format, ...) {
  if (!is_tracing(coder)) return;
  va_list arguments;
  va_start(arguments, format);
  add_list(coder, format, arguments);
  va_end(arguments);
  EMIT(TEXT_END, .a = (int32_t)kind);
}

void trace_close(Coder *coder, bool succeeded) {
  add_string(coder, succeeded ? "succeeds" : "fails");
  EMIT(TEXT_END, .a = SK_EVENT_TRACE_CLOSE, .b = succeeded);
}

void report(Coder *coder, sk_event_kind kind, Value unit, Value other, const char *name, Value value) {
  const Register first = in_register(coder, unit);
  const Register second = in_register(coder, other);
  EMIT(REPORT, .a = first, .b = second, .c = in_register(coder, value), .d = (int32_t)kind,
       .k = stage_string(coder->stage, name));
}

void report_detail(Coder *coder, sk_event_kind kind, Value unit, Value other, const char *name, Value value) {
  if (!coder->stage->sealed) report(coder, kind, unit, other, name, value);
}
