// From starting the adapter, through Continue to a breakpoint near the end, to the stop after one Step Back.
import { spawn } from 'node:child_process';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import { corpus, WORD_COUNT } from './corpus.mjs';
import { BIN, heading, klaim, medians, ratio, scratchFile } from './measure.mjs';

async function debug(program, input, breakpoint) {
  const start = performance.now();
  const adapter = spawn(process.execPath, [BIN, 'debug']);
  const client = new DebugClient('node', BIN, 'klaim');
  client.connect(adapter.stdout, adapter.stdin);
  const stopAfter = async (command, args, reason) => {
    const [{ body }] = await Promise.all([
      client.waitForEvent('stopped', 120_000),
      client.send(command, args),
    ]);
    if (body.reason !== reason || body.text)
      throw new Error(`${command} stopped with ${JSON.stringify(body)}.`);
    return body;
  };
  try {
    await client.send('initialize', { adapterID: 'klaim' });
    await client.send('launch', { program, input });
    await client.send('setBreakpoints', { source: { path: program }, breakpoints: [breakpoint] });
    const { threadId } = await stopAfter('configurationDone', {}, 'breakpoint');
    await stopAfter('stepBack', { threadId }, 'step');
    return performance.now() - start;
  } finally {
    adapter.kill();
  }
}

const loop = (name, turns, body) =>
  scratchFile(`${name}.klaim`, `newloc(a) i = 0 while i < ${turns} {\n${body} i = i + 1 }\nprint(i)`);

heading('Continue and Step Back, against `klaim run`');
for (const [work, program, breakpoint, input] of [
  ['word count, 3,000,000 words', WORD_COUNT, { line: 3 }, corpus(3_000_000)],
  ['2,000,000 `out`s into a growing space', loop('outs', 2_000_000, 'out(i)@a'), { line: 3 }],
  ['3,000,000 `out` and `in` pairs', loop('pairs', 3_000_000, 'out(i)@a in(i)@a'), { line: 3 }],
  [
    'a condition tested in each of 5,000,000 turns',
    loop('condition', 5_000_000, ''),
    { line: 2, condition: 'i == 4999999' },
  ],
]) {
  const run = () => klaim('run', program, ...(input ? ['--input', input] : [])).time;
  ratio(work, await medians([() => debug(program, input, breakpoint), run]), 5);
}
