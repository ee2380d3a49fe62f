// Has a released build store each case of test/formats/cases.mjs, in SQLite and in PostgreSQL.
//
//   node scripts/in-cluster.mjs --postgres-only node scripts/store-fixtures.mjs FORMAT PATH/TO/klaim.cjs
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { CASES, commandOf, schemaOf } from '../test/formats/cases.mjs';

const [format, klaim] = process.argv.slice(2);
const postgres = process.env.KLAIM_POSTGRES;
const target = `test/formats/${format}`;

async function store(sample, cwd, ...database) {
  const args = [resolve(klaim), ...commandOf(sample, ...database), ...(sample.stop ?? [])];
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, HANG: '1' } });
  child.stderr.on('data', (text) => sample.killAt && text.includes(sample.killAt) && child.kill('SIGKILL'));
  await once(child, 'exit');
}

/** Without psql's own commands, so that any client can load it. */
function dump(schema) {
  const options = ['--inserts', '--no-owner', `--schema=${schema}`, postgres];
  return execFileSync('pg_dump', options, { encoding: 'utf8' }).replace(/^(\\|--).*\n|^\n/gm, '');
}

mkdirSync(target);
for (const [name, sample] of Object.entries(CASES)) {
  const cwd = mkdtempSync(join(tmpdir(), 'klaim-fixture-'));
  for (const [file, text] of Object.entries(sample.files)) writeFileSync(join(cwd, file), text);
  await store(sample, cwd, `${name}.db`);
  for (const file of [`${name}.db`, `${name}.db-wal`].filter((file) => existsSync(join(cwd, file))))
    writeFileSync(join(target, `${file}.gz`), gzipSync(readFileSync(join(cwd, file))));
  await store(sample, cwd, postgres, '--name', schemaOf(format, name));
  writeFileSync(join(target, `${name}.sql.gz`), gzipSync(dump(schemaOf(format, name))));
  rmSync(cwd, { recursive: true });
}
