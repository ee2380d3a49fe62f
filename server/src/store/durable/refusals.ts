import { UsageError } from '../../model/errors.js';
import { FIRST_FORMAT, FORMAT_VERSION } from './formats.js';

export function notOurs(name: string): UsageError {
  return new UsageError(`${name} is not an sKLAIM database, and is left as it is. Choose another.`);
}

export function inUse(name: string): UsageError {
  return new UsageError(`${name} is in use by another run. Let that one end first.`);
}

export function checkFormat(name: string, version: number): void {
  if (version < FIRST_FORMAT) throw notOurs(name);
  if (version <= FORMAT_VERSION) return;
  throw new UsageError(
    `${name} has format ${version}, which is newer than this sKLAIM's ${FORMAT_VERSION}. Upgrade to open it.`,
  );
}

export function cannotWrite(name: string, cause: string): UsageError {
  return new UsageError(
    `Cannot write to ${name}: ${cause}. It holds the run up to its last commit, and the same command goes on from there.`,
  );
}
