import { setTimeout } from 'node:timers/promises';
import type { InputError } from '../../../model/errors.js';
import type { Hashmap } from '../../../model/process.js';
import { NO_TIME, type Arrival } from '../../../semantics/arrivals.js';
import type { Program } from '../../../semantics/program.js';
import { Decoder } from '../../../store/codec/decoder.js';
import { Encoder } from '../../../store/codec/encoder.js';
import type { Backlog, BacklogRow } from '../../../store/rows.js';
import type { StreamState } from '../../../store/store.js';
import type { Cursor, RecordBatch, RecordSource } from '../../input/source.js';
import type { ResumedSource } from './resumed-source.js';

const POLL_MS = 20;

/** Variables are a name, its value, and so on. */
type EncodedArrival = [isBad: boolean, time: number | null, variables: Hashmap] | null;

/** For the records after the first `before`, up to `last`. */
export function encodeArrivals(
  program: Program,
  arrivals: readonly Arrival[],
  before: number,
  last: number,
): string {
  const [encoder, errorSpout] = [new Encoder(), program.triggers('error')[0]?.index];
  const texts = new Array<string>(last - before).fill('null');
  for (const { spout, variables, number, time } of arrivals) {
    const named = program.names.variablesByName(spout, variables).map((item) => encoder.value(item));
    texts[number - before - 1] = `[${spout === errorSpout},${time ?? null},[${named.join()}]]`;
  }
  return `[${texts.join()}]`;
}

/** For each trigger that has any, how many records the run has yet to take. */
export function pendingIn(
  backlog: Backlog | undefined,
  streams: StreamState | undefined,
): Map<string, number> {
  const counts = Object.entries(backlog?.handed ?? {}).map(
    ([trigger, { taken }]) => [trigger, taken - (streams?.inputs[trigger]?.taken ?? 0)] as const,
  );
  return new Map(counts.filter(([, count]) => count > 0));
}

/** The state of the inputs for whoever reads on after the backlog, or with `field` only that part of it. */
export function afterBacklog(
  handedOver: Backlog['handed'] = {},
  streams: StreamState | undefined,
  field?: 'reported',
): StreamState | undefined {
  const inputs = { ...streams?.inputs };
  for (const [trigger, handed] of Object.entries(handedOver)) {
    const own = inputs[trigger] ?? { ...handed, taken: 0, greatest: NO_TIME };
    if (handed.taken >= own.taken) inputs[trigger] = field ? { ...own, [field]: handed[field] } : handed;
  }
  return Object.keys(inputs).length > 0 ? { ticks: {}, ...streams, inputs } : streams;
}

/** What a source is before anyone knows what follows its backlog. */
type Outline = Pick<RecordSource, 'trigger' | 'key' | 'name' | 'files' | 'size' | 'notify'>;

/** The backlog of one trigger, and then the records that follow it. */
export class BackloggedSource implements RecordSource {
  readonly trigger: number;
  readonly key: string;
  readonly name: string;
  readonly files: readonly string[];
  readonly size: number | undefined;
  readonly batches = this.read();
  readonly cursor: Cursor;
  private rest: ResumedSource | undefined;
  private isClosed = false;

  constructor(
    private readonly program: Program,
    private readonly outline: Outline,
    private readonly backlog: Pick<Backlog, 'after'>,
    taken: number,
    /** Undefined while a client may still add to the backlog. */
    private readonly findRest: () => Promise<ResumedSource | InputError | undefined>,
  ) {
    ({ trigger: this.trigger, key: this.key, name: this.name, files: this.files, size: this.size } = outline);
    const restCursor = (): Cursor | undefined => this.rest?.cursor;
    this.cursor = {
      records: taken,
      get provisional() {
        return restCursor()?.provisional;
      },
      note: (batch, position) => restCursor()?.note(batch, position),
    };
  }

  get bytesRead(): number {
    return this.rest?.bytesRead ?? 0;
  }

  notify(message: string): void {
    this.outline.notify(message);
  }

  close(): void {
    this.isClosed = true;
    this.rest?.close();
  }

  private async *read(): AsyncGenerator<RecordBatch, void> {
    for (let taken = this.cursor.records; !this.isClosed; await setTimeout(POLL_MS)) {
      const rest = await this.findRest();
      if (!(rest instanceof Error)) this.rest = rest;
      for (let row; (row = await this.backlog.after(this.key, taken)); taken = row.last)
        yield this.batchOf(row, taken);
      if (rest instanceof Error) throw rest;
      if (rest) return yield* { [Symbol.asyncIterator]: () => rest.batches };
    }
  }

  private batchOf({ last, arrivals: text }: BacklogRow, taken: number): RecordBatch {
    const { program, trigger } = this;
    const encoded = (new Decoder().slots(text) as unknown as EncodedArrival[]).slice(taken - last);
    const arrivals = encoded.map((each, position): Arrival | undefined => {
      if (!each) return undefined;
      const [isBad, time, named] = each;
      const spout = isBad ? (program.triggers('error')[0]?.index as number) : trigger;
      const variables = program.names.hashmapOf(spout, named);
      return { spout, variables, number: taken + 1 + position, time: time ?? undefined };
    });
    const records = new Array<never>(arrivals.length);
    return { file: this.name, records, arrivals, isUnended: false, lineOf: () => 0, textOf: () => '' };
  }
}
