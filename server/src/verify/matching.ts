import { traitsOf } from '../model/operation-table.js';
import type { Location } from '../model/values.js';
import { BY_VALUE, keyOfPattern, keyOfTuple, shapeOf, type Key, type Pattern } from '../store/pattern.js';
import type { TupleItem } from './items.js';
import type { Model } from './model.js';
import { BEFORE_START, FIRST_TUPLE, type State } from './states.js';

/** The tuples that one evaluated template matches. */
export class Bucket {
  /** How many distinct ones the whole search has met. */
  tuples = 0;
  /** By phase, the distinct processes that look here, those of them that take, and those that can see an absence. */
  readonly users = { matchers: [0, 0, 0], takers: [0, 0, 0], watchers: [0, 0, 0] };
  /** The first `count` are the positions of its tuples in the state that was loaded with this stamp. */
  readonly positions: number[] = [];
  count = 0;
  stamp = 0;
}

/** Sorts the tuples of one state at a time into buckets, so that a process finds its matches without a search. */
export class Matching {
  state: State = BEFORE_START;
  private stamp = 0;
  private readonly shapesByLength = new Map<number, Set<string>>();
  private readonly buckets = new Map<string, Bucket>();
  /** By the id of a tuple. */
  private readonly bucketsByTuple: (readonly Bucket[] | undefined)[] = [];

  constructor(private readonly model: Model) {
    if (model.program.orderingTrigger) this.shapesByLength.set(1, new Set([BY_VALUE]));
    for (const { operation } of model.program.allComponents) {
      for (const { template, length } of traitsOf(operation).tables) {
        if (template)
          this.shapesByLength.set(
            length,
            (this.shapesByLength.get(length) ?? new Set<string>()).add(shapeOf(template)),
          );
      }
    }
  }

  load(state: State): void {
    const stamp = ++this.stamp;
    this.state = state;
    for (let position = state[FIRST_TUPLE] as number; position < state.length; position++) {
      const buckets = this.bucketsOf(state[position] as number);
      for (let index = 0; index < buckets.length; index++) {
        const bucket = buckets[index] as Bucket;
        if (bucket.stamp !== stamp) bucket.count = 0;
        bucket.stamp = stamp;
        bucket.positions[bucket.count++] = position;
      }
    }
  }

  countIn(bucket: Bucket): number {
    return bucket.stamp === this.stamp ? bucket.count : 0;
  }

  bucketFor(pattern: Pattern): Bucket {
    return this.bucket(pattern.location, pattern.shape, keyOfPattern(pattern));
  }

  bucketsOf(tupleId: number): readonly Bucket[] {
    return this.bucketsByTuple[tupleId] ?? this.file(tupleId);
  }

  private file(id: number): readonly Bucket[] {
    const { location, fields } = (this.model.tuples.byId[id] as TupleItem).content;
    const shapes = this.shapesByLength.get(fields.length) ?? [];
    const buckets = Array.from(shapes, (shape) => this.bucket(location, shape, keyOfTuple(fields, shape)));
    for (const bucket of buckets) bucket.tuples++;
    while (this.bucketsByTuple.length < id) this.bucketsByTuple.push(undefined);
    return (this.bucketsByTuple[id] = buckets);
  }

  private bucket({ name }: Location, shape: string, key: Key): Bucket {
    const text = `${name} ${shape} ${typeof key} ${key}`;
    let bucket = this.buckets.get(text);
    if (!bucket) this.buckets.set(text, (bucket = new Bucket()));
    return bucket;
  }
}
