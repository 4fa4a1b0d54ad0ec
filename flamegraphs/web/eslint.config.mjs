import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const MARKUP_PROPERTIES = ["innerHTML", "outerHTML", "insertAdjacentHTML", "html"];
const MARKUP_MESSAGE = "Names from a recording must stay text: use createElement() or text().";

export default defineConfig(js.configs.recommended, {
  files: ["**/*.ts"],
  extends: [typescript.configs.strictTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/no-floating-promises": [
      "error",
      { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
    ],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    "sort-imports": ["error", { ignoreCase: true, ignoreDeclarationSort: true }],
    "no-restricted-properties": [
      "error",
      ...MARKUP_PROPERTIES.map((property) => ({ property, message: MARKUP_MESSAGE })),
    ],
  },
});
