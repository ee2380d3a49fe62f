import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { withCommas } from '../model/limits.js';

const MB = 2 ** 20;
/** The part of the heap's limit that is kept for young objects. */
const YOUNG_GENERATION = 48 * MB;

/** From about 80% on, Node.js ends the process with a dump of its own. */
const SUSPECT_SHARE = 0.75;
const FULL_SHARE = 0.65;

/** V8 lets garbage reach three times the live data, so a long stream would need far more memory than a short one. */
export function keepHeapClose(): void {
  setFlagsFromString('--heap-growing-percent=100');
}

/** How much of the heap's room for lasting objects is in use, garbage included. */
export function heapShare(): number {
  const lasting = getHeapSpaceStatistics().filter(({ space_name: name }) => !name.startsWith('new_'));
  return (
    lasting.reduce((sum, space) => sum + space.space_used_size, 0) /
    (getHeapStatistics().heap_size_limit - YOUNG_GENERATION)
  );
}

/** Why work has to stop now, if the heap is full. */
export function memoryShortage(): string | undefined {
  if (heapShare() < SUSPECT_SHARE) return undefined;
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
  if (heapShare() < FULL_SHARE) return undefined;
  const limit = withCommas(Math.round((getHeapStatistics().heap_size_limit - YOUNG_GENERATION) / MB));
  return `Stopped at the memory limit of ${limit} MB. NODE_OPTIONS=--max-old-space-size=MB raises it.`;
}
