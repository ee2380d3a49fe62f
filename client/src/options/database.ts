import { isPostgresUrl } from '../../../server/src/model/protocol.js';

/** Goes by the text and cuts too much rather than too little, since a URL that does not parse may hold one too. */
export function withoutPassword(db: string): string {
  const beforeParameter = db.replace(/[?&\s][^?&\s=]*password\s*=.*/is, '');
  // In `host:5432/db?user=a@b` the colon is a port's.
  return beforeParameter.replace(/(:\/\/[^:/]*):(?!\d+\/\w*\?\w+=).*@/s, '$1@');
}

export function hasPassword(address: string): boolean {
  return withoutPassword(address) !== address;
}

/** For a topic's address, where a password without a user would pass for a user. */
export function hasLogin(address: string): boolean {
  return address.includes('@') || hasPassword(address);
}

/** What is wrong with a database that the user has typed. It never quotes the text. */
export function databaseProblem(db: string): string | undefined {
  const isMeantAsUrl = isPostgresUrl(db) || /:\/|:.*@|password\s*=/i.test(db.replace(/^[a-z]:/i, ''));
  return isMeantAsUrl && !/^postgres(ql)?:\/\//i.test(db)
    ? 'Give the name of a file, or a URL such as postgres://user@host/database.'
    : undefined;
}
