// What a run needs of PostgreSQL, whatever stands before the server and however it is set up.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { postgresFolder, startSecurePostgres } from '../../scripts/cluster/postgres.mjs';
import { Connection } from '../../server/src/store/postgres/connection.js';
import { klaim, start } from '../support/command.js';
import { scratch } from '../support/files.js';
import { POSTGRES } from './cluster.js';
import { eventually, newName, pooledAt, postgresWith, sql } from './support.js';

const { password } = new URL(POSTGRES);
const GREETED = { status: 0, stdout: 'hello 😀\n', stderr: '' };

function greet(url, env = {}, name = newName()) {
  const cwd = scratch({ 'a.klaim': 'print("hello 😀")' });
  return klaim(['run', 'a.klaim', '--db', url, '--name', name], { cwd, env });
}

function refusal(words) {
  return { status: 2, stdout: '', stderr: expect.stringMatching(new RegExp(`^klaim: .*${words}.*\\n$`)) };
}

/** A run that puts each line that it is told. */
function listener(url, name = newName()) {
  const cwd = scratch({ 'a.klaim': 'on input(line) { out(line)@self print(line) }' });
  const running = start(['run', 'a.klaim', '--db', url, '--name', name, '--input', '-'], { cwd });
  onTestFinished(() => void running.child.kill('SIGKILL'));
  return {
    ...running,
    name,
    tell: (line) => {
      running.child.stdin.write(`${line}\n`);
      return running.until(({ stdout }) => stdout.endsWith(`${line}\n`));
    },
    finish: (rest = '') => (running.child.stdin.end(rest), running.ended),
  };
}

function connect(url, sharing) {
  const connection = new Connection({ url, name: newName() }, sharing);
  onTestFinished(() => connection.close());
  return connection;
}

async function newDatabase(options = '') {
  const database = newName();
  await sql(`CREATE DATABASE ${database} ${options}`);
  return [database, postgresWith({ pathname: database })];
}

describe('through PgBouncer in transaction mode', () => {
  let pooled;
  beforeAll(async () => void (pooled = await pooledAt(6432)));

  test('two runs keep to their own schemas, and leave no lock or setting to other clients', async () => {
    const [one, two] = [listener(pooled), listener(pooled)];
    for (const line of ['a', 'b', 'c']) {
      await one.tell(`one ${line}`);
      await two.tell(`two ${line}`);
    }
    for (const [word, { name, finish }] of Object.entries({ one, two })) {
      expect(await finish()).toMatchObject({ status: 0, stderr: '' });
      expect((await sql(`SELECT fields ->> 0 FROM ${name}.tuples ORDER BY id`)).flat()).toEqual(
        ['a', 'b', 'c'].map((line) => `${word} ${line}`),
      );
      expect(await sql('SHOW search_path', [], pooled)).toEqual([['"$user", public']]);
    }
    await eventually(
      async () => (await sql("SELECT FROM pg_locks WHERE locktype = 'advisory'")).length === 0,
    );
  });

  test('a run is held by one command, until that is killed', async () => {
    const first = listener(pooled);
    await first.tell('a');
    expect(await listener(pooled, first.name).finish('a\n')).toMatchObject(
      refusal('is in use by another run'),
    );
    first.child.kill('SIGKILL');
    await first.ended;
    expect(await listener(pooled, first.name).finish('a\nb\n')).toMatchObject({ status: 0, stderr: '' });
    expect((await klaim(['kill', first.name, '--drop', '--db', pooled])).status).toBe(0);
    expect(await sql('SELECT to_regnamespace($1)', [first.name])).toEqual([[null]]);
  });

  test('a session that waits holds no snapshot, which would keep the server from vacuuming', async () => {
    const connection = connect(pooled, 'shared');
    const look = () =>
      connection.one("SELECT pg_backend_pid() AS pid, current_setting('transaction_isolation') AS level");
    const { pid, level } = await connection.transaction(look, 'REPEATABLE READ');
    expect([level, await look()]).toEqual(['repeatable read', { pid, level: 'read committed' }]);
    expect(await sql('SELECT backend_xmin, backend_xid FROM pg_stat_activity WHERE pid = $1', [pid])).toEqual(
      [[null, null]],
    );
  });
});

describe('a server that needs TLS', () => {
  const secure = (search, parts = {}) => postgresWith({ port: 5433, search, ...parts });
  let server;
  beforeAll(async () => {
    server = await startSecurePostgres(secure(''));
    await sql('CREATE DATABASE plain', [], secure('sslmode=no-verify'));
    return server.stop;
  });

  test.for(['', 'sslmode=allow', 'sslmode=prefer', 'sslmode=require'])(
    'is reached with ?%s',
    async (search) => {
      expect(await greet(secure(search))).toMatchObject(GREETED);
    },
  );

  test('has its certificate checked on request', async () => {
    const trusting = (mode) => `sslmode=${mode}&sslrootcert=${server.certificate}`;
    expect(await greet(secure(trusting('verify-ca')))).toMatchObject(GREETED);
    expect(await greet(secure(trusting('verify-full'), { hostname: 'localhost' }))).toMatchObject(GREETED);
    expect(await greet(secure(trusting('verify-full')))).toMatchObject(refusal('does not match'));
    expect(await greet(secure(`sslrootcert=${server.certificate}`))).toMatchObject(refusal('does not match'));
    expect(await greet(secure('ssl=true'))).toMatchObject(refusal('self-signed certificate'));
    expect(await greet(secure(''), { PGSSLMODE: 'verify-full' })).toMatchObject(
      refusal('self-signed certificate'),
    );
  });

  test('says why it refuses', async () => {
    expect(await greet(secure('sslmode=disable'))).toMatchObject(refusal('no encryption'));
    expect(await greet(secure('', { password: 'wrong' }))).toMatchObject(
      refusal('password authentication failed'),
    );
    expect(await greet(secure('sslmode=requre'))).toMatchObject(
      refusal("sslmode is 'requre', and must be one of"),
    );
  });

  test('prefer goes without TLS where that is not to be had, and require does not', async () => {
    expect(await greet(postgresWith({ search: 'sslmode=prefer' }))).toMatchObject(GREETED);
    expect(await greet(secure('', { pathname: 'plain' }))).toMatchObject(GREETED);
    expect(await greet(postgresWith({ search: 'sslmode=require' }))).toMatchObject(
      refusal('does not support SSL'),
    );
  });
});

test('a socket is reached by a URL without a host, and never with TLS', async () => {
  const at = (folder) => `postgres://klaim:${password}@/postgres?host=${folder}&sslmode=require`;
  expect(await greet(at(postgresFolder()))).toMatchObject(GREETED);
  const empty = scratch();
  const refused = await greet(at(empty));
  expect(refused).toMatchObject(refusal(`at postgres:///postgres.host=${empty}: connect ENOENT`));
  expect(refused.stderr).not.toContain(password);
});

test('the password comes from ~/.pgpass without a word', async () => {
  const HOME = scratch({ '.pgpass': `127.0.0.1:5432:*:klaim:${password}\n` });
  chmodSync(join(HOME, '.pgpass'), 0o600);
  const url = postgresWith({ password: '' });
  expect(await greet(url, { HOME })).toMatchObject(GREETED);
  expect(await greet(url, { HOME: scratch() })).toMatchObject(
    refusal('neither the URL, PGPASSWORD nor ~/.pgpass has one'),
  );
});

test('on Windows the password file is named as it is there', async () => {
  const { platform } = process;
  vi.stubEnv('HOME', scratch());
  Object.defineProperty(process, 'platform', { value: 'win32' });
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', { value: platform });
    vi.unstubAllEnvs();
  });
  await expect(connect(postgresWith({ password: '' }), 'shared').query('SELECT 1')).rejects.toThrow(
    'nor %APPDATA%\\postgresql\\pgpass.conf has one',
  );
});

test("the server's timeouts end neither a long statement nor a long wait", async () => {
  const [database, url] = await newDatabase();
  for (const kind of ['statement', 'lock', 'idle_session', 'idle_in_transaction_session'])
    await sql(`ALTER DATABASE ${database} SET ${kind}_timeout TO '1s'`);
  const connection = connect(url, 'alone');
  const { tell, finish } = listener(url);
  await tell('before');
  await connection.query('SELECT pg_sleep(1.5)');
  await connection.transaction(() => sql('SELECT pg_sleep(1.5)'));
  expect(await finish('after\n')).toMatchObject({ status: 0, stdout: 'before\nafter\n', stderr: '' });
});

test('a session that the server has ended says why', async () => {
  const connection = connect(POSTGRES, 'alone');
  const { pid } = await connection.one('SELECT pg_backend_pid() AS pid');
  await sql('SELECT pg_terminate_backend($1, 60000)', [pid]);
  await expect(connection.query('SELECT 1')).rejects.toThrow(
    'terminating connection due to administrator command',
  );
});

test('a LATIN1 database is refused before anything is stored', async () => {
  const [, url] = await newDatabase("ENCODING 'LATIN1' TEMPLATE template0");
  expect(await greet(url, {}, 'latin')).toMatchObject(refusal('has the encoding LATIN1'));
  expect(await sql("SELECT to_regnamespace('latin')", [], url)).toEqual([[null]]);
});
