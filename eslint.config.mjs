import { join, relative, sep } from 'node:path';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const BASE = ['model', 'collections'];
const STORE_CONTRACT = ['store/store.js', 'store/naming.js', 'store/pattern.js'];
const STORE_BASE = [...BASE, ...STORE_CONTRACT, 'store/census.js', 'store/rows.js'];
const RUNNING = [...BASE, 'system', 'engine', 'store', 'semantics', 'io', 'report', 'embedded'];
const ON_A_CLUSTER = [
  ...BASE,
  'system',
  'store',
  'storm',
  'semantics',
  'io',
  ...['job', 'shared-run', 'feeder', 'outlets', 'patience'].map((name) => `cluster/${name}.js`),
];
const DEBUGGING = [...RUNNING, 'timeline', 'language', 'compiler'];

/**
 * For each folder of server/src, what it may import besides its own files. An inner folder's row replaces that of
 * the outer. docs/architecture.md gives the reasons.
 */
const MAY_IMPORT = {
  model: [],
  collections: [],
  system: ['model'],
  host: ['model', 'system'],
  language: ['model'],
  compiler: ['model', 'language'],
  picture: ['model'],
  lsp: ['model', 'language', 'compiler', 'picture', 'io/input/columns.js', 'io/input/names.js'],
  engine: ['collections', 'model/storm-topology.js', 'model/clock.js'],
  storm: ['model'],
  store: BASE,
  'store/memory': STORE_BASE,
  'store/codec': STORE_BASE,
  'store/durable': [...STORE_BASE, 'store/memory', 'store/codec'],
  'store/sqlite': [...STORE_BASE, 'store/codec', 'store/durable'],
  'store/postgres': [...STORE_BASE, 'store/codec', 'store/durable'],
  semantics: [...BASE, 'system/memory.js', ...STORE_CONTRACT],
  io: [...BASE, 'store', 'semantics'],
  report: [...BASE, 'system/memory.js', ...STORE_CONTRACT, 'semantics'],
  embedded: RUNNING,
  timeline: RUNNING.filter((folder) => folder !== 'engine'),
  verify: [...RUNNING.filter((folder) => folder !== 'engine'), 'timeline'],
  cluster: ON_A_CLUSTER,
  'cluster/worker': [...ON_A_CLUSTER, 'embedded'],
  'cluster/client': [...ON_A_CLUSTER, 'embedded'],
  'debug/execution': DEBUGGING,
  'debug/views': [...DEBUGGING, 'debug/execution'],
  'debug/protocol': [...DEBUGGING, 'debug/execution', 'debug/views'],
  cli: [...DEBUGGING, 'host', 'picture', 'lsp', 'storm', 'verify', 'cluster/client', 'debug/protocol'],
};

const KNOWS_LANGIUM = ['language', 'compiler', 'lsp'];
const KNOWS_NO_FILES = [
  'model',
  'collections',
  'engine',
  'compiler',
  'picture',
  'lsp',
  'semantics',
  'report',
  'embedded',
  'timeline',
];
const SOURCES = join(import.meta.dirname, 'server/src');

/** Goes by where an import leads, however it is spelt. */
const borders = {
  create(context) {
    const pathOf = (file) => relative(SOURCES, file).replaceAll(sep, '/');
    const isIn = (path, place) => path === place || path.startsWith(`${place}/`);
    const folder = Object.keys(MAY_IMPORT).findLast((name) => isIn(pathOf(context.filename), name));
    const problemWith = (specifier) => {
      if (!folder) return 'This folder has no row in MAY_IMPORT.';
      if (specifier === 'vscode') return 'The servers run without VS Code.';
      if (/^(langium|chevrotain)/.test(specifier) && !KNOWS_LANGIUM.includes(folder))
        return `${folder}/ knows nothing of Langium.`;
      if (/^node:(fs|child_process|net|http|vm)/.test(specifier) && KNOWS_NO_FILES.includes(folder))
        return `${folder}/ does no I/O of its own.`;
      if (!/^\..*\.js$/.test(specifier)) return undefined;
      const target = pathOf(join(context.filename, '..', specifier));
      const isOwn = Object.keys(MAY_IMPORT).findLast((name) => isIn(target, name)) === folder;
      if (isOwn || MAY_IMPORT[folder].some((place) => isIn(target, place))) return undefined;
      return `${folder}/ may import only: ${MAY_IMPORT[folder].join(', ') || 'itself'}.`;
    };
    const check = ({ source }) => {
      const message = typeof source?.value === 'string' && problemWith(source.value);
      if (message) context.report({ node: source, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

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
  {
    files: ['server/src/**/*.ts'],
    plugins: { klaim: { rules: { borders } } },
    rules: { 'klaim/borders': 'error' },
  },
  {
    files: ['server/src/**/*.ts'],
    ignores: ['server/src/store/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'Literal[value=/\\b(SELECT|INSERT|DELETE)\\b/], TemplateElement[value.raw=/\\b(SELECT|INSERT|DELETE)\\b/]',
          message: 'All SQL is in store/.',
        },
      ],
    },
  },
  {
    // A new kind of operation, request or expression has to be thought of at every switch on one.
    files: ['server/src/{model,picture,semantics,embedded,timeline,verify,cluster}/**/*.ts'],
    rules: { '@typescript-eslint/switch-exhaustiveness-check': 'error' },
  },
  {
    files: ['client/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex:
                '/server/(?!src/(model/((timeline-|test-)?protocol|run-name)|picture/timeline/[\\w-]+)\\.js$)',
              message: 'The client knows only the protocol, how a run is named, and how to draw a timeline.',
            },
          ],
        },
      ],
    },
  },
);
