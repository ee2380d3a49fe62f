// The peak resident memory of the whole process.
import { corpus, WORD_COUNT } from './corpus.mjs';
import { clicks, example } from './events.mjs';
import { BIN, heading, medians, node, ratio, scratchFile } from './measure.mjs';

const reporter = scratchFile(
  'peak.cjs',
  `if (require('worker_threads').isMainThread)
    process.on('exit', () => require('fs').writeSync(2, String(process.resourceUsage().maxRSS)));`,
);
const peak = (...args) => Number(node('--require', reporter, BIN, 'run', ...args).stderr) / 1024;

const loop = scratchFile(
  'loop.klaim',
  `param turns = 1
daemon proc Server() { in(!reply)@self out(1)@reply Server() }
eval(Server())@self
i = 0 while i < turns { newloc(reply) out(reply)@self if inp(_)@reply within 1h { i = i + 1 } }`,
);

heading('Peak memory');
const inputs = [corpus(10_000_000), corpus(1_000_000)];
ratio(
  '10 million words, against 1 million with the same keys',
  await medians(inputs.map((text) => () => peak(WORD_COUNT, '--input', text))),
  1.5,
  'MB',
);
const sessions = (input) => () =>
  peak(example('sessions'), '--input', input, '--output', scratchFile('sessions.csv', ''));
ratio(
  'sessions over 10 million clicks, against 1 million at the same rate',
  await medians([clicks(10_000_000), clicks(1_000_000)].map(sessions)),
  1.5,
  'MB',
);
ratio(
  'a loop of calls with fresh locations and timeouts: 2 million turns, against 200,000',
  await medians([2_000_000, 200_000].map((turns) => () => peak(loop, '--set', `turns=${turns}`))),
  1.5,
  'MB',
);
