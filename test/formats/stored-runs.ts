import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { klaim } from '../support/command.js';
import { CASES, commandOf } from './cases.mjs';

const RELEASED_FORMATS = ['1'];

/** Each case in each released format, with the files that scripts/store-fixtures.mjs kept of it. */
export const storedRuns = RELEASED_FORMATS.flatMap((format) =>
  Object.entries(CASES).map(([name, sample]) => {
    const folder = join(import.meta.dirname, format);
    const stored = readdirSync(folder)
      .filter((file) => file.startsWith(`${name}.`))
      .map((file) => [file.replace(/\.gz$/, ''), gunzipSync(readFileSync(join(folder, file)))]);
    return { format, name, ...sample, stored: Object.fromEntries(stored) };
  }),
);

/** Twice, since the first time may migrate it, and the second has to show the same. */
export async function expectToGoOn(expect, storedRun, cwd, ...database) {
  for (let time = 0; time < 2; time++) {
    const { stdout, stderr } = await klaim([...commandOf(storedRun, ...database), '--json'], { cwd });
    expect(stdout, stderr).not.toBe('');
    expect(JSON.parse(stdout)).toMatchObject(storedRun.result);
  }
}
