// A program counts in code points, and JavaScript in UTF-16 units. Finding the difference takes a pass over the
// text, so it is remembered for the last few long ones, and carried over to what is joined or cut from them.

/** From this length on, V8 makes a substring a view that keeps the whole text alive. */
const VIEW_FROM = 13;
const LONG = 256;
const TEXTS_REMEMBERED = 8;

const SURROGATE = /[\uD800-\uDFFF]/;
const LONE_SURROGATE = /\p{Surrogate}/u;
const PAIRS = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;

interface Measured {
  readonly text: string;
  readonly codePoints: number;
  /** Without half a pair, which could meet its other half in a join. */
  readonly isWellFormed: boolean;
  /** The index of each code point that takes two units. */
  pairs?: number[];
}

/** The latest first. */
const remembered: Measured[] = [];

/** The same text, holding no other alive. */
export function detached(text: string): string {
  // Cutting a joined text flattens it into a new one.
  return text.length < VIEW_FROM ? text : ` ${text}`.slice(1);
}

/** A part that is about as long as its whole stays a view, so that cutting off a character at a time is linear. */
export function partOf(whole: string, part: string): string {
  return part.length < VIEW_FROM || Math.clz32(part.length) === Math.clz32(whole.length)
    ? part
    : detached(part);
}

export function lengthOf(text: string): number {
  return text.length < LONG && !SURROGATE.test(text) ? text.length : measure(text).codePoints;
}

export function joinTexts(left: string, right: string): string {
  const text = left + right;
  if (text.length >= LONG && (recall(left) ?? recall(right))) {
    const [first, second] = [measure(left), measure(right)];
    if (first.isWellFormed && second.isWellFormed)
      remember({ text, codePoints: first.codePoints + second.codePoints, isWellFormed: true });
  }
  return text;
}

/** The bounds must be in range and in order. */
export function sliceText(text: string, from: number, to: number): string {
  const whole = measure(text);
  const part = partOf(text, text.slice(offsetOf(whole, from), offsetOf(whole, to)));
  if (whole.isWellFormed) remember({ text: part, codePoints: to - from, isWellFormed: true });
  return part;
}

function measure(text: string): Measured {
  const known = recall(text);
  if (known) return known;
  if (!SURROGATE.test(text)) return remember({ text, codePoints: text.length, isWellFormed: true });
  const pairs = pairsIn(text);
  return remember({
    text,
    codePoints: text.length - pairs.length,
    isWellFormed: !LONE_SURROGATE.test(text),
    pairs,
  });
}

function pairsIn(text: string): number[] {
  return Array.from(text.matchAll(PAIRS), ({ index }, before) => index - before);
}

/** In units. Near either end it walks, since a text that is cut or grown there is a new one at each turn. */
function offsetOf(measured: Measured, index: number): number {
  const { text, codePoints } = measured;
  if (codePoints === text.length) return index;
  if (index < LONG) {
    let offset = 0;
    for (let left = index; left > 0; left--) offset += isPairAt(text, offset) ? 2 : 1;
    return offset;
  }
  if (codePoints - index < LONG) {
    let offset = text.length;
    for (let left = codePoints - index; left > 0; left--) offset -= isPairAt(text, offset - 2) ? 2 : 1;
    return offset;
  }
  const pairs = (measured.pairs ??= pairsIn(text));
  let [low, high] = [0, pairs.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((pairs[middle] as number) < index) low = middle + 1;
    else high = middle;
  }
  return index + low;
}

function isPairAt(text: string, offset: number): boolean {
  return (text.codePointAt(offset) ?? 0) > 0xffff;
}

function recall(text: string): Measured | undefined {
  if (text.length < LONG) return undefined;
  const position = remembered.findIndex((measured) => measured.text === text);
  return position <= 0 ? remembered[position] : remember(remembered.splice(position, 1)[0] as Measured);
}

function remember(measured: Measured): Measured {
  if (measured.text.length >= LONG && remembered.unshift(measured) > TEXTS_REMEMBERED) remembered.pop();
  return measured;
}
