// The word count as one would write it by hand: word-count.mjs FILE
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

const counts = new Map();
createInterface({ input: createReadStream(process.argv[2]) })
  .on('line', (line) => {
    for (const word of line.toLowerCase().match(/[\p{L}\p{M}\p{Nd}]+/gu) ?? [])
      counts.set(word, (counts.get(word) ?? 0) + 1);
  })
  .on('close', () => {
    for (const [word, count] of [...counts].sort((a, b) => b[1] - a[1]).slice(0, 3))
      console.log(word, String(count));
  });
