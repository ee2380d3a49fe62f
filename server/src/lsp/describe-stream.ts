import { AstUtils, type AstNode } from 'langium';
import type { Analysis } from '../language/analysis.js';
import * as ast from '../language/generated/ast.js';
import { hasEventTime, inputsOf, isInputName } from '../language/inputs.js';
import { bodyOf, wholeExpression } from '../language/nodes.js';
import { headerText } from '../language/source-text.js';
import { stringValue } from '../language/syntax/literals.js';
import { withCommas } from '../model/limits.js';
import { numberValue } from '../model/number-literal.js';
import { codeBlock, inlineCode, paragraphs } from './markdown.js';

const CLAUSES = new Map([
  ['at', "`at n` binds the record's number in its input, from 1. Bad records count too."],
  ['as', "`as e` binds the whole record: a JSON object, a table's row as a record of strings, or the line."],
  [
    'by',
    "`by e` gives the record's time in milliseconds, and `by t = e` also binds it. Records start in order of time, and the clock of `sleep`, `within` and `on every` is the data's. It sees the parameters and the names of `at` and `as`.",
  ],
  [
    'late',
    '`late d` lets a record be up to `d` older than the newest before it in its input. An older one is a bad record, which goes to `on error` or stops the run. `d` is a constant, and 0 if left out.',
  ],
  [
    'per',
    "`per e` runs this trigger's records with equal `e` one at a time, by time and then position. The next starts when the process of the one before has ended. Other keys are not held up.",
  ],
  [
    'after',
    '`after other` starts no record until the input `other` has ended, and nothing can move or is waiting for a service. It is for look-up tables.',
  ],
]);

const TICK_TIME =
  "`at t` binds the tick's time, in milliseconds since 1970: the data's if the program has a `by`, and otherwise the wall clock's.";
const TIME_TYPE =
  '`time` reads the field as ISO 8601, in UTC unless it has an offset, and gives milliseconds since 1970. Blank is `null`, and a bare number is refused. For another format, take a string and write `by t = time(text, format)`.';
const FALLBACK =
  '`a ?? b` is `a` unless that is `null`, and only then evaluates `b`. It binds looser than `+` and tighter than `==`.';

/** Of the record that `on error` gets. */
export const BAD_RECORD_KEYS: ReadonlyMap<string, string> = new Map([
  ['input', "the input's name, or `null` for the one without"],
  ['file', 'the file, as it was given'],
  ['line', 'the line where the record begins'],
  ['text', 'the record as written, without its line end'],
  ['message', 'why it is bad'],
]);

export const BAD_RECORD = paragraphs(
  'A bad record has these keys:',
  [...BAD_RECORD_KEYS].map(([key, meaning]) => `- \`"${key}"\`: ${meaning}`).join('\n'),
);

/** `word` is a token of the node itself. */
export function describeStreamWord(node: AstNode, word: string, analysis: Analysis): string | undefined {
  if (ast.isClause(node)) return CLAUSES.get(word);
  if (ast.isTickTrigger(node) && word === 'at') return TICK_TIME;
  if (word === '??') return FALLBACK;
  if (ast.isParameter(node.$container) && node.$containerProperty === 'type' && word === 'time')
    return TIME_TYPE;
  if (ast.isNumberLiteral(node) && /\d[smhd]$/.test(word))
    return `${inlineCode(word)} is ${withCommas(numberValue(word))} milliseconds.${word.endsWith('d') ? ' A day is always 24 hours.' : ''}`;
  if (isInputName(node)) return describeInput(node.text, analysis);
  return ast.isStringLiteral(node) ? describeKey(node, analysis) : undefined;
}

function describeInput(name: string, { elements }: Analysis): string | undefined {
  const triggers = inputsOf(elements).get(name);
  return (
    triggers &&
    paragraphs(
      codeBlock(triggers.map(headerText).join('\n')),
      `An input. ${inlineCode(`--input ${name}=…`)} gives its file.`,
    )
  );
}

function describeKey(key: ast.StringLiteral, { symbols }: Analysis): string | undefined {
  const operand = wholeExpression(key)?.$container;
  const isOfBadRecord =
    ast.isOperand(operand) && ast.isErrorTrigger(symbols.of(operand.base)?.declaration.$container);
  const meaning = isOfBadRecord && BAD_RECORD_KEYS.get(stringValue(key.text));
  return meaning ? `Of the bad record, ${meaning}.` : undefined;
}

/** What follows the component, in the hover of a word that has to do with time or bad records. */
export function streamNote(node: AstNode, word: string, { elements, symbols }: Analysis): string | undefined {
  if (ast.isErrorTrigger(node)) return BAD_RECORD;
  const isTick = ast.isTickTrigger(node) && word !== 'at';
  const waits =
    word === 'within' || (symbols.isSleep(AstUtils.getContainerOfType(node, ast.isCall)) && word === 'sleep');
  if (!(isTick || waits) || !hasEventTime(elements) || ast.isTest(bodyOf(node))) return undefined;
  const rule = isTick
    ? 'Ticks fall on the multiples of the period, and none is skipped.'
    : 'It moves on only when nothing else can, so no real time passes.';
  return `The program has a \`by\`, so the clock is the data's. ${rule}`;
}
