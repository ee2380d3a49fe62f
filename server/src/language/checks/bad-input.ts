import { didYouMean, nearName } from '../../model/near-name.js';
import { listed } from '../../model/prose.js';
import * as ast from '../generated/ast.js';
import { hasEventTime, inputNamesOf, inputsOf } from '../inputs.js';
import { clauseOf, lineOf } from '../nodes.js';
import { problemAt, problemAtKeyword, type Problem } from '../problem.js';
import type { ResolvedProgram } from '../resolved-program.js';

const MOST_NAMED = 6;

export function* triggersMustAgree({ elements }: ResolvedProgram): Iterable<Problem> {
  const [first, ...others] = elements.filter(ast.isErrorTrigger);
  for (const other of others) {
    const message = `There is already an 'on error', on line ${lineOf(first ?? other)}. It gets the bad records of every input, and the key "input" tells them apart.`;
    yield problemAtKeyword(other, 'on', 'bad-input', message);
  }
  const inputs = inputsOf(elements);
  for (const trigger of elements.filter(ast.isInputTrigger)) {
    for (const clause of trigger.clauses) {
      const { word, input } = clause;
      if (clauseOf(trigger, word) !== clause) {
        yield problemAtKeyword(
          clause,
          word,
          'bad-input',
          `A trigger has only one '${word}'. ${INSTEAD[word]}`,
        );
      } else if (input) {
        const problem = inputs.has(input.text)
          ? orderMistake(trigger.source?.text, input, inputs)
          : unknownInput(input, trigger, elements);
        if (problem) yield problem;
      }
    }
  }
}

const INSTEAD: Readonly<Record<ast.Clause['word'], string>> = {
  at: 'Remove this one.',
  as: 'Remove this one.',
  by: 'For a time that may be missing, write by a ?? b.',
  per: 'For a key of several parts, write per [a, b].',
  after: "To wait for two inputs, put one of them 'after' the other.",
};

function unknownInput(
  name: ast.Name,
  { source }: ast.InputTrigger,
  elements: readonly ast.Element[],
): Problem {
  const others = inputNamesOf(elements).filter((other) => other !== source?.text);
  const near = nearName(name.text, others);
  const advice =
    others.length > 0 && others.length <= MOST_NAMED
      ? ` 'after' can name ${listed(others.map(quoted), 'or')}.`
      : ` An input gets its name from its trigger: on input ${name.text}(…) { … }.`;
  return problemAt(name, 'bad-input', `There is no input '${name.text}'.${didYouMean(near) || advice}`, near);
}

function orderMistake(
  own: string | undefined,
  name: ast.Name,
  inputs: ReadonlyMap<string | undefined, ast.InputTrigger[]>,
): Problem | undefined {
  const mistake = (message: string): Problem => problemAt(name, 'bad-input', message);
  if (name.text === own)
    return mistake("An input cannot come after itself. Name another, or remove the 'after'.");
  // Each input that has to end first, with the one that waits for it.
  const awaited = new Map<string, string | undefined>([[name.text, undefined]]);
  for (const input of awaited.keys()) {
    for (const trigger of inputs.get(input) ?? []) {
      const next = clauseOf(trigger, 'after')?.input?.text;
      if (next !== undefined && !awaited.has(next)) awaited.set(next, input);
    }
  }
  const chainTo = (last: string): string => {
    const chain: string[] = [];
    for (let input: string | undefined = last; input !== undefined; input = awaited.get(input))
      chain.push(input);
    return (chain.length > MOST_NAMED ? [last, '…', name.text] : chain).reverse().join(' after ');
  };
  if (own !== undefined && awaited.has(own))
    return mistake(
      `These inputs wait for each other, so none could start: ${own} after ${chainTo(own)}. Remove one 'after'.`,
    );

  const isTimed = (input: string | undefined): boolean => hasEventTime(inputs.get(input) ?? []);
  const timed = isTimed(own) ? [...awaited.keys()].find(isTimed) : undefined;
  if (timed === undefined) return undefined;
  const way = timed === name.text ? '' : ` (after ${chainTo(timed)})`;
  return mistake(
    `This input has a 'by', and so has '${timed}'${way}. Timed inputs share one clock and are merged by time, so one cannot wait for another to end. Remove the 'after', or one 'by'.`,
  );
}

function quoted(name: string): string {
  return `'${name}'`;
}
