import { hash } from 'node:crypto';
import type { Key, Keys } from '../pattern.js';

/** The shapes of the templates that a program can use on the tuples of one length at one location. */
export interface TableShapes {
  /** Those with a value or a type, in a fixed order. The first few get a column each. */
  readonly keyed: readonly string[];
  /** Those that a process can wait with. */
  readonly waiting: readonly string[];
  /** A process can wait here and at another table at once. */
  readonly isChosenAmong: boolean;
  /** The fields that no `update` changes and every waiter asks for. A step that names them locks only that key. */
  readonly lockKey: Keys | undefined;
}

export type ShapeCatalogue = (location: string, length: number) => TableShapes;

export const KEY_COLUMNS = Array.from({ length: 8 }, (_, position) => `key${position}`);

/** A key can be too long for an index, so its hash is indexed. Two that collide only load a row too many. */
export function keyHash(location: string, shape: string, key: Key): number {
  return Number.parseInt(hash('sha256', JSON.stringify([location, shape, key])).slice(0, 13), 16);
}
