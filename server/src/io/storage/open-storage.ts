import { Random } from '../../collections/random.js';
import { UsageError } from '../../model/errors.js';
import { isPostgresUrl } from '../../model/protocol.js';
import type { Program } from '../../semantics/program.js';
import type { Delivery } from '../../semantics/stepper.js';
import { DurableStore } from '../../store/durable/durable-store.js';
import { addressOf } from '../../store/postgres/address.js';
import type { Database, RunRow } from '../../store/rows.js';
import type { RecordSource } from '../input/source.js';
import { checkFingerprint, fingerprintOf } from './fingerprint.js';
import { InputCursor } from './input-cursor.js';
import { shapeCatalogue } from './shapes.js';

export interface StorageOptions {
  /** The path of an SQLite file, or a PostgreSQL URL. */
  readonly db: string;
  /** Of the run in PostgreSQL. */
  readonly name: string;
  /** All of the input is new, and follows what the run has read. */
  readonly append?: boolean;
  readonly delivery?: Delivery;
  readonly seed?: number;
}

/** A stored run, ready to go on. */
export interface Storage {
  readonly store: DurableStore;
  /** One for each source, which has been read up to it. */
  readonly cursors: readonly InputCursor[];
  /** As it was loaded; undefined for a new run. */
  readonly earlier: RunRow | undefined;
}

export async function openStorage(
  program: Program,
  sources: readonly RecordSource[],
  options: StorageOptions,
): Promise<Storage> {
  const { db, name } = options;
  // Each driver is loaded only when it is needed.
  const database = isPostgresUrl(db)
    ? await (
        await import('../../store/postgres/database.js')
      ).openPostgres(addressOf(db, name), shapeCatalogue(program))
    : (await import('../../store/sqlite/database.js')).openSqlite(db);
  try {
    return await storageIn(database, program, sources, options);
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Loading migrates an older format, so it comes last: a database that is refused stays as it was. */
export async function storageIn(
  database: Database,
  program: Program,
  sources: readonly RecordSource[],
  options: Omit<StorageOptions, 'db' | 'name'>,
): Promise<Storage> {
  const fingerprint = fingerprintOf(program, options.delivery ?? 'exactly-once');
  if (database.run) checkFingerprint(database.name, database.run.fingerprint, fingerprint);
  const cursors = await resumeInput(sources, database, options.append ?? false);
  const random = options.seed === undefined ? undefined : new Random(~options.seed);
  return { store: await DurableStore.load(database, fingerprint, random), cursors, earlier: database.run };
}

export function resumeInput(
  sources: readonly RecordSource[],
  { name, run }: { name: string; run: Partial<Pick<RunRow, 'cursors' | 'phase'>> | undefined },
  isAllNew: boolean,
): Promise<InputCursor[]> {
  return Promise.all(
    sources.map(async (source) => {
      const segments = run?.cursors?.[source.trigger] ?? [];
      const cursor = isAllNew
        ? InputCursor.after(segments)
        : await InputCursor.skipping(source, segments, name);
      // Showing the old result would pass over the new records in silence.
      if (run?.phase === 'end' && (cursor.unread || !(await source.batches.next()).done)) {
        throw new UsageError(
          `The run in ${name} has finished reading its input, but ${source.name} has records that it has not read. Choose another database.`,
        );
      }
      return cursor;
    }),
  );
}
