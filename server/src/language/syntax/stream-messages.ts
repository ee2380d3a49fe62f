import type { IToken } from 'chevrotain';
import { didYouMean, nearName } from '../../model/near-name.js';
import type { Explanation, Failure } from './failure.js';
import { isName, RESERVED_WORDS, startsLine } from './tokens.js';
import { CLAUSE_WORDS, headerAfter, TRIGGER_WORDS } from './trigger-header.js';

const AFTER_WORD = new Map([
  ['at', "a name for the record's number: at n"],
  ['as', 'a name for the whole record: as e'],
  ['by', "the record's time, in milliseconds: by ts"],
  ['late', 'a duration: by ts late 5m'],
  ['per', "the record's key: per user"],
  ['after', 'the name of another input, without quotes: after prices'],
]);

/** For a failure in a trigger's header or an output's declaration, where there is more to say than what was expected. */
export function explainStreamForm(failure: Failure, tokens: readonly IToken[]): Explanation | undefined {
  const word = tokens[failure.start]?.image;
  if (word === 'on') return explainTrigger(failure, tokens);
  const isOutput = word === 'newloc' && tokens[failure.start + 4]?.image === 'output';
  return isOutput ? explainOutput(failure, tokens) : undefined;
}

function explainTrigger(failure: Failure, tokens: readonly IToken[]): Explanation | undefined {
  const { start, at, rule } = failure;
  const kind = tokens[start + 1]?.image ?? '';
  if (at === start) {
    const near = startsLine(tokens, start + 1) ? undefined : nearName(kind, TRIGGER_WORDS);
    const meant = near ?? TRIGGER_WORDS.find((word) => kind.length > 2 && word.startsWith(kind));
    return [
      at,
      `A trigger is 'on input(…)', 'on every(…)', 'on end', 'on error(e)' or 'on upgrade'.${didYouMean(meant)}`,
    ];
  }
  if (kind === 'error' && rule !== 'Block' && !RESERVED_WORDS.has(tokens[at]?.image ?? ''))
    return [start + 1, "'on error' takes one name, for the bad record: on error(e) { … }."];
  return explainClause(failure, tokens);
}

function explainClause({ at, expected }: Failure, tokens: readonly IToken[]): Explanation | undefined {
  const header = headerAfter(tokens, at - 1);
  const [previous, found] = [tokens[at - 1]?.image ?? '', tokens[at]?.image ?? ''];
  if (!header) return undefined;
  const isOnSameLine = !startsLine(tokens, at);
  if (header.clauses.includes(at - 1) && !(isOnSameLine && RESERVED_WORDS.has(found))) {
    const wanted = header.kind === 'every' ? "a name for the tick's time: at t" : AFTER_WORD.get(previous);
    return [at - 1, `After '${previous}' comes ${wanted}.`];
  }
  if (expected !== '{') return undefined;
  if (header.kind !== 'input')
    return header.clauses.includes(at) ? [at, `'${found}' is a clause of 'on input'.`] : undefined;
  if (found === 'late')
    return [at, "'late' comes straight after the record's time, which 'by' gives: by ts late 5m."];
  if (found === ',')
    return [at, 'Clauses stand side by side, without commas. A key of several parts is a list: per [a, b].'];
  if (!isOnSameLine || !isName(found)) return undefined;
  const near = nearName(found, CLAUSE_WORDS);
  return [at, `Expected a block in { }, or a clause: 'at', 'as', 'by', 'per' or 'after'.${didYouMean(near)}`];
}

function explainOutput({ start, at, rule }: Failure, tokens: readonly IToken[]): Explanation | undefined {
  const found = startsLine(tokens, at) ? '' : (tokens[at]?.image ?? '');
  if (at === start + 5)
    return [at - 1, 'After \'output\' come its columns: newloc(rows:output(name, "Unit Price")).'];
  if (rule !== 'Columns') return undefined;
  if (found === ':') return [at, 'A column has only a name. It takes any value.'];
  return RESERVED_WORDS.has(found)
    ? [at, `'${found}' is a reserved word. As a column it needs quotes: "${found}".`]
    : undefined;
}
