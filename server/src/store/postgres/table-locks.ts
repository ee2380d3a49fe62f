import { scramble } from '../../collections/random.js';
import type { Key } from '../pattern.js';
import { LOCKS, type Connection } from './connection.js';
import type { ShapeCatalogue } from './keys.js';

/** A lock for each location, or for each key, would outgrow PostgreSQL's shared memory. So each kind has this many. */
const STRIPES = 64;

/** Whoever wakes a `choose` has to hold all its tables, so those share this one. So do waiters without a table. */
export const STRIPE_OF_CHOICES = 0;

export function stripeOf(catalogue: ShapeCatalogue, location: string, length: number): number {
  return catalogue(location, length).isChosenAmong ? STRIPE_OF_CHOICES : stripeOfText(location, length);
}

function stripeOfText(text: string, seed: number): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash, 31) + text.charCodeAt(index);
  return (scramble(hash) >>> 0) % STRIPES;
}

/** By the number of a lock, whether it is exclusive. Those of keys come after those of tables. */
type Modes = Map<number, boolean>;

/** The locks of one transaction. A step has a table to itself, or else shares it and has one key to itself. */
export class TableLocks {
  /** The milliseconds spent waiting for others. */
  waited = 0;
  private readonly held: Modes = new Map();
  private readonly wanted: Modes = new Map();

  constructor(
    private readonly connection: Connection,
    private readonly catalogue: ShapeCatalogue,
  ) {}

  /** Those that it has to itself. */
  get stripes(): number[] {
    return [...this.held].flatMap(([lock, isExclusive]) => (isExclusive && lock < STRIPES ? lock : []));
  }

  /** Whether it has the key or, without one, the whole table. If not, `takeWanted` asks for it. */
  need(location: string, length: number, key: Key | undefined): boolean {
    const stripe = stripeOf(this.catalogue, location, length);
    if (key === undefined || this.held.get(stripe)) return this.needLock(stripe, true);
    const hasKey = this.needLock(STRIPES + stripeOfText(String(key), stripe), true);
    return this.needLock(stripe, false) && hasKey;
  }

  needLock(lock: number, isExclusive: boolean): boolean {
    const mode = this.held.get(lock);
    if (mode === true || mode === isExclusive) return true;
    if (!this.wanted.get(lock)) this.wanted.set(lock, isExclusive);
    return false;
  }

  /** The first locks are awaited, in a fixed order. Later ones are only tried, so no two transactions wait for each other. */
  async takeWanted(): Promise<boolean> {
    const { connection, held } = this;
    const wanted = [...this.wanted].sort(([a], [b]) => a - b);
    this.wanted.clear();
    if (wanted.length === 0) return true;
    const take = (mode: string): string =>
      held.size === 0
        ? `pg_advisory_xact_lock${mode}($1, $2 + lock) IS NOT NULL`
        : `pg_try_advisory_xact_lock${mode}($1, $2 + lock)`;
    const start = performance.now();
    const results = await connection.query<{ taken: boolean }>(
      `SELECT CASE WHEN alone THEN ${take('')} ELSE ${take('_shared')} END AS taken
       FROM unnest($3::int[], $4::boolean[]) AS asked (lock, alone)`,
      connection.lockSpace,
      LOCKS.firstStripe,
      wanted.map(([lock]) => lock),
      wanted.map(([, isExclusive]) => isExclusive),
    );
    this.waited += performance.now() - start;
    if (!results.every(({ taken }) => taken)) return false;
    for (const [lock, isExclusive] of wanted) held.set(lock, isExclusive);
    return true;
  }
}
