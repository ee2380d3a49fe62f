import { expect, test } from 'vitest';
import { analyseText } from '../../server/src/language/analysis.js';

const messages = (text) => analyseText(text).problems.map(({ message }) => message);

test.for([
  ['on upgrad { }', "Did you mean 'upgrade'?"],
  ['on upgrade\nx = 1', "Expected a block in { } after 'upgrade'."],
  ['on upgrade { }\non upgrade { }', "already an 'on upgrade', on line 1"],
  ['on upgrade { choose { sleep(1) } or { in(1)@self } }', "'sleep' cannot be used"],
  ['on upgrade { if inp(1)@self within 1 { } }', "Remove the 'within'"],
  ['on upgrade { par { nil } }', "'par' cannot be used"],
  ['on upgrade { eval { nil }@self }', "'eval' cannot be used"],
  ['on upgrade { eventually { nil } }', "'eventually' cannot be used"],
  ['newloc(s:service "./s.mjs") on upgrade { out(1)@s }', 'cannot call a service'],
  ['x = 1 on upgrade { print(x) }', "'x' has no value here"],
])('%s is refused', ([text, words]) => {
  expect(messages(text)).toEqual([expect.stringContaining(words)]);
});

test.for([
  'upgrade = 1 print(upgrade)',
  'proc upgrade(upgrade) { print(upgrade) } upgrade(1)',
  'newloc(upgrade:sql) out(1)@upgrade',
  'on input upgrade(a) { print(a) } on input(b) after upgrade { print(b) }',
  'on upgrade { in("old", !v)@self out("new", v)@self }',
])('%s is legal', (text) => {
  expect(messages(text)).toEqual([]);
});
