export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

/** Sizes do not depend on the text, so typing in one statement moves no other. */
export const NODE = { width: 256, height: 38 } as const;
export const ROW_GAP = 24;
export const LANE_GAP = 10;
/** Of a trigger's clauses, and of an output's columns. */
export const LINE_HEIGHT = 15;

export const right = ({ x, width }: Box): number => x + width;
export const bottom = ({ y, height }: Box): number => y + height;
export const middle = ({ y, height }: Box): number => y + height / 2;

export function moved<Thing extends Point>(thing: Thing, by: Point): Thing {
  return { ...thing, x: thing.x + by.x, y: thing.y + by.y };
}

/** Gives each vertical span the first lane in which it meets no other. Short spans get the inner lanes. */
export function lanesFor(spans: readonly (readonly number[])[]): number[] {
  const extents = spans.map((ys, index) => ({ index, top: Math.min(...ys), end: Math.max(...ys) }));
  const lanes: (typeof extents)[] = [];
  const chosen: number[] = [];
  for (const extent of extents.sort((a, b) => a.end - a.top - (b.end - b.top))) {
    const free = lanes.findIndex((lane) =>
      lane.every(({ top, end }) => end < extent.top || top > extent.end),
    );
    const lane = free < 0 ? lanes.length : free;
    (lanes[lane] ??= []).push(extent);
    chosen[extent.index] = lane;
  }
  return chosen;
}

const CORNER_RADIUS = 8;

/** SVG path data for a line through the points, with its corners rounded. */
export function roundedPath(points: readonly Point[]): string {
  const text = ({ x, y }: Point): string => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;
  return points
    .map((point, index) => {
      const [before, after] = [points[index - 1], points[index + 1]];
      if (!before || !after) return `${before ? 'L' : 'M'}${text(point)}`;
      return `L${text(towards(point, before))}Q${text(point)} ${text(towards(point, after))}`;
    })
    .join('');
}

function towards(from: Point, to: Point): Point {
  const share = Math.min(0.5, CORNER_RADIUS / Math.hypot(to.x - from.x, to.y - from.y));
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}
