import type { Program } from '../../semantics/program.js';
import type { Bookmark, Database } from '../../store/rows.js';
import type { Line, OutputRow } from '../../store/store.js';
import type { Destination } from './destinations.js';
import { OutputFile } from './output-file.js';

/** Of a run that is resumed. */
export interface StoredLines extends Pick<Database, 'name' | 'linesAfter'>, Pick<Bookmark, 'files'> {
  /** The lines after so many are about to be taken back. */
  readonly kept?: number;
}

/** Takes the rows of the outputs that have a file. The other rows go where printed lines do. */
export class OutputFiles {
  /** The outputs without a file. */
  readonly others: readonly string[];
  /** How many lines were stored when the files were opened. */
  storedCount = 0;
  private readonly files: ReadonlyMap<string, OutputFile>;

  constructor(
    private readonly program: Program,
    destinations: readonly Destination[],
    stored?: StoredLines,
  ) {
    this.files = new Map(
      destinations.map((each) => [
        each.output,
        new OutputFile(each, stored?.name, stored?.files?.[each.output]),
      ]),
    );
    this.others = [...program.outputs.keys()].filter((name) => !this.files.has(name));
  }

  /** Replaces the files or, for a run that is resumed, adds the stored rows that they lack. */
  static async open(
    program: Program,
    destinations: readonly Destination[],
    stored?: StoredLines,
  ): Promise<OutputFiles> {
    const outputs = new OutputFiles(program, destinations, stored);
    if (stored && destinations.length > 0) await outputs.catchUp(stored);
    return outputs;
  }

  /** Each file's path, and how many rows it has. */
  get written(): [path: string, rows: number][] {
    return Array.from(this.files.values(), ({ path, rows }) => [path, rows]);
  }

  /** For a commit, when so many lines have come by. */
  stateAfter(lines: number): Bookmark['files'] {
    this.flush();
    return Object.fromEntries(
      Array.from(this.files, ([name, { stamp, rows }]) => [name, { stamp, lines, rows }]),
    );
  }

  /** False if the line belongs in no file. */
  take(line: Line): boolean {
    const file = this.fileFor(line);
    file?.add((line as OutputRow).fields);
    return file !== undefined;
  }

  /** Of lines that were stored when the files were opened, those that are to be shown. */
  without(stored: readonly Line[]): Line[] {
    return stored
      .filter((line) => typeof line === 'string' || this.others.includes(line.output))
      .map((line) => (typeof line === 'string' ? line : this.widened(line)));
  }

  /** Before the database does, so that a file never holds more than that. */
  takeBack(): void {
    for (const file of this.files.values()) file.takeBack();
  }

  flush(): void {
    for (const file of this.files.values()) file.flush();
  }

  close(): void {
    for (const file of this.files.values()) file.close();
  }

  private async catchUp(stored: StoredLines): Promise<void> {
    const { kept = Infinity } = stored;
    const files = [...this.files.values()];
    this.storedCount = Math.min(kept, ...files.map(({ linesKnown }) => linesKnown));
    for (let lines; (lines = await stored.linesAfter(this.storedCount)).length > 0;) {
      for (const line of lines) {
        const [number, file] = [++this.storedCount, this.fileFor(line)];
        if (!file) continue;
        const { fields } = this.widened(line as OutputRow);
        if (number > file.linesKnown) file.add(fields);
        if (number > kept) file.countAsProvisional(fields);
      }
    }
    for (const file of files) file.expectNothingMore();
  }

  /** A row from before an upgrade lacks the columns that were added since. */
  private widened(row: OutputRow): OutputRow {
    const columns = this.program.outputs.get(row.output) ?? [];
    return columns.length === row.fields.length
      ? row
      : { ...row, fields: columns.map((_, position) => row.fields[position] ?? null) };
  }

  private fileFor(line: Line): OutputFile | undefined {
    return typeof line === 'string' ? undefined : this.files.get(line.output);
  }
}
