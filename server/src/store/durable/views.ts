import { UsageError } from '../../model/errors.js';
import type { StoredProgram } from '../rows.js';

export interface OutputView {
  /** Both are quoted for SQL. */
  readonly name: string;
  readonly columns: readonly string[];
  /** The output's name as a literal. */
  readonly output: string;
}

/** PostgreSQL cuts a longer name. */
const NAME_BYTES = 63;

/** An output's view has its name and columns, as far as both databases can have them. */
export function viewsOf({ outputs }: Pick<StoredProgram, 'outputs'>): OutputView[] {
  const taken = new Set<string>();
  return Array.from(outputs, ([output, columns]) => {
    const seen = new Set<string>();
    return {
      name: distinct(/^(tuples$|printed$|klaim_|sqlite_)/i.test(output) ? `output_${output}` : output, taken),
      columns: columns.map((column) => distinct(column, seen)),
      // The name of a location holds no quote.
      output: `'${output}'`,
    };
  });
}

/** The view of an output that an earlier upgrade has removed is still there, with the `stored` columns, and so are its rows. */
export function checkColumns(
  database: string,
  { columns, output }: OutputView,
  stored: readonly string[],
): void {
  if (stored.some((column, position) => quoted(column) !== columns[position]))
    throw new UsageError(
      `In ${database} the output ${output} has a view with the columns ${stored.join(', ')}. Add new columns after those, or give the output another name.`,
    );
}

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** SQLite does not tell names apart by their case. */
function distinct(wanted: string, taken: Set<string>): string {
  const letters = [...(wanted.replace(/[\0\p{Cs}]/gu, '\uFFFD') || '_')].slice(0, NAME_BYTES);
  for (let count = 1; ; count++) {
    const suffix = count === 1 ? '' : `_${count}`;
    while (Buffer.byteLength(letters.join('') + suffix) > NAME_BYTES) letters.pop();
    const name = letters.join('') + suffix;
    if (taken.size < taken.add(name.toLowerCase()).size) return quoted(name);
  }
}
