import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const BIN = resolve(import.meta.dirname, '../dist/klaim.cjs');

export const SCRATCH = mkdtempSync(join(tmpdir(), 'klaim-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

export function scratchFile(name, content) {
  writeFileSync(join(SCRATCH, name), content);
  return join(SCRATCH, name);
}

/** Runs Node to its end. Returns what it wrote and the milliseconds that it took. */
export function node(...args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (status !== 0) throw new Error(`node ${args.join(' ')} ended with ${status}: ${stderr}`);
  return { stdout, stderr, time: performance.now() - start };
}

export const klaim = (...args) => node(BIN, ...args);

/** The median of each measurement. They take turns, so that a busy moment hits them alike. */
export async function medians(measurements, rounds = 3) {
  const samples = measurements.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measurements.entries()) samples[index].push(await measure());
  }
  return samples.map((values) => values.sort((a, b) => a - b)[values.length >> 1]);
}

const rounded = (number) => number.toLocaleString('en', { maximumSignificantDigits: 3 });

export function heading(title) {
  console.log(
    `\n## ${title}\n\n| Work | Measured | Against | Ratio | Bound |\n| --- | --- | --- | --- | --- |`,
  );
}

/** Prints one row. A ratio above its bound makes the whole run end with status 1. */
export function ratio(work, [measured, against], bound, unit = 'ms') {
  const verdict = measured / against <= bound ? '' : ' **missed**';
  if (verdict) process.exitCode = 1;
  console.log(
    `| ${work} | ${rounded(measured)} ${unit} | ${rounded(against)} ${unit} | ${rounded(measured / against)}× | ${bound}×${verdict} |`,
  );
}

export function figure(work, value, unit) {
  console.log(`| ${work} | ${rounded(value)} ${unit} | | | |`);
}
