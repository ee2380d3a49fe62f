import type { DebugProtocol } from '@vscode/debugprotocol';
import { messageOf } from '../model/errors.js';
import type { Process } from '../model/process.js';
import type { Access } from '../runtime/effects.js';
import type { Program } from '../runtime/program.js';
import { BreakpointRule, type Log } from './breakpoint-rule.js';
import { siteFor, sitesOf, sitesOnDisk, type Site } from './sites.js';
import { isSameFile } from './source-file.js';

export const EXCEPTION_FILTERS = [
  { filter: 'error', label: 'Run-time errors', default: true },
  { filter: 'deadlock', label: 'Deadlock', default: true },
  { filter: 'failed', label: 'Failed tuples', default: false },
] as const;

export type ExceptionFilter = (typeof EXCEPTION_FILTERS)[number]['filter'];

type Request = DebugProtocol.SourceBreakpoint & { readonly id: number };

interface Binding {
  readonly status: DebugProtocol.Breakpoint;
  readonly component?: number;
  readonly rule?: BreakpointRule;
}

/** All that the user wants to stop at. It can be set before there is a program, and outlives a restart. */
export class Breakpoints {
  exceptions: ReadonlySet<string> = new Set(
    EXCEPTION_FILTERS.filter((filter) => filter.default).map(({ filter }) => filter),
  );
  private watches: readonly (DebugProtocol.DataBreakpoint & { id: number })[] = [];
  private readonly files = new Map<string, { requests: Request[]; bindings: Binding[] }>();
  private rules = new Map<number, BreakpointRule[]>();
  private target: { readonly path: string; readonly program: Program } | undefined;
  private nextId = 1;

  static none(): Breakpoints {
    return Object.assign(new Breakpoints(), { exceptions: new Set() });
  }

  /** The program's file under the name that the editor knows it by. */
  get pathInEditor(): string | undefined {
    const { target } = this;
    return target && ([...this.files.keys()].find((path) => isSameFile(path, target.path)) ?? target.path);
  }

  set(path: string, wanted: readonly DebugProtocol.SourceBreakpoint[]): DebugProtocol.Breakpoint[] {
    return this.bind(
      path,
      wanted.map((breakpoint) => ({ ...breakpoint, id: this.nextId++ })),
    );
  }

  /** A data breakpoint's id is the name of a location. */
  watch(wanted: readonly DebugProtocol.DataBreakpoint[]): DebugProtocol.Breakpoint[] {
    this.watches = wanted.map((breakpoint) => ({ ...breakpoint, id: this.nextId++ }));
    return this.watches.map(({ id }) => ({ id, verified: true }));
  }

  /** Returns the breakpoints whose status is now other than the editor was told. */
  attach(path: string, program: Program): DebugProtocol.Breakpoint[] {
    this.target = { path, program };
    return [...this.files].flatMap(([file, { requests, bindings }]) =>
      this.bind(file, requests).filter(
        (status, position) => JSON.stringify(status) !== JSON.stringify(bindings[position]?.status),
      ),
    );
  }

  /** The ids of the breakpoints that stop a process at its next component. */
  hitBy(process: Process, log: Log): number[] {
    return (this.rules.get(process.at) ?? []).filter((rule) => rule.visit(process, log)).map(({ id }) => id);
  }

  hitInReverseBy(process: Process): number[] {
    return (this.rules.get(process.at) ?? [])
      .filter((rule) => rule.stopsInReverse(process))
      .map(({ id }) => id);
  }

  watching({ kind, location }: Access): number[] {
    const wanted = kind === 'read' ? 'read' : 'write';
    return this.watches
      .filter(
        ({ dataId, accessType = 'write' }) =>
          dataId === location.name && (accessType === wanted || accessType === 'readWrite'),
      )
      .map(({ id }) => id);
  }

  sitesIn(path: string): readonly Site[] {
    const { target } = this;
    if (!target) return sitesOnDisk(path);
    return isSameFile(path, target.path) ? sitesOf(target.program.components) : [];
  }

  private bind(path: string, requests: Request[]): DebugProtocol.Breakpoint[] {
    const sites = this.sitesIn(path);
    const bindings = requests.map((request) => this.bindingOf(request, sites));
    this.files.set(path, { requests, bindings });
    this.rules = new Map();
    for (const { component = -1, rule } of [...this.files.values()].flatMap((file) => file.bindings)) {
      if (rule) this.rules.set(component, [...(this.rules.get(component) ?? []), rule]);
    }
    return bindings.map(({ status }) => status);
  }

  private bindingOf(request: Request, sites: readonly Site[]): Binding {
    const { id, column } = request;
    const site = siteFor(request, sites);
    const refused = (message: string): Binding => ({ status: { id, verified: false, message } });
    if (!site)
      return refused(
        sites.length > 0
          ? 'There is no operation at or below this line.'
          : 'This is not the program being debugged.',
      );
    try {
      const rule = this.target && new BreakpointRule(id, request, this.target.program, site.index);
      return {
        component: site.index,
        rule,
        status: { id, verified: true, line: site.span.line, column: column && site.span.column },
      };
    } catch (error) {
      return refused(messageOf(error));
    }
  }
}
