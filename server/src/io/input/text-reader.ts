import { detached } from '../../semantics/values/texts.js';
import type { Wanted } from './batches.js';
import type { LineReader } from './lines.js';
import type { DecimalMark } from './options.js';
import { RowValues } from './row-values.js';
import { Unreadable } from './source.js';

/** Each line is a record, and the one field of it. */
export function textReader({ parameters, isWhole }: Wanted, decimal: DecimalMark | undefined): LineReader {
  const values = new RowValues(parameters, [0], decimal);
  const isPlain = parameters.length === 1 && !parameters[0]?.type;
  return {
    read(text, line, found): void {
      const record = isPlain ? [detached(text)] : values.of([text]);
      if (isWhole && !(record instanceof Unreadable)) record.push(detached(text));
      found.add(record, line, text);
    },
  };
}
