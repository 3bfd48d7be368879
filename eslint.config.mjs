import js from '@eslint/js';
import globals from 'globals';
import ts from 'typescript-eslint';

const FRONT_ENDS = ['vscode', 'panel', 'agents', 'cli'];
const ABOVE_TIERS = ['assembly', 'engine', 'triad', ...FRONT_ENDS];
const TIERS = ['hot', 'warm', 'cold', 'attention'];

/** Imports run one way. Each folder lists what it may not import at run time. */
const FORBIDDEN = {
  base: ['text', 'settings', ...TIERS, ...ABOVE_TIERS],
  text: ['settings', ...TIERS, ...ABOVE_TIERS],
  settings: [...TIERS, ...ABOVE_TIERS],
  attention: ['hot', 'warm', 'cold', ...ABOVE_TIERS],
  hot: ['warm', 'cold', ...ABOVE_TIERS],
  warm: ['hot', 'cold', ...ABOVE_TIERS],
  cold: ['hot', 'warm', ...ABOVE_TIERS],
  assembly: ['engine', 'triad', ...FRONT_ENDS],
  engine: FRONT_ENDS,
  agents: [...TIERS, 'assembly', 'engine', 'vscode', 'panel', 'cli'],
  cli: [...TIERS, 'assembly', 'engine', 'vscode', 'panel'],
  vscode: [...TIERS, 'assembly', 'engine', 'cli'],
  panel: [...TIERS, 'assembly', 'engine', 'triad', 'vscode', 'agents', 'cli'],
};

const layers = Object.entries(FORBIDDEN).map(([folder, forbidden]) => ({
  files: [`src/${folder}/**`],
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      {
        paths: folder === 'vscode' ? [] : [{ name: 'vscode', message: 'Only src/vscode imports vscode.' }],
        patterns: [
          {
            regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`,
            allowTypeImports: true,
            message: 'Imports run one way: see docs/architecture.md.',
          },
        ],
      },
    ],
  },
}));

export default ts.config(
  { ignores: ['dist', '.cache', '.vscode-test', '**/fixtures/'] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { 'no-control-regex': 'off' } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      // The facade is async throughout, so that it can cross a thread or a socket.
      '@typescript-eslint/require-await': 'off',
    },
  },
  layers,
);
