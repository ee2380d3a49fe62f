import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** For each folder of server/src, the others that it may import. docs/architecture.md gives the reasons. */
const MAY_IMPORT = {
  model: [],
  collections: [],
  language: ['model'],
  compiler: ['model', 'language'],
  picture: ['model'],
  lsp: ['model', 'language', 'compiler', 'picture'],
  engine: ['collections', 'model/storm-topology.js'],
  store: ['model', 'collections'],
  storm: ['model'],
  runtime: ['model', 'collections', 'engine', 'store'],
  debug: ['model', 'collections', 'language', 'compiler', 'engine', 'store', 'runtime'],
  verify: ['model', 'collections', 'store', 'runtime'],
  cluster: ['model', 'collections', 'engine', 'store', 'storm', 'runtime'],
  host: ['model', 'runtime/(memory|module-output).js'],
  cli: [
    'host',
    'verify',
    'cluster',
    'storm',
    'model',
    'collections',
    'language',
    'compiler',
    'picture',
    'lsp',
    'engine',
    'store',
    'runtime',
    'debug',
  ],
};

const KNOWS_LANGIUM = ['language', 'compiler', 'lsp'];
const KNOWS_NO_FILES = ['model', 'collections', 'engine', 'compiler', 'picture', 'lsp'];

function border(folder, allowed) {
  const others = Object.keys(MAY_IMPORT).filter((other) => other !== folder);
  const patterns = [
    {
      regex: `^(\\.\\./)+(?!(${[...allowed, folder].join('|')})(/|$))(${others.join('|')})/`,
      message: `${folder}/ may import only: ${allowed.join(', ') || 'itself'}.`,
    },
    { regex: '^vscode$|/client/', message: 'The servers run without VS Code.' },
  ];
  if (!KNOWS_LANGIUM.includes(folder))
    patterns.push({ regex: '^(langium|chevrotain)', message: `${folder}/ knows nothing of Langium.` });
  if (KNOWS_NO_FILES.includes(folder))
    patterns.push({
      regex: '^node:(fs|child_process|net|http|vm)',
      message: `${folder}/ does no I/O of its own.`,
    });
  return { files: [`server/src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['dist/', '.cache/', 'server/src/language/generated/', 'test/conformance/cases/'] },
  js.configs.recommended,
  { files: ['**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['**/*.mjs'],
    languageOptions: {
      globals: Object.fromEntries(
        ['process', 'console', 'performance', 'fetch', 'URL', 'Buffer', 'setTimeout'].map((name) => [
          name,
          'readonly',
        ]),
      ),
    },
  },
  {
    files: ['client/**/*.ts', 'server/src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: 'error',
      'max-lines': ['error', { max: 300, skipBlankLines: true, skipComments: true }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
  ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => border(folder, allowed)),
  {
    files: ['client/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            { regex: '/server/(?!src/model/protocol\\.js$)', message: 'The client knows only the protocol.' },
          ],
        },
      ],
    },
  },
);
