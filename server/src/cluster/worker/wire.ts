import type { Turn } from '../../semantics/stepper.js';

/** A turn as it crosses a Storm stream, with its process encoded. `at` is there so that a relay need not decode it. */
export interface WireTurn extends Omit<Turn, 'process'> {
  readonly at: number;
  readonly process: string;
}

// A line for each turn. An encoded process holds neither a tab nor a line break.

export function pack(turns: readonly WireTurn[]): string {
  return turns
    .map(({ root, attempt, step, limit, at, process }) =>
      [root, attempt, step, limit, at, process].join('\t'),
    )
    .join('\n');
}

export function unpack(text: unknown): WireTurn[] {
  return (text as string).split('\n').map((line) => {
    const parts = line.split('\t');
    const [root = 0, attempt = 0, step = 0, limit = 0, at = 0] = parts.slice(0, -1).map(Number);
    return { root, attempt, step, limit, at, process: parts.at(-1) as string };
  });
}

/** It stands for many records, which its task reads from the database. */
export function isBundle({ process }: WireTurn): boolean {
  return process === '';
}
