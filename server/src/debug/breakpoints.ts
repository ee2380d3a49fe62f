import type { DebugProtocol } from '@vscode/debugprotocol';
import { Layout } from '../compiler/layout.js';
import { analyseText } from '../language/analysis.js';
import { readProgramFile } from '../language/program-file.js';
import { spanOf } from '../compiler/compile.js';
import { UsageError } from '../model/errors.js';
import type { Process } from '../model/process.js';
import type { Component } from '../model/topology.js';
import type { Program } from '../runtime/program.js';
import { isSameFile } from './source-file.js';

/** Lines and columns count from 1. */
export type Request = DebugProtocol.SourceBreakpoint & { readonly id: number };

type Site = Pick<Component, 'index' | 'kind' | 'span'>;

/** The source breakpoints. They can be set before there is a program, and outlive a restart. */
export class Breakpoints {
  private readonly requests = new Map<string, Request[]>();
  private nextId = 1;
  private target: { readonly path: string; readonly program: Program } | undefined;
  private byComponent = new Map<number, Request[]>();

  /** The program's file under the name that the editor knows it by. */
  get pathInEditor(): string | undefined {
    const { target } = this;
    return target && ([...this.requests.keys()].find((path) => isSameFile(path, target.path)) ?? target.path);
  }

  set(path: string, wanted: readonly DebugProtocol.SourceBreakpoint[]): DebugProtocol.Breakpoint[] {
    this.requests.set(
      path,
      wanted.map((breakpoint) => ({ ...breakpoint, id: this.nextId++ })),
    );
    this.bind();
    return this.statusIn(path);
  }

  /** Returns the breakpoints that are now somewhere else than the editor was told. */
  attach(path: string, program: Program): DebugProtocol.Breakpoint[] {
    const status = (): DebugProtocol.Breakpoint[] =>
      [...this.requests.keys()].flatMap((file) => this.statusIn(file));
    const before = new Set(status().map((breakpoint) => JSON.stringify(breakpoint)));
    this.target = { path, program };
    this.bind();
    return status().filter((breakpoint) => !before.has(JSON.stringify(breakpoint)));
  }

  /** The ids of the breakpoints that stop a process at its next component. */
  hitBy(process: Process): number[] {
    return this.byComponent.get(process.at)?.map(({ id }) => id) ?? [];
  }

  /** Where a breakpoint can be in a file. */
  sitesIn(path: string): readonly Site[] {
    const { target } = this;
    const sites = target
      ? isSameFile(path, target.path)
        ? target.program.components
        : []
      : sitesOnDisk(path);
    // A STARTspout shares its place with the first statement.
    return sites.filter(({ kind }) => kind !== 'STARTspout');
  }

  private bind(): void {
    this.byComponent = new Map();
    for (const [path, requests] of this.target ? this.requests : []) {
      const sites = this.sitesIn(path);
      for (const request of requests) {
        const index = siteFor(request, sites)?.index;
        if (index !== undefined)
          this.byComponent.set(index, [...(this.byComponent.get(index) ?? []), request]);
      }
    }
  }

  private statusIn(path: string): DebugProtocol.Breakpoint[] {
    const sites = this.sitesIn(path);
    return (this.requests.get(path) ?? []).map((request) => {
      const { id } = request;
      const span = siteFor(request, sites)?.span;
      if (span)
        return {
          id,
          verified: true,
          line: span.line,
          column: request.column === undefined ? undefined : span.column,
        };
      return {
        id,
        verified: false,
        message:
          sites.length > 0
            ? 'There is no operation at or below this line.'
            : 'This is not the program being debugged.',
      };
    });
  }
}

function sitesOnDisk(path: string): Site[] {
  try {
    return Layout.of(analyseText(readProgramFile(path).text)).components.map(({ index, kind, range }) => ({
      index,
      kind,
      span: spanOf(range),
    }));
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}

/** The operation at the column, or the first on the line, or the one that spans the line, or the next below. */
function siteFor(
  { line, column = 0 }: DebugProtocol.SourceBreakpoint,
  sites: readonly Site[],
): Site | undefined {
  const candidates = sites
    .filter(({ span }) => span.endLine >= line)
    .sort((a, b) => a.span.line - b.span.line || a.span.column - b.span.column);
  const onLine = candidates.filter(({ span }) => span.line === line);
  return onLine.findLast(({ span }) => span.column <= column) ?? onLine[0] ?? candidates[0];
}
