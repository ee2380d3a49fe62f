import { distance } from 'fastest-levenshtein';

/** The candidate that `name` is most likely a slip for, if any is close enough. */
export function nearName(name: string, candidates: Iterable<string>): string | undefined {
  const typed = name.toLowerCase();
  let best: string | undefined;
  // One slip in a short name and two in a longer one, but never a whole other name.
  let tolerance = Math.min(name.length > 4 ? 2 : 1, name.length - 1);
  for (const candidate of candidates) {
    if (candidate === name) continue;
    const slips = slipsBetween(typed, candidate.toLowerCase());
    if (slips <= tolerance) [best, tolerance] = [candidate, slips - 1];
  }
  return best;
}

function slipsBetween(typed: string, meant: string): number {
  const edits = distance(typed, meant);
  const isSwap = edits === 2 && [...typed].sort().join('') === [...meant].sort().join('');
  if (isSwap) return 1;
  // `length` for `len`
  return meant.length >= 3 && typed.startsWith(meant) ? Math.min(edits, 2) : edits;
}

/** A sentence to append to a message, with its leading space, or nothing. */
export function didYouMean(suggestion: string | undefined): string {
  return suggestion === undefined ? '' : ` Did you mean '${suggestion}'?`;
}
