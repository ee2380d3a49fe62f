import type { Frame, Hashmap, Process } from '../../model/process.js';
import { List, Location, ProcValue, RecordValue, type Tuple, type Value } from '../../model/values.js';
import type { Recorded, Template, Waiting } from '../store.js';

interface Tagged {
  at?: string;
  list?: unknown[];
  record?: [string, unknown][];
  proc?: string;
  args?: unknown;
  concat?: unknown[];
  blob?: string;
}

type EncodedProcess = [
  id: number,
  origin: number,
  self: string,
  background: boolean,
  at: number,
  variables: unknown,
  frames: [number, boolean, unknown][],
];
type EncodedTemplate = [location: string, shape: string, wanted: unknown, removes: boolean];
type EncodedTiming = [idle: boolean, deadline: number | null, timeoutBlock?: number | null, heldBy?: number];

/** Reads what `Encoder` wrote. All who held one blob get one value again. */
export class Decoder {
  /** Takes the contents of blobs, or their values, by hash. */
  constructor(
    private readonly blobs: ReadonlyMap<string, string> = new Map(),
    private readonly decoded = new Map<string, Value | Hashmap | undefined>(),
    private readonly locationNamed = (name: string): Location => new Location(name),
  ) {}

  process(text: string): Process {
    return this.processFrom(JSON.parse(text) as EncodedProcess);
  }

  waiting(text: string): Waiting {
    const [process, ...rest] = JSON.parse(text) as [EncodedProcess, ...unknown[]];
    const templates = Array.isArray(rest[0]) ? (rest.shift() as unknown[]) : [rest.splice(0, 4)];
    const [idle, deadline, timeoutBlock, heldBy] = rest as EncodedTiming;
    return {
      process: this.processFrom(process),
      templates: (templates as [...EncodedTemplate, block?: number][]).map(
        ([location, shape, wanted, removes, block]): Template => ({
          pattern: { wanted: this.from(wanted) as Tuple, location: new Location(location), shape },
          removes,
          block,
        }),
      ),
      idle,
      deadline: deadline ?? Infinity,
      timeoutBlock: timeoutBlock ?? undefined,
      heldBy,
    };
  }

  recorded(text: string): Recorded {
    return this.from(JSON.parse(text)) as Recorded;
  }

  /** A hashmap or a tuple. */
  slots(text: string): Hashmap {
    return this.from(JSON.parse(text)) as Hashmap;
  }

  private processFrom([id, origin, self, background, at, variables, frames]: EncodedProcess): Process {
    const stack = frames.reduceRight<Frame | undefined>(
      (caller, [call, getsNull, saved]) => ({
        call,
        variables: this.from(saved) as Hashmap,
        getsNull,
        depth: (caller?.depth ?? 0) + 1,
        caller,
      }),
      undefined,
    );
    return {
      identity: { id, origin, self: new Location(self), background },
      at,
      variables: this.from(variables) as Hashmap,
      stack,
    };
  }

  private from(encoded: unknown): Value | Hashmap | undefined {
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
