import stringWidth from 'string-width';
import { withCommas } from '../model/limits.js';
import { listed, shortened } from '../model/prose.js';
import type { Access, GraphLocation, GraphNode, Stream } from './graph.js';

export const TOOLTIP_LENGTH = 400;
const MOST_COLUMNS = 8;

/** The lines of an output's box, below its name and kind. */
export function columnLines({ columns = [] }: GraphLocation): readonly string[] {
  if (columns.length <= MOST_COLUMNS) return columns;
  return [...columns.slice(0, MOST_COLUMNS - 1), `… ${withCommas(columns.length - MOST_COLUMNS + 1)} more`];
}

/** Nearly every stream shuffles, so only the other groupings are written on the line. */
export function streamCaption({ word, grouping }: Stream): string {
  return [word, grouping === 'shuffle' ? '' : grouping].filter(Boolean).join(' · ');
}

/** An estimate, as the reader's font is not known. */
export function smallTextWidth(text: string): number {
  return Math.ceil(text.length * 5.4);
}

/** The text, cut to a number of monospace columns. */
export function fitted(text: string, columns: number): string {
  // Far more than can fit is not measured, since a literal can be megabytes long.
  const start = text.slice(0, columns * 8);
  if (start === text && stringWidth(text) <= columns) return text;
  let kept = '';
  for (const character of start) {
    if (stringWidth(kept + character) >= columns) break;
    kept += character;
  }
  return `${kept}…`;
}

/** What a screen reader says in place of the lines that leave a component. */
export function describeNode({ index, grouping, exit }: GraphNode, streams: readonly Stream[]): string {
  const ways = streams.map(({ word, to }) => `${word || 'next'}: component ${to}`);
  return [`Component ${index}`, grouping && `${grouping} grouping`, ...ways, exit].filter(Boolean).join(', ');
}

const DONE_BY: Readonly<Record<Access['verb'], string>> = {
  put: 'put by',
  take: 'taken by',
  read: 'read by',
  update: 'updated by',
};

export function describeLocation({ name, kind, columns, accesses }: GraphLocation): string {
  const uses = Object.entries(DONE_BY).flatMap(([verb, phrase]) => {
    const users = accesses.filter((access) => access.verb === verb).map(({ index }) => String(index));
    return users.length > 0 ? [`${phrase} ${listed(users)}`] : [];
  });
  const row = columns ? ` with the columns ${shortened(listed(columns), TOOLTIP_LENGTH)}` : '';
  return [`${name}, ${kind}${row}`, ...uses].join('; ');
}
