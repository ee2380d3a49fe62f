// Bundles the command and the extension into dist/. With --sourcemap, a debugger can follow the sources.
import './generate.mjs';
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build } from 'esbuild';
import { thirdPartyNotices } from './notices.mjs';

const shared = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20.19',
  logLevel: 'warning',
  metafile: true,
  // The builds that these packages offer first find their parts at run time, which fails in a bundle.
  alias: {
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
    tinyglobby: './node_modules/tinyglobby/dist/index.cjs',
  },
  sourcemap: process.argv.includes('--sourcemap'),
};

// SQLite's binding looks for its native builds one folder above itself, so it gets a bundle of its own.
const SQLITE = '@photostructure/sqlite';
const sqliteBeside = {
  name: 'sqlite beside the command',
  setup: ({ onResolve }) =>
    onResolve({ filter: new RegExp(`^${SQLITE}$`) }, () => ({
      path: './sqlite/lib/index.cjs',
      external: true,
    })),
};
cpSync(`node_modules/${SQLITE}/prebuilds`, 'dist/sqlite/prebuilds', {
  recursive: true,
  // Overwriting a library would crash a run that has it loaded.
  filter: (from, to) =>
    !from.endsWith('.node') || !existsSync(to) || !readFileSync(from).equals(readFileSync(to)),
});

/** The command loads a module that is named here from the bundle of that name beside it. */
const beside = (...modules) => ({
  name: 'bundles beside the command',
  setup: ({ onResolve }) =>
    onResolve({ filter: new RegExp(`/(${modules.join('|')})\\.js$`) }, ({ path }) => ({
      path: `./${basename(path, '.js')}.cjs`,
      external: true,
    })),
});

// Node warns of `new Buffer` in code that lies outside node_modules, as a bundle does.
const quietThrift = {
  name: 'Thrift without deprecated calls',
  setup: ({ onLoad }) =>
    onLoad({ filter: /node_modules.(thrift|node-int64)\b.*\.js$/ }, ({ path }) => ({
      contents: `${readFileSync(path, 'utf8').replaceAll('new Buffer(', 'newBuffer(')}
        function newBuffer(from, encoding) {
          return typeof from === 'number' ? Buffer.alloc(from) : Buffer.from(from, encoding);
        }`,
    })),
};

// Only the client's connection and a few requests are used. The rest would compile its schemas at every start.
const leanKafka = {
  name: 'Kafka without its unused parts',
  setup({ onResolve, onLoad }) {
    const folder = resolve('node_modules/@platformatic/kafka/dist');
    onResolve({ filter: /^\./ }, ({ path, resolveDir }) =>
      resolveDir.startsWith(folder) ? { path: resolve(resolveDir, path), sideEffects: false } : undefined,
    );
    onResolve({ filter: /^ajv\// }, ({ resolveDir }) =>
      resolveDir === folder ? { path: 'ajv', namespace: 'unused' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'export class Ajv2020 { addKeyword() {} }',
    }));
  },
};
const kafka = await build({
  ...shared,
  entryPoints: ['server/src/io/kafka/wire/kafka-broker.ts'],
  outfile: 'dist/kafka-broker.cjs',
  define: { 'import.meta.url': '__filename' },
  plugins: [leanKafka],
});
// From the sources, a module that is loaded late would keep all the parts of the client.
const kafkaInside = {
  name: "Kafka's finished bundle",
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/kafka-broker\.js$/ }, () => ({ path: resolve('dist/kafka-broker.cjs') })),
};

const bundles = await Promise.all([
  kafka,
  build({
    ...shared,
    entryPoints: ['server/src/host/main.ts'],
    outfile: 'dist/klaim.cjs',
    banner: { js: '#!/usr/bin/env node' },
  }),
  // What klaim.cjs runs in a thread.
  build({
    ...shared,
    entryPoints: ['server/src/cli/main.ts'],
    outfile: 'dist/commands.cjs',
    // Only a submit with service modules needs the tracer, so no other command has to read it.
    plugins: [sqliteBeside, beside('module-graph', 'import-module', 'kafka-broker'), quietThrift],
    supported: { 'dynamic-import': false },
    // It is a function for host/load-commands.ts to call, and is read at every start.
    banner: { js: '(function (require, __dirname) {' },
    footer: { js: '})' },
    minifyWhitespace: !shared.sourcemap,
    legalComments: 'none',
  }),
  build({
    ...shared,
    entryPoints: ['server/src/io/services/import-module.ts'],
    outfile: 'dist/import-module.cjs',
  }),
  // What a Storm worker runs. It needs neither the parser nor the editor's features.
  build({
    ...shared,
    entryPoints: ['server/src/cluster/worker/task.ts'],
    outfile: 'dist/task.cjs',
    plugins: [quietThrift, kafkaInside],
  }),
  build({
    ...shared,
    entryPoints: ['server/src/storm/module-graph.ts'],
    outfile: 'dist/module-graph.cjs',
    // The tracer asks node-pre-gyp where a native module lies. These belong to its publishing commands.
    external: ['aws-sdk', 'mock-aws-s3', 'nock'],
    loader: { '.html': 'empty' },
  }),
  build({
    ...shared,
    entryPoints: [`node_modules/${SQLITE}/dist/index.cjs`],
    outfile: 'dist/sqlite/lib/index.cjs',
  }),
  build({
    ...shared,
    entryPoints: ['server/src/lsp/drawing/worker.ts'],
    outfile: 'dist/drawing-worker.cjs',
  }),
  build({
    ...shared,
    platform: 'browser',
    format: 'iife',
    target: 'es2023',
    entryPoints: ['client/webview/topology-view.ts', 'client/webview/topology-view.css'],
    outdir: 'dist',
  }),
  build({
    ...shared,
    entryPoints: ['client/src/extension.ts'],
    outfile: 'dist/extension.cjs',
    external: ['vscode'],
  }),
]);
chmodSync('dist/klaim.cjs', 0o755);
writeFileSync('dist/commands.cache', '');
// Each adds the functions that it needs to the cache.
for (const command of [
  'run examples/city-means.klaim --input examples/data/readings.csv',
  'verify examples/peterson.klaim',
]) {
  execFileSync(process.execPath, ['dist/klaim.cjs', ...command.split(' ')], {
    env: { ...process.env, NODE_OPTIONS: '', KLAIM_WRITE_CODE_CACHE: '1' },
  });
}
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(bundles.map(({ metafile }) => metafile)));
