import type { DebugProtocol } from '@vscode/debugprotocol';
import { spanOf } from '../../compiler/compile.js';
import { Layout } from '../../compiler/layout.js';
import { analyseText } from '../../language/analysis.js';
import { readProgramFile } from '../../language/program-file.js';
import { UsageError } from '../../model/errors.js';
import type { Component } from '../../model/topology.js';

/** A place where a breakpoint can be. */
export type Site = Pick<Component, 'index' | 'kind' | 'span'>;

/** In source order. A STARTspout is left out, since it shares its place with the first statement. */
export function sitesOf(components: readonly Site[]): Site[] {
  return components
    .filter(({ kind }) => kind !== 'STARTspout')
    .sort((a, b) => a.span.line - b.span.line || a.span.column - b.span.column);
}

/** For breakpoints that are set before the launch. */
export function sitesOnDisk(path: string): Site[] {
  try {
    const { components } = Layout.of(analyseText(readProgramFile(path).text));
    return sitesOf(components.map(({ index, kind, range }) => ({ index, kind, span: spanOf(range) })));
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}

/** The operation at the column, or the first on the line, or the one that spans the line, or the next below. */
export function siteFor(
  { line, column = 0 }: DebugProtocol.SourceBreakpoint,
  sites: readonly Site[],
): Site | undefined {
  const onLine = sites.filter(({ span }) => span.line === line);
  return (
    onLine.findLast(({ span }) => span.column <= column) ??
    onLine[0] ??
    sites.find(({ span }) => span.endLine >= line)
  );
}
