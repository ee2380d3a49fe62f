import { scratchFile } from './measure.mjs';

export const WORD_COUNT = scratchFile(
  'word-count.klaim',
  `newloc(counts)
on input(line) { par word in words(lower(line)) { update(word, !n from 0 to n + 1)@counts } }
on end { rows = readall(_, _)@counts for row in top(rows, 3, 1) { print(row[0], row[1]) } }`,
);

/** Ten words to a line, drawn repeatably from a vocabulary by Zipf's law. Returns the file's path. */
export function corpus(words, vocabulary = 30_000) {
  let state = 1;
  const word = () => {
    state = (state * 48_271) % 0x7fffffff;
    return `W${Math.floor(vocabulary ** (state / 0x7fffffff)).toString(36)}ord`;
  };
  const lines = Array.from({ length: words / 10 }, () => Array.from({ length: 10 }, word).join(' '));
  return scratchFile(`words-${words}-${vocabulary}.txt`, `${lines.join('\n')}\n`);
}
