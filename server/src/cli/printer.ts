import type { InputProgress } from './progress.js';
import type { Results } from './terminal.js';

/** Shows a run's printed lines as they come, clear of the progress bar, or keeps them for a JSON result. */
export class Printer {
  readonly kept: string[] = [];

  constructor(
    private readonly results: Results,
    private readonly keepsLines: boolean,
    private readonly progress: InputProgress | undefined,
  ) {}

  async print(lines: readonly string[]): Promise<void> {
    if (this.keepsLines) {
      for (const line of lines) this.kept.push(line);
    } else if (lines.length > 0) {
      if (process.stdout.isTTY) this.progress?.hide();
      await this.results.writeLines(lines);
    }
    this.progress?.update();
  }

  finish(): void {
    this.progress?.hide();
  }
}
