import type { Hashmap, Process } from '../model/process.js';
import { counted } from '../model/prose.js';
import { lineText } from '../model/protocol.js';
import { List, RecordValue, type Value } from '../model/values.js';
import type { Program } from '../semantics/program.js';
import type { Store } from '../store/store.js';
import { heapBytes } from '../system/memory.js';

/** Rough sizes in bytes, enough to tell which holder is the largest. */
const ITEM_BYTES = 200;
const VALUE_BYTES = 8;
/** Of more items or elements, this many stand for the rest. */
const SAMPLE = 20;
const VALUES_LOOKED_AT = 100_000;
/** If the largest holder has less than this share of the heap, the cause is elsewhere. */
const LEAST_SHARE = 0.05;

interface Holder {
  count: number;
  /** The values of a few items, taken at every `stride`th note, since the first may be unlike the rest. */
  sample: Hashmap[];
  notes: number;
  stride: number;
  readonly text: (count: number) => string;
}

/** A sentence on what fills the memory: a space, or the processes at one line. */
export function memoryUseText(program: Program, store: Store, moving: Iterable<Process>): string {
  const holders = new Map<string, Holder>();
  const note = (key: string, count: number, values: () => Hashmap[], text: Holder['text']): void => {
    const holder = holders.get(key) ?? { count: 0, sample: [], notes: 0, stride: 1, text };
    holders.set(key, holder);
    holder.count += count;
    if (holder.notes++ % holder.stride === 0) holder.sample.push(...values());
    if (holder.sample.length < 2 * SAMPLE) return;
    holder.sample = holder.sample.filter((_, position) => position % 2 === 0);
    holder.stride *= 2;
  };
  const noteProcess = (process: Process, state: string): void => {
    const place = `${state} on ${lineText(program.component(process.at).span)}`;
    const text = (count: number): string => `${counted(count, 'process', 'processes')} ${place}`;
    note(place, 1, () => [hashmapsOf(process)], text);
  };

  for (const [name, size] of store.occupied()) {
    const place = name.replace(/^(.*)#.*/, 'the locations of newloc($1)');
    const values = (): Hashmap[] => store.tuplesAt(name, SAMPLE).map(({ fields }) => fields);
    note(place, size, values, (count) => `${counted(count, 'tuple')} at ${place}`);
  }
  for (const { process } of store.waiters()) noteProcess(process, 'waiting');
  for (const { process } of store.heldRecords()) noteProcess(process, "held back by 'late'");
  for (const process of moving) noteProcess(process, 'running');

  const [largest] = [...holders.values()]
    .map((holder) => ({ ...holder, bytes: bytesOf(holder) }))
    .sort((a, b) => b.bytes - a.bytes);
  return largest && largest.bytes > LEAST_SHARE * heapBytes()
    ? `Most of it is held by ${largest.text(largest.count)}.`
    : 'Most of it is held by a service module, by the lines kept for --json, or by the present step.';
}

function hashmapsOf({ variables, stack }: Process): Hashmap {
  const hashmaps = [variables];
  for (let frame = stack; frame; frame = frame.caller) hashmaps.push(frame.variables);
  return hashmaps;
}

/** What several items share counts once. */
function bytesOf({ count, sample }: Holder): number {
  const seen = new Set<unknown>();
  const sizeOf = (value: Value | Hashmap | undefined): number => {
    if (!value || seen.has(value) || seen.size > VALUES_LOOKED_AT) return VALUE_BYTES;
    if (typeof value === 'string' || typeof value === 'object') seen.add(value);
    if (typeof value === 'string') return VALUE_BYTES + value.length;
    if (value instanceof RecordValue) return ITEM_BYTES + sizeOf([...value.entries.values()]);
    if (Array.isArray(value)) return (value as Hashmap).reduce((sum: number, item) => sum + sizeOf(item), 0);
    if (!(value instanceof List) || value.length === 0) return VALUE_BYTES;
    const first = value.slice(0, Math.min(SAMPLE, value.length)).toArray();
    return ITEM_BYTES + (sizeOf(first) * value.length) / first.length;
  };
  return count * (ITEM_BYTES + sizeOf(sample) / sample.length);
}
