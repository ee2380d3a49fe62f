import type { Dialect } from './table-header.js';

const QUOTE = 0x22;

/** The cells of one record by RFC 4180. It is `open` if a quoted field goes on in the next line. */
export function splitRow(text: string, { delimiter, isPadded }: Dialect): string[] | 'open' | 'malformed' {
  const cells: string[] = [];
  let quote = text.indexOf('"');
  for (let start = 0, end; start <= text.length; start = end + 1) {
    while (isPadded && text[start] !== delimiter && text[start]?.trim() === '') start++;
    if (start !== quote) {
      end = text.indexOf(delimiter, start);
      if (end < 0) end = text.length;
      if (quote >= 0 && quote < end) return 'malformed';
      cells.push(text.slice(start, end));
      continue;
    }
    let hasQuotes = false;
    for (end = text.indexOf('"', start + 1); text.charCodeAt(end + 1) === QUOTE && end >= 0; hasQuotes = true)
      end = text.indexOf('"', end + 2);
    if (end < 0) return 'open';
    const content = text.slice(start + 1, end++);
    if (end < text.length && text[end] !== delimiter) return 'malformed';
    cells.push(hasQuotes ? content.replaceAll('""', '"') : content);
    quote = text.indexOf('"', end);
  }
  return cells;
}
