import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { DatabaseSync } from '@photostructure/sqlite';

/** The binding lets go of a file only when its statements are collected. */
export function releaseReaders() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
  return new Promise((resolve) => setImmediate(resolve));
}

/** Rows as arrays, read as any user could. */
export function query(path, sql) {
  const connection = new DatabaseSync(path, { timeout: 5000 });
  try {
    return connection.prepare(sql).all().map(Object.values);
  } finally {
    connection.close();
  }
}
