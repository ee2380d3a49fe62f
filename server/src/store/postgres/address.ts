import { unescape } from 'node:querystring';
import { UsageError } from '../../model/errors.js';
import { isPostgresUrl } from '../../model/protocol.js';
import { checkedName } from '../../model/run-name.js';

/** Where a run is kept in PostgreSQL. */
export interface RunAddress {
  /** May hold a password, so it goes nowhere but to `pg`. */
  readonly url: string;
  /** Of the schema, and of the topology on Storm. */
  readonly name: string;
}

export function addressOf(url: string, name: string): RunAddress {
  const parsed = isPostgresUrl(url) ? parseUrl(url) : undefined;
  if (!parsed) {
    throw new UsageError(
      '--db must be a URL such as postgres://user@host:5432/database. Percent-encode any special character in it.',
    );
  }
  return { url: parsed.href, name: checkedName(name) };
}

/** psql takes a user or a port without a host, as for a socket. A `URL` does not, so they become parameters. */
function parseUrl(url: string): URL | undefined {
  const withHost = url.replace(/^[^/]*\/\/([^/?]*@)?(?=(:\d+)?([/?]|$))/, '$&nowhere');
  if (!URL.canParse(withHost)) return undefined;
  const parsed = new URL(withHost);
  if (withHost === url) return parsed;
  const { protocol, username: user, password, port, pathname, search } = parsed;
  const hostless = new URL(`${protocol}//${pathname}${search}`);
  for (const [key, value] of Object.entries({ user, password, port }))
    if (value !== '' && !hostless.searchParams.has(key)) hostless.searchParams.set(key, unescape(value));
  return hostless;
}

export function withoutPassword(url: string): string {
  const parsed = new URL(url);
  parsed.password = '';
  for (const key of [...parsed.searchParams.keys()])
    if (/password/i.test(key)) parsed.searchParams.delete(key);
  return parsed.href;
}

/** For messages. */
export function describeAddress({ url, name }: RunAddress): string {
  const { host, pathname, searchParams } = new URL(url);
  const socket = searchParams.has('host') ? `?host=${searchParams.get('host')}` : '';
  return `the schema ${name} at postgres://${host}${pathname}${socket}`;
}
