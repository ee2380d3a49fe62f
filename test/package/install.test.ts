import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };

const checkout = resolve(import.meta.dirname, '../..');
const scratch = mkdtempSync(join(tmpdir(), 'sklaim-'));
const clone = join(scratch, 'fresh clone');
const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
const gitUrl = `git+${pathToFileURL(join(scratch, 'repository'))}`;

// A newcomer's shell has neither the checkout's tools on its PATH nor npm's record of the running script.
const env = Object.fromEntries(
  Object.entries(process.env)
    .filter(([name]) => !/^npm_(package|lifecycle|command|config_(local_|global_)?prefix)/i.test(name))
    .map(([name, value]) => [name, value.replaceAll(join(checkout, 'node_modules', '.bin'), scratch)]),
);

function shell(command, cwd) {
  try {
    return execSync(`${command} 2>&1`, {
      cwd,
      env: { ...env, npm_config_engine_strict: '1' },
      encoding: 'utf8',
    });
  } catch (error) {
    throw new Error(`${command} failed:\n${error.stdout}`, { cause: error });
  }
}

function expectWorkingKlaim(folder) {
  const klaim = `"${join(folder, 'klaim')}"`;
  expect(shell(`${klaim} --version`, scratch).trim()).toBe(manifest.version);
  expect(shell(`${klaim} run service.klaim --set x=Storm`, scratch)).toContain('Storm_3');
}

/** Commits the working tree to a repository of its own, so that uncommitted changes are tested too. */
beforeAll(() => {
  const repository = join(scratch, 'repository');
  const files = shell('git ls-files -z --cached --others --exclude-standard', checkout).split('\0');
  for (const file of files.filter((file) => file && existsSync(join(checkout, file))))
    cpSync(join(checkout, file), join(repository, file));
  shell('git init --quiet && git add --all', repository);
  shell('git -c user.name=test -c user.email=test@example.invalid commit --no-gpg-sign -m test', repository);
  shell(`git clone --quiet repository "${clone}"`, scratch);
  cpSync(join(checkout, 'examples/service.klaim'), join(scratch, 'service.klaim'));
  shell(`npm pack --pack-destination "${scratch}"`, checkout);
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test('npm start is all that a fresh clone needs, and it installs only once', () => {
  const first = shell('npm start', clone);
  expect(first).toMatch(/Installing.*added \d+ packages/s);
  expect(first).toContain('SERVICEbolt(y, s1)');
  expect(first).toContain('Storm_3');
  expect(first).not.toMatch(/npm warn/i);
  expect(shell('git status --porcelain', clone)).toBe('');
  expect(shell('npm start', clone)).not.toContain('Installing');
});

test.each([
  ['the tarball', tarball],
  ['a git URL', gitUrl],
])('%s installs into a project', (_, source) => {
  const project = mkdtempSync(join(scratch, 'project-'));
  writeFileSync(join(project, 'package.json'), '{}');
  shell(`npm install "${source}"`, project);
  expectWorkingKlaim(join(project, 'node_modules/.bin'));
  const notices = readFileSync(join(project, 'node_modules/sklaim/dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  expect(notices).toContain(`langium ${manifest.devDependencies.langium} (MIT)`);
});

test.each([
  ['the tarball', tarball],
  ['a git URL', gitUrl],
])('%s installs globally', (_, source) => {
  const prefix = mkdtempSync(join(scratch, 'prefix-'));
  mkdirSync(join(prefix, 'lib'));
  shell(`npm install --global --prefix "${prefix}" "${source}"`, scratch);
  expectWorkingKlaim(process.platform === 'win32' ? prefix : join(prefix, 'bin'));
});

test("klaim reads its arguments under Electron, as in desktop VS Code's own runtime", () => {
  writeFileSync(join(scratch, 'electron.cjs'), "process.versions.electron = '34.5.1';");
  const klaim = `node --require ./electron.cjs "${join(checkout, manifest.bin.klaim)}"`;
  expect(shell(`${klaim} topology service.klaim`, scratch)).toContain('INbolt(y, main)');
});
