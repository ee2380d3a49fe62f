import { withCommas } from '../model/limits.js';

/** Components and locations together. Nobody reads a larger picture, and laying it out takes seconds. */
export const MOST_DRAWN = 1_000;

/** Why a program of this size is not drawn, or undefined if it is. */
export function refusalToDraw(components: number, locations: number): string | undefined {
  const size = components + locations;
  if (size <= MOST_DRAWN) return undefined;
  return `The program has ${withCommas(size)} components and locations, and a picture shows at most ${withCommas(MOST_DRAWN)}.`;
}
