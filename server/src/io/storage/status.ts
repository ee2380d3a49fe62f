import { sourceLine, type SourceLine } from '../../model/protocol.js';
import { inputKey, inputName, NO_TIME } from '../../semantics/arrivals.js';
import { watermarkOf } from '../../semantics/event-time.js';
import type { Program } from '../../semantics/program.js';
import type { EncodedWaiting } from '../../store/codec/processes.js';
import type { Overview, RunRow } from '../../store/rows.js';
import { PER_KEYS } from '../../store/store.js';
import { messagesIn } from '../kafka/positions.js';
import { recordsIn } from './input/recognition.js';

/** A stored run as `klaim status --json` gives it. An input without a name has `null`. */
export interface Status {
  readonly phase: RunRow['phase'];
  /** Whether more input would take its end back. */
  readonly isProvisional: boolean;
  readonly error: (SourceLine & { readonly message: string }) | null;
  /** On a cluster: why it has stopped, where that can be mended, and what keeps its tasks waiting. */
  readonly halt?: string;
  readonly trouble?: string;
  readonly inputs: readonly { readonly name: string | null; readonly records: number }[];
  /** The data's. Its time is `null` until it has started. */
  readonly clock: {
    readonly time: number | null;
    readonly heldBackBy?: string | null;
    readonly partition?: number;
  } | null;
  readonly spaces: Readonly<Record<string, number>>;
  readonly moving: number;
  readonly waiting: readonly (Partial<SourceLine> & {
    readonly statement?: string;
    readonly processes: number;
  })[];
}

/** Format 1 has no program, and so neither names for its inputs nor lines for its processes. */
export function statusOf(
  { spaces, waiters, roots, halt, trouble }: Overview,
  run: RunRow,
  program: Program | undefined,
): Status {
  const { phase, checkpoint, error, cursors, topics, streams } = run;
  const triggers =
    program?.triggers('input').map((trigger) => ({
      name: inputName(trigger) || null,
      key: program.names.statementName(trigger.index),
      isTimed: trigger.operation.by !== undefined,
    })) ?? Object.keys(cursors).map((key) => ({ name: `#${Number(key) + 1}`, key, isTimed: false }));
  const records = new Map<string | null, number>();
  for (const { name, key } of triggers)
    records.set(
      name,
      Math.max(records.get(name) ?? 0, recordsIn(cursors[key] ?? []) + messagesIn(topics?.[key])),
    );

  const watermark = ({ key, partition }: { key: string; partition?: number }): number =>
    watermarkOf(streams?.inputs[inputKey(key, partition)] ?? { greatest: NO_TIME, late: 0 });
  const [slowest] = triggers
    .filter(({ isTimed }) => isTimed && phase !== 'end')
    .flatMap(({ name, key }) =>
      (topics?.[key]?.at(-1)?.offsets.map((_, partition) => partition) ?? [undefined]).map((partition) => ({
        name,
        key,
        partition,
      })),
    )
    .sort((a, b) => watermark(a) - watermark(b));
  const declared =
    program?.topology.locations
      .filter(({ kind }) => kind !== 'output')
      .map(({ name }) => [name, 0] as const) ?? [];
  return {
    phase,
    isProvisional: checkpoint !== undefined,
    error: error ? { ...sourceLine(error), message: error.message } : null,
    halt,
    trouble: halt === undefined ? trouble : undefined,
    inputs: Array.from(records, ([name, count]) => ({ name, records: count })),
    clock:
      streams?.time === undefined && !slowest
        ? null
        : { time: streams?.time ?? null, heldBackBy: slowest?.name, partition: slowest?.partition },
    spaces: Object.fromEntries([...declared, ...spaces].filter(([name]) => name !== PER_KEYS.name)),
    moving: roots,
    waiting: program
      ? byStatement(waiters, program)
      : waiters.length > 0
        ? [{ processes: waiters.length }]
        : [],
  };
}

function byStatement(waiters: readonly string[], program: Program): Status['waiting'] {
  const counts = new Map<number, number>();
  for (const waiter of waiters) {
    const [[, , , , statement]] = JSON.parse(waiter) as EncodedWaiting;
    const index = program.names.statementNamed(statement);
    counts.set(index, (counts.get(index) ?? 0) + 1);
  }
  return [...counts]
    .sort(([a], [b]) => a - b)
    .map(([index, processes]) => {
      const { span, text } = program.component(index);
      return { ...sourceLine(span), statement: text, processes };
    });
}
