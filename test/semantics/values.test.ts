import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { spelledNumber } from '../../server/src/model/numbers.js';
import { canonical, preview } from '../../server/src/model/value-text.js';
import { equal, List } from '../../server/src/model/values.js';
import { OPERATORS } from '../../server/src/semantics/values/operators.js';
import { fromPlain } from '../../server/src/semantics/values/plain-values.js';
import { joinTexts, lengthOf, sliceText } from '../../server/src/semantics/values/texts.js';
import { wordsOf } from '../../server/src/semantics/values/words.js';
import { run } from '../support/run.js';

test.for([
  ['0 * -1', '0'],
  ['[-0, -(0), floor(-0), round(-0.4, 0), -4 % 2, num("-0")]', '[0,0,0,0,0,0]'],
  ['[-5.5 % 2, 5 % -3, -6 % -4]', '[0.5,-1,-2]'],
  ['{a: 1, b: 2} == {b: 2, a: 1}', 'true'],
  ['[["1"] == [1], null == "", true != 1]', '[false,false,true]'],
  ['{b: 1, "2": 2, "__proto__": 3, "1": 4}', '{"b":1,"2":2,"__proto__":3,"1":4}'],
  ['{}["constructor"]', 'null'],
  ['["\\uffff" < "😀", "a" < "ab"]', '[true,true]'],
  ['sort(["😀", "\\ufb01", "z"])', '["z","ﬁ","😀"]'],
  ['sort([[1, null, true], [1, null, false], [0, "x"]])', '[[0,"x"],[1,null,false],[1,null,true]]'],
  ['top([{n: 1, w: "b"}, {w: "a", n: 1}], 1, "n")', '[{"w":"a","n":1}]'],
  ['not 1 > 2 and not false or false', 'true'],
  ['1 - 2 * 3 + -4 / 2 % 5', '-2'],
  ['true ? false ? 1 : 2 : 3', '2'],
  ['[slice("abc", 5, 9), slice("abc", 2, 1), slice("", 0, -1), split("a😀", "")]', '["","","",["a","😀"]]'],
  ['match("ab", "(x)?(b)")', '["b",null,"b"]'],
  ['[range(0, 2.5), range(3, 1)]', '[[0,1,2],[]]'],
  [
    '[round(1234.5, -2), round(0.5, 0), round(0.04, 1), round(1e-7, 9), round(9.995, 2), round(5, -3)]',
    '[1200,1,0,1e-7,10,0]',
  ],
  ['[num(" 1e3 "), num(".5"), min("b", "a")]', '[1000,0.5,"a"]'],
  ['[self]', '[{"$location":"self"}]'],
  ['words("नमस्ते x²")', '["नमस्ते","x"]'],
  [
    '[null ?? null ?? 3, false ?? 1 / 0, 1 ?? 2 + 3, 1 ?? 2 == 2, not null ?? true]',
    '[3,false,1,false,false]',
  ],
  ['[{}["a"]["b"], 1.5d == 36h, len({a: 1}), keys({b: 1, "1": 2})]', '[null,true,1,["b","1"]]'],
  ['{a: 1, b: 2} + {c: 3, a: null}', '{"a":null,"b":2,"c":3}'],
  ['record([["b", 1], ["2", 2], ["b", 3]])', '{"b":3,"2":2}'],
  [
    'json("[{\\"b\\": \\"1\\\\\\":\\", \\"1\\": 12345678901234567890, \\"__proto__\\": {\\"\\": -0}}]")',
    '[{"b":"1\\":","1":"12345678901234567890","__proto__":{"":0}}]',
  ],
  ['[replace("a1b22", "(\\\\d+)", "<$1>"), replace("a😀", "", "-")]', '["a<1>b<22>","-a-😀-"]'],
  ['[try(null, 1 / 0), try(num("x"), try([][0], 2)), 1 + try(2 + try(1 / 0, 3), 0) + 4]', '[null,2,10]'],
  ['[reverse([1, [2]]), ceil(-0.5), sqrt(6.25), pow(4, -0.5), log(1)]', '[[[2],1],0,2.5,0.5,0]'],
  ['[date(-1), date(0.9, null, "Asia/Kolkata")]', '["1969-12-31T23:59:59.999Z","1970-01-01T05:30:00+05:30"]'],
  ['date(time("1.7.27 12:00", "d.M.yy HH:mm", "Europe/Copenhagen"), "EEE ha")', 'Thu 10AM'],
])('%s is %s', async ([expression, text]) => {
  expect((await run(`print(${expression})`)).printed).toEqual([text]);
});

test.for([
  ['1 / 0', 'Division by zero.'],
  ['1 % 0', 'Division by zero.'],
  ['9007199254740991 + 1', 'The number 9007199254740992 is beyond ±9,007,199,254,740,991.'],
  [
    '"a" + 1',
    `'+' needs two numbers, two strings, two lists or two records, not the string "a" and the number 1. Convert one with str() or num().`,
  ],
  ['1 != "1"', `'!=' cannot compare the number 1 with the string "1". Convert one with str() or num().`],
  ['[1] < [2]', "'<' needs two numbers or two strings, not the list [1] and the list [2]."],
  ['1 and true', "'and' needs true or false, not the number 1."],
  ['false or null', "'or' needs true or false, not null."],
  ['not not 1', "'not' needs true or false, not the number 1."],
  ['[1][1]', 'The index 1 is out of range: the list has 1 element.'],
  ['[1][-1]', 'The index -1 is out of range: the list has 1 element.'],
  ['[1][0.5]', "A list's index needs a whole number, not the number 0.5."],
  ['"a"[0]', 'Indexing with [ ] needs a list or a record, not the string "a".'],
  ['num("")', 'num cannot read "" as a number.'],
  ['num("0x10")', 'num cannot read "0x10" as a number.'],
  ['slice("abc", -1, 3)', 'slice needs a number that is not negative, not the number -1.'],
  ['sort([1, "a"])', 'There is no order between the string "a" and the number 1.'],
  ['match("a", "(")', 'Invalid regular expression: /(/u: Unterminated group.'],
  ['replace("a", "(", "")', 'Invalid regular expression: /(/u: Unterminated group.'],
  ['null[0]', 'Indexing with [ ] needs a list or a record, not null.'],
  ['len(1)', 'len needs a list, a record or a string, not the number 1.'],
  ['record([["a"]])', 'record needs each pair to be [key, value], not the list ["a"].'],
  ['json("{")', 'json cannot read "{" as JSON.'],
  ['try(1 / 0, sqrt(-1))', 'sqrt(-1) is not a real number.'],
  ['log(0)', 'log(0) is beyond ±9,007,199,254,740,991.'],
  [
    'time("1798761600")',
    'time cannot read "1798761600". For seconds since 1970 write num(text) * 1s, and for milliseconds num(text).',
  ],
  ['time("30/02", "dd/MM")', 'time cannot read "30/02" as "dd/MM". There is no such date or time.'],
  ['time("1", "dd")', 'time cannot read "1" as "dd". The whole text has to fit the format.'],
  [
    'date(0, null, "local")',
    'There is no time zone "local". Give an IANA name, such as "Europe/Copenhagen" or "UTC".',
  ],
  ['date(9e15)', 'date needs a time within 273,000 years of 1970, not the number 9000000000000000.'],
])('%s is an error', async ([expression, message]) => {
  expect(await run(`\nprint(${expression})`)).toMatchObject({
    status: 'failed',
    printed: [],
    error: { line: 2, message },
  });
});

test('a number param can be set to a duration', async () => {
  expect((await run('param t = 1s print(t)', { set: { t: '2m' } })).printed).toEqual(['120000']);
});

test('try sees params, variables, self and the formals of an update', async () => {
  const { printed } = await run(`param p = try(num("x"), 2)
    for x in ["1", "a"] { update(!n from 0 to n + try(num(x) * p + try(1 / n, 0), n * 10))@self }
    read(!n)@self print(n, try(self, 0))`);
  expect(printed).toEqual(['22 self']);
});

describe('limits', () => {
  test.for([
    ['x = range(0, 10000001)', 'the limit is 10,000,000'],
    ['x = try(range(0, 10000001), 0)', 'the limit is 10,000,000'],
    ['s = "" for i in range(0, 1001) { s = "[" + s + "]" } x = try(json(s), 0)', 'at most 1,000 deep'],
    ['x = {} while true { x = {} + record([["a", x]]) }', 'at most 1,000 deep'],
    ['x = [1] while true { x = x + x }', 'the limit is 10,000,000'],
    ['x = [] while true { x = [x] }', 'at most 1,000 deep'],
    ['proc P() { x = P() } P()', 'the limit of 10,000'],
    ['proc P() { s = "a" while true { s = s + s } } P()', 'past the limit of Node.js'],
  ])('%s', async ([text, words]) => {
    const { status, limit } = await run(
      `proc Go() { ${text.startsWith('proc') ? 'nil' : text} } ${text.startsWith('proc') ? text : 'Go()'}`,
    );
    expect([status, limit.line]).toEqual(['limit', 1]);
    expect(limit.message).toContain(words);
  });

  test('calls nest 10,000 deep, and a call that comes last takes no stack', async () => {
    const text = `
      proc Deep(n) { if n == 1 { return 1 } rest = Deep(n - 1) return rest + 1 }
      proc Ping(n) { if n > 0 { Pong(n - 1) return } }
      proc Pong(n) { return Ping(n) }
      deep = Deep(10000) last = Ping(30000)`;
    expect((await run(text)).variables).toEqual({ deep: 10_000, last: null });
  });
});

test('lists stay as they were made, however they are joined and cut, and their trees stay low', () => {
  const step = fc.tuple(fc.constantFrom('append', 'prepend', 'join', 'cut'), fc.nat(), fc.nat(), fc.nat(150));
  const heightOf = ({ halves }) => {
    if (!halves) return 0;
    const [left, right] = [heightOf(halves.left), heightOf(halves.right)];
    expect(Math.abs(left - right)).toBeLessThan(2);
    return 1 + Math.max(left, right);
  };
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
      const start = [...Array(70).keys()];
      const made = [[List.of([...start]), start]];
      const join = ([a, first], [b, second]) => [a.concat(b), [...first, ...second]];
      for (const [index, [kind, a, b, c]] of steps.entries()) {
        const [one, other] = [made.at(-1 - (a % Math.min(4, made.length))), made[b % made.length]];
        const items = Array(b % 2 ? 1 : c).fill(-index);
        const fresh = [List.of([...items]), items];
        const [list, model] = one;
        const from = (b % (model.length + 1)) >> 2;
        const to = Math.max(from, model.length - (c >> 3));
        if (kind === 'cut' || model.length > 3000) made.push([list.slice(from, to), model.slice(from, to)]);
        else made.push(kind === 'prepend' ? join(fresh, one) : join(one, kind === 'join' ? other : fresh));
      }
      for (const [list, model] of made) {
        expect(list.toArray().join()).toBe(model.join());
        expect(model.map((_, index) => list.at(index)).join()).toBe(model.join());
        heightOf(list);
      }
    }),
  );
});

test('texts count in code points, however they are joined and cut', () => {
  const piece = fc.constantFrom('x', 'é', '😀', '\ud83d', '\ude00', 'ab😀'.repeat(200), 'y'.repeat(300));
  const step = fc.tuple(fc.constantFrom('append', 'prepend', 'cut'), piece, fc.nat(), fc.nat());
  fc.assert(
    fc.property(fc.array(step, { maxLength: 20, size: 'max' }), (steps) => {
      let text = '';
      for (const [kind, more, a, b] of steps) {
        const points = [...text];
        const from = a % (points.length + 1);
        const to = from + (b % (points.length - from + 1));
        expect(sliceText(text, from, to)).toBe(points.slice(from, to).join(''));
        if (kind === 'cut') text = sliceText(text, from >> 3, points.length);
        else text = kind === 'append' ? joinTexts(text, more) : joinTexts(more, text);
        expect(lengthOf(text)).toBe([...text].length);
      }
    }),
  );
});

// Each would take many minutes if a turn cost as much as the value is long.
test.for([
  ['xs = [] for i in range(0, n) { xs = [i] + xs } print(xs[0] + 1)'],
  ['xs = range(0, n) for i in xs { xs = slice(xs, 0, n - 1) + [i] } print(xs[n - 1] + 1)'],
  ['xs = range(0, n) for i in xs { xs = slice(xs, 0, i) + [1] + slice(xs, i + 1, n) } print(sum(xs))'],
  ['s = "😀" while len(s) < n { s = s + "x" } print(len(s))'],
  ['s = "" while len(s) < 8 * n { s = "xxxxxxxx" + s } print(len(s) / 8)'],
  [
    's = "😀" + join(range(0, n), "") c = 0 for i in range(0, n) { c = c + len(slice(s, i, i + 1)) } print(c)',
  ],
  [
    's = join(range(0, n), "😀") c = 0 while c < n and len(s) > 0 { s = slice(s, 1, len(s)) c = c + 1 } print(c)',
  ],
])('a long value does not slow a loop down: %s', async ([text]) => {
  expect((await run(`param n = 200000 proc Go() { ${text} } Go()`)).printed).toEqual(['200000']);
});

test('two values have the same canonical text exactly when they are equal', () => {
  const atom = fc.constantFrom(0, 1, '1', '', ',', '"', '[]', 'null', null, true);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      atom,
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('a', 'b'), tie('value')),
    ),
  }));
  fc.assert(
    fc.property(
      value,
      value,
      (a, b) => (canonical(fromPlain(a)) === canonical(fromPlain(b))) === equal(fromPlain(a), fromPlain(b)),
    ),
    { numRuns: 3000 },
  );
});

test('a preview is short however large the value', () => {
  let value = List.of(['x'.repeat(1000)]);
  for (let level = 0; level < 200; level++) value = List.of([value, value]);
  expect(preview(value).length).toBeLessThan(400);
});

test('a number is read from its text as JavaScript reads it', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^\d{1,10}\.?\d{0,10}$/), (text) => spelledNumber(text) === Number(text)),
    { numRuns: 2000 },
  );
});

test('words are the runs of letters, marks and digits', () => {
  const unit = fc.oneof(
    fc.constantFrom(...'aZ9 _-é\u0301٣²𝒜😀', '\ud835'),
    fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(wordsOf(text)).toEqual(text.match(/[\p{L}\p{M}\p{Nd}]+/gu) ?? []);
    }),
  );
});

test('the remainder of large whole numbers is exact', () => {
  const whole = fc.oneof(fc.nat(1000), fc.nat(), fc.maxSafeNat()).map((number) => Math.max(1, number));
  fc.assert(
    fc.property(fc.maxSafeNat(), whole, (dividend, by) => {
      expect(OPERATORS['%'](dividend, by)).toBe(Number(BigInt(dividend) % BigInt(by)));
    }),
    { numRuns: 2000 },
  );
});
