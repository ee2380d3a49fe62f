import { UsageError } from '../../../model/errors.js';
import { awaitedBy } from '../../../semantics/arrivals.js';
import type { Program, Trigger } from '../../../semantics/program.js';
import type { InputPositions } from '../../../store/rows.js';
import type { FileSource } from '../../input/file-source.js';
import { openSources } from '../../input/open-sources.js';
import { PartitionSource } from '../../kafka/partition-source.js';
import { messagesIn, topicPositions } from '../../kafka/positions.js';
import { planReading, type Position } from './plan.js';
import { recordsIn } from './recognition.js';
import { ResumedSource } from './resumed-source.js';

export type Positions = Partial<InputPositions>;

export type StoredSource = ResumedSource | PartitionSource;

export interface ResumeOptions {
  readonly database: string;
  readonly append: boolean;
  readonly began?: number;
  /** The run has read all its input, and cannot take that back. */
  readonly isFinal: boolean;
  /** By trigger, how many of the records that were read are still in a backlog. */
  readonly pending?: ReadonlyMap<string, number>;
}

/** Sources for what a run has not read. It changes nothing, and throws a `UsageError` for input that cannot be admitted. */
export async function resumeInput(
  program: Program,
  sources: readonly FileSource[],
  stored: Positions,
  options: ResumeOptions,
): Promise<ResumedSource[]> {
  return Promise.all(
    sources.map(async (source) => {
      const trigger = program.component(source.trigger) as Trigger<'input'>;
      const { parameters, whole } = trigger.operation;
      const hasFields =
        whole !== undefined || parameters.some(({ name, field }) => (name ?? field) !== undefined);
      const position = positionOf(program, stored, source.trigger);
      const resumed = new ResumedSource(
        source,
        await planReading(source, position, { ...options, hasFields, trigger }),
        position.lastLine,
        options.append,
      );
      await refuseNews(program, resumed, stored, options);
      return resumed;
    }),
  );
}

/** Throws a `UsageError` if it has new records, and the run can take none. */
export async function refuseNews(
  program: Program,
  source: StoredSource,
  stored: Positions,
  { database, isFinal, pending }: ResumeOptions,
): Promise<void> {
  const triggers = program.triggers('input');
  const follower = triggers.find(
    (other) =>
      awaitedBy(other, triggers).some(({ index }) => index === source.trigger) &&
      recordsRead(program, stored, other.index) >
        (pending?.get(program.names.statementName(other.index)) ?? 0),
  );
  if ((!isFinal && !follower) || !(await source.hasNews())) return;
  // Showing the old result would pass over the new records in silence.
  const reason = follower
    ? `the trigger on line ${follower.span.line} has started records after that input`
    : 'the run has read its input to the end under sKLAIM 0.1.0';
  throw new UsageError(
    `${source.name} has records that the run in ${database} has not read, but ${reason}. Choose another database.`,
  );
}

/** For a run that goes on from after its checkpoint, where only last lines can be left to read. */
export function withoutNews(
  program: Program,
  sources: readonly FileSource[],
  stored: Positions,
): ResumedSource[] {
  return sources.map((source) => {
    const { segments, lastLine } = positionOf(program, stored, source.trigger);
    return new ResumedSource(source, { segments: [...segments], unread: [] }, lastLine, false);
  });
}

/** The same for a task on a cluster, which has no files. */
export function lastLinesOf(program: Program, stored: Positions): ResumedSource[] {
  return withoutNews(program, openSources(program, { inputs: new Map(), append: true }), stored);
}

/** Resolves as soon as one has news, although another may be a silent pipe. What cannot be read is news too. */
export function anyHasNews(sources: readonly StoredSource[]): Promise<boolean> {
  return new Promise((resolve) => {
    const answers = sources.map((source) =>
      source.hasNews().then(
        (hasNews) => hasNews && resolve(true),
        () => resolve(true),
      ),
    );
    void Promise.all(answers).then(() => resolve(false));
  });
}

/** `stored` is where the sources began. What they do not read of it is kept: an input may have had files and topics. */
export function positionsOf(
  program: Program,
  sources: readonly StoredSource[],
  stored: Positions = {},
): InputPositions {
  const files = sources.filter((source) => source instanceof ResumedSource);
  const partitions = sources.filter((source) => source instanceof PartitionSource);
  return {
    cursors: {
      ...stored.cursors,
      ...Object.fromEntries(files.map(({ key, cursor }) => [key, cursor.segments])),
    },
    lastLines: Object.fromEntries(
      files.flatMap(({ key, cursor: { lastLine } }) => (lastLine ? [[key, lastLine]] : [])),
    ),
    topics: topicPositions(program, partitions, stored.topics),
  };
}

/** By one trigger, from files and topics. */
export function recordsRead({ names }: Program, { cursors, topics }: Positions, trigger: number): number {
  const name = names.statementName(trigger);
  return recordsIn(cursors?.[name] ?? []) + messagesIn(topics?.[name]);
}

function positionOf({ names }: Program, { cursors, lastLines }: Positions, trigger: number): Position {
  const name = names.statementName(trigger);
  return { segments: cursors?.[name] ?? [], lastLine: lastLines?.[name] };
}
