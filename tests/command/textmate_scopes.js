// node textmate_scopes.js GRAMMAR SCRIPT: prints, as JSON, the innermost scope of each character of each line.
const fs = require("fs");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

async function main(grammarPath, scriptPath) {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(grammarPath, "utf8"), grammarPath),
  });
  const grammar = await registry.loadGrammar("source.skirmish");
  let state = textmate.INITIAL;
  const lines = fs.readFileSync(scriptPath, "utf8").split("\n").map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.flatMap((token) => [...line.slice(token.startIndex, token.endIndex)].map(() => token.scopes.at(-1)));
  });
  console.log(JSON.stringify(lines));
}

main(...process.argv.slice(2));
