export interface Dialect {
  readonly delimiter: string;
  /** The header has a space after each delimiter, so such spaces are layout and not data. */
  readonly isPadded: boolean;
}

const DELIMITERS = [',', ';', '\t', '|'];
const QUOTE = 0x22;

/** The ways in which a first row might be split, the likeliest first. */
export function dialectsOf(text: string, likeliest: string): Dialect[] {
  return [...new Set([likeliest, ...DELIMITERS])].map((delimiter) => {
    const [, ...later] = text.split(delimiter);
    return { delimiter, isPadded: later.length > 0 && later.every((cell) => cell.startsWith(' ')) };
  });
}

/**
 * The cells of one record by RFC 4180, where only a quote at the start of a field opens one. It is `open` if a quoted
 * field goes on in the next line, and `malformed` if text follows a closing quote.
 */
export function splitRow(
  text: string,
  { delimiter, isPadded }: Dialect,
  likelyWidth = 0,
): string[] | 'open' | 'malformed' {
  // Growing an array costs as much as filling it.
  const cells = new Array<string>(likelyWidth);
  let width = 0;
  for (let start = 0, end; start <= text.length; start = end + 1) {
    while (isPadded && text[start] !== delimiter && text[start]?.trim() === '') start++;
    if (start === text.length || text.charCodeAt(start) !== QUOTE) {
      end = text.indexOf(delimiter, start);
      if (end < 0) end = text.length;
      cells[width++] = text.slice(start, end);
      continue;
    }
    let hasQuotes = false;
    for (end = text.indexOf('"', start + 1); text.charCodeAt(end + 1) === QUOTE && end >= 0; hasQuotes = true)
      end = text.indexOf('"', end + 2);
    if (end < 0) return 'open';
    const content = text.slice(start + 1, end++);
    for (; end < text.length && text[end] !== delimiter; end++) if (text[end] !== ' ') return 'malformed';
    cells[width++] = hasQuotes ? content.replaceAll('""', '"') : content;
  }
  if (width < likelyWidth) cells.length = width;
  return cells;
}

export function isBlank(cell: string): boolean {
  // Most cells begin with visible ASCII, which is quicker to see than to trim.
  const first = cell === '' ? 0 : cell.charCodeAt(0);
  return !(first > 0x20 && first < 0x7f) && cell.trim() === '';
}
