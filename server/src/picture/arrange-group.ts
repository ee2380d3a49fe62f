import { Graph, layout } from './dagre.js';
import { bottom, NODE, right, ROW_GAP, type Box, type Point } from './geometry.js';
import type { Group, Stream } from './graph.js';
import { smallTextWidth, streamCaption } from './wording.js';

export interface Route {
  readonly stream: Stream;
  readonly points: readonly Point[];
  /** Its words and their middle, if it shows any. */
  readonly caption?: Point & { readonly text: string };
}

export interface GroupArrangement {
  /** Where it begins, which is not above 0. */
  readonly left: number;
  readonly width: number;
  readonly height: number;
  /** In the order of the group's nodes. */
  readonly boxes: readonly Box[];
  readonly routes: readonly Route[];
}

/** Pulls a run of statements into a straight line, against the streams that pass it. */
const SEQUENCE_WEIGHT = 4;
const PORT_INSET = 14;

/**
 * Lays out one group with dagre. Each component gets a row of its own, in the order of the text:
 * the picture then reads like the program, an edit only pushes rows down, and a line can reach any node from the side.
 */
export function arrangeGroup({ nodes }: Group, streams: readonly Stream[]): GroupArrangement {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ ranksep: ROW_GAP, nodesep: 12, edgesep: 12, ranker: 'longest-path' });
  for (const { index } of nodes) graph.setNode(String(index), { ...NODE });

  // Dagre sees every stream pointing down, so it has no cycle to break its own way.
  const edgeOf = ({ from, to }: Stream, name: number): { v: string; w: string; name: string } => ({
    v: String(Math.min(from, to)),
    w: String(Math.max(from, to)),
    name: String(name),
  });
  streams.forEach((stream, name) => {
    const width = smallTextWidth(streamCaption(stream));
    const weight = stream.to === stream.from + 1 ? SEQUENCE_WEIGHT : 1;
    graph.setEdge(edgeOf(stream, name), { weight, ...(width > 0 && { width, height: 1, labeloffset: 5 }) });
  });
  for (const { index } of nodes.slice(1)) {
    const [above, below] = [String(index - 1), String(index)];
    if (!graph.outEdges(above, below)?.length) graph.setEdge(above, below, { weight: 1 }, 'order');
  }
  // Dagre would otherwise start from the last graph that it saw.
  layout(graph, { useDynamic: false });

  const boxOf = (index: number): Box => {
    const { x, y } = graph.node(String(index)) as Point;
    return { ...NODE, x: x - NODE.width / 2, y: y - NODE.height / 2 };
  };
  const routes = streams.map((stream, name): Route => {
    const edge = edgeOf(stream, name);
    const { points, x, y } = graph.edge(edge) as { points: Point[] } & Partial<Point>;
    const down = squared(boxOf(Number(edge.v)), points.slice(1, -1), boxOf(Number(edge.w)));
    // A caption beside a node moves up, clear of the line from that node to its location.
    const lift = Math.abs(stream.to - stream.from) % 2 === 0 ? NODE.height / 3 : 0;
    const caption =
      x === undefined || y === undefined ? undefined : { x, y: y - lift, text: streamCaption(stream) };
    return { stream, points: stream.from < stream.to ? down : down.reverse(), caption };
  });
  const { width, height } = graph.graph() as Box;
  // Dagre measures the nodes and the captions, but a stream can swing out beyond them.
  const xs = routes.flatMap(({ points }) => points.map(({ x }) => x));
  const left = Math.min(0, ...xs);
  return {
    left,
    width: Math.max(width, ...xs) - left,
    height,
    boxes: nodes.map(({ index }) => boxOf(index)),
    routes,
  };
}

/** Turns dagre's slanted line from one box down to another into upright and level runs. */
function squared(upper: Box, bends: readonly Point[], lower: Box): Point[] {
  const port = (box: Box, bend: Point | undefined): number =>
    Math.min(Math.max(bend?.x ?? box.x, box.x + PORT_INSET), right(box) - PORT_INSET);
  const points: Point[] = [{ x: port(upper, bends[0]), y: bottom(upper) }];
  const end = { x: port(lower, bends.at(-1)), y: lower.y };
  let last = points[0] as Point;
  for (const [index, bend] of [...bends, end].entries()) {
    // Bends alternate between gaps and rows, and only a gap has room for a level run.
    const y = index % 2 === 0 && bend !== end ? bend.y : last.y;
    if (Math.abs(bend.x - last.x) > 1) points.push({ x: last.x, y }, { x: bend.x, y });
    last = bend;
  }
  return [...points, end].filter((point, index, all) => !isDetour(all[index - 1], point, all[index + 1]));
}

/** Whether a point adds nothing to a level run. */
function isDetour(before: Point | undefined, { y }: Point, after: Point | undefined): boolean {
  return before?.y === y && after?.y === y;
}
