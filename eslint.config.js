import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "fuzz/target", "web/dist", ".venv"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  // These are written into the pages that Gordian makes.
  { files: ["src/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  // The modules of a book are joined into one script, without their `import` lines and `export` words.
  { files: ["src/render/book/*.js"], languageOptions: { sourceType: "module" } },
  { files: ["web/*.js", "tests/pzpr/*.js"], languageOptions: { globals: globals.node } },
  { files: ["web/src/**/*.js"], languageOptions: { globals: { ...globals.browser, STARTERS: "readonly" } } },
  { files: ["web/tests/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
