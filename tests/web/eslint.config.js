// Run from the repository's root, as `make check-web` does.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  { files: ['tests/web/**'], languageOptions: { globals: globals.node } },
];
