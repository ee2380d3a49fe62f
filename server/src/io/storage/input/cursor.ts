import { detached } from '../../../semantics/values/texts.js';
import { Encoder } from '../../../store/codec/encoder.js';
import type { LastLine, Segment } from '../../../store/rows.js';
import { Unreadable, type Cursor, type RecordBatch } from '../../input/source.js';
import { recordsIn } from './recognition.js';
import type { Tally } from './tally.js';

/** The records that one command reads from one file or pipe. */
export interface Part {
  /** It has the records before them in their segment too. */
  readonly tally: Tally;
  /** Of its segment in the list as the command has found it. A new one at the end has none. */
  readonly position?: number;
  readonly fields: Pick<Segment, 'file' | 'isPipe' | 'isRest' | 'stamp'>;
  /** Its first record is the stored last line, or what has become of it. */
  readonly hasLastLine: boolean;
  /** It is only that line, and comes from the database. */
  readonly isStored?: boolean;
  /** What the tally comes to at the end of the file, once that is known. */
  total?: number;
}

/** How far one trigger has read its input, in a form by which a later command can tell what is new. */
export class InputCursor implements Cursor {
  /** The batch of a last line without a line end, once the source has come to one. */
  provisional: RecordBatch | undefined = undefined;
  private readonly parts = new WeakMap<RecordBatch, Part>();
  /** The part that is being read, and the position of its segment. */
  private current: { readonly part: Part; readonly position: number } | undefined = undefined;
  /** Where a stored last line has got its segment, which has moved the later ones. */
  private insertedAt = Infinity;
  /** The records that are not in the tally yet. Hashing many at once is much faster. */
  private batch: RecordBatch | undefined = undefined;
  private from = 0;
  private to = 0;

  constructor(
    private readonly list: Segment[],
    /** Until it has been read again. */
    public lastLine: LastLine | undefined,
    private isAppending: boolean,
  ) {}

  get records(): number {
    return recordsIn(this.segments);
  }

  get segments(): readonly Segment[] {
    this.flush();
    this.update();
    return [...this.list];
  }

  /** For the source, before it hands a batch over. */
  expect(batch: RecordBatch, part: Part): void {
    this.parts.set(batch, part);
  }

  note(batch: RecordBatch, position: number): void {
    if (batch !== this.batch) this.begin(batch);
    this.to = position + 1;
  }

  /** At a checkpoint, where the line has not been read. Its file need not be given again after this. */
  keepLastLine(): void {
    const { provisional: batch, current } = this;
    if (!batch || batch === this.batch) return;
    const part = this.parts.get(batch) as Part;
    if (part.isStored) return;
    const [record = []] = batch.records;
    this.lastLine = {
      name: batch.file,
      file: part.fields.file,
      segment: part === current?.part ? current.position : this.positionOf(part),
      line: batch.lineOf(0),
      text: detached(batch.textOf(0)),
      ...(record instanceof Unreadable ? { cause: record.cause } : { values: new Encoder().value(record) }),
    };
  }

  private begin(batch: RecordBatch): void {
    const part = this.parts.get(batch) as Part;
    this.flush();
    if (part !== this.current?.part) this.update();
    [this.batch, this.from] = [batch, 0];
    if (part.hasLastLine || batch === this.provisional) this.lastLine = undefined;
    if (part === this.current?.part) return;
    const { list, isAppending } = this;
    const position = this.positionOf(part) ?? list.length;
    if (part.tally.records === 0) {
      list.splice(position, 0, {
        records: 0,
        hash: '',
        isAppended: (isAppending && !part.hasLastLine) || undefined,
      });
      this.isAppending &&= part.hasLastLine;
      if (part.isStored) this.insertedAt = position;
    }
    this.current = { part, position };
  }

  private positionOf({ position }: Part): number | undefined {
    return position !== undefined && position >= this.insertedAt ? position + 1 : position;
  }

  private flush(): void {
    if (this.batch) this.current?.part.tally.add(this.batch, this.from, this.to);
    this.from = this.to;
  }

  private update(): void {
    if (!this.current) return;
    const {
      part: { tally, fields, total },
      position,
    } = this.current;
    this.list[position] = {
      ...this.list[position],
      ...tally.hashes,
      ...fields,
      isUnended: this.batch?.isUnended || undefined,
      stamp: total === tally.records ? fields.stamp : undefined,
    };
  }
}
