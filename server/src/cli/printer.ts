import { pendingLines } from '../host/link.js';
import type { OutputFiles } from '../io/output/output-files.js';
import { lineWriter } from '../io/output/row-text.js';
import type { Tuple } from '../model/values.js';
import type { KeptLines } from '../report/result-json.js';
import type { Program } from '../semantics/program.js';
import type { Line } from '../store/store.js';
import type { InputProgress } from './progress.js';
import type { Results } from './terminal.js';

/** Sends a run's lines to their files or, clear of the progress bar, to stdout. For a JSON result it keeps the latter. */
export class Printer implements KeptLines {
  readonly printed: string[] = [];
  readonly rows: ReadonlyMap<string, Tuple[]>;
  private readonly textOf: (line: Line) => string;
  private lastWrite: Promise<void> | undefined;

  constructor(
    program: Program,
    private readonly files: OutputFiles,
    private readonly results: Results,
    private readonly keepsLines: boolean,
    private readonly progress: InputProgress | undefined,
  ) {
    this.rows = new Map(files.others.map((name) => [name, []]));
    this.textOf = lineWriter(program, files.others);
  }

  /** For a line in the middle of a slice. `print` then sees it out. */
  add(line: Line): void {
    if (this.files.take(line)) return;
    if (this.keepsLines)
      return void (typeof line === 'string'
        ? this.printed.push(line)
        : this.rows.get(line.output)?.push(line.fields));
    const text = this.textOf(line);
    if (pendingLines.add(text)) return;
    this.send(pendingLines.take());
    if (!pendingLines.add(text)) this.send(`${text}\n`);
  }

  /** Resolves once these and all earlier lines are written, so a slow reader holds the run back. */
  async print(lines: readonly Line[]): Promise<void> {
    for (const line of lines) this.add(line);
    this.files.flush();
    this.send(pendingLines.take());
    await this.lastWrite;
    this.progress?.update();
  }

  finish(): void {
    this.progress?.hide();
  }

  private send(chunk: string | Uint8Array): void {
    if (chunk.length === 0) return;
    if (process.stdout.isTTY) this.progress?.hide();
    this.lastWrite = this.results.flush(chunk);
  }
}
