import { setEntry } from '../../collections/undo.js';
import { TUPLE_ROWS } from '../../model/protocol.js';
import type { Tuple } from '../../model/values.js';
import type { Line } from '../../store/store.js';

interface Written {
  readonly count: number;
  /** The last few, the oldest first. */
  readonly rows: readonly Tuple[];
}

/** What each output has written. */
export class LatestRows {
  private readonly written = new Map<string, Written>();

  of(output: string): Written {
    return this.written.get(output) ?? { count: 0, rows: [] };
  }

  note(lines: readonly Line[]): void {
    for (const line of lines) {
      if (typeof line === 'string') continue;
      const { count, rows } = this.of(line.output);
      const latest = rows.slice(1 - TUPLE_ROWS.most);
      latest.push(line.fields);
      setEntry(this.written, line.output, { count: count + 1, rows: latest });
    }
  }
}
