import { AstUtils, type AstNode } from 'langium';
import type { OperationNode } from '../compiler/kinds.js';
import { procCallIn, type Layout, type PlacedComponent, type Route } from '../compiler/layout.js';
import type { Analysis } from '../language/analysis.js';
import * as ast from '../language/generated/ast.js';
import { allNodes, isMain, WILDCARD } from '../language/nodes.js';
import { SourceFile } from '../language/source-file.js';
import type { SymbolTable } from '../language/symbols.js';
import type { Successor } from '../model/operations.js';
import { isSpoutKind } from '../model/topology.js';
import { ofFile } from './describe-symbol.js';
import { codeBlock, inlineCode, paragraphs } from './markdown.js';

const MOST_LISTED = 6;

export function describeComponent(component: PlacedComponent, layout: Layout, analysis: Analysis): string {
  const { allComponents: components } = layout;
  const reference = ({ label, node, range }: PlacedComponent): string =>
    `${inlineCode(label)} on line ${range.start.line + 1}${ofFile(SourceFile.of(node), analysis)}`;
  const { index, label, rule, kind, body } = component;
  const isChecked = ast.isInvariant(body);
  const aside = isChecked ? 'the invariant' : 'the upgrade';
  const leadsHere = ({ to }: Route): boolean => to === index;
  const before = components.filter(
    ({ next, inner, node }) => (!ast.isChoose(node) && leadsHere(next)) || inner.some(leadsHere),
  );
  const { reads, binds } = variablesOf(component, analysis);
  const whyFirst = isSpoutKind(kind)
    ? 'nothing, as it is a spout'
    : layout.entryOf(body).to === index && ast.isAside(body)
      ? `nothing, as ${aside} begins here`
      : 'nothing leads here';
  const facts = [
    `Before: ${few(before.map(reference)) || whyFirst}`,
    ...successorFacts(component, analysis, ({ to }) =>
      ast.isAside(body) && to === 'stop'
        ? `${aside} ${isChecked ? 'holds' : 'is done'}`
        : successorText(to, (index) => reference(components[index] as PlacedComponent)),
    ),
    `Reads: ${few(reads) || 'no variable'}`,
    `Binds: ${few(binds) || 'no variable'}`,
  ];
  return paragraphs(
    codeBlock(label),
    `${ast.isAside(body) ? `A step of ${isChecked ? 'an invariant' : 'an upgrade'}, outside the topology` : `Component ${index}`}. ${rule}`,
    facts.map((fact) => `- ${fact}`).join('\n'),
  );
}

function successorFacts(
  { kind, node, next, inner }: PlacedComponent,
  { symbols }: Analysis,
  text: (route: Route) => string,
): string[] {
  const after = `After: ${text(next)}`;
  if (ast.isChoose(node)) return inner.map((route, position) => `Block ${position + 1}: ${text(route)}`);
  if (ast.isEval(node) && !symbols.procOf(procCallIn(node)))
    return [`May start: ${few(inner.map(text)) || 'nothing, as the program makes no proc value'}`, after];
  const [first] = inner;
  if (!first) return [after];
  if (kind === 'IFbolt' || kind === 'WHILEbolt') return [`If so: ${text(first)}`, `Otherwise: ${text(next)}`];
  const verb =
    kind === 'FORbolt' ? 'For each' : kind === 'PARbolt' || kind === 'EVALbolt' ? 'Starts' : 'Calls';
  return [`${verb}: ${text(first)}`, after];
}

function successorText(successor: Successor, reference: (index: number) => string): string {
  if (successor === 'stop') return 'the process ends';
  return successor === 'return' ? 'back to the caller' : reference(successor);
}

function few(items: readonly string[]): string {
  const rest = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** What the component itself evaluates: not its blocks, apart from the openings of a `choose`. */
function partsOf(node: OperationNode, symbols: SymbolTable): AstNode[] {
  if (isMain(node)) return [];
  if (ast.isChoose(node))
    return node.blocks.flatMap((block) => symbols.openingOf(block) ?? []).flatMap((part) => allNodes(part));
  return AstUtils.streamContents(node)
    .filter((part) => !ast.isBlock(part))
    .toArray()
    .flatMap((part) => allNodes(part));
}

function variablesOf({ node }: PlacedComponent, { symbols }: Analysis): { reads: string[]; binds: string[] } {
  const header = partsOf(node, symbols);
  const names = (isRole: (part: unknown) => part is ast.Name | ast.Reference): string[] => {
    const variables = header
      .filter(isRole)
      .filter((name) => name.text !== WILDCARD && symbols.of(name)?.kind === 'variable');
    return [...new Set(variables.map(({ text }) => text))].map(inlineCode);
  };
  return { reads: names(ast.isReference), binds: names(ast.isName) };
}
