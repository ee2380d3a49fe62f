import { ANY_LOCATION, TUPLE_ROWS } from '../model/protocol.js';
import { arrangeGroup, type Route } from './arrange-group.js';
import { bottom, LANE_GAP, lanesFor, LINE_HEIGHT, middle, moved, right, type Box } from './geometry.js';
import type { Graph, GraphLocation, Group, Stream } from './graph.js';
import { columnLines, smallTextWidth, streamCaption } from './wording.js';

/** Groups stand in one column. Far streams run in lanes on its left; locations and their lines are on its right. */
export interface Arrangement {
  readonly bounds: Box;
  readonly groups: readonly { readonly group: Group; readonly box: Box }[];
  /** By the component's index. */
  readonly nodes: readonly Box[];
  readonly routes: readonly Route[];
  readonly locations: readonly PlacedLocation[];
}

export interface PlacedLocation {
  readonly location: GraphLocation;
  readonly box: Box;
  /** The x of the upright line that joins the location's users. */
  readonly lane: number;
  /** How many tuples there is room for below it. */
  readonly rows: number;
}

export const GROUP_HEADER = 30;
/** Where the words on the lines to the locations stand, to the right of the groups. */
export const VERB_ROOM = 50;
const GROUP_PADDING = 12;
const GROUP_GAP = 16;
const CARD = { width: 148, height: 38 } as const;
const MARGIN = 12;
/** Dagre's work grows with the rows that streams pass, so a longer one goes round the outside. */
const MOST_ROWS_PASSED = 10;
/** Keeps a far stream's two ends apart on the side of one node. */
const SIDE_PORT = 7;

export function arrange(graph: Graph, tupleRows: number): Arrangement {
  const groups: { group: Group; box: Box }[] = [];
  const nodes: Box[] = [];
  const routes: Route[] = [];
  let [width, y] = [0, 0];
  for (const group of graph.groups) {
    const inner = arrangeGroup(
      group,
      graph.streams.filter((stream) => isNear(stream, group)),
    );
    const header = GROUP_HEADER + group.clauses.length * LINE_HEIGHT;
    const origin = { x: GROUP_PADDING - inner.left, y: y + header };
    nodes.push(...inner.boxes.map((box) => moved(box, origin)));
    for (const { stream, points, caption } of inner.routes)
      routes.push({
        stream,
        points: points.map((point) => moved(point, origin)),
        caption: caption && { ...caption, ...moved(caption, origin) },
      });
    const box = { x: 0, y, width: 0, height: header + inner.height + GROUP_PADDING };
    groups.push({ group, box });
    width = Math.max(width, inner.width + 2 * GROUP_PADDING);
    y = bottom(box) + GROUP_GAP;
  }

  const routed = new Set(routes.map(({ stream }) => stream));
  const farRoutes = routeOutside(
    graph.streams.filter((stream) => !routed.has(stream)),
    nodes,
  );
  const locations = placeLocations(graph.locations, nodes, width, tupleRows);

  const left = Math.min(0, ...farRoutes.map(leftmost)) - MARGIN;
  const end = Math.max(width, ...locations.map(({ box }) => right(box))) + MARGIN;
  const foot =
    Math.max(0, y - GROUP_GAP, ...locations.map(({ box, rows }) => bottom(box) + roomFor(rows))) + MARGIN;
  return {
    bounds: { x: left, y: -MARGIN, width: end - left, height: foot + MARGIN },
    groups: groups.map(({ group, box }) => ({ group, box: { ...box, width } })),
    nodes,
    routes: [...routes, ...farRoutes],
    locations,
  };
}

function isNear({ from, to, kind }: Stream, { nodes }: Group): boolean {
  const isInside = (index: number): boolean => nodes[index - (nodes[0]?.index ?? 0)] !== undefined;
  const passes = Math.abs(to - from) - 1;
  return kind !== 'call' && isInside(from) && isInside(to) && passes >= 0 && passes <= MOST_ROWS_PASSED;
}

/** The streams into one component share a lane. */
function routeOutside(streams: readonly Stream[], nodes: readonly Box[]): Route[] {
  const side = (index: number, offset: number): Box => {
    const box = nodes[index] as Box;
    return { ...box, y: middle(box) + offset };
  };
  const targets = [...new Set(streams.map(({ to }) => to))];
  const lanes = lanesFor(
    targets.map((target) => [
      side(target, -SIDE_PORT).y,
      ...streams.filter(({ to }) => to === target).map(({ from }) => side(from, SIDE_PORT).y),
    ]),
  );
  const captions = new Map<number, Set<string>>();
  for (const stream of streams.filter(isCaptioned))
    captions.set(stream.from, (captions.get(stream.from) ?? new Set<string>()).add(streamCaption(stream)));
  return streams.map((stream) => {
    const [start, end] = [side(stream.from, SIDE_PORT), side(stream.to, -SIDE_PORT)];
    const x = -LANE_GAP * (1 + (lanes[targets.indexOf(stream.to)] ?? 0));
    // The streams that leave one component do so at one point, so the first has the words of all.
    const text = [...(captions.get(stream.from) ?? [])].join(', ');
    captions.delete(stream.from);
    const width = smallTextWidth(text);
    return {
      stream,
      points: [start, { x, y: start.y }, { x, y: end.y }, end],
      caption: width > 0 ? { x: start.x - width / 2 - 4, y: start.y + 9, text } : undefined,
    };
  });
}

/** A call or a sure start is told by its line, which leaves the narrow margin free of words. */
function isCaptioned(stream: Stream): boolean {
  const { kind, word } = stream;
  return streamCaption(stream) !== '' && (kind === 'next' || kind === 'return' || word === 'may start');
}

function leftmost({ points, caption }: Route): number {
  const captionLeft = caption ? caption.x - smallTextWidth(caption.text) / 2 : 0;
  return Math.min(captionLeft, ...points.map(({ x }) => x));
}

function roomFor(rows: number): number {
  return rows * TUPLE_ROWS.height;
}

/** Each location stands level with its middle user, or as near below as there is room. */
function placeLocations(
  locations: readonly GraphLocation[],
  nodes: readonly Box[],
  left: number,
  tupleRows: number,
): PlacedLocation[] {
  const wishes = locations.map((location) => {
    const levels = location.accesses.map(({ index }) => middle(nodes[index] as Box));
    return { location, levels, level: levels[(levels.length - 1) >> 1] ?? Number.MAX_SAFE_INTEGER };
  });
  let free = 0;
  const placed = wishes
    .sort((a, b) => a.level - b.level)
    .map(({ location, levels, level }) => {
      const height = CARD.height + columnLines(location).length * LINE_HEIGHT;
      const y = levels.length > 0 ? Math.max(free, level - height / 2) : free;
      const rows = tupleRows > 0 && location.name === ANY_LOCATION ? TUPLE_ROWS.most : tupleRows;
      free = y + height + roomFor(rows) + GROUP_GAP;
      return { location, y, height, rows, span: [...levels, y + height / 2] };
    });
  const lanes = lanesFor(placed.map(({ span }) => span));
  const laneAt = (lane: number): number => left + VERB_ROOM + lane * LANE_GAP;
  const x = laneAt(Math.max(0, ...lanes)) + 16;
  return placed.map(({ location, y, height, rows }, index) => ({
    location,
    rows,
    box: { ...CARD, x, y, height },
    lane: laneAt(lanes[index] ?? 0),
  }));
}
