import { join } from 'node:path';
import { scratch } from '../support/files.js';
import { query } from '../support/storage.js';
import { storedLaws } from './laws.js';
import { upgrades } from './upgrades.js';

const newStore = () => ({ db: join(scratch(), 'run.db') });

storedLaws(newStore, Number(process.env.KLAIM_TEST_RUNS ?? 8));

upgrades(newStore, ({ db }) =>
  query(db, "SELECT name FROM sqlite_schema WHERE type = 'table'").map(([table]) =>
    query(db, `SELECT * FROM ${table}`),
  ),
);
