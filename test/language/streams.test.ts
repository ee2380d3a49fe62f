import { expect, test } from 'vitest';
import { analyseText } from '../../server/src/language/analysis.js';
import { marked, sourceOf } from '../support/editor.js';
import { translate } from '../support/run.js';
import { STREAMS } from '../support/streams.js';

const ROWS = 'newloc(r:output(a, "b c")) out(1, 2)@r';
const KEYED = 'on input(k) by 0 per k';

/** The parts in «» get the code and a message with these words, and nothing else gets more than a hint. */
test.for([
  ['on input sales() { } on input() after «sale» { }', 'bad-input', "no input 'sale'. Did you mean 'sales'?"],
  ['on input a() { } on input b() after «zzz» { }', 'bad-input', "'after' can name 'a'."],
  ['on input() after «b» { }', 'bad-input', 'gets its name from its trigger: on input b(…)'],
  ['on input a() after «a» { }', 'bad-input', 'cannot come after itself'],
  [
    'on input a() after «b» { } on input b() after «a» { } on input() after a { }',
    'bad-input',
    'a after b after a',
  ],
  ['on input a() by 1 { } on input b() by 1 after «a» { }', 'bad-input', "has a 'by', and so has 'a'."],
  [
    'on input a() by 1 { } on input b() after a { } on input() by 1 { } on input() after «b» { }',
    'bad-input',
    "so has 'a' (after b after a)",
  ],
  ['on error(_) { } «on» error(_) { }', 'bad-input', "already an 'on error', on line 1"],
  [
    'on input(a, b) per a «per» b { }',
    'bad-input',
    "only one 'per'. For a key of several parts, write per [a, b].",
  ],
  [`${ROWS} «out»(1)@r`, 'bad-output', `'r' has 2 columns (a, "b c"), but this row has 1 field.`],
  ['newloc(r:output(a)) «in»(_)@r', 'bad-output', "stores nothing. Use a plain location for 'in'."],
  [`${ROWS} choose { «read»(_)@r } or { } always { x = «readall»(_)@r }`, 'bad-output', 'is an output'],
  [`${ROWS} par { «update»(!n from 0 to 1)@r } if «inp»(_)@r { out(1, 1)@r }`, 'bad-output', 'is an output'],
  [`${ROWS} proc P() { } «eval»(P())@r «eval» { in(_)@self }@r`, 'bad-output', 'runs no process'],
  ['newloc(r:«output») out(1)@r', 'bad-output', 'needs its columns: newloc(r:output(a, b))'],
  ['newloc(r:output(a, «"a"»))', 'bad-output', 'already a column "a"'],
  ['newloc(r:output(«"$output"»))', 'bad-output', 'tells the outputs apart'],
  ['par { newloc(r:«output»(a)) }', 'bad-output', 'at the top level'],
  ['newloc(r:sql«(a)»)', 'bad-output', 'Only an output has columns'],
  [`${ROWS} newloc(a) proc P(l) { «in»(_, _)@l } P(r)`, 'never-matched', 'nothing puts a tuple'],
  [
    `${KEYED} { «sleep(1)» par { sleep(1) } choose { «sleep(2)» } or { } }`,
    'per-waits',
    "Wait inside 'par { … }'",
  ],
  [`${KEYED} { out(k)@self if inp(k)@self within «1s» { } }`, 'per-waits', 'While this record waits'],
  [
    `proc P() { P() Q() } proc Q() { sleep(1) } ${KEYED} { «P()» eval(P())@self }`,
    'per-waits',
    "'P' can wait",
  ],
  ['on input(d) by d late «d» { }', 'unbound-variable', 'it can use only params'],
  ['on input(ts) per «t» by t = ts + 1 { }', 'unbound-variable', 'only in the block. Write ts + 1 again.'],
  ['on input(a) by «stamp» { stamp = a }', 'unbound-variable', "'by' sees the trigger's parameters"],
  ['on input(a) as «a» { }', 'duplicate-name', "already an argument 'a'"],
  ['print(«date»())', 'bad-call', 'date(ms, format?, zone?) takes 1 to 3 arguments, not 0.'],
  ['out(1)@self in(!t:«time»)@self', 'syntax', "Only a parameter of 'on input' is read as a 'time'"],
  ['on input(t:«date») { }', 'syntax', 'list, record and time.'],
  ['«on» err(e) { }', 'syntax', "'on error(e)' or 'on upgrade'. Did you mean 'error'?"],
  ['on «error» { print(1) }', 'syntax', 'on error(e) { … }'],
  ['on input(a) «late» 5m { }', 'syntax', 'by ts late 5m'],
  ['on input(a) by a per a «late» 5m { }', 'syntax', "'late' comes straight after"],
  ['on input(a) «by» {\n  print(a)\n}', 'syntax', "After 'by' comes the record's time"],
  ['on input(a) by a «late» { }', 'syntax', "After 'late' comes a duration"],
  ['on input(a) «per»\nprint(1)', 'syntax', "After 'per' comes the record's key"],
  ['on input(a) «after» "b"\n  per a\n  by a {\n  print(a)\n}', 'syntax', 'without quotes'],
  ['on input(a) per a«,» b { }', 'syntax', 'per [a, b]'],
  ['on input(a) «aftr» b { }', 'syntax', "Did you mean 'after'?"],
  ['on every(1s) «at» { }', 'syntax', "the tick's time"],
  ['on every(1s) «by» t { }', 'syntax', "'by' is a clause of 'on input'."],
  ['newloc(x:«output»\nprint(1)', 'syntax', "After 'output' come its columns"],
  ['newloc(x:output(a«:»number))', 'syntax', 'A column has only a name.'],
  ['newloc(x:output(a, «in»))', 'syntax', 'As a column it needs quotes: "in".'],
  ['newloc(x:output(«in»))', 'syntax', 'As a column it needs quotes: "in".'],
])('%j', ([expected, code, words]) => {
  const source = sourceOf(expected.replace(/[«»]/g, ''));
  const problems = source.analysis.problems.filter((problem) => problem.code !== 'unused');
  expect(
    marked(
      source,
      problems.map(({ range }) => range),
    ),
  ).toBe(expected);
  expect(problems.map((problem) => problem.code)).toEqual(problems.map(() => code));
  expect(problems[0].message).toContain(words);
});

test.for([
  STREAMS.text,
  'param d = 1m on input() per [n, e] by n late d at n as e { }',
  'on input a() by 1 { } on input b() after a { }',
  'on input(k) per k { sleep(1) } on input(k) by k { sleep(1) }',
  'on input(always) per always { } on input(a) per {key: a} { }',
])('%j has no diagnostic', (text) => {
  expect(analyseText(text).problems).toEqual([]);
});

test('what has no use gets a hint', () => {
  expect(analyseText('newloc(r:output(a)) on error(e) { }').problems.map(({ message }) => message)).toEqual([
    "The output 'r' never gets a row. Write one with out(…)@r, or remove it.",
    expect.stringContaining("This never runs: 'on error' gets the bad records of an 'on input'"),
    "The variable 'e' is never used. Write '_' instead, if bad records are to be dropped unseen.",
  ]);
});

test.for('by late per after as at error output time try'.split(' '))('%s is not reserved', (word) => {
  const programs = [
    'W = 1 print(W) proc W(W) { W = W ?? W } W(W)',
    'newloc(W:output(W)) out(1)@W',
    'on input W(W:time) by W per W { print(W) } on input() after W at W { } on error(W) { }',
    'param W = 1 on input() by W late W { } on every(W) { }',
    'on input(a) by W = a { print(W) } on input() as W per W { } on every(1) at W { }',
  ];
  for (const text of programs) expect(() => translate(text.replaceAll('W', word))).not.toThrow();
});
