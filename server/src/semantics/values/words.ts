import { partOf } from './texts.js';

const WORD_CHARACTER = /[\p{L}\p{M}\p{Nd}]/u;
const IN_WORD = 1;
const BETWEEN_WORDS = 2;

/** By code point, for those that have been met. A regular expression over the whole text takes half as long again. */
const kinds = new Uint8Array(0x110000);

/** The runs of letters, marks and digits. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length;) {
    const point = text.codePointAt(at) as number;
    const next = at + (point > 0xffff ? 2 : 1);
    if ((kinds[point] || learn(point)) === BETWEEN_WORDS) {
      if (at > start) words.push(partOf(text, text.slice(start, at)));
      start = next;
    }
    at = next;
  }
  if (text.length > start) words.push(partOf(text, text.slice(start)));
  return words;
}

function learn(point: number): number {
  return (kinds[point] = WORD_CHARACTER.test(String.fromCodePoint(point)) ? IN_WORD : BETWEEN_WORDS);
}
