// For the plain JavaScript. The TypeScript is linted where it is built, with src/bindings/javascript/eslint.config.mjs.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { files: ["src/report/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { ignores: ["src/report/**"], languageOptions: { globals: globals.node } },
];
