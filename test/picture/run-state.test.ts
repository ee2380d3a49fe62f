import { expect, test } from 'vitest';
import { debugging } from '../support/debug-client.js';

test("the view is told an output's count and its latest rows, also after going back", async () => {
  const text = 'newloc(r:output(n))\nfor n in range(0, 20) {\n  out(n)@r\n}\nprint("done")';
  const session = await debugging(text, { stateEvents: true });
  const outputs = [];
  session.on('klaim/state', ({ body }) => outputs.push(body.locations.find(({ name }) => name === 'r')));
  const rows = (first) => Array.from({ length: 8 }, (_, index) => `<${first + index}>`);
  await session.breakAt(5);
  await session.go('continue');
  expect(outputs.at(-1)).toEqual({ name: 'r', size: 20, tuples: rows(12) });
  await session.breakAt(3);
  await session.go('reverseContinue');
  expect(outputs.at(-1)).toEqual({ name: 'r', size: 19, tuples: rows(11) });
});
