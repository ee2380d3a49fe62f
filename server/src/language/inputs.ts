import type { AstNode } from 'langium';
import * as ast from './generated/ast.js';
import { clauseOf } from './nodes.js';

/** The triggers of each input, by its name. The one that has no name is under undefined. */
export function inputsOf(elements: readonly ast.Element[]): Map<string | undefined, ast.InputTrigger[]> {
  const inputs = new Map<string | undefined, ast.InputTrigger[]>();
  for (const trigger of elements.filter(ast.isInputTrigger)) {
    const name = trigger.source?.text;
    if (!inputs.get(name)?.push(trigger)) inputs.set(name, [trigger]);
  }
  return inputs;
}

export function inputNamesOf(elements: readonly ast.Element[]): string[] {
  return [...inputsOf(elements).keys()].filter((name) => name !== undefined);
}

/** Whether any of these is a trigger with a `by`. */
export function hasEventTime(elements: readonly ast.Element[]): boolean {
  return elements.some((element) => ast.isInputTrigger(element) && clauseOf(element, 'by') !== undefined);
}

/** It follows `on input` or `after`. */
export function isInputName(node: AstNode | undefined): node is ast.Name {
  return node?.$containerProperty === 'source' || node?.$containerProperty === 'input';
}
