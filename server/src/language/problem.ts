import type { AstNode } from 'langium';
import type { Range, TextEdit } from 'vscode-languageserver-types';
import { keywordRange, rangeOf } from './nodes.js';

export const SEVERITIES = {
  syntax: 'error',
  'undeclared-location': 'error',
  'input-first': 'error',
  'unbound-variable': 'error',
  'duplicate-name': 'error',
  'service-arity': 'error',
  'bad-call': 'error',
  'par-assignment': 'error',
  'bad-use': 'error',
  'bad-input': 'error',
  'bad-output': 'error',
  internal: 'error',
  'never-matched': 'warning',
  'update-races-in': 'warning',
  'per-waits': 'warning',
  unused: 'hint',
} as const;

export type ProblemCode = keyof typeof SEVERITIES;

export interface Problem {
  readonly code: ProblemCode;
  readonly range: Range;
  readonly message: string;
  /** What a quick fix works on. */
  readonly node?: AstNode;
  /** A near name. */
  readonly suggestion?: string;
  /** For text that did not parse, and so has no node. */
  readonly repair?: Repair;
}

export interface Repair {
  readonly title: string;
  readonly edits: TextEdit[];
}

export function problemAt(node: AstNode, code: ProblemCode, message: string, suggestion?: string): Problem {
  return { code, range: rangeOf(node), message, node, suggestion };
}

export function problemAtKeyword(
  node: AstNode,
  keyword: string,
  code: ProblemCode,
  message: string,
): Problem {
  return { code, range: keywordRange(node, keyword), message, node };
}

export function isError(problem: Problem): boolean {
  return SEVERITIES[problem.code] === 'error';
}

export function inSourceOrder(a: Problem, b: Problem): number {
  return a.range.start.line - b.range.start.line || a.range.start.character - b.range.start.character;
}
