// Dagre's declarations import each other without file endings, which NodeNext does not resolve. These restore the types.
import * as dagre from '@dagrejs/dagre';
import type { Graph as GraphClass } from '@dagrejs/graphlib';

export const { Graph, layout } = dagre as unknown as {
  Graph: typeof GraphClass;
  layout: (graph: GraphClass, options: { useDynamic: boolean }) => void;
};
