// For the scripts of the HTML report. It is here because ESLint is; run it from the repository's top.

import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({
  files: ["**/*.js", "**/*.ts"],
  extends: [typescript.configs.strictTypeChecked],
  languageOptions: {
    sourceType: "script",
    parserOptions: { project: "lib/Report/html/tsconfig.json", tsconfigRootDir: process.cwd() },
  },
  rules: {
    eqeqeq: "error",
    "no-var": "error",
    "prefer-const": "error",
    "no-restricted-properties": [
      "error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
        property,
        message: "Source text must stay text; use html() of dom.js.",
      })),
    ],
  },
});
