/* The runtime prints no floating-point number, so its link sends vsnprintf here and leaves that code out. */
#include <stdarg.h>
#include <stddef.h>

int vsniprintf(char *text, size_t size, const char *format, va_list values);

int whole_vsnprintf(char *text, size_t size, const char *format, va_list values) __asm__("__wrap_vsnprintf");
int whole_vsnprintf(char *text, size_t size, const char *format, va_list values) {
  return vsniprintf(text, size, format, values);
}
