import type { Hashmap } from '../../model/process.js';
import { List, Location, ProcValue, RecordValue, type Value } from '../../model/values.js';
import type { Recorded } from '../store.js';

interface Tagged {
  at?: string;
  list?: unknown[];
  record?: [string, unknown][];
  proc?: string;
  args?: unknown;
  concat?: unknown[];
  blob?: string;
}

/** Reads what `Encoder` wrote. All who held one blob get one value again. */
export class Decoder {
  /** Takes the contents of blobs, or their values, by hash. */
  constructor(
    private readonly blobs: ReadonlyMap<string, string> = new Map(),
    private readonly decoded = new Map<string, Value | Hashmap | undefined>(),
    private readonly locationNamed = (name: string): Location => new Location(name),
  ) {}

  recorded(text: string): Recorded {
    return this.from(JSON.parse(text)) as Recorded;
  }

  /** A hashmap or a tuple. */
  slots(text: string): Hashmap {
    return this.from(JSON.parse(text)) as Hashmap;
  }

  protected from(encoded: unknown): Value | Hashmap | undefined {
    if (typeof encoded !== 'object' || encoded === null) return encoded as Value;
    if (Array.isArray(encoded)) return encoded.map((slot) => this.from(slot));
    const { at, list, record, proc, args, concat, blob } = encoded as Tagged;
    if (at !== undefined) return this.locationNamed(at);
    if (list) return List.of(this.from(list) as Value[]);
    if (record) return new RecordValue(new Map(record.map(([key, item]) => [key, this.from(item) as Value])));
    if (proc !== undefined) return new ProcValue(proc, this.from(args) as List);
    if (concat)
      return concat.reduce((list: List, piece) => list.concat(this.from(piece) as List), List.of([]));
    return blob === undefined ? undefined : this.blob(blob);
  }

  blob(hash: string): Value | Hashmap | undefined {
    if (!this.decoded.has(hash)) {
      const content = this.blobs.get(hash);
      if (content === undefined) throw new Error(`the stored value ${hash} is missing`);
      this.decoded.set(hash, this.from(JSON.parse(content)));
    }
    return this.decoded.get(hash);
  }
}
