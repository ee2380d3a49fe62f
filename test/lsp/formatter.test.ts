import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyseText } from '../../server/src/language/analysis.js';
import { formatProgram } from '../../server/src/lsp/formatter.js';
import { CASES, EXAMPLES, programsIn } from '../support/files.js';
import { translate } from '../support/run.js';

const format = (text) => formatProgram(analyseText(text).syntax, text);

test.for([
  ['out ( 1 ,- x [ 0 ] ) @ a ;in( ! y : number )@a', 'out(1, -x[0])@a; in(!y:number)@a\n'],
  ['x={a:1,"b":[ ]}y=not(true)?1- -2:( 3 )', 'x = {a: 1, "b": []} y = not (true) ? 1 - -2 : (3)\n'],
  ['newloc(a:service"./m.mjs").out(1)@a . nil', 'newloc(a:service "./m.mjs").out(1)@a. nil\n'],
  [
    '\n\nif a\n{ b = 1\n\n\n\nc = 2 }\nelse\nif d{e=1}else{}\n\n',
    'if a {\n  b = 1\n\n  c = 2\n} else if d { e = 1 } else { }\n',
  ],
  [
    'proc P() { // why\n\n// above\nnil    // lined up  \n// last\n}',
    'proc P() { // why\n\n  // above\n  nil    // lined up\n  // last\n}\n',
  ],
  ['x = 1 +\n2\ny = [\n1,\n[2,\n3],\n]', 'x = 1 +\n  2\ny = [\n  1,\n  [2,\n    3],\n]\n'],
  ['if a and\nb {\nnil\n}', 'if a and\n  b {\n  nil\n}\n'],
  ['\uFEFFpar {\r\nnil /* a\r\n   b */\r\n}', '\uFEFFpar {\r\n  nil /* a\r\n   b */\r\n}\r\n'],
  ['on input( "a b"as  c : number,"d"   as e){}', 'on input("a b" as c:number, "d" as e) { }\n'],
  ['  // alone', '// alone\n'],
  [' \n', ''],
  ['out(1', undefined],
])('%j', ([text, formatted]) => {
  expect(format(text)).toBe(formatted);
});

test.for(programsIn(EXAMPLES))('$name is formatted', ({ text }) => {
  expect(format(text)).toBe(text);
});

test('formatting is idempotent, and keeps the meaning and the comments', () => {
  const texts = [...programsIn(EXAMPLES), ...programsIn(CASES)]
    .map(({ text }) => text)
    .filter((text) => !analyseText(text).hasErrors);
  const gap = fc.oneof(
    { weight: 6, arbitrary: fc.constant(' ') },
    fc.constantFrom('\n', '\n\n\n\t', '   ', ' // c \n', ' /* c */ ', '\n/* c\n*/'),
  );
  const meaning = (text) =>
    JSON.stringify(translate(text), (key, value) => (key === 'span' || key === 'line' ? undefined : value));
  const comments = (text) => analyseText(text).syntax.comments.map(({ image }) => image.trimEnd());
  fc.assert(
    fc.property(fc.constantFrom(...texts), fc.infiniteStream(gap), (original, gaps) => {
      const messy = analyseText(original)
        .syntax.tokens.map(({ image }) => image + gaps.next().value)
        .join('');
      const formatted = format(messy);
      expect(format(formatted)).toBe(formatted);
      expect(meaning(formatted)).toBe(meaning(original));
      expect(comments(formatted)).toEqual(comments(messy));
    }),
    { numRuns: 150 },
  );
});
