import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { klaim } from '../support/command.js';
import { ROOT, scratch } from '../support/files.js';

let page;

beforeAll(() => {
  execSync('npm run -s package', { cwd: ROOT, stdio: 'pipe' });
  const files = unzipSync(readFileSync(join(ROOT, `${manifest.name}-${manifest.version}.vsix`)));
  page = strFromU8(files['extension/readme.md']);
});

test("the extension's page has no image or link that VS Code cannot follow, and needs no clone", () => {
  expect(page.match(/\]\((?!https:).{0,30}|<img|\bnpm \w+/g)).toBeNull();
});

test('it names every command', () => {
  const titles = manifest.contributes.commands.map(({ category, title }) => `**${category}: ${title}**`);
  expect(titles.filter((title) => !page.includes(title))).toEqual([]);
});

test('its program prints what it says', async () => {
  const folder = scratch({ 'first.klaim': /```klaim.*\n([^]*?)```/.exec(page)[1] });
  const { stdout } = await klaim(['run', join(folder, 'first.klaim')]);
  expect(page).toContain(`The Debug Console shows \`${stdout.trim()}\`.`);
});
