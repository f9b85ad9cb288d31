import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "prefer-const": "error" } },
  { ignores: ["**/players/*"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["**/players/*"], languageOptions: { globals: globals.browser } },
];
