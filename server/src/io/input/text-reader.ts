import { detached } from '../../semantics/values/texts.js';
import type { Wanted } from './batches.js';
import type { LineReader } from './lines.js';
import type { DecimalMark } from './options.js';
import { RowValues } from './row-values.js';
import { Unreadable, type SourceRecord } from './source.js';

/** Each line is a record, and the one field of it. */
export function lineRecords(
  { parameters, isWhole }: Wanted,
  decimal: DecimalMark | undefined,
): (text: string) => SourceRecord {
  const values = new RowValues(parameters, [0], decimal);
  const isPlain = parameters.length === 1 && !parameters[0]?.type;
  return (text) => {
    const record = isPlain ? [detached(text)] : values.of([text]);
    if (isWhole && !(record instanceof Unreadable)) record.push(detached(text));
    return record;
  };
}

export function textReader(wanted: Wanted, decimal: DecimalMark | undefined): LineReader {
  const recordOf = lineRecords(wanted, decimal);
  return { read: (text, line, found) => found.add(recordOf(text), line, text) };
}
