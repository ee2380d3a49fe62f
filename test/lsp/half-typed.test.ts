import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compile } from '../../server/src/compiler/compile.js';
import { analyseText } from '../../server/src/language/analysis.js';
import { completionsAt } from '../../server/src/lsp/completion/complete.js';
import { fixesFor } from '../../server/src/lsp/fixes/quick-fixes.js';
import { formatProgram } from '../../server/src/lsp/formatter.js';
import { hoverAt } from '../../server/src/lsp/hover.js';
import { columnHints, componentHints } from '../../server/src/lsp/inlay-hints.js';
import { definitionsAt, highlightsAt } from '../../server/src/lsp/navigation.js';
import { needsOf } from '../../server/src/lsp/needs.js';
import { renamableRange } from '../../server/src/lsp/rename.js';
import { semanticTokensOf } from '../../server/src/lsp/semantic-tokens.js';
import { signatureAt } from '../../server/src/lsp/signature-help.js';
import { foldsOf, outlineOf } from '../../server/src/lsp/structure.js';
import { COORDINATION } from '../support/coordination.js';
import { applied, sourceOf } from '../support/editor.js';
import { CASES, EXAMPLES, programsIn } from '../support/files.js';
import { mutationsOf } from '../support/programs.js';
import { STREAMS } from '../support/streams.js';

const examples = [...programsIn(EXAMPLES), COORDINATION, STREAMS];
const texts = [...examples, ...programsIn(CASES)].map(({ text }) => text);

function useEveryFeature(text, offsets) {
  const source = sourceOf(text);
  const { analysis } = source;
  for (const feature of [outlineOf, foldsOf, semanticTokensOf, needsOf]) feature(analysis);
  for (const problem of analysis.problems) fixesFor(source, problem);
  for (const hints of [columnHints, componentHints]) hints(source, source.range(0, text.length));
  formatProgram(analysis.syntax, text);
  if (!analysis.hasErrors) compile(analysis);
  for (const position of offsets.map((offset) => source.document.positionAt(offset))) {
    for (const feature of [hoverAt, completionsAt, signatureAt, definitionsAt, highlightsAt, renamableRange])
      feature(source, position);
  }
  expect(
    analysis.problems.filter(
      ({ range, message }) => !(range.start.line >= 0) || /undefined|token/.test(message.replace(/'.*'/, '')),
    ),
  ).toEqual([]);
}

test.for(examples)('no prefix of $name makes a feature throw', ({ name, text }) => {
  // The others mostly repeat the constructs of these three.
  const stride = [COORDINATION.name, STREAMS.name, 'lock-tests.klaim'].includes(name) ? 1 : 5;
  for (let length = 0; length <= text.length; length += stride) {
    // One more letter of a comment, or one more space, leaves the same tokens.
    const prefix = text.slice(0, length);
    if (!/\/\/.{2,}$|\s\s\s$/.test(prefix)) useEveryFeature(prefix, [length, length - 3]);
  }
});

test('no mutation of a program makes a feature throw', () => {
  fc.assert(
    fc.property(mutationsOf(texts), fc.array(fc.nat(), { minLength: 8, maxLength: 8 }), (text, places) => {
      useEveryFeature(
        text,
        places.map((place) => place % (text.length + 1)),
      );
    }),
    { numRuns: 600 },
  );
});

test('a quick fix removes its diagnostic, and breaks no syntax', () => {
  const withoutToken = fc.tuple(fc.constantFrom(...texts), fc.nat()).map(([text, pick]) => {
    const parts = [...text.matchAll(/newloc\([^)]*\)|!|\p{L}(?=\P{L})|out\([^)]*\)@\w+/gu)];
    const { index = 0, 0: part = '' } = parts[pick % parts.length] ?? {};
    return (
      text.slice(0, index) +
      text.slice(index + part.length) +
      (part.startsWith('newloc') && pick % 2 ? `\n${part}` : '')
    );
  });
  const cured = new Set();
  fc.assert(
    fc.property(fc.oneof(withoutToken, mutationsOf(texts)), (text) => {
      const source = sourceOf(text);
      // Mending text that does not parse can bring to light what the checks then find.
      for (const problem of source.analysis.problems.filter(({ repair }) => !repair)) {
        const sameKind = ({ problems }) =>
          problems.filter(({ code, node }) => code === problem.code && node?.text === problem.node.text)
            .length;
        const broken = ({ problems }) => problems.filter(({ code }) => code === 'syntax').length;
        for (const { title, edits } of fixesFor(source, problem)) {
          const after = analyseText(applied(source, edits));
          expect(sameKind(after), title).toBeLessThan(sameKind(source.analysis));
          expect(broken(after), title).toBeLessThanOrEqual(broken(source.analysis));
          cured.add(problem.code);
        }
      }
    }),
    { numRuns: 800 },
  );
  expect([...cured]).toEqual(
    expect.arrayContaining(['bad-call', 'input-first', 'unbound-variable', 'undeclared-location', 'unused']),
  );
});
