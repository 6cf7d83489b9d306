const { recommended } = require("@eslint/js").configs;

module.exports = [
  recommended,
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script", globals: { document: "readonly", setTimeout: "readonly" } },
  },
];
