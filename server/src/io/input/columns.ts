import { createReadStream } from 'node:fs';
import type { InputParameter } from '../../model/operations.js';
import { shortened } from '../../model/prose.js';
import { preview } from '../../model/value-text.js';
import { typeOf, type RecordValue, type Value } from '../../model/values.js';
import { readAs } from '../../semantics/values/typed-text.js';
import { readBatches, type RecordReader } from './batches.js';
import { firstPathOf, inputFile, isTable, type InputFile } from './files.js';
import { JsonReader } from './json-reader.js';
import { jsonLinesReader, JsonRecords } from './json-records.js';
import { Lines } from './lines.js';
import { readingOf, UNNAMED, type Reading, type ReadingOptions } from './options.js';
import { RowValues } from './row-values.js';
import { fits, Rows, type Row } from './rows.js';
import { STDIN, Unreadable, type SourceRecord } from './source.js';
import { isBlank } from './split-row.js';
import { checkEncoding, filledCells } from './table-header.js';
import { isNullWord } from './typed-field.js';
import { unpacked } from './unpack.js';

const SUGGESTED_TYPES = ['number', 'boolean', 'time', 'list', 'record'] as const;

/** A column of a table, or a key of JSON records. */
export interface Column {
  readonly name: string;
  readonly type: (typeof SUGGESTED_TYPES)[number] | 'string';
  /** Shortened. Absent if the sample has no value for it. */
  readonly example?: string;
}

const SAMPLE_BYTES = 1 << 18;
const SAMPLE_RECORDS = 100;
const GLOB_MS = 500;
const EXAMPLE_LENGTH = 60;

/** What the beginning of a file, or of a glob's first file, shows. Text, a pipe and an unreadable file have none. */
export async function sampleColumns(
  given: string,
  options: ReadingOptions = {},
  input = UNNAMED,
): Promise<Column[]> {
  try {
    const path = await firstPathOf(given, options.cwd, AbortSignal.timeout(GLOB_MS));
    if (path === undefined || path === STDIN) return [];
    const reading = readingOf(options, input);
    const file = inputFile(path, reading);
    if (file.size === undefined || file.format === 'text') return [];
    return await (isTable(file) ? tableColumns(file, reading) : jsonKeys(file, reading));
  } catch {
    return [];
  }
}

/** The first records, up to where the file cannot be read. */
async function sample(
  { path, isPacked }: InputFile,
  { encoding }: Reading,
  reader: RecordReader,
): Promise<SourceRecord[]> {
  const records: SourceRecord[] = [];
  const stream = createReadStream(path, { end: SAMPLE_BYTES });
  async function* beginning(): AsyncGenerator<Uint8Array, void> {
    let bytes = 0;
    for await (const chunk of isPacked ? unpacked(stream) : (stream as AsyncIterable<Uint8Array>)) {
      yield chunk;
      // An end here would pass a cut line for a whole one.
      if ((bytes += chunk.length) >= SAMPLE_BYTES) throw new RangeError('The sample is full.');
    }
  }
  try {
    for await (const batch of readBatches(path, beginning(), encoding, reader))
      if (records.push(...batch.records.slice(0, SAMPLE_RECORDS - records.length)) === SAMPLE_RECORDS) break;
  } catch {
    // The records before it are sample enough.
  }
  stream.destroy();
  return records;
}

async function jsonKeys(file: InputFile, reading: Reading): Promise<Column[]> {
  const records = new JsonRecords({ parameters: [], isWhole: true }, 'json');
  const reader = file.format === 'json' ? new JsonReader(records) : new Lines(jsonLinesReader(records));
  const byKey = new Map<string, Value[]>();
  for (const record of await sample(file, reading, reader)) {
    if (record instanceof Unreadable) continue;
    for (const [key, value] of (record[0] as RecordValue).entries)
      byKey.set(key, [...(byKey.get(key) ?? []), ...(value === null ? [] : [value])]);
  }
  return [...byKey].map(([name, values]) => {
    const isOf = (type: Column['type'], value: Value): boolean =>
      type === 'time' && typeof value === 'string'
        ? readAs(type, value) !== undefined
        : typeOf(value) === type;
    const [first] = values;
    if (first === undefined) return { name, type: 'string' };
    return {
      name,
      type: SUGGESTED_TYPES.find((type) => values.every((value) => isOf(type, value))) ?? 'string',
      example: typeof first === 'string' ? shortened(first, EXAMPLE_LENGTH) : preview(first, EXAMPLE_LENGTH),
    };
  });
}

async function tableColumns(file: InputFile, reading: Reading): Promise<Column[]> {
  const byDelimiter = new Map<string, Row[]>();
  const rows = new Rows(
    {
      header: undefined,
      heading(readings, line, text, found): void {
        if (found.count === SAMPLE_RECORDS || readings.some(({ cells }) => cells.every(isBlank))) return;
        checkEncoding(text, line, found);
        found.add([], line, text);
        for (const row of readings)
          byDelimiter.set(row.delimiter, [...(byDelimiter.get(row.delimiter) ?? []), row]);
      },
    },
    file.format === 'csv' ? ',' : '\t',
  );
  const { length } = await sample(file, reading, new Lines(rows));
  const table = likeliestTable([...byDelimiter.values()], length);
  const start = reading.columns ? -1 : headerIndex(table);
  const [first] = table.slice(Math.max(start, 0));
  if (!first) return [];
  const header = { ...first, cells: reading.columns ?? first.cells };
  const body = table.slice(start + 1).filter(({ cells }) => fits(cells, header));
  return header.cells.flatMap((name, column): Column[] => {
    const fields = body.map(({ cells }) => cells[column] ?? '').filter((field) => !isNullWord(field));
    const [example] = fields;
    if (example === undefined) return isBlank(name) ? [] : [{ name, type: 'string' }];
    return [
      { name, type: typeOfFields(fields, reading), example: shortened(example.trim(), EXAMPLE_LENGTH) },
    ];
  });
}

/** The reading in which the most rows have the same number of cells, if that is several and they are not few. */
function likeliestTable(tables: readonly Row[][], rowCount: number): Row[] {
  const scoreOf = (rows: readonly Row[]): number => {
    const counts = new Map<number, number>();
    for (const { cells } of rows)
      if (cells.length > 1) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
    const most = Math.max(0, ...counts.values());
    return most * 3 >= rowCount ? most : 0;
  };
  return tables.toSorted((a, b) => scoreOf(b) - scoreOf(a))[0] ?? [];
}

/** Titles are narrower than the table, or mostly empty. An odd row that is wider does not count. */
function headerIndex(rows: readonly Row[]): number {
  const widthOf = ({ cells }: Row): number => cells.findLastIndex((cell) => !isBlank(cell)) + 1;
  const width = rows.map(widthOf).sort((a, b) => b - a)[Math.floor(rows.length / 10)] ?? 0;
  const isHeader = (row: Row): boolean => widthOf(row) >= width && filledCells(row).length * 2 >= width;
  return Math.max(0, rows.findIndex(isHeader));
}

function typeOfFields(fields: readonly string[], { decimal }: Reading): Column['type'] {
  const isReadAs = (type: InputParameter['type'], mark: Reading['decimal']): boolean => {
    const values = new RowValues([{ type }], [0], mark);
    return fields.every((field) => !(values.of([field]) instanceof Unreadable));
  };
  // A number would lose the zeros of a postcode.
  if (fields.some((field) => /^\s*0\d+\s*$/.test(field))) return 'string';
  return (
    SUGGESTED_TYPES.find(
      (type) => isReadAs(type, decimal ?? 'point') || isReadAs(type, decimal ?? 'comma'),
    ) ?? 'string'
  );
}
