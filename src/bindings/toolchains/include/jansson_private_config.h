/* What Jansson's configure would find, in WebAssembly and on Windows. */
#define HAVE_ATOMIC_BUILTINS 1
#define HAVE_STDINT_H 1
#define HAVE_UNISTD_H 1
