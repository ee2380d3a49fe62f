import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/files.js';

/** The query in docs/storage.md, a program that gives it counts of one, two and three digits, and the right rows. */
export const TOP_WORDS = {
  query: /```sql\n([^`]*)```/.exec(readFileSync(join(ROOT, 'docs/storage.md'), 'utf8'))[1],
  program: 'newloc(counts) out("b", 20)@counts out("c", 9)@counts out("a", 100)@counts',
  rows: ['a,100', 'b,20', 'c,9'],
};
