// Format 1 has components by their index and variables by their slot. Its program has to be at hand to name them.
import type { Hashmap } from '../../model/process.js';
import type { EncodedProcess, EncodedWaiting } from '../codec/processes.js';
import type { Naming } from '../naming.js';
import type { BlobRow, Bookmark, RunRow } from '../rows.js';

type OldProcess = [
  id: number,
  origin: number,
  self: string,
  background: boolean,
  at: number,
  variables: unknown,
  callers: [number, boolean, unknown][],
];
type OldWaiting = [
  process: OldProcess,
  location: string,
  shape: string,
  wanted: unknown,
  removes: boolean,
  idle: boolean,
  deadline: number | null,
];

/** By name, what is by the index of a component. */
function byName<Item>(byIndex: Readonly<Record<string, Item>>, naming: Naming): Record<string, Item> {
  return Object.fromEntries(
    Object.entries(byIndex).map(([index, item]) => [naming.statementName(Number(index)), item]),
  );
}

/** A segment was what one command had read. */
export function cursorsOfFormatOne({ cursors = {} }: Partial<Bookmark>, naming: Naming): Bookmark['cursors'] {
  const named = Object.entries(byName(cursors, naming));
  return Object.fromEntries(
    named.map(([name, segments]) => [name, segments.map((segment) => ({ ...segment, isAppended: true }))]),
  );
}

/** Rewrites the texts of format 1. Values stay as they are encoded, so their blobs do too. */
export class FormatOne {
  private readonly blobs: ReadonlyMap<string, string>;

  constructor(
    private readonly naming: Naming,
    blobs: readonly BlobRow[],
  ) {
    this.blobs = new Map(blobs.map(({ hash, content }) => [hash, content]));
  }

  process(text: string): string {
    return JSON.stringify(this.named(JSON.parse(text) as OldProcess));
  }

  waiting(text: string): string {
    const [process, location, shape, wanted, removes, idle, deadline] = JSON.parse(text) as OldWaiting;
    const waiting: EncodedWaiting = [
      this.named(process),
      [[location, shape, wanted, removes, null]],
      idle,
      deadline,
      null,
      null,
    ];
    return JSON.stringify(waiting);
  }

  run<Run extends Partial<RunRow>>(run: Run): Run {
    const { fingerprint, mainVariables, error, counts } = run;
    return {
      ...run,
      fingerprint: fingerprint && { ...fingerprint, program: undefined },
      mainVariables: mainVariables && JSON.stringify(this.variables(0, JSON.parse(mainVariables))),
      error: error && { ...error, process: error.process && this.process(error.process) },
      cursors: cursorsOfFormatOne(run, this.naming),
      counts: counts && byName(counts, this.naming),
    };
  }

  private named([id, origin, self, background, at, variables, callers]: OldProcess): EncodedProcess {
    const name = (index: number): string => this.naming.statementName(index);
    const frames = callers.map(([call, getsNull, saved]): EncodedProcess[6][number] => [
      name(call),
      getsNull,
      this.variables(call, saved),
    ]);
    return [id, name(origin), self, background, name(at), this.variables(at, variables), frames, null];
  }

  private variables(at: number, encoded: unknown): unknown[] {
    return [...this.naming.variablesByName(at, this.slots(encoded) as Hashmap)];
  }

  /** A hashmap, or a branch of one, is the only array, and may be a blob. */
  private slots(encoded: unknown): unknown {
    if (Array.isArray(encoded)) return encoded.map((slot) => this.slots(slot));
    if (typeof encoded !== 'object' || encoded === null) return encoded;
    const content = 'blob' in encoded ? this.blobs.get(encoded.blob as string) : undefined;
    if (content?.startsWith('[')) return this.slots(JSON.parse(content));
    return Object.keys(encoded).length === 0 ? undefined : encoded;
  }
}
