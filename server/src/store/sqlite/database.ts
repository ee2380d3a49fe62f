import { randomUUID } from 'node:crypto';
import type { ProgramText } from '../../model/program-text.js';
import { lineOf, lineRow } from '../codec/tuple-rows.js';
import { FormatOne } from '../durable/format-one.js';
import { FORMAT_VERSION, KEPT_TABLES, tableAt, takeBackSql } from '../durable/formats.js';
import { inUse } from '../durable/refusals.js';
import { checkColumns, viewsOf } from '../durable/views.js';
import type { Naming } from '../naming.js';
import {
  LINES_AT_A_TIME,
  type BlobRow,
  type Checkpoint,
  type Commit,
  type Database,
  type LineRow,
  type RootRow,
  type Rows,
  type RunRow,
  type StoredProgram,
  type WaiterRow,
} from '../rows.js';
import type { Line } from '../store.js';
import { SqliteFile } from './file.js';
import { readRun, schemaFrom } from './schema.js';

type Cell = string | number | null;

const ROWS_AT_A_TIME = 64;

export function openSqlite(name: string): Database {
  return SqliteFile.open(name, (file, format) => new SqliteDatabase(name, file, format));
}

/** Does the work at once. What it throws is a rejection. */
const promised = <Result>(work: () => Result): Promise<Result> => new Promise((resolve) => resolve(work()));

class SqliteDatabase implements Database {
  run: RunRow | undefined;
  text: ProgramText | undefined;
  /** Should two processes ever both hold the lock, as after someone deletes it, only the later can commit. */
  private readonly owner = randomUUID();
  private previousOwner: string;
  private format: number;

  constructor(
    readonly name: string,
    private readonly file: SqliteFile,
    format: number | undefined,
  ) {
    if (format === undefined) file.transaction(() => file.exec(schemaFrom(format)));
    this.format = format ?? FORMAT_VERSION;
    ({ owner: this.previousOwner, run: this.run, text: this.text } = readRun(file, this.format));
  }

  migrate(program: StoredProgram, naming: Naming): Promise<void> {
    return promised(() => {
      const { file, format } = this;
      if (format === FORMAT_VERSION) return;
      const all = <Row>(table: string): Row[] =>
        file.statement(`SELECT * FROM klaim_${table}`).all() as Row[];
      const old = new FormatOne(naming, all<BlobRow>('blobs'));
      const run = this.run && old.run(this.run);
      this.transaction(run, () => {
        file.exec(schemaFrom(format));
        this.each(
          all<WaiterRow>('waiters'),
          'UPDATE klaim_waiters SET waiting = ? WHERE id = ?',
          ({ id, waiting }) => [old.waiting(waiting), id],
        );
        this.each(
          all<RootRow>('roots'),
          'UPDATE klaim_roots SET process = ? WHERE id = ?',
          ({ id, process }) => [old.process(process), id],
        );
        if (run) this.writeProgram(program);
      });
      [this.format, this.run, this.text] = [FORMAT_VERSION, run, run && program.text];
    });
  }

  load(checkpoint?: Checkpoint): Promise<Rows> {
    const rows = <Row>(table: string, order: string): Iterable<Row> => ({
      [Symbol.iterator]: () =>
        this.file.statement(`SELECT * FROM ${table} ORDER BY ${order}`).iterate() as Iterator<Row>,
    });
    return Promise.resolve({
      tuples: rows(tableAt('tuples', checkpoint), 'id'),
      waiters: rows(tableAt('waiters', checkpoint), 'id'),
      roots: checkpoint ? [] : rows('klaim_roots', 'id'),
      journal: checkpoint ? [] : rows('klaim_journal', 'root, step'),
      blobs: rows('klaim_blobs', 'rowid'),
    });
  }

  write(commit: Commit): Promise<void> {
    const { run, takesBackTo, program } = commit;
    return promised(() =>
      this.transaction(run, () => {
        if (takesBackTo) this.file.exec(takeBackSql(takesBackTo));
        if (program) this.writeProgram(program);
        this.apply(commit);
      }),
    );
  }

  linesAfter(count: number): Promise<Line[]> {
    const rows = this.file
      .statement('SELECT line, output, exact FROM klaim_output WHERE number > ? ORDER BY number LIMIT ?')
      .all(count, LINES_AT_A_TIME);
    return Promise.resolve((rows as LineRow[]).map(lineOf));
  }

  close(): Promise<void> {
    this.file.close();
    return Promise.resolve();
  }

  private transaction(run: RunRow | undefined, work: () => void): void {
    this.file.transaction(() => {
      const claim = this.file
        .statement('UPDATE klaim_run SET owner = ?, state = ? WHERE owner = ?')
        .run(this.owner, run ? JSON.stringify(run) : null, this.previousOwner);
      if (claim.changes === 0) throw inUse(this.name);
      work();
    });
    this.previousOwner = this.owner;
  }

  private writeProgram(program: StoredProgram): void {
    const { file } = this;
    file.exec('DELETE FROM klaim_program');
    file.statement('INSERT INTO klaim_program VALUES (?)').run(JSON.stringify(program.text));
    for (const view of viewsOf(program)) {
      const { name, columns, output } = view;
      const stored = file.statement(`PRAGMA run.table_info(${name})`).all() as { name: string }[];
      checkColumns(
        this.name,
        view,
        stored.map((column) => column.name),
      );
      const cells = columns.map((column, position) => `json_extract(line, '$[${position}]') AS ${column}`);
      file.exec(`DROP VIEW IF EXISTS run.${name};
        CREATE VIEW run.${name} AS SELECT ${cells.join()} FROM klaim_output WHERE klaim_output.output = ${output} ORDER BY klaim_output.number`);
    }
  }

  private apply({ changes: { added, removed, lines }, run, setsAsideBelow }: Commit): void {
    const among = (column: string): string => `${column} IN (SELECT value FROM json_each(?))`;
    const remove = (table: string, column: string, keys: readonly (string | number)[]): void => {
      if (keys.length > 0)
        this.file.statement(`DELETE FROM klaim_${table} WHERE ${among(column)}`).run(JSON.stringify(keys));
    };
    for (const table of KEPT_TABLES) {
      const kept = removed[table].filter((id) => id < (setsAsideBelow ?? 0));
      if (kept.length > 0)
        this.file
          .statement(`INSERT INTO klaim_kept_${table} SELECT * FROM klaim_${table} WHERE ${among('id')}`)
          .run(JSON.stringify(kept));
      remove(table, 'id', removed[table]);
    }
    remove('roots', 'id', removed.roots);
    remove('journal', 'root', removed.roots);
    this.insert('tuples', added.tuples, (row) => [
      row.id,
      row.location,
      row.length,
      row.fields,
      row.exact,
      Number(row.background),
    ]);
    this.insert('waiters', added.waiters, (row) => [row.id, row.waiting]);
    this.insert('roots', added.roots, (row) => [row.id, row.cause, row.process]);
    this.insert('journal', added.journal, (row) => [row.root, row.step, row.entry]);
    this.each(added.blobs, 'INSERT OR IGNORE INTO klaim_blobs VALUES (?, ?)', (row) => [
      row.hash,
      row.content,
    ]);
    remove('blobs', 'hash', removed.blobs);
    const before = run.linesPrinted - lines.length;
    this.insert('output', lines.map(lineRow), (row, position) => [
      before + position + 1,
      row.line,
      row.output,
      row.exact,
    ]);
  }

  /** A call into the binding costs more than a row does, so each takes many. */
  private insert<Row>(
    table: string,
    rows: readonly Row[],
    cells: (row: Row, position: number) => Cell[],
  ): void {
    for (let first = 0, count; first < rows.length; first += count) {
      count = rows.length - first < ROWS_AT_A_TIME ? 1 : ROWS_AT_A_TIME;
      const values: Cell[] = [];
      for (let position = first; position < first + count; position++)
        values.push(...cells(rows[position] as Row, position));
      const row = `(${'?,'.repeat(values.length / count - 1)}?)`;
      this.file
        .statement(`INSERT INTO klaim_${table} VALUES ${`${row},`.repeat(count - 1)}${row}`)
        .run(...values);
    }
  }

  private each<Row>(rows: readonly Row[], sql: string, cells: (row: Row) => Cell[]): void {
    for (const row of rows) this.file.statement(sql).run(...cells(row));
  }
}
