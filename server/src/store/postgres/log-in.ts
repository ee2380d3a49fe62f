// Reads a URL and logs in as psql does, where `pg` by itself would not.
import pg from 'pg';
import { parse, toClientConfig } from 'pg-connection-string';
import pgpass from 'pgpass';
import { messageOf } from '../../model/errors.js';

const CONNECT_TIMEOUT_MS = 10_000;

/** For each `sslmode`, those that are tried in turn. `pg` tries only one. */
const SSL_ATTEMPTS = new Map([
  ['disable', ['disable']],
  ['allow', ['disable', 'prefer']],
  ['prefer', ['prefer', 'disable']],
  ['require', ['require']],
  ['verify-ca', ['verify-ca']],
  ['verify-full', ['verify-full']],
]);
/** Each can also come from the environment, as in PGSSLMODE. */
const SSL_PARAMETERS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey'];
/** The SQLSTATE of a connection that pg_hba.conf does not admit. */
const NOT_ADMITTED = '28000';

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** `onError` hears why a session has ended between two queries. */
export async function logIn(url: string, onError: (error: Error) => void): Promise<pg.Client> {
  const failures: unknown[] = [];
  for (const config of attemptsFor(new URL(url))) {
    const client: pg.Client = new pg.Client({
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      application_name: 'klaim',
      ...config,
      password: () => passwordFor(config, client),
      types,
    });
    client.on('error', () => undefined);
    try {
      return (await client.connect()).on('error', onError);
    } catch (error) {
      void client.end().catch(() => undefined);
      if (!mayBeAboutTls(error)) throw error;
      failures.push(error);
    }
  }
  // What the server has said tells more than that it has no TLS.
  throw failures.find((error) => error instanceof pg.DatabaseError) ?? failures[0];
}

function attemptsFor(url: URL): pg.ClientConfig[] {
  const { searchParams: parameters } = url;
  // Stricter than psql: whoever names an authority, or writes `pg`'s own `ssl=true`, expects a check.
  const expectsCheck = parameters.has('sslrootcert') || ['true', '1'].includes(parameters.get('ssl') ?? '');
  if (expectsCheck && !parameters.has('sslmode')) parameters.set('sslmode', 'verify-full');
  for (const name of SSL_PARAMETERS) {
    const byDefault = process.env[`PG${name.toUpperCase()}`];
    if (byDefault && !parameters.has(name)) parameters.set(name, byDefault);
  }
  const mode = parameters.get('sslmode') ?? 'prefer';
  const attempts = SSL_ATTEMPTS.get(mode);
  if (!attempts)
    throw new Error(`sslmode is '${mode}', and must be one of ${[...SSL_ATTEMPTS.keys()].join(', ')}`);
  if (mode === 'verify-ca' && !parameters.has('sslrootcert'))
    throw new Error('sslmode=verify-ca needs sslrootcert');

  parameters.set('uselibpqcompat', 'true');
  const configFor = (sslmode: string): pg.ClientConfig => {
    parameters.set('sslmode', sslmode);
    return toClientConfig(parse(url.href));
  };
  const plain = configFor('disable');
  const isSocket = (plain.host || process.env.PGHOST)?.startsWith('/');
  return isSocket ? [plain] : attempts.map(configFor);
}

function mayBeAboutTls(error: unknown): boolean {
  return (error as { code?: string }).code === NOT_ADMITTED || /\b(SSL|TLS)\b/.test(messageOf(error));
}

/** Called only if the server asks for one. `pg` would read the file too, but with a warning. */
async function passwordFor(
  config: pg.ClientConfig,
  { host, port, database, user }: pg.Client,
): Promise<string> {
  const password =
    (config.password as string) ||
    process.env.PGPASSWORD ||
    (await new Promise<string | undefined>((resolve) => pgpass({ host, port, database, user }, resolve)));
  if (password) return password;
  const file =
    process.env.PGPASSFILE ??
    (process.platform === 'win32' ? '%APPDATA%\\postgresql\\pgpass.conf' : '~/.pgpass');
  throw new Error(`it wants a password, and neither the URL, PGPASSWORD nor ${file} has one`);
}
