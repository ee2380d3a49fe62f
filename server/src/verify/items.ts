import { inMegabytes } from '../model/limits.js';
import { MAIN_PROCESS_ID, type Frame, type Hashmap, type Process } from '../model/process.js';
import { TEST_CLAIM } from '../model/topology.js';
import type { Location, Tuple } from '../model/values.js';
import { Decoder } from '../store/codec/decoder.js';
import { Encoder } from '../store/codec/encoder.js';
import { freshNumbersIn, renumbered, type FreshLocations } from './fresh-locations.js';
import { Incomplete, MAX_ITEM_BYTES } from './limits.js';

/** A process or a tuple, kept once however many states hold it. Equal ones are the same object. */
export interface Item<Content> {
  readonly id: number;
  readonly content: Content;
  readonly encoded: string;
  /** The fresh locations that it mentions. */
  readonly fresh: readonly number[];
  /** The same for items that differ only in which fresh locations they mention. */
  readonly likeness: number;
}

export interface PlacedTuple {
  readonly location: Location;
  readonly fields: Tuple;
}

/** As the store would hold it. */
interface KeptTuple extends PlacedTuple {
  readonly background: boolean;
}

/** The outermost `eventually` that a process is inside. */
export interface Claim {
  /** Among the topology's `bareStatements`. */
  readonly statement: number;
  /** Of the calls around it. */
  readonly depth: number;
  /** A tail call has taken the process out of its text, so only a return leaves it. */
  readonly isCarried: boolean;
}

/** What a state has to know of a process beyond what a run does. */
export interface Marks {
  readonly claim?: Claim;
  /** The token that it puts as it ends, for the next record with its `per` key. */
  readonly gives?: string;
  /** At its spout: the token that it starts with. */
  readonly awaits?: string;
  /** At its spout: the name of its input, if an `after` of another may end before it has started. */
  readonly unstarted?: string;
  /** Under event time, its deadline. Absent until the clock has moved since it began to wait. */
  readonly timer?: number | 'due';
}

export interface KeptProcess extends Process, Marks {}

export type ProcessItem = Item<KeptProcess>;
export type TupleItem = Item<KeptTuple>;

const encoder = new Encoder();

export class Items<Content> {
  readonly byId: Item<Content>[] = [];
  private readonly byEncoding = new Map<string, Item<Content>>();
  private readonly likenesses = new Map<string, number>();
  private readonly renumberings = new Map<string, Item<Content>>();
  private bytes = 0;

  constructor(
    private readonly encode: (content: Content) => string,
    private readonly decode: (encoded: string) => Content,
  ) {}

  of(content: Content): Item<Content> {
    const encoded = this.encode(content);
    return this.byEncoding.get(encoded) ?? this.add(encoded, content);
  }

  /** The same item with these numbers for its fresh locations. */
  withFresh(item: Item<Content>, numbers: readonly number[]): Item<Content> {
    if (numbers.every((number, position) => number === item.fresh[position])) return item;
    const key = `${item.likeness} ${numbers.join()}`;
    let twin = this.renumberings.get(key);
    if (!twin) {
      const encoded = renumbered(item.encoded, (old) => numbers[item.fresh.indexOf(old)] as number);
      this.renumberings.set(
        key,
        (twin = this.byEncoding.get(encoded) ?? this.add(encoded, this.decode(encoded))),
      );
    }
    return twin;
  }

  private add(encoded: string, content: Content): Item<Content> {
    if ((this.bytes += encoded.length) > MAX_ITEM_BYTES) {
      throw new Incomplete(
        `The values in the states fill the limit of ${inMegabytes(MAX_ITEM_BYTES)}. Does one grow without end?`,
      );
    }
    const id = this.byId.length;
    const fresh = freshNumbersIn(encoded);
    const pattern = fresh.length > 0 ? renumbered(encoded, (old) => fresh.indexOf(old)) : undefined;
    if (pattern !== undefined && !this.likenesses.has(pattern)) this.likenesses.set(pattern, id);
    const item = {
      id,
      content,
      encoded,
      fresh,
      likeness: pattern === undefined ? id : (this.likenesses.get(pattern) as number),
    };
    this.byId.push(item);
    this.byEncoding.set(encoded, item);
    return item;
  }
}

type ProcessSlots = [
  self: Location,
  background: boolean,
  at: number,
  variables: Hashmap,
  frames: [number, boolean, Hashmap][],
  claim: [number, number, boolean] | null,
  gives?: string,
  awaits?: string,
  unstarted?: string,
  timer?: Marks['timer'],
];

/** A process's id and origin are left out. A step asks only whether it is a test's own, which its claim tells. */
export function processItems({ locationNamed }: FreshLocations): Items<KeptProcess> {
  const decoder = new Decoder(undefined, undefined, locationNamed);
  const encode = ({
    identity,
    at,
    variables,
    stack,
    claim,
    gives,
    awaits,
    unstarted,
    timer,
  }: KeptProcess): string => {
    const frames: Hashmap[] = [];
    for (let frame = stack; frame; frame = frame.caller)
      frames.push([frame.call, frame.getsNull, frame.variables]);
    const inside = claim ? [claim.statement, claim.depth, claim.isCarried] : null;
    const rare =
      (gives ?? awaits ?? unstarted ?? timer) === undefined ? [] : [gives, awaits, unstarted, timer];
    return encoder.value([identity.self, identity.background, at, variables, frames, inside, ...rare]);
  };
  return new Items<KeptProcess>(encode, (encoded) => {
    const [self, background, at, variables, frames, inside, gives, awaits, unstarted, timer] = decoder.slots(
      encoded,
    ) as ProcessSlots;
    const stack = frames.reduceRight<Frame | undefined>(
      (caller, [call, getsNull, saved]) => ({
        call,
        variables: saved,
        getsNull,
        depth: (caller?.depth ?? 0) + 1,
        caller,
      }),
      undefined,
    );
    const claim = inside ? { statement: inside[0], depth: inside[1], isCarried: inside[2] } : undefined;
    const id = claim?.statement === TEST_CLAIM ? MAIN_PROCESS_ID : MAIN_PROCESS_ID + 1;
    return {
      identity: { id, origin: 0, self, background },
      at,
      variables,
      stack,
      claim,
      gives,
      awaits,
      unstarted,
      timer,
    };
  });
}

/** A tuple's location comes first, so if that is fresh it is the first of the item's `fresh`. */
export function tupleItems({ locationNamed }: FreshLocations): Items<KeptTuple> {
  const decoder = new Decoder(undefined, undefined, locationNamed);
  return new Items(
    ({ location, fields, background }) => encoder.value([location, fields, background]),
    (encoded) => {
      const [location, fields, background] = decoder.slots(encoded) as [Location, Tuple, boolean];
      return { location, fields, background };
    },
  );
}
