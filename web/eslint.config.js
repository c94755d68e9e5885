import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const urqlsQuery = { name: 'urql', importNames: ['useQuery'], message: 'Use api/useQuery, which outlasts a bad network.' };

export default defineConfig(
  { ignores: ['**/dist/', '**/*.generated.ts'] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ['web/*.js'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly' } },
  },
  {
    files: ['web/src/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  {
    files: ['web/src/{sale,playground,shared}/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '\\.\\./(admin|sale|playground)/', message: 'What two apps use belongs in shared/.' }] },
      ],
    },
  },
  {
    files: ['web/src/admin/**'],
    ignores: ['web/src/admin/api/useQuery.ts'],
    rules: { 'no-restricted-imports': ['error', { paths: [urqlsQuery] }] },
  },
  {
    files: ['web/src/admin/features/*/*'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          paths: [urqlsQuery],
          patterns: [{ regex: '^\\.\\./(?!\\.\\./)|/features/', message: 'Features share components, never each other.' }],
        },
      ],
    },
  },
);
