import type { OutputFiles } from '../../io/output/output-files.js';
import { lineWriter } from '../../io/output/row-text.js';
import type { Program } from '../../semantics/program.js';
import type { Line } from '../../store/store.js';
import { LatestRows } from './latest-rows.js';
import type { OutsideWorld } from './outside-world.js';

export type Console = (category: 'stdout' | 'console', line: string) => void;

/** Where a debugged run's lines go. A step back takes a row out of its file again, but no line out of the console. */
export class RunOutput {
  /** While the run only looks ahead, nothing is printed. */
  isSilent = false;
  readonly latestRows = new LatestRows();
  private readonly textOf: (line: Line) => string;

  constructor(
    program: Program,
    readonly files: OutputFiles,
    private readonly world: OutsideWorld,
    private readonly console: Console,
  ) {
    this.textOf = lineWriter(program, files.others);
  }

  show(lines: readonly Line[]): void {
    if (lines.length === 0) return;
    this.latestRows.note(lines);
    for (const line of lines) if (!this.files.take(line)) this.write('stdout', this.textOf(line));
    this.files.flush();
  }

  write(category: Parameters<Console>[0], line: string): void {
    if (!this.isSilent) this.world.once(`${category} ${line}`, () => this.console(category, line));
  }
}
