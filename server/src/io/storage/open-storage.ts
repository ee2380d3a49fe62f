import { Random } from '../../collections/random.js';
import type { Written } from '../../model/program-text.js';
import { isPostgresUrl } from '../../model/protocol.js';
import type { Program } from '../../semantics/program.js';
import type { Delivery } from '../../semantics/stepper.js';
import { DurableStore } from '../../store/durable/durable-store.js';
import { cursorsOfFormatOne } from '../../store/durable/format-one.js';
import { addressOf } from '../../store/postgres/address.js';
import type { Database, RunRow } from '../../store/rows.js';
import type { FileSource } from '../input/file-source.js';
import type { Destination } from '../output/destinations.js';
import { OutputFiles } from '../output/output-files.js';
import { fingerprintOf, isSameText, programToUpgrade } from './fingerprint.js';
import { allWithoutNews, resumeAll, type Given } from './input/resume-topics.js';
import { anyHasNews, type Positions, type StoredSource } from './input/resume.js';
import { shapeCatalogue } from './shapes.js';
import { Upgrade } from './upgrade/upgrade.js';

export interface StorageOptions extends Written, Partial<Omit<Given, 'files'>> {
  /** The path of an SQLite file, or a PostgreSQL URL. */
  readonly db: string;
  /** Of the run in PostgreSQL. */
  readonly name: string;
  /** Admits the input that the run does not know, without what it does. */
  readonly append?: boolean;
  /** Lets a changed program carry the run on. */
  readonly upgrade?: boolean;
  readonly delivery?: Delivery;
  readonly seed?: number;
}

/** A stored run, ready to go on. */
export interface Storage {
  readonly store: DurableStore;
  /** What it has not read. */
  readonly sources: readonly StoredSource[];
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
  const { name, run, text } = database;
  const fingerprint = fingerprintOf(program, options.delivery ?? 'exactly-once');
  const old =
    run &&
    programToUpgrade(
      { name, text, fingerprint: run.fingerprint },
      program,
      { ...options, fingerprint },
      options.upgrade ?? false,
    );
  const upgrade = old && new Upgrade(name, old, program);

  const { checkpoint } = run ?? {};
  const base = checkpoint ?? run;
  const positions: Positions = !base
    ? {}
    : !text
      ? { cursors: cursorsOfFormatOne(base, program.names) }
      : (upgrade?.carry(base) ?? base);
  const isFinal = run?.phase === 'end' && !checkpoint;
  const given = { files: fileSources, topics: options.topics ?? [], onNotice: options.onNotice };
  const unread = await resumeAll(program, given, positions, {
    database: name,
    append: options.append ?? false,
    began: run?.began,
    isFinal,
  });
  const takesBack = checkpoint !== undefined && (upgrade !== undefined || (await anyHasNews(unread)));
  const sources = run && checkpoint && !takesBack ? allWithoutNews(program, given, run) : unread;
  if (sources !== unread) for (const source of unread) if ('partition' in source) source.close();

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
  const earlier = store.earlier && { ...store.earlier, ...carried };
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
  return { store, sources, files, earlier, upgraded };
}
