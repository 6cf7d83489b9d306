const { recommended } = require("@eslint/js").configs;
const { browser } = require("globals");

module.exports = [
  recommended,
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script", globals: browser },
  },
];
