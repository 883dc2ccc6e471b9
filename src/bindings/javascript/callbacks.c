/* C can call only what is in WebAssembly's table. Taking the address of an import from JavaScript puts it there. */
#include "skirmish.h"

void on_event(void *context, sk_battle *battle, const sk_event *event);

sk_listener listener_address(void);
sk_listener listener_address(void) { return on_event; }
