import { shortened } from '../model/prose.js';
import { isSpoutKind } from '../model/topology.js';
import { GROUP_HEADER, type PlacedLocation } from './arrange.js';
import { LINE_HEIGHT, type Box } from './geometry.js';
import type { GraphNode, Group, Stream } from './graph.js';
import { componentPart, groupPart, locationPart } from './ids.js';
import { element, printable, type Content, type Markup } from './markup.js';
import { columnLines, describeLocation, describeNode, fitted, TOOLTIP_LENGTH } from './wording.js';

const PADDING = 10;
const COLUMN_WIDTH = 6.93;
const FIRST_LINE = 16;
const SECOND_LINE = 30;
const EXIT_COLUMNS = 26;

export function groupBox({ scope, title, clauses }: Group, box: Box): Markup {
  return part(
    { id: groupPart(scope), class: 'group' },
    [title, ...clauses].join(' '),
    box,
    8,
    element('text', { class: 'code title', x: 12, y: GROUP_HEADER - 11 }, fittedTo(box, title)),
    ...linesBelow(
      GROUP_HEADER - 11,
      12,
      box,
      clauses.map((clause) => `  ${clause}`),
    ),
  );
}

export function nodeBox(node: GraphNode, box: Box, streams: readonly Stream[]): Markup {
  const { index, kind, label, grouping, exit } = node;
  const isSpout = isSpoutKind(kind);
  return part(
    { id: componentPart(index), class: `component ${isSpout ? 'spout' : 'bolt'}` },
    `${shortened(label, TOOLTIP_LENGTH)}. ${describeNode(node, streams)}`,
    box,
    isSpout ? 14 : 4,
    element(
      'text',
      { class: 'code', x: PADDING, y: FIRST_LINE },
      element('tspan', { class: 'kind' }, kind),
      fittedTo(box, label).slice(kind.length),
    ),
    element('text', { class: 'note', x: PADDING, y: SECOND_LINE }, [index, grouping ?? 'spout'].join(' · ')),
    element(
      'text',
      { class: 'note aside', x: box.width - PADDING, y: SECOND_LINE, 'text-anchor': 'end' },
      exit && fitted(exit, EXIT_COLUMNS),
    ),
  );
}

export function locationBox({ location, box, rows }: PlacedLocation): Markup {
  return part(
    {
      id: locationPart(location.name),
      class: location.columns ? 'location output' : 'location',
      'data-name': location.name,
      'data-height': String(box.height),
      'data-rows': String(rows),
    },
    describeLocation(location),
    box,
    location.columns ? 0 : 10,
    element('text', { class: 'code title', x: PADDING, y: FIRST_LINE }, fittedTo(box, location.name)),
    element(
      'text',
      { class: 'note aside', x: PADDING, y: SECOND_LINE },
      fitted(printable(location.kind), 23),
    ),
    ...linesBelow(SECOND_LINE, PADDING, box, columnLines(location)),
  );
}

function linesBelow(y: number, x: number, box: Box, lines: readonly string[]): Markup[] {
  return lines.map((line, index) =>
    element('text', { class: 'code', x, y: y + (index + 1) * LINE_HEIGHT }, fittedTo(box, line)),
  );
}

/** Its content is placed from the box's own corner. */
function part(
  attributes: Readonly<Record<string, string>>,
  description: string,
  { x, y, width, height }: Box,
  rx: number,
  ...content: Content[]
): Markup {
  return element(
    'g',
    { ...attributes, transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})` },
    element('title', {}, description),
    element('rect', { class: 'box', width, height, rx }),
    ...content,
  );
}

function fittedTo({ width }: Box, text: string): string {
  return fitted(printable(shortened(text, TOOLTIP_LENGTH)), Math.floor((width - 2 * PADDING) / COLUMN_WIDTH));
}
