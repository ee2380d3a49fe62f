import type { DebugProtocol } from '@vscode/debugprotocol';
import { compile, spanOf } from '../../compiler/compile.js';
import type { Analysis } from '../../language/analysis.js';
import { analyseFile } from '../../language/disk-files.js';
import * as ast from '../../language/generated/ast.js';
import { rangeOf, statementsOf, testName } from '../../language/nodes.js';
import type { SourceFile } from '../../language/source-file.js';
import { UsageError } from '../../model/errors.js';
import type { SourceSpan } from '../../model/protocol.js';
import { componentsOf, type Component, type Topology } from '../../model/topology.js';
import { blockStart } from './alternatives.js';

/** A place where a breakpoint can be set. */
export interface Site {
  readonly span: SourceSpan;
  /** Where a breakpoint there stops, if anywhere. */
  readonly stopsAt?: Component;
  /** Why that is not at the site itself. */
  readonly reason?: string;
}

const NOT_RUN = 'This is no part of what is being debugged.';
const IN_AN_INVARIANT = 'An invariant runs between steps, and stops the run only where it fails.';
const IN_AN_UPGRADE = "'on upgrade' runs in one go before the run goes on, so it cannot be stopped in.";

/** Those of one file, in source order. A STARTspout is left out, since it shares its place with the first statement. */
export function sitesIn(source: SourceFile, analysis: Analysis, topology: Topology): Site[] {
  const components = componentsOf(topology);
  const invariants = topology.invariants.flatMap((invariant) => [invariant, ...invariant.components]);
  const { file } = source.namedFrom(analysis.files.root);
  const sites: Site[] = [
    ...components
      .filter(({ kind }) => kind !== 'STARTspout')
      .map((stopsAt) => ({ span: stopsAt.span, stopsAt })),
    ...components.flatMap((component) => openingsOf(component, topology, components)),
    ...invariants.map(({ span }) => ({ span, reason: IN_AN_INVARIANT })),
  ];
  return [...sites.filter(({ span }) => span.file === file), ...leftOut(source, analysis, topology)].sort(
    inSourceOrder,
  );
}

/** A breakpoint in what this run leaves out must not slide down to the next operation. */
function leftOut({ program }: SourceFile, analysis: Analysis, { test }: Topology): Site[] {
  const isRun = (element: ast.Element): boolean =>
    ast.isTest(element)
      ? program === analysis.program && testName(element) === test?.name
      : program === analysis.program && !test && !ast.isUpgrade(element);
  return [
    ...statementsOf(program),
    ...program.elements.filter((each) => ast.isTest(each) || ast.isTrigger(each) || ast.isUpgrade(each)),
  ]
    .filter((element) => !isRun(element))
    .map((element) => ({
      span: spanOf(rangeOf(element)),
      reason: ast.isUpgrade(element) && program === analysis.program ? IN_AN_UPGRADE : NOT_RUN,
    }));
}

function inSourceOrder(a: Site, b: Site): number {
  return a.span.line - b.span.line || a.span.column - b.span.column;
}

function openingsOf(choose: Component, topology: Topology, components: readonly Component[]): Site[] {
  const blocks = choose.operation.kind === 'choose' ? choose.operation.blocks : [];
  return blocks.flatMap(({ opening }, position) => {
    const { bare, inner } = blockStart(topology, choose, position);
    if (!opening || !bare) return [];
    const where = inner === undefined ? 'there' : 'once that has taken this block';
    return {
      span: bare.span,
      stopsAt: components[inner ?? choose.index],
      reason: `A block's opening is part of its 'choose', so the breakpoint stops ${where}.`,
    };
  });
}

/** For breakpoints that are set before the launch. */
export function sitesOnDisk(path: string): Site[] {
  try {
    const analysis = analyseFile(path);
    return analysis.hasErrors ? [] : sitesIn(analysis.files.root, analysis, compile(analysis));
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}

/** The site at the column, or the first operation on the line, or the site that spans the line, or the next below. */
export function siteFor(
  { line, column = 0 }: DebugProtocol.SourceBreakpoint,
  sites: readonly Site[],
): Site | undefined {
  const onLine = sites.filter(({ span }) => span.line === line);
  return (
    onLine.findLast(({ span }) => span.column <= column) ??
    onLine.find(({ reason }) => !reason) ??
    onLine[0] ??
    sites.find(({ span }) => span.endLine >= line)
  );
}
