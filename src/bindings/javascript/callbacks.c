/* C can call only what is in WebAssembly's table. Taking the address of an import from JavaScript puts it there. */
#include "skirmish.h"

void on_event(void *context, sk_battle *battle, const sk_event *event);
bool on_host_func(void *context, sk_battle *battle, const sk_value *arguments, int32_t count, sk_value *result);

sk_listener listener_address(void);
sk_listener listener_address(void) { return on_event; }

sk_host_func host_func_address(void);
sk_host_func host_func_address(void) { return on_host_func; }
