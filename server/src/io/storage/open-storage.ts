import { Random } from '../../collections/random.js';
import { isPostgresUrl } from '../../model/protocol.js';
import type { Program } from '../../semantics/program.js';
import { DurableStore } from '../../store/durable/durable-store.js';
import { addressOf } from '../../store/postgres/address.js';
import type { Database, RunRow } from '../../store/rows.js';
import type { FileSource } from '../input/file-source.js';
import type { RecordSource } from '../input/source.js';
import type { Destination } from '../output/destinations.js';
import { OutputFiles } from '../output/output-files.js';
import { isSameText } from './fingerprint.js';
import { afterBacklog, BackloggedSource, pendingIn } from './input/backlog.js';
import type { StoredSource } from './input/resume.js';
import { ResumedSource } from './input/resumed-source.js';
import { planResumption, type Resumption, type ResumptionOptions } from './resumption.js';
import { shapeCatalogue } from './shapes.js';

export interface StorageOptions extends ResumptionOptions {
  /** The path of an SQLite file, or a PostgreSQL URL. */
  readonly db: string;
  /** Of the run in PostgreSQL. */
  readonly name: string;
  readonly seed?: number;
}

/** A stored run, ready to go on. */
export interface Storage {
  readonly store: DurableStore;
  /** What it has not read. */
  readonly sources: readonly StoredSource[];
  /** The same, after any records that a cluster has been handed and has not taken. */
  readonly input: readonly RecordSource[];
  readonly files: OutputFiles;
  /** As it goes on; undefined for a new run. */
  readonly earlier: RunRow | undefined;
  /** What an upgrade has done, for the user. */
  readonly upgraded?: string;
}

export async function openStorage(
  program: Program,
  sources: readonly FileSource[],
  destinations: readonly Destination[],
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
    return await storageIn(database, program, sources, destinations, options);
  } catch (error) {
    for (const source of sources) source.close();
    await database.close();
    throw error;
  }
}

/** Whatever could refuse the command comes before whatever changes the database. */
export async function storageIn(
  database: Database,
  program: Program,
  fileSources: readonly FileSource[],
  destinations: readonly Destination[],
  options: Omit<StorageOptions, 'db' | 'name'>,
): Promise<Storage> {
  const resumption = await planResumption(database, program, fileSources, options);
  return resumeIn(database, program, resumption, destinations, options);
}

/** An upgrade is committed here. Taking back waits for the next commit. */
export async function resumeIn(
  database: Database,
  program: Program,
  { fingerprint, old, upgrade, takesBack, sources }: Resumption,
  destinations: readonly Destination[],
  options: Pick<StorageOptions, 'text' | 'seed'>,
): Promise<Storage> {
  const { name, run, backlog } = database;
  const stored = { text: options.text, outputs: program.outputs };
  await database.migrate(stored, program.names);
  const store = await DurableStore.load(database, {
    naming: (old ?? program).names,
    fingerprint,
    program: isSameText(database.text, options.text) ? undefined : stored,
    takesBack,
    random: options.seed === undefined ? undefined : new Random(~options.seed),
  });
  const upgraded = upgrade?.apply(store, stored, fingerprint);
  const carried = store.earlier && upgrade?.carry(store.earlier);
  const pending = pendingIn(backlog, run?.streams);
  // An upgrade may give the name of any other trigger to a new one.
  const handed = Object.entries(backlog?.handed ?? {}).filter(([trigger]) => !old || pending.has(trigger));
  const streams = afterBacklog(Object.fromEntries(handed), (carried ?? store.earlier)?.streams, 'reported');
  const earlier = store.earlier && { ...store.earlier, ...carried, streams };
  const input = sources.map((source) =>
    backlog && source instanceof ResumedSource && pending.has(source.key)
      ? new BackloggedSource(program, source, backlog, streams?.inputs[source.key]?.taken ?? 0, () =>
          Promise.resolve(source),
        )
      : source,
  );
  const lines = run && {
    name,
    linesAfter: database.linesAfter.bind(database),
    files: run.files,
    kept: store.takingBack?.linesPrinted,
  };
  const files = await OutputFiles.open(program, destinations, lines);
  if (carried) {
    files.takeBack();
    await store.commit({ ...carried, files: files.stateAfter(store.linesOut) });
  }
  return { store, sources, input, files, earlier, upgraded };
}
