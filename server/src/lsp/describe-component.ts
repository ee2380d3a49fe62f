import { blockOf, Layout, type PlacedComponent } from '../compiler/layout.js';
import type { Analysis } from '../language/analysis.js';
import * as ast from '../language/generated/ast.js';
import { allNodes, WILDCARD } from '../language/nodes.js';
import type { Successor } from '../model/operations.js';
import { isSpoutKind } from '../model/topology.js';
import { codeBlock, inlineCode, paragraphs } from './markdown.js';

const MOST_LISTED = 6;

export function describeComponent(component: PlacedComponent, analysis: Analysis): string {
  const { components } = Layout.of(analysis);
  const { index, label, rule, kind } = component;
  const before = components.filter(({ next, inner }) => next === index || inner === index).map(reference);
  const { reads, binds } = variablesOf(component, analysis);
  const facts = [
    `Before: ${few(before) || (isSpoutKind(kind) ? 'nothing, as it is a spout' : 'nothing leads here')}`,
    ...successorFacts(component, (successor) => successorText(successor, components)),
    `Reads: ${few(reads) || 'no variable'}`,
    `Binds: ${few(binds) || 'no variable'}`,
  ];
  return paragraphs(
    codeBlock(label),
    `Component ${index}. ${rule}`,
    facts.map((fact) => `- ${fact}`).join('\n'),
  );
}

function successorFacts(
  { kind, next, inner }: PlacedComponent,
  text: (successor: Successor) => string,
): string[] {
  if (inner === undefined) return [`After: ${text(next)}`];
  if (kind === 'IFbolt' || kind === 'WHILEbolt') return [`If so: ${text(inner)}`, `Otherwise: ${text(next)}`];
  const verb =
    kind === 'FORbolt' ? 'For each' : kind === 'PARbolt' || kind === 'EVALbolt' ? 'Starts' : 'Calls';
  return [`${verb}: ${text(inner)}`, `After: ${text(next)}`];
}

function successorText(successor: Successor, components: readonly PlacedComponent[]): string {
  if (successor === 'stop') return 'the process ends';
  return successor === 'return' ? 'back to the caller' : reference(components[successor] as PlacedComponent);
}

function reference({ label, range }: PlacedComponent): string {
  return `${inlineCode(label)} on line ${range.start.line + 1}`;
}

function few(items: readonly string[]): string {
  const rest = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

function variablesOf({ node }: PlacedComponent, { symbols }: Analysis): { reads: string[]; binds: string[] } {
  const parts = ast.isProgram(node) ? [] : allNodes(node);
  const block = blockOf(node);
  const header = block ? parts.slice(0, parts.indexOf(block)) : parts;
  const names = (isRole: (part: unknown) => part is ast.Name | ast.Reference): string[] => {
    const variables = header
      .filter(isRole)
      .filter((name) => name.text !== WILDCARD && symbols.of(name)?.kind === 'variable');
    return [...new Set(variables.map(({ text }) => text))].map(inlineCode);
  };
  return { reads: names(ast.isReference), binds: names(ast.isName) };
}
