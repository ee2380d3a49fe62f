import { basename } from 'node:path';
import { UsageError } from './errors.js';

/** A run's name is that of its schema in PostgreSQL. */
const LONGEST_NAME = 63;

export function checkedName(name: string): string {
  if (/^[A-Za-z0-9][\w-]*$/.test(name) && name.length <= LONGEST_NAME && !name.startsWith('pg_')) return name;
  throw new UsageError(
    `A run's name takes up to ${LONGEST_NAME} of A-Z, a-z, 0-9, _ and -, and starts with neither _, - nor pg_. Give one with --name.`,
  );
}

export function defaultName(programPath: string): string {
  return basename(programPath)
    .replace(/\.[^.]*$/, '')
    .replace(/[^\w-]+/g, '_')
    .replace(/^([_-]|pg_|$)/, 'run$1')
    .slice(0, LONGEST_NAME);
}
