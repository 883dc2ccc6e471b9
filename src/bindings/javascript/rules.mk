# The npm package: runtime.wasm is what a game needs, and command.wasm the whole command.
#
# To make a variant with more in it, name another PACKAGE folder and give any of these:
#   EXTRA_SOURCES  more C files for command.wasm, relative to the source tree
#   EXTRA_EXPORTS  C functions to export from it, which are then on what `start()` returns, each with `_` in front
#   LEFT_OUT       C files of the command that those replace
PACKAGE = javascript
# Empty for engines that lack SIMD.
WASM_FEATURES = -msimd128

# The folder that holds emcc.
ifeq ($(origin EMSCRIPTEN), undefined)
emscripten = $(TOOLCHAINS)/emscripten/installed
EMSCRIPTEN = $(TOOLCHAINS)/emscripten/bin
export EM_BINARYEN_ROOT = $(TOOLCHAINS)/emscripten/binaryen
endif
EMCC = $(EMSCRIPTEN)/emcc -Wno-version-check
NODE_TOOLS = $(TOOLCHAINS)/typescript/node_modules

# Only what a battle spends its time in is worth its size.
is_one_of = $(filter $(addprefix wasm/src/,$1),$@)
optimisation = $(if $(call is_one_of,vm/quick/quick.o world/% analysis/sampling/%),-O2, \
  $(if $(call is_one_of,bytecode/% host/% analysis/forecast/% cli/%),-Oz,-Os))
# Given -mtail-call and left to choose tail calls for itself, Clang 21 miscompiles src/codegen.
wasm_flags = $(optimisation) $(WASM_FEATURES) -fno-optimize-sibling-calls -ffp-contract=off -I$(ROOT)/src
wasm_link_flags = -O2 -sALLOW_MEMORY_GROWTH

.PHONY: javascript javascript-package
javascript: skirmish-$(VERSION).tgz
javascript-package: $(addprefix $(PACKAGE)/, runtime.wasm command.js index.js package.json README.md example.mjs)

skirmish-$(VERSION).tgz: javascript-package
	npm pack --silent ./$(PACKAGE) >/dev/null

# ---- WebAssembly ----

# The first link builds Emscripten's own libraries, which two must not do at once. Then files go straight to its Clang,
# since emcc takes longer to start than most of them take to compile.
wasm/cc: $(emscripten)
	mkdir -p wasm
	echo 'int main(void) { return 0; }' >wasm/empty.c
	$(EMCC) $(wasm_link_flags) -sSUPPORT_LONGJMP=wasm wasm/empty.c -o wasm/empty.js 2>$@.log || { cat $@.log; exit 1; }
	echo "exec \$$EM_COMPILER_WRAPPER $$($(EMSCRIPTEN)/em-config LLVM_ROOT)/clang" \
	  "$$(EM_COMPILER_WRAPPER= $(EMCC) --cflags -sSUPPORT_LONGJMP=wasm)" '"$$@"' >$@

objects_of = $(patsubst %.c, wasm/%.o, $(sort $(filter %.c, $1)))
callbacks = src/bindings/javascript/callbacks.c
runtime_objects = $(call objects_of, $(RUNTIME_SOURCES) $(EXPLORER_SOURCES) $(callbacks) \
  src/bindings/javascript/formatting.c)

wasm/runtime.wasm: $(runtime_objects) $(generator)
	$(GENERATE)/exports.py $(game_headers) >$@.exports
	sed -n 's/.* \([a-z_]*_address\)(void);/_\1/p' $(ROOT)/$(callbacks) >>$@.exports
	$(EMCC) $(wasm_link_flags) $(runtime_objects) -o $@ --no-entry -sSTANDALONE_WASM -sMALLOC=emmalloc -sSUPPORT_LONGJMP=wasm \
	  -sINITIAL_HEAP=1MB -sEXPORTED_FUNCTIONS=@$@.exports -sERROR_ON_UNDEFINED_SYMBOLS=0 -Wno-js-compiler -Wl,--wrap=vsnprintf

$(PACKAGE)/runtime.wasm: wasm/runtime.wasm
	mkdir -p $(@D) && cp $< $@

command_objects = $(call objects_of, $(RUNTIME_SOURCES) $(EXPLORER_SOURCES) $(EXTRA_SOURCES) \
  $(filter-out $(LEFT_OUT), $(COMMAND_SOURCES))) $(libraries:%=wasm/libraries/%.o)
compile_wasm = sh wasm/cc $(wasm_flags) -std=gnu11 -D_GNU_SOURCE -DSK_NO_LIBEDIT -I.. \
  $(library_flags) -Werror=implicit-function-declaration -MMD -MP -c $< -o $@
$(command_objects) $(runtime_objects): $(BINDINGS)/javascript/rules.mk
-include $(sort $(command_objects:.o=.d) $(runtime_objects:.o=.d))

wasm/%.o: $(ROOT)/%.c | wasm/cc $(SOURCES)/installed
	mkdir -p $(@D) && $(compile_wasm)
wasm/%.o: ../%.c | wasm/cc $(SOURCES)/installed
	mkdir -p $(@D) && $(compile_wasm)
wasm/libraries/%.o: | wasm/cc $(SOURCES)/installed
	mkdir -p $(@D) && sh wasm/cc $(library_build_flags) -c $(SOURCES)/$*.c -o $@

# With no `node` among its environments it cannot reach a real file, and machine.ts hands it its WebAssembly.
$(PACKAGE)/command.js: $(command_objects) $(generator)
	mkdir -p $(@D)
	{ $(GENERATE)/exports.py $(ROOT)/src/skirmish-compiler.h && printf '_%s\n' main $(EXTRA_EXPORTS); } >wasm/$(notdir $(PACKAGE)).exports
	$(EMCC) $(wasm_link_flags) $(command_objects) -o $@ -sSUPPORT_LONGJMP=wasm -sSTACK_SIZE=8MB -sINITIAL_HEAP=4MB \
	  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sINVOKE_RUN=0 -sFORCE_FILESYSTEM \
	  -sEXPORTED_FUNCTIONS=@wasm/$(notdir $(PACKAGE)).exports \
	  -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,callMain,ccall,UTF8ToString

# ---- TypeScript, which is compiled in a copy that also holds what is generated ----

typescript_files = $(wildcard $(addprefix $(BINDINGS)/javascript/, src/*.ts *.json *.mjs))

typescript/src/header.ts: $(typescript_files) $(game_headers) $(ROOT)/src/skirmish-compiler.h $(generator) \
    $(TOOLCHAINS)/typescript/installed
	rm -rf typescript && cp -R $(BINDINGS)/javascript typescript && chmod -R u+w typescript
	ln -s $(NODE_TOOLS) typescript/node_modules
	$(GENERATE)/typescript.py $(filter %.h,$^) >$@

$(PACKAGE)/index.js: typescript/src/header.ts
	$(NODE_TOOLS)/.bin/tsc --project typescript --outDir $(@D)
	cp typescript/src/command.d.ts $(@D)

$(PACKAGE)/package.json: $(BINDINGS)/javascript/package.json
	mkdir -p $(@D) && sed 's/@VERSION@/$(VERSION)/' $< >$@
$(PACKAGE)/README.md: $(ROOT)/docs/javascript.md
	mkdir -p $(@D) && cp $< $@
$(PACKAGE)/example.mjs: $(BINDINGS)/javascript/example/example.mjs
	mkdir -p $(@D) && cp $< $@
