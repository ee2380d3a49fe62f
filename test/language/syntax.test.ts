import { describe, expect, test } from 'vitest';
import { analyseText } from '../../server/src/language/analysis.js';
import { formatProgram } from '../../server/src/lsp/formatter.js';
import { marked, sourceOf } from '../support/editor.js';
import { run } from '../support/run.js';

const errorsIn = (text) => analyseText(text).problems.filter(({ code }) => code === 'syntax');

describe('words and literals', () => {
  test('a name that starts with a keyword is one name', async () => {
    const { variables } = await run('input1 = 1 outer = 2 inéz = 3 køen = 4 नाम = 5 _x = 6');
    expect(variables).toEqual({ input1: 1, outer: 2, inéz: 3, køen: 4, नाम: 5, _x: 6 });
  });

  test('both spellings of an accented name are the same name', async () => {
    expect((await run('caf\u00e9 = 1 print(cafe\u0301)')).printed).toEqual(['1']);
  });

  test('words that are not reserved are names, even in a template', async () => {
    const { variables } = await run(
      'newloc(edges) out(1, 2)@edges in(!from, !to)@edges update(!at from from to to)@edges',
    );
    expect(variables).toEqual({ from: 1, to: 2, at: 2 });
  });

  test.for([
    [String.raw`"\u0041\n\"q\""`, 'A\n"q"'],
    [String.raw`"\ud83d\ude00\/\\"`, '😀/\\'],
    ['”a "b"”', 'a "b"'],
    ['"“curly”"', '“curly”'],
    ['1.1s', 1100],
    ['1.5h', 5_400_000],
    ['2e3', 2000],
  ])('%s', async ([literal, value]) => {
    expect((await run(`x = ${literal}`)).variables.x).toBe(value);
  });

  test('lists of fields may be empty or end in a comma', async () => {
    expect(
      (await run('newloc(a) out(1, )@a out()@a in(!x, )@a in()@a print([x, ], {k: x, }, )')).printed,
    ).toEqual(['[1] {"k":1}']);
  });
});

const ONLY_LOOKS = "An 'always' only looks, with readall, readp, assignments, if, for and assert.";

describe('each mistake gets one plain sentence at the narrowest place', () => {
  test.for([
    ['out(1)«@»', "Expected a location after '@'."],
    ['out(1)«@»\nx = 3', "Expected a location after '@'."],
    ['out(1,«,»)@self', "Expected ',' or ')' but found ','."],
    ['in(!x«)»\nprint(1)', "Expected '@' and a location after ')'."],
    ['a «|» b', "There is no 'P | Q'. Start a process beside this one with 'par { … }'."],
    ['if 1 «=» 1 { print(1) } else { print(2) }', "To compare two values, write '=='."],
    ['if true «&&» false {\n  print(1)\n}\nelse { nil }', "Write 'and' instead of '&&'."],
    [
      'proc P() {\n  print(1)\n«proc» Q() { nil }',
      "'proc' belongs at the top level. Is a '}' missing above it?",
    ],
    ['while true «{»\n  print(1)\n', "This block is never closed. Add a '}'."],
    ['print(«"abc)»\nprint(2)', 'This string is not closed on its line. End it with ".'],
    ['«/*» open\nprint(1)', "This comment is never closed. End it with '*/'."],
    [String.raw`x = «"\d"»`, String.raw`'\d' is not an escape. For a backslash, as in a regex, write '\\d'.`],
    [
      'x = «9007199254740992»',
      'This number is beyond ±9,007,199,254,740,991. Put it in quotes if it is an id.',
    ],
    [
      'x = «5sec»',
      "'5sec' is not a number. A duration ends in ms, s, m, h or d, and a name cannot start with a digit.",
    ],
    ['on input(«"Unit Price"») { }', `A quoted name needs 'as' and a variable: "Unit Price" as x.`],
    ['on input(«"a"»:number as b) { }', `A quoted name needs 'as' and a variable: "a" as x.`],
    [
      'on input(a «as» b) { }',
      `Before 'as' comes a column or key in quotes, and the type goes last: "Unit Price" as price:number.`,
    ],
    ['on input("a" as «"b"») { }', `Expected a name but found '"b"'.`],
    ['on input("in" as «in») { }', "'in' is a reserved word. Choose another name."],
    [
      'proc P(«"a"» as b) { print(b) } P(1)',
      "Only 'on input' reads a column or key. A proc's arguments are plain names.",
    ],
    ['r = {} x = r.«city»', 'A record\'s field is read with brackets: ["city"].'],
    ['x = «in»(!y)@self', "'in' gives no value; it binds its formals: in(!x)@l."],
    [
      'if true and «inp»(1)@self { nil }',
      "A probe can only be the whole condition of an 'if' or 'while', with or without 'not': if inp(!x)@l { … }.",
    ],
    [
      'while true { «break» }',
      "There is no 'break'. Let the loop's condition end it, or 'return' from a proc.",
    ],
    ['print(«.»5)', 'Write a digit before the point: 0.5.'],
    ['in(«?»x)@self', "A formal is written with '!': !x."],
    ['proc P() { «return»\n x = 1 }', "'return' must be last in its block. Remove what follows it."],
    ['param «in» = 3', "'in' is a reserved word. Choose another name."],
    ['x = 1 < 2 < «3»', "Comparisons cannot be chained. Join them with 'and': a < b and b < c."],
    [
      'x = true == «not false»',
      "'not' binds more loosely than the operator before it. Put it in brackets: (not …).",
    ],
    ['out(«!x»)@self', "'out' puts values and binds nothing. Write x without the '!'."],
    ['x = readall(«!y»)@self', "'readall' binds no formals. Write _ to match anything."],
    ['update(1, «!n»)@self', 'Say how the field starts and changes: !n from 0 to n + 1.'],
    ['print(«_»)', "'_' has no value. It can only be a whole field of in, read, inp, readp or readall."],
    ['newloc(a:«sqll»)', "A location is 'sql', 'service' or 'output'. Did you mean 'sql'?"],
    [
      'par { newloc(a:«service») }',
      'Inside braces, newloc makes a fresh plain location. Declare a service at the top level.',
    ],
    ['«return» 1', "'return' belongs in a proc. To end this process, write 'nil'."],
    [
      'proc P() { par { «return» } }',
      "A process started by 'par' has no caller to return to. To end it, write 'nil'.",
    ],
    ['proc P() { «return» 1 print(2) }', "'return' must be last in its block. Remove what follows it."],
    ['«choose» { nil }', "A 'choose' needs two or more blocks: choose { … } or { … }."],
    ['if true { } «or» { }', "This 'or' does not follow a block of a 'choose': choose { … } or { … }."],
    ['choose { out(1 «2»)@self }\nor { nil }', "Expected ',' or ')' but found '2'."],
    [
      '«choose»\nx = 1',
      "Write 'choose { … } or { … }' for one of several blocks, or 'choose x in list' for an element.",
    ],
    ['«sleep» 1s', "'sleep' is a statement of its own, with the time in brackets: sleep(1s)."],
    ['«eventually» in(1)@self', "'eventually' takes a block: eventually { in(…)@l }."],
    ['«eval»', "Write 'eval(P(…))@l' to start a proc, or 'eval { … }@l' to start a block."],
    ['x «=»\nchoose { } or { }', "Expected a value after '='."],
    ['x «=»\nproc P(a) { print(a) }', "Expected a value after '='."],
    ['out(1)«@»\nchoose x in [1]', "Expected a location after '@'."],
    [
      'x = proc «{» nil }',
      'Only a declared proc can be a value: proc P(…). To start a block, write eval { … }@l.',
    ],
    ...[
      'if «inp»(!x)@self and x > 1 { }',
      'if («inp»(1)@self) == true { }',
      'while «inp»(1)@self within 1s or true { }',
      'x = not «inp»(1)@self',
    ].map((text) => [
      text,
      "A probe can only be the whole condition of an 'if' or 'while', with or without 'not': if inp(!x)@l { … }.",
    ]),
    ['on input(a:«proc») { }', 'Input cannot hold a proc.'],
    [
      'proc P() { eval { «return» }@self }',
      "A process started by 'eval' has no caller to return to. To end it, write 'nil'.",
    ],
    ['if true {\n  «always» { }\n}', "'always' belongs at the top level. Is a '}' missing above it?"],
    [
      'always { if «inp»(1)@self { } }',
      "'inp' cannot be used in an invariant. Write 'readp', which leaves the tuple where it is.",
    ],
    [
      'always { «read»(1)@self }',
      "'read' cannot be used in an invariant. Look without waiting: if readp(…)@l { … }.",
    ],
    ['always { if readp(1)@self within «1s» { } }', "An invariant cannot wait. Remove the 'within'."],
    ['proc P() { } always { x = «P()» }', `An invariant cannot call a proc. ${ONLY_LOOKS}`],
    ...[
      '«out»(1)@self',
      '«update»(!n from 0 to 1)@self',
      '«newloc»(u)',
      '«print»(1)',
      '«sleep»(1)',
      '«nil»',
      '«while» true { }',
      '«par» { }',
      '«eval» { }@self',
      '«eval»(1)@self',
      '«choose» { } or { }',
      '«choose» x in [1]',
      '«eventually» { }',
    ].map((text) => [
      `always { ${text} }`,
      `'${/«(.*)»/.exec(text)[1]}' cannot be used in an invariant. ${ONLY_LOOKS}`,
    ]),
    ['x = 1 «\u0007»', 'The character U+0007 has no meaning outside a string.'],
  ])('%j', ([expected, message]) => {
    const text = expected.replace(/[«»]/g, '');
    const errors = errorsIn(text);
    expect(errors.map((error) => error.message)).toEqual([message]);
    expect(marked(sourceOf(text), [errors[0].range])).toBe(expected);
  });

  test('mistakes on different lines are all found, and cause no other findings', () => {
    const { problems } = analyseText('x = (1\nprint(x)\nproc P() {\n  out(1 2)@self\n  y = ]\n}\nin(!z)@\n');
    expect(problems.map(({ code, range }) => [code, range.start.line + 1])).toEqual(
      [1, 4, 5, 7].map((line) => ['syntax', line]),
    );
  });
});

describe('size', () => {
  const nest = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
  const SHAPES = {
    brackets: (depth) => `x = ${nest('(', '1', ')', depth)}`,
    calls: (depth) => `x = ${nest('max(0, 0 + ', '1', ')', depth)}`,
    lists: (depth) => `x = ${nest('[0, ', '1', '][1]', depth)}`,
    records: (depth) => `x = ${nest('{a: 0, b: 0 + ', '1', '}["b"]', depth)}`,
    choices: (depth) => `x = ${'false ? 0 : '.repeat(depth)}1`,
    'proc values': (depth) => `proc P(_) { } y = ${nest('proc P(', '1', ')', depth)} x = 1`,
    'bracketed probes': (depth) => `x = 0 if not ${nest('(', 'inp()@self', ')', depth - 1)} { x = 1 }`,
    'blocks of choose': (depth) => `x = 0 ${nest('choose { ', 'x = 1', ' } or { x = 1 }', depth)}`,
    claims: (depth) => nest('eventually { ', 'x = 1', ' }', depth),
    'blocks of eval': (depth) => `x = 1 ${nest('eval { ', 'nil', ' }@self', depth)}`,
    invariants: (depth) => `x = 1 always { ${nest('if true { ', 'y = 1', ' }', depth - 1)} }`,
    blocks: (depth) => `x = 0 ${nest('if false { nil } else if true { ', 'x = 1', ' }', depth)}`,
  };

  test.for(Object.entries(SHAPES))('%s nest 200 deep and no deeper', async ([, shape]) => {
    expect((await run(shape(200))).variables.x).toBe(1);
    expect(formatProgram(analyseText(shape(200)).syntax, shape(200))).toBe(`${shape(200)}\n`);
    for (const depth of [201, 5000]) {
      expect(errorsIn(shape(depth)).map(({ message }) => message)).toEqual([
        'This is nested deeper than the limit of 200 levels.',
      ]);
    }
  });

  test.for(['1 2', '1 +', ''])('the mistake %j is found deep inside', (inner) => {
    expect(errorsIn(`x = ${nest('(', inner, ')', 150)}`)).toHaveLength(1);
  });

  test('probes cannot be nested without end', () => {
    expect(errorsIn(`if ${'inp()@self within '.repeat(5000)}1 { }`)[0].message).toContain('A probe can only');
  });

  test('5,000 open brackets are refused', () => {
    expect(errorsIn(`x = ${'('.repeat(5000)}`)[0].message).toContain('limit of 200');
  });

  test('long runs of operators, indexes and else-ifs are not nesting', async () => {
    const text = `sum = ${Array(5000).fill('1').join(' + ')} sign = ${'-'.repeat(5001)}1 truth = ${'not '.repeat(5000)}true
      ${'if false { nil } else '.repeat(5000)}{ print("last") }`;
    expect(await run(text)).toMatchObject({
      variables: { sum: 5000, sign: -1, truth: true },
      printed: ['last'],
    });
    expect((await run(`x = [0]${'[0]'.repeat(5000)}`)).error.message).toContain('needs a list or a record');
  });

  test('20,000 statements, each with a variable of its own, run', async () => {
    const text = Array.from(
      { length: 20_000 },
      (_, i) => `v${i} = ${i === 0 ? 0 : `v${i - 1} + 1`} // note`,
    ).join('\n');
    expect((await run(text)).variables).toMatchObject({
      v0: 0,
      v31: 31,
      v32: 32,
      v1024: 1024,
      v19999: 19_999,
    });
  });

  test('a program over 5 MB is refused', () => {
    expect(errorsIn('nil '.repeat(1_400_000))[0].message).toBe(
      'This program is larger than the limit of 5 MB.',
    );
  });
});
