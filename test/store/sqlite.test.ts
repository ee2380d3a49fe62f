import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openSqlite } from '../../server/src/store/sqlite/database.js';
import { SqliteFile } from '../../server/src/store/sqlite/file.js';
import { scratch } from '../support/files.js';
import { programOf } from '../support/run.js';
import { query } from '../support/storage.js';
import { writtenFrom } from '../support/stored.js';
import { formatOne } from './format-one.js';

const oldFile = () => join(scratch(formatOne('journal').stored), 'journal.db');
const contents = (path) =>
  ['PRAGMA user_version', 'SELECT * FROM klaim_tuples', 'SELECT * FROM tuples', 'SELECT * FROM printed'].map(
    (sql) => query(path, sql),
  );

function open(path) {
  const database = openSqlite(path);
  onTestFinished(() => database.close());
  return database;
}

function migrate(database) {
  const text = formatOne('journal').files['a.klaim'];
  return database.migrate({ ...writtenFrom(text), outputs: new Map() }, programOf(text).names);
}

function spyOnExec() {
  const spy = vi.spyOn(SqliteFile.prototype, 'exec');
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test('a migration leaves the views as they were, and the tables as a new file has them', async () => {
  const [path, fresh] = [oldFile(), join(scratch(), 'run.db')];
  const [, , ...views] = contents(path);
  await migrate(open(path));
  await migrate(open(fresh));
  expect(contents(path)).toEqual([[[2]], expect.anything(), ...views]);
  const [migrated, made] = [path, fresh].map((each) => query(each, 'SELECT sql FROM sqlite_schema'));
  expect(migrated).toEqual(made);
});

test('a migration that does not reach its commit changes nothing, and is made the next time', async () => {
  const path = oldFile();
  const before = contents(path);
  const { exec } = SqliteFile.prototype;
  const spy = spyOnExec().mockImplementation(function (sql) {
    if (sql === 'COMMIT') throw new Error('disk I/O error');
    exec.call(this, sql);
  });
  const database = open(path);
  await expect(migrate(database)).rejects.toThrow('journal.db: the disk is full or failing');
  await database.close();
  expect(contents(path)).toEqual(before);

  spy.mockRestore();
  const again = open(path);
  await migrate(again);
  expect([...(await again.load()).tuples]).toHaveLength(before[1].length);
});

test('checkpoints ask for a full sync, without which macOS leaves them in the drive', () => {
  const spy = spyOnExec();
  open(join(scratch(), 'run.db'));
  expect(spy.mock.contexts.at(-1).statement('PRAGMA checkpoint_fullfsync').all().map(Object.values)).toEqual([
    [1],
  ]);
});
