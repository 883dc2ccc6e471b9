# The playground: a variant of the JavaScript package and the page that uses it, bundled into a static site.
PLAYGROUND = $(ROOT)/src/playground
SITE = ../playground
PAGE_TOOLS = $(TOOLCHAINS)/playground

ifneq ($(filter playground %-playground, $(MAKECMDGOALS)),)
override PACKAGE = playground/skirmish
EXTRA_SOURCES = src/playground/exports.c
LEFT_OUT = src/native_prelude.c
EXTRA_EXPORTS = language_service_new language_service_receive language_service_settle playground_encounters playground_game
endif

$(PAGE_TOOLS)/installed: $(PLAYGROUND)/package.json
	echo "Installing CodeMirror, fflate and esbuild from npm into $(@D)"
	rm -rf $(@D) && mkdir -p $(@D) && cp $< $(@D)
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix $(@D)
	touch $@

# All but the WebAssembly takes a moment, so it is made afresh each time.
.PHONY: playground playground-sources check-playground lint-playground bench-playground
playground-sources: playground/skirmish/command.js playground/skirmish/index.js $(PAGE_TOOLS)/installed
	rm -rf playground/src playground/node_modules
	cp -R $(addprefix $(PLAYGROUND)/, src package.json tsconfig.json) playground && chmod -R u+w playground
	ln -s $(PAGE_TOOLS)/node_modules playground/node_modules

playground: playground-sources
	mkdir -p $(SITE)
	playground/node_modules/.bin/esbuild playground/src/page.ts playground/src/worker.ts --outdir=$(SITE) \
	  --bundle --minify --format=esm --target=es2022 --log-level=warning
	cat $(ROOT)/src/report/assets/page.css $(PLAYGROUND)/playground.css >$(SITE)/playground.css
	cp -f $(PLAYGROUND)/index.html playground/skirmish/command.wasm $(SITE)
	$(PYTHON) -B $(PLAYGROUND)/examples.py $(ROOT)/examples >$(SITE)/examples.json
	(cd $(PAGE_TOOLS)/node_modules && tail -n +1 $$(ls */LICENSE @*/*/LICENSE) && cd $(SOURCES) && \
	  tail -n +1 utf8proc/LICENSE.md jansson/LICENSE libcsv/COPYING.LESSER gmp/COPYING.LESSERv3) >$(SITE)/licences.txt

check-playground: playground
	SKIRMISH_SITE=$(abspath $(SITE)) $(run_python) $(ROOT)/tests/run.py --folder $(ROOT)/tests/playground $(ONLY)

bench-playground: playground
	SKIRMISH_SITE=$(abspath $(SITE)) $(run_python) $(ROOT)/tests/playground/bench.py

lint-playground: playground-sources
	$(NODE_TOOLS)/.bin/tsc --project playground
	cd playground && $(NODE_TOOLS)/.bin/eslint --config ../typescript/eslint.config.mjs --max-warnings 0 src
