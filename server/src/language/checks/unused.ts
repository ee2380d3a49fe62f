import * as ast from '../generated/ast.js';
import { bodyOf, isLibrary, isOutput } from '../nodes.js';
import { problemAt, problemAtKeyword, type Problem } from '../problem.js';
import type { ResolvedProgram } from '../resolved-program.js';
import type { KlaimSymbol } from '../symbols.js';

export function* namesShouldBeUsed({ program, symbols }: ResolvedProgram): Iterable<Problem> {
  const isForOthers = isLibrary(program);
  for (const symbol of symbols.all) {
    if (isUsed(symbol) || symbols.declaredTwice.has(symbol) || (isForOthers && symbol.kind !== 'variable'))
      continue;
    yield problemAt(symbol.declaration, 'unused', messageFor(symbol));
  }
  if (program.elements.some(ast.isInputTrigger)) return;
  for (const trigger of program.elements.filter(ast.isErrorTrigger)) {
    const message =
      "This never runs: 'on error' gets the bad records of an 'on input', and the program has none. For a run-time error, write try(value, fallback).";
    yield problemAtKeyword(trigger, 'on', 'unused', message);
  }
}

function messageFor(symbol: KlaimSymbol): string {
  const { kind, name, declaration } = symbol;
  if (symbol.kind === 'location' && isOutput(symbol.node))
    return `The output '${name}' never gets a row. Write one with out(…)@${name}, or remove it.`;
  const remedy = ast.isErrorTrigger(declaration.$container)
    ? "Write '_' instead, if bad records are to be dropped unseen."
    : "Write '_' instead, or remove it.";
  return `The ${kind} '${name}' is never used. ${kind === 'variable' ? remedy : 'You can remove it.'}`;
}

function isUsed(symbol: KlaimSymbol): boolean {
  if (symbol.kind === 'proc') return symbol.reads.some((call) => bodyOf(call) !== symbol.node);
  // The main process's variables are part of a run's result, and an update's formals name the tuple's fields.
  const isShownElsewhere =
    symbol.kind === 'variable' &&
    (ast.isProgram(symbol.body) ||
      symbol.writes.some(({ $container }) => ast.isUpdate($container.$container)));
  return isShownElsewhere || symbol.reads.length > 0;
}
