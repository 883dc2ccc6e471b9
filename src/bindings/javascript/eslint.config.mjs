import typescript from "typescript-eslint";

export default typescript.config({ ignores: ["src/header.ts"] }, typescript.configs.strictTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
});
