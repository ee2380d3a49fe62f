import {
  ANY_LOCATION,
  TUPLE_ROWS,
  type LocationState,
  type RunState,
} from '../../server/src/model/protocol.js';
import { counted, frameOf, svgElement } from './dom.js';
import { overlay } from './overlay.js';

const PADDING = 10;
const COLUMNS = 20;

interface Row {
  readonly text: string;
  readonly style: string;
}

/** Lists the tuples in each location. The last to come or go has a sign, and the run's very last is lit. */
export function showLocations(parts: readonly SVGGElement[], run: RunState | undefined): void {
  const drawn = new Set(parts.map(({ dataset }) => dataset.name));
  for (const part of parts) {
    const isOutput = part.classList.contains('output');
    const isGathering = part.dataset.name === ANY_LOCATION;
    const states = run?.locations.filter(({ name }) =>
      isGathering ? !drawn.has(name) : name === part.dataset.name,
    );
    const [room, head] = [Number(part.dataset.rows), Number(part.dataset.height)];
    const listed = isOutput ? latestRows : rowsOf;
    const rows =
      !states || room === 0 ? [] : isGathering ? gatheredRows(states, room) : listed(states[0], room);
    const size = states?.reduce((sum, state) => sum + state.size, 0) ?? 0;
    const frame = frameOf(part);
    frame.setAttribute('height', String(head + (rows.length && rows.length * TUPLE_ROWS.height + 6)));
    overlay(part, states && { rows, size }, () => {
      const total = isOutput
        ? `${counted(size, 'row')} written`
        : size === 0
          ? 'empty'
          : counted(size, 'tuple');
      return {
        shapes: [
          svgElement('text', { class: 'note', x: PADDING, y: 30 }, total),
          ...rows.map((row, index) =>
            rowShape(row, head + index * TUPLE_ROWS.height, frame.width.baseVal.value),
          ),
        ],
        spoken: [total, ...rows.map(({ text }) => text)].join('. '),
      };
    });
  }
}

function rowsOf(state: LocationState | undefined, room: number): Row[] {
  if (!state) return [];
  const { tuples, size, change } = state;
  const isPut = change?.kind === 'put';
  // A put may have gone straight on, to a service or to a waiter.
  const isNewestShown = isPut && size === tuples.length && tuples.at(-1) === change.tuple;
  const isNewestHeld = isNewestShown || (isPut && size > tuples.length);
  const others = size - Number(isNewestHeld);
  const free = room - Number(change !== undefined);
  const listed = tuples.slice(0, others <= free ? others : free - 1);
  const rows = listed.map((tuple): Row => ({ text: tuple, style: 'tuple' }));
  if (others > listed.length)
    rows.push({ text: `${(others - listed.length).toLocaleString('en')} more`, style: 'more' });
  if (change)
    rows.push({
      text: `${isPut ? '+' : '−'} ${change.tuple}`,
      style: `tuple ${change.kind}${change.isLatest ? ' latest' : ''}`,
    });
  return rows;
}

function latestRows(state: LocationState | undefined, room: number): Row[] {
  const { tuples = [], size = 0 } = state ?? {};
  const rows = tuples.slice(size <= room ? 0 : 1 - room).map((text): Row => ({ text, style: 'tuple' }));
  const earlier = size - rows.length;
  return earlier > 0 ? [{ text: `${earlier.toLocaleString('en')} earlier`, style: 'more' }, ...rows] : rows;
}

/** Each location under its name, for as many as there is room. The one that changed last comes first. */
function gatheredRows(states: readonly LocationState[], room: number): Row[] {
  const rows: Row[] = [];
  const isLatest = ({ change }: LocationState): number => Number(change?.isLatest ?? false);
  for (const [index, state] of states.toSorted((a, b) => isLatest(b) - isLatest(a)).entries()) {
    const own = [
      { text: state.name, style: 'name' },
      ...rowsOf(state, states.length > 1 ? TUPLE_ROWS.few : room - 2),
    ];
    if (rows.length + own.length >= room)
      return [...rows, { text: counted(states.length - index, 'more location'), style: 'more' }];
    rows.push(...own);
  }
  return rows;
}

function rowShape({ text, style }: Row, y: number, width: number): Element {
  const { height } = TUPLE_ROWS;
  const characters = [...text];
  const cut = characters.length > COLUMNS ? `${characters.slice(0, COLUMNS - 1).join('')}…` : text;
  return svgElement(
    'g',
    { class: `row ${style}`, transform: `translate(0 ${y})` },
    svgElement('title', {}, text),
    svgElement('rect', { x: 5, width: width - 10, height, rx: 3 }),
    svgElement('text', { class: 'code', x: PADDING, y: 12 }, cut),
  );
}
