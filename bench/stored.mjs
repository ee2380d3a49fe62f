// A stored run over time: what one more file costs, and how large the database gets.
import { mkdtempSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { clicks, example } from './events.mjs';
import { heading, klaim, medians, ratio, SCRATCH, scratchFile } from './measure.mjs';

const [DAYS, CLICKS_A_DAY] = [30, 100_000];
const newFolder = () => mkdtempSync(join(SCRATCH, 'stored-'));

heading('Stored runs');
const [header, ...lines] = readFileSync(clicks(DAYS * CLICKS_A_DAY, 86_400_000 / CLICKS_A_DAY), 'utf8').split(
  /(?<=\n)/,
);
const days = Array.from({ length: DAYS }, (_, day) =>
  gzipSync(header + lines.slice(day * CLICKS_A_DAY, (day + 1) * CLICKS_A_DAY).join('')),
);

/** The time of the command that finds that many files, after one that has read all but the last. */
function timeOfDay(count) {
  const folder = newFolder();
  const run = (from, to) => {
    for (let day = from; day < to; day++) writeFileSync(join(folder, `${100 + day}.csv.gz`), days[day]);
    const files = [
      `--db=${join(folder, 'run.db')}`,
      `--input=${join(folder, '*.gz')}`,
      `--output=${join(folder, 'sessions.csv')}`,
    ];
    return klaim('run', example('sessions'), '--append', ...files).time;
  };
  if (count > 1) run(0, count - 1);
  return run(count - 1, count);
}
ratio(
  'sessions: the thirtieth daily file, with all thirty given, against the first',
  await medians([() => timeOfDay(DAYS), () => timeOfDay(1)]),
  2,
);

const LONGEST = scratchFile(
  'longest.klaim',
  readFileSync(example('sessions'), 'utf8')
    .replace(/newloc\(sessions:.*/, 'newloc(longest)')
    .replace(/out\(.*@sessions/, 'update(!most from 0 to max(most, n))@longest'),
);
function megabytesAfter(count) {
  const db = join(newFolder(), 'run.db');
  klaim('run', LONGEST, `--db=${db}`, `--input=${clicks(count)}`);
  return statSync(db).size / 1e6;
}
ratio(
  'the database after 3,000,000 clicks, against 300,000',
  [3_000_000, 300_000].map(megabytesAfter),
  1.5,
  'MB',
);
