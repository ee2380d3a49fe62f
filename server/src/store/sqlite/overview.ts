import type { Overview } from '../rows.js';
import { SqliteFile } from './file.js';
import { readRun } from './schema.js';

/** It neither waits for a run nor holds one up. Undefined for an empty file. */
export function sqliteOverview(name: string): Overview | undefined {
  return SqliteFile.open(
    name,
    (file, format) => {
      const overview = format === undefined ? undefined : read(file, format);
      file.close();
      return overview;
    },
    true,
  );
}

function read(file: SqliteFile, format: number): Overview {
  const rows = <Row>(sql: string): Row[] =>
    file
      .statement(sql)
      .all()
      .map((row) => Object.values(row as object) as Row);
  file.exec('BEGIN');
  const overview = {
    ...readRun(file, format),
    spaces: new Map(rows<[string, number]>('SELECT location, count(*) FROM tuples GROUP BY 1')),
    waiters: rows<[string]>('SELECT waiting FROM klaim_waiters').flat(),
    roots: rows<[number]>('SELECT count(*) FROM klaim_roots').flat()[0] as number,
  };
  file.exec('COMMIT');
  return overview;
}
