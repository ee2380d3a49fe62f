import type { Process } from '../../model/process.js';
import { lineRow } from '../codec/tuple-rows.js';
import { KEPT_TABLES } from '../durable/formats.js';
import { keyOfPattern, keyOfTuple } from '../pattern.js';
import type { Changes } from '../rows.js';
import type { Cause, Line } from '../store.js';
import type { Connection } from './connection.js';
import { KEY_COLUMNS, keyHash, type ShapeCatalogue } from './keys.js';
import { TUPLE_COLUMNS } from './schema.js';
import { STRIPE_OF_CHOICES, stripeOf } from './table-locks.js';

/** Which spout emits a root: `calls`, `resume`, or the index of one of the program's own. */
export function laneOf(cause: Cause, { at }: Process): string {
  if (cause === 'call') return 'calls';
  return ['main', 'input', 'tick', 'end'].includes(cause) ? String(at) : 'resume';
}

/** Within a transaction. Removed rows from before a checkpoint are set aside. The printed lines are left to `appendLines`. */
export async function writeChanges(
  connection: Connection,
  { added, removed }: Changes,
  catalogue: ShapeCatalogue,
  setsAsideBelow = 0,
): Promise<void> {
  const remove = async (table: string, column: string, keys: readonly unknown[]): Promise<void> => {
    if (keys.length > 0) await connection.query(`DELETE FROM klaim_${table} WHERE ${column} = ANY($1)`, keys);
  };
  const insert = async (
    table: string,
    types: readonly string[],
    rows: readonly (readonly unknown[])[],
    columns = '',
  ): Promise<void> => {
    if (rows.length === 0) return;
    const arrays = types.map((type, column) => `$${column + 1}::${type}[]`).join();
    await connection.query(
      `INSERT INTO klaim_${table} ${columns} SELECT * FROM unnest(${arrays})`,
      ...types.map((_, column) => rows.map((row) => row[column] ?? null)),
    );
  };

  for (const table of KEPT_TABLES) {
    const kept = removed[table].filter((id) => id < setsAsideBelow);
    if (kept.length > 0)
      await connection.query(
        `INSERT INTO klaim_kept_${table} SELECT * FROM klaim_${table} WHERE id = ANY($1)`,
        kept,
      );
    await remove(table, 'id', removed[table]);
  }
  await remove('roots', 'id', removed.roots);
  await remove('journal', 'root', removed.roots);

  const tuples = added.tuples.map(({ id, location, length, fields, exact, background, tuple }) => {
    const shapes = catalogue(location, length).keyed.slice(0, KEY_COLUMNS.length);
    return [
      id,
      location,
      length,
      fields,
      exact,
      background,
      ...shapes.map((shape) => keyHash(location, shape, keyOfTuple(tuple, shape))),
    ];
  });
  const types = ['bigint', 'text', 'int', 'text', 'text', 'boolean'];
  const keys = KEY_COLUMNS.slice(
    0,
    tuples.reduce((most, row) => Math.max(most, row.length - types.length), 0),
  );
  await insert(
    'tuples',
    [...types, ...keys.map(() => 'bigint')],
    tuples,
    `(${[TUPLE_COLUMNS, ...keys].join()})`,
  );

  // A row for each key under which a waiter can be found.
  const waiters = added.waiters.flatMap(({ id, waiting, waiter: { templates, idle, process, deadline } }) => {
    const patterns = templates.map(({ pattern }) => pattern);
    const [first] = patterns;
    const stripe = first ? stripeOf(catalogue, first.location.name, first.shape.length) : STRIPE_OF_CHOICES;
    const hashes = patterns.map((pattern) =>
      keyHash(pattern.location.name, pattern.shape, keyOfPattern(pattern)),
    );
    return [...new Set(first ? hashes : [0])].map((key) => [
      id,
      stripe,
      key,
      idle,
      process.identity.background,
      deadline < Infinity ? deadline : null,
      waiting,
    ]);
  });
  await insert('waiters', ['bigint', 'int', 'bigint', 'boolean', 'boolean', 'float8', 'text'], waiters);

  const roots = added.roots.map(({ id, cause, process, root }) => [
    id,
    cause,
    laneOf(cause, root.process),
    root.process.identity.background,
    process,
  ]);
  await insert('roots', ['bigint', 'text', 'text', 'boolean', 'text'], roots);
  await insert(
    'journal',
    ['bigint', 'int', 'text'],
    added.journal.map(({ root, step, entry }) => [root, step, entry]),
  );

  if (added.blobs.length > 0) {
    await connection.query(
      `INSERT INTO klaim_blobs SELECT hash, content, (SELECT nextval('klaim_ids')) FROM unnest($1::text[], $2::text[]) AS blob (hash, content)
       ORDER BY hash ON CONFLICT (hash) DO UPDATE SET touched = excluded.touched`,
      added.blobs.map(({ hash }) => hash),
      added.blobs.map(({ content }) => content),
    );
  }
  await remove('blobs', 'hash', removed.blobs);
}

/** The count's row stays locked until the commit, so lines become visible in the order of their numbers. */
export async function appendLines(connection: Connection, lines: readonly Line[]): Promise<void> {
  if (lines.length === 0) return;
  const rows = lines.map(lineRow);
  await connection.query(
    `WITH counted AS (UPDATE klaim_run SET value = (value::bigint + $1)::text WHERE key = 'linesPrinted' RETURNING value::bigint - $1 AS before)
     INSERT INTO klaim_output SELECT before + position, line, output, exact
     FROM counted, unnest($2::text[], $3::text[], $4::text[]) WITH ORDINALITY AS printed (line, output, exact, position)`,
    lines.length,
    rows.map(({ line }) => line),
    rows.map(({ output }) => output),
    rows.map(({ exact }) => exact),
  );
}
