import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { UsageError } from '../../server/src/model/errors.js';
import { buildArchive, traceModules } from '../../server/src/storm/archive.js';
import { ROOT, scratch } from '../support/files.js';

const ESM = '{ "type": "module", "exports": "./index.js" }';

/** A file is its content, or `{ linkTo }` to a path in the same tree. */
function tree(files) {
  const root = realpathSync(scratch());
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    if (content.linkTo) symlinkSync(join(root, content.linkTo), join(root, name), 'junction');
    else writeFileSync(join(root, name), content);
  }
  return root;
}

/** Packs the module, deletes the original, and gives the default export of the unpacked copy. */
async function ship(files, entry, programFolder = dirname(entry)) {
  const root = tree(files);
  const traced = await traceModules([join(root, entry)], join(root, programFolder));
  rmSync(root, { recursive: true });
  const cwd = join(tree(unzipSync(await buildArchive(traced.files))), 'resources');
  const script = `import('./${traced.entries[0]}').then((module) => console.log(JSON.stringify(module.default)))`;
  const names = [...traced.files.keys()].sort();
  expect(names.join()).not.toContain(basename(root));
  return { names, value: JSON.parse(execFileSync(process.execPath, ['--eval', script], { cwd })) };
}

test('an archive holds text and bytes under resources/', async () => {
  const files = new Map([
    ['køen.txt', '😀'],
    ['a/b.bin', Uint8Array.of(0, 255)],
  ]);
  expect(unzipSync(await buildArchive(files))).toEqual({
    'resources/køen.txt': new TextEncoder().encode('😀'),
    'resources/a/b.bin': Uint8Array.of(0, 255),
  });
});

test('no modules need no files, and a missing one is named', async () => {
  expect(await traceModules([], ROOT)).toEqual({ files: new Map(), entries: [] });
  await expect(traceModules([join(tree({}), 'gone.mjs')], ROOT)).rejects.toThrow(UsageError);
});

test('a module travels with files above it, its data, its packages and its type', async () => {
  const { names, value } = await ship(
    {
      'package.json': '{ "type": "module" }',
      'lib/one.js': 'export default 1;',
      'jobs/two.txt': '2',
      'jobs/service.js': `
        import { readFileSync } from 'node:fs';
        import one from '../lib/one.js';
        import three from '@scope/three';
        export default [one, readFileSync(new URL('./two.txt', import.meta.url), 'utf8'), three('en')];`,
      'jobs/unused.js': '',
      'node_modules/@scope/three/package.json': '{ "main": "main.js" }',
      'node_modules/@scope/three/main.js': "module.exports = (name) => require('./words/' + name + '.js');",
      'node_modules/@scope/three/words/en.js': "module.exports = 'three';",
    },
    'jobs/service.js',
  );
  expect(value).toEqual([1, '2', 'three']);
  expect(names).toEqual([
    'node_modules/@scope/three/main.js',
    'node_modules/@scope/three/package.json',
    'node_modules/@scope/three/words/en.js',
    'project/jobs/service.js',
    'project/jobs/two.txt',
    'project/lib/one.js',
    'project/package.json',
  ]);
});

test('secrets stay behind, even those that the module reads', async () => {
  const elsewhere = join(tree({ 'token.txt': 'secret' }), 'token.txt');
  const { names } = await ship(
    {
      ...Object.fromEntries(['.env', '.pgpass', '.ssh/id_rsa', 'key.pem'].map((name) => [name, 'secret'])),
      'service.cjs': `
        const { readFileSync } = require('node:fs');
        const { join } = require('node:path');
        exports.read = (name) => [
          readFileSync(join(__dirname, name)),
          readFileSync(join(__dirname, '.env')),
          readFileSync(join(__dirname, '.ssh/id_rsa')),
          readFileSync(join(process.cwd(), 'key.pem')),
          readFileSync(${JSON.stringify(elsewhere)}),
        ];`,
    },
    'service.cjs',
  );
  expect(names).toEqual(['project/service.cjs']);
});

const reading = (...paths) =>
  `const { readFileSync } = require('node:fs'); exports.read = () => [${paths.map((path) => `readFileSync(${path})`)}];`;

test('nothing is read from outside the project, however its path is written', async () => {
  const elsewhere = JSON.stringify(tree({ 'a.pem': 'secret', id_rsa: 'secret', 'keys.js': 'secret' }));
  const { names } = await ship(
    {
      'beside.pem': 'secret',
      'app/data/words.txt': 'words',
      'app/link.pem': { linkTo: 'beside.pem' },
      'app/lib/service.cjs': reading(
        ...['a.pem', 'id_rsa', 'keys.js'].map((name) => `${elsewhere} + '/${name}'`),
        ...['../../beside.pem', '../link.pem', '../data/words.txt'].map((path) => `__dirname + '/${path}'`),
      ),
    },
    'app/lib/service.cjs',
    'app',
  );
  expect(names).toEqual(['project/data/words.txt', 'project/lib/service.cjs']);
});

test("a module's package is part of the project, unless that would be the home folder", async () => {
  const root = tree({ 'package.json': '{}', 'a.txt': '', 'jobs/s.cjs': reading("__dirname + '/../a.txt'") });
  const names = async () => [
    ...(await traceModules([join(root, 'jobs/s.cjs')], join(root, 'jobs'))).files.keys(),
  ];
  expect(await names()).toContain('project/a.txt');
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, root);
  expect(await names()).not.toContain('project/a.txt');
});

test('a file of the project that is named in full stays behind, also with the backslashes of Windows', async () => {
  const root = tree({ 'keys\\a.pem': 'secret' });
  writeFileSync(join(root, 's.cjs'), reading(JSON.stringify(join(root, 'keys\\a.pem'))));
  expect([...(await traceModules([join(root, 's.cjs')], root)).files.keys()]).toEqual(['project/s.cjs']);
});

test("pnpm's links are resolved, with two versions of one package and one instance of each", async () => {
  const store = (id, name) => `node_modules/.pnpm/${id}/node_modules/${name}`;
  const stored = (id, name, code) => ({
    [`${store(id, name)}/package.json`]: ESM,
    [`${store(id, name)}/index.js`]: code,
  });
  const { value } = await ship(
    {
      ...stored('a@1', 'a', "export { default } from 'c';"),
      ...stored('b@1', 'b', "import 'a'; export { default } from 'c';"),
      ...stored('c@1', 'c', 'export default { version: 1 };'),
      ...stored('c@2', 'c', 'export default { version: 2 };'),
      [store('a@1', 'c')]: { linkTo: store('c@1', 'c') },
      [store('b@1', 'a')]: { linkTo: store('a@1', 'a') },
      [store('b@1', 'c')]: { linkTo: store('c@2', 'c') },
      'node_modules/a': { linkTo: store('a@1', 'a') },
      'node_modules/b': { linkTo: store('b@1', 'b') },
      'node_modules/c': { linkTo: store('c@2', 'c') },
      'service.mjs': `
        import a from 'a'; import b from 'b'; import c from 'c';
        export default [a.version, b.version, b === c];`,
    },
    'service.mjs',
  );
  expect(value).toEqual([1, 2, true]);
});

test('a linked package brings its own packages, and a linked folder its files', async () => {
  const { value } = await ship(
    {
      'work/tool/package.json': ESM,
      'work/tool/index.js': "export { default } from 'helper';",
      'work/node_modules/helper/index.js': "module.exports = 'helped';",
      'common/greet.mjs': "export { default } from './word.mjs';",
      'common/word.mjs': "export default 'hello';",
      'global/tool': { linkTo: 'work/tool' },
      'app/node_modules/tool': { linkTo: 'global/tool' },
      'app/shared': { linkTo: 'common' },
      'app/service.mjs': `
        import tool from 'tool'; import greeting from './shared/greet.mjs';
        export default [tool, greeting];`,
    },
    'app/service.mjs',
  );
  expect(value).toEqual(['helped', 'hello']);
});

test('the bundled tracer works with no node_modules beside it', () => {
  const root = tree({ 'a.mjs': "import './b.mjs';", 'b.mjs': '' });
  copyFileSync(join(ROOT, 'dist/module-graph.cjs'), join(root, 'tracer.cjs'));
  const script = `
    import('./tracer.cjs')
      .then(({ traceImports }) => traceImports([path.resolve('a.mjs')], process.cwd()))
      .then(({ needs }) => console.log(...needs.get(path.resolve('a.mjs')).files))`;
  const found = execFileSync(process.execPath, ['--throw-deprecation', '--eval', script], { cwd: root });
  expect(String(found).trim()).toBe(join(root, 'b.mjs'));
});
