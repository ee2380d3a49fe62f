import { counted } from '../model/prose.js';
import { arrange, type Arrangement } from './arrange.js';
import { groupBox, locationBox, nodeBox } from './boxes.js';
import { right, type Box } from './geometry.js';
import type { Graph } from './graph.js';
import { accessLines, streamLine, streamWords } from './lines.js';
import { element, type Content } from './markup.js';
import { STANDALONE_STYLE } from './style.js';

/** The picture without its style, for the editor. */
export function editorSvg(graph: Graph, tupleRows: number): string {
  const arrangement = arrange(graph, tupleRows);
  return svg(arrangement, ...shapes(graph, arrangement));
}

/** The picture as a file of its own, on a light or a dark page as the reader prefers. */
export function standaloneSvg(graph: Graph): string {
  const arrangement = arrange(graph, 0);
  return svg(
    arrangement,
    element('style', {}, STANDALONE_STYLE),
    element('rect', { class: 'page', ...arrangement.bounds }),
    ...shapes(graph, arrangement),
  );
}

function svg({ bounds, nodes, locations }: Arrangement, ...content: Content[]): string {
  const { x, y, width, height } = bounds;
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    viewBox: [x, y, width, height].map((length) => length.toFixed(1)).join(' '),
    width,
    height,
    role: 'group',
    'aria-label': `A topology of ${counted(nodes.length, 'component')} and ${counted(locations.length, 'location')}`,
  };
  return element('svg', attributes, ...content).xml;
}

/** From the back to the front. */
function shapes({ streams }: Graph, { groups, nodes, routes, locations }: Arrangement): Content[] {
  const groupsEnd = groups[0] ? right(groups[0].box) : 0;
  return [
    ...groups.map(({ group, box }) => groupBox(group, box)),
    element(
      'g',
      { 'aria-hidden': 'true' },
      ...locations.flatMap((location) => accessLines(location, nodes, groupsEnd)),
      ...routes.map(streamLine),
      ...routes.map(streamWords),
    ),
    ...groups
      .flatMap(({ group }) => group.nodes)
      .map((node) =>
        nodeBox(
          node,
          nodes[node.index] as Box,
          streams.filter(({ from }) => from === node.index),
        ),
      ),
    ...locations.map(locationBox),
  ];
}
