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

/** Orders of 5,000 customers by Zipf's law. In the CSV, every tenth row has a quoted field. Returns the files' paths. */
export function orders(count) {
  let state = 7;
  const draw = () => (state = (state * 48_271) % 0x7fffffff) / 0x7fffffff;
  const rows = Array.from({ length: count }, (_, id) => ({
    id,
    customer: `customer-${Math.floor(5000 ** draw())}`,
    city: ['Oslo', 'Lima', 'Kyoto'][id % 3],
    amount: Math.floor(draw() * 100_000) / 100,
  }));
  const file = (ending, lines) => scratchFile(`orders-${count}.${ending}`, `${lines.join('\n')}\n`);
  const csvRow = ({ id, customer, city, amount }) =>
    [id, customer, id % 10 ? city : `"${city}"`, amount].join();
  return {
    csv: file('csv', ['id,customer,city,amount', ...rows.map(csvRow)]),
    jsonl: file(
      'jsonl',
      rows.map((row) => JSON.stringify(row)),
    ),
  };
}
