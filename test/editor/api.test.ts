import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import type { Report } from './api/index.js';
import { chosenHost } from './driver/host.js';
import { CHECKOUT, Sandbox } from './driver/sandbox.js';

test('the API suite passes inside the extension host', async () => {
  // Inside the checkout, so that the suite finds mocha and is given the extension's `vscode`.
  const suite = join(CHECKOUT, '.cache/api-suite.cjs');
  await build({
    entryPoints: [join(import.meta.dirname, 'api/index.ts')],
    outfile: suite,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
  });
  const sandbox = new Sandbox({});
  onTestFinished(() => sandbox.remove());

  await chosenHost().runSuite(sandbox, CHECKOUT, suite);

  // An extension host that is killed exits with 0, so only the suite's own report counts.
  const report: Report = JSON.parse(readFileSync(join(sandbox.root, 'report.json'), 'utf8'));
  console.log(report.passed.map((title) => `✓ ${title}`).join('\n'));
  expect(report.failed).toEqual([]);
  expect(report.total).toBeGreaterThan(0);
  expect(report.passed).toHaveLength(report.total);
});
