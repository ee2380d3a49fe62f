// What `submit` makes of the run that it finds stored, which `klaim run` may have left at a provisional end.
import type { FileSource } from '../../io/input/file-source.js';
import { anyHasNews, resumeInput, withoutNews } from '../../io/storage/input/resume.js';
import type { ResumedSource } from '../../io/storage/input/resumed-source.js';
import { UsageError } from '../../model/errors.js';
import { afterPhase } from '../../semantics/phases.js';
import type { Program } from '../../semantics/program.js';
import { cursorsOfFormatOne } from '../../store/durable/format-one.js';
import { FIRST_FORMAT } from '../../store/durable/formats.js';
import type { Connection } from '../../store/postgres/connection.js';
import { takeSnapshot } from '../../store/postgres/coordination.js';
import type { State } from '../../store/postgres/state.js';

/** Throws a `UsageError` for input that a cluster cannot admit. */
export async function unreadInput(
  { program, sources, append }: { program: Program; sources: readonly FileSource[]; append: boolean },
  state: State,
  database: string,
): Promise<ResumedSource[]> {
  const { checkpoint, format, isSealed, phase } = state;
  const positions =
    format === FIRST_FORMAT ? { cursors: cursorsOfFormatOne(state, program.names) } : (checkpoint ?? state);
  const isFinal = !checkpoint && (isSealed === true || phase === 'end');
  const unread = await resumeInput(program, sources, positions, { database, append, isFinal });
  if (!checkpoint) return unread;
  if (await anyHasNews(unread))
    throw new UsageError(
      `The run in ${database} has come to the end of its earlier input, and a cluster cannot take that back. Give the new records to 'klaim run', with the same --db and --name.`,
    );
  return withoutNews(program, sources, state);
}

/** Such a run needs no topology, which would make its end final. */
export async function hasFinishedProvisionally(connection: Connection, state: State): Promise<boolean> {
  if (!state.checkpoint) return false;
  const { census } = await takeSnapshot(connection);
  const isPending = census.roots + census.deadlines > 0;
  const activity = { isMoving: census.movingRoots > 0, isPending, isInputUsedUp: true };
  return afterPhase(state.phase ?? 'main', activity) === 'finished';
}
