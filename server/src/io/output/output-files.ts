import type { Program } from '../../semantics/program.js';
import type { Database } from '../../store/rows.js';
import type { Line, OutputRow } from '../../store/store.js';
import type { RunResources } from '../set-up.js';
import type { Destination } from './destinations.js';
import { OutputFile } from './output-file.js';

/** Of a run that is resumed. */
export type StoredLines = Pick<Database, 'name' | 'linesAfter'>;

/** Takes the rows of the outputs that have a file. The other rows go where printed lines do. */
export class OutputFiles {
  /** The outputs without a file. */
  readonly others: readonly string[];
  private readonly files: ReadonlyMap<string, OutputFile>;
  /** How many lines were stored when the files were opened. */
  storedCount = 0;

  constructor(program: Program, destinations: readonly Destination[], storedIn: string | undefined) {
    this.files = new Map(
      destinations.map(({ output, path, format }) => [output, new OutputFile(path, format, storedIn)]),
    );
    this.others = [...program.outputs.keys()].filter((name) => !this.files.has(name));
  }

  /** Replaces the files or, for a run that is resumed, adds the stored rows that they lack. */
  static async open(
    program: Program,
    destinations: readonly Destination[],
    stored?: StoredLines,
  ): Promise<OutputFiles> {
    const outputs = new OutputFiles(program, destinations, stored?.name);
    if (!stored || destinations.length === 0) return outputs;
    for (
      let lines;
      (lines = await stored.linesAfter(outputs.storedCount)).length > 0;
      outputs.storedCount += lines.length
    )
      for (const line of lines) outputs.take(line);
    for (const file of outputs.files.values()) file.expectNothingMore();
    return outputs;
  }

  /** False if the line belongs in no file. */
  take(line: Line): boolean {
    const file = this.fileFor(line);
    file?.add((line as OutputRow).fields);
    return file !== undefined;
  }

  /** For lines that were stored when the files were opened, and so are in them. */
  without(stored: readonly Line[]): Line[] {
    return stored.filter((line) => !this.fileFor(line));
  }

  /** Each file's path, and how many rows it has. */
  get written(): [path: string, rows: number][] {
    return Array.from(this.files.values(), ({ path, rows }) => [path, rows]);
  }

  flush(): void {
    for (const file of this.files.values()) file.flush();
  }

  close(): void {
    for (const file of this.files.values()) file.close();
  }

  private fileFor(line: Line): OutputFile | undefined {
    return typeof line === 'string' ? undefined : this.files.get(line.output);
  }
}

/** For a run in memory or with `--db`. */
export function openOutputs(
  program: Program,
  { destinations = [], storage }: RunResources,
): Promise<OutputFiles> {
  return OutputFiles.open(program, destinations, storage?.earlier && storage.store.database);
}
