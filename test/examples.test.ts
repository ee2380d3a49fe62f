import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { analyseFile } from '../server/src/language/disk-files.js';
import { klaim } from './support/command.js';
import { EXAMPLES, programsIn } from './support/files.js';

const meals = [0, 1, 2, 3, 4].flatMap((seat) =>
  [0, 1].map((meal) => `philosopher ${seat} eats meal ${meal}`),
);

const at = (time) => `2027-01-01T${time}:00Z`;

/** For each example, its options and part of its result, with the printed lines sorted. */
const RESULTS = {
  'service.klaim': [
    '--set x=Storm',
    { variables: { a: 'Storm_0', d: 'Storm_3' }, spaces: { main: [], s1: [] } },
  ],
  'replay.klaim': ['--fail 2 --fail 3', { spaces: { a: [], b: [['t1']], c: [['t1']] } }],
  'philosophers-deadlock.klaim': ['', { status: 'deadlock', blocked: Array(5).fill({ line: 12 }) }],
  'philosophers.klaim': ['', { printed: meals }],
  'bag-of-tasks.klaim': ['', { printed: ['168 primes below 1000'] }],
  'ring-election.klaim': ['', { printed: [11, 2, 4, 6, 8].map((id) => `node ${id} follows 11`) }],
  'rpc.klaim': ['', { printed: ['gcd of [1071,462] is 21', 'gcd of [12,18] is 6', 'gcd of [17,5] is 1'] }],
  'readers-writers.klaim': ['', { printed: Array(2).fill('a reader has the news') }],
  'peterson.klaim': [
    '',
    { printed: [0, 1].flatMap((me) => [0, 1].map((round) => `process ${me} is inside in round ${round}`)) },
  ],
  'alternating-bit.klaim': ['', { printed: ['received ["to","be","or","not"]'] }],
  'mobile-agent.klaim': [
    '',
    {
      printed: ['buy at south for 3', 'tea costs 3 at south', 'tea costs 4 at west', 'tea costs 5 at north'],
    },
  ],
  'lock.klaim': ['', { printed: [] }],
  'lock-tests.klaim': ['', { printed: [] }],
  'top-words.klaim': [
    '--input data/tweets.jsonl --set period=3600000',
    { printed: ['in all [["storm",5],["rain",4],["wind",3]]'] },
  ],
  'error-rates.klaim': [
    '--input data/access.log',
    { printed: ['2027-01-01T09:03:12Z alert: 3 errors in five minutes', 'skipped: -- log rotated --'] },
  ],
  'sessions.klaim': [
    '--input data/clicks.csv',
    {
      outputs: {
        sessions: [
          ['u2', at('09:10'), 1],
          ['u1', at('09:00'), 3],
          ['u3', at('09:38'), 1],
          ['u2', at('09:40'), 2],
          ['u1', at('11:15'), 1],
        ],
      },
    },
  ],
  'interval-join.klaim': [
    '--input orders=data/orders.csv --input payments=data/payments.jsonl',
    {
      outputs: {
        paid: [
          ['C', 30.5, -60],
          ['A', 10, 480],
        ],
        unmatched: [
          ['B', 'payment'],
          ['D', 'payment'],
          ['B', 'order'],
        ],
      },
    },
  ],
  'dedupe.klaim': [
    '--input data/events.jsonl',
    {
      outputs: {
        fresh: [
          ['a', at('08:00')],
          ['b', at('08:30')],
          ['a', at('09:00')],
        ],
      },
      spaces: { seen: [] },
    },
  ],
  'rolling-words.klaim': [
    '--input data/posts.jsonl --set k=1',
    {
      outputs: {
        leaders: [
          [at('09:30'), [['storm', 3]]],
          [at('10:00'), [['storm', 3]]],
          [at('10:30'), [['wind', 3]]],
          [at('11:00'), [['wind', 2]]],
        ],
      },
      spaces: { counts: [] },
    },
  ],
  'city-means.klaim': [
    '--input data/readings.csv',
    {
      printed: [
        '{"city":"København","readings":3,"mean":-0.3}',
        '{"city":"Lisboa","readings":3,"mean":13.2}',
        '{"city":"Portland, OR","readings":2,"mean":5.3}',
      ],
    },
  ],
  'enrich.klaim': [
    '--input data/readings.csv --set url=URL',
    {
      printed: ['05', '06', '07'].flatMap((day) =>
        Object.entries({ København: 'Denmark', Lisboa: 'Portugal', 'Portland, OR': null }).map(
          ([city, country]) => JSON.stringify({ day: `2026-01-${day}`, city, country }),
        ),
      ),
    },
  ],
};

const failing = (reason) => ({ status: 'failed', error: { message: `Assertion failed: ${reason}` } });

/** What the examples' comments promise of klaim verify. */
const VERDICTS = [
  ['readers-writers.klaim', { status: 'starvation', loopFrom: expect.any(Number) }],
  ['readers-writers.klaim --set polite=true', { status: 'verified', unreached: [] }],
  ['peterson.klaim', { status: 'verified' }],
  ['peterson.klaim --set swapped=true', failing('both are inside')],
  ['peterson.klaim --set turns=false', { status: 'livelock' }],
  ['alternating-bit.klaim', { status: 'verified', unreached: [] }],
  ['alternating-bit.klaim --set careless=true', failing('the text is garbled')],
  ['mobile-agent.klaim', { status: 'verified', unreached: [] }],
  ['mobile-agent.klaim --set closed=south', { status: 'deadlock' }],
];

async function startAtlas() {
  const server = spawn(process.execPath, ['atlas-server.mjs', '0'], { cwd: EXAMPLES });
  onTestFinished(() => void server.kill());
  return String(await once(server.stdout, 'data')).trim();
}

test.for(programsIn(EXAMPLES))('$name has no diagnostics and gives its result', async ({ name, path }) => {
  expect(analyseFile(path).problems).toEqual([]);
  const [options, expected] = RESULTS[name];
  const filled = options.includes('URL') ? options.replace('URL', await startAtlas()) : options;
  const result = JSON.parse(
    (await klaim(['run', name, '--json', ...filled.split(' ').filter(Boolean)], { cwd: EXAMPLES })).stdout,
  );
  expect({ ...result, printed: result.printed.sort() }).toMatchObject({ status: 'done', ...expected });
});

test.concurrent.for(VERDICTS)('verify %s', async ([command, expected], { expect }) => {
  const { stdout } = await klaim(['verify', ...command.split(' '), '--json'], { cwd: EXAMPLES });
  expect(JSON.parse(stdout)).toMatchObject(expected);
});

test('every test of the examples is verified', async () => {
  const { tests } = JSON.parse((await klaim(['test', 'examples', '--json'])).stdout);
  expect(tests.map(({ status }) => status)).toEqual(Array(10).fill('verified'));
});
