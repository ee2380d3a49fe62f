import { UsageError } from '../../../model/errors.js';
import { awaitedBy } from '../../../semantics/arrivals.js';
import type { Program, Trigger } from '../../../semantics/program.js';
import type { Bookmark } from '../../../store/rows.js';
import type { FileSource } from '../../input/file-source.js';
import { planReading, type Position } from './plan.js';
import { ResumedSource } from './resumed-source.js';

export type Positions = Partial<Pick<Bookmark, 'cursors' | 'lastLines'>>;

export interface ResumeOptions {
  readonly database: string;
  readonly append: boolean;
  readonly began?: number;
  /** The run has read all its input, and cannot take that back. */
  readonly isFinal: boolean;
}

/** Sources for what a run has not read. It changes nothing, and throws a `UsageError` for input that cannot be admitted. */
export async function resumeInput(
  program: Program,
  sources: readonly FileSource[],
  stored: Positions,
  options: ResumeOptions,
): Promise<ResumedSource[]> {
  const { database, append, isFinal } = options;
  const triggers = program.triggers('input');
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
        append,
      );
      const follower = triggers.find(
        (other) =>
          awaitedBy(other, triggers).includes(trigger) &&
          positionOf(program, stored, other.index).segments.length > 0,
      );
      if ((!isFinal && !follower) || !(await resumed.hasNews())) return resumed;
      // Showing the old result would pass over the new records in silence.
      const reason = follower
        ? `the trigger on line ${follower.span.line} has started records after that input`
        : 'the run has read its input to the end on a cluster or under sKLAIM 0.1.0';
      throw new UsageError(
        `${source.name} has records that the run in ${database} has not read, but ${reason}. Choose another database.`,
      );
    }),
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

/** Resolves as soon as one has news, although another may be a silent pipe. What cannot be read is news too. */
export function anyHasNews(sources: readonly ResumedSource[]): Promise<boolean> {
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

export function positionsOf(
  { names }: Program,
  sources: readonly ResumedSource[],
): Pick<Bookmark, 'cursors' | 'lastLines'> {
  const cursors = sources.map(({ trigger, cursor }) => [names.statementName(trigger), cursor] as const);
  return {
    cursors: Object.fromEntries(cursors.map(([name, { segments }]) => [name, segments])),
    lastLines: Object.fromEntries(
      cursors.flatMap(([name, { lastLine }]) => (lastLine ? [[name, lastLine]] : [])),
    ),
  };
}

function positionOf({ names }: Program, { cursors, lastLines }: Positions, trigger: number): Position {
  const name = names.statementName(trigger);
  return { segments: cursors?.[name] ?? [], lastLine: lastLines?.[name] };
}
