import type { Location, Value } from './values.js';

/** A process's variables, by slot. Past 32 slots it is a tree of such arrays; see `HashmapLayout`. */
export type Hashmap = readonly (Value | Hashmap | undefined)[];

/** A caller that waits for a proc to return. */
export interface Frame {
  /** The index of the CALLbolt. */
  readonly call: number;
  readonly variables: Hashmap;
  /** The proc ended in a call whose value it does not pass on. */
  readonly getsNull: boolean;
  readonly depth: number;
  readonly caller: Frame | undefined;
}

/** What stays the same while a process moves. */
export interface Identity {
  /** The same in every replay. */
  readonly id: number;
  /** The index of the spout, PARbolt or EVALbolt that started the process. */
  readonly origin: number;
  readonly self: Location;
  /** The work of a tick or of an idle daemon's timeout, which does not keep a run alive. */
  readonly background: boolean;
  /** The number of the record that started the process, for its name. */
  readonly record?: number;
}

export const MAIN_PROCESS_ID = 0;

/** The `at` of a process that has ended. */
export const ENDED = -1;

/** Immutable plain data, so that it can be parked, stored, sent and rewound. */
export interface Process {
  readonly identity: Identity;
  /** The index of the component that executes next, or `ENDED`. */
  readonly at: number;
  readonly variables: Hashmap;
  readonly stack: Frame | undefined;
}

/** Innermost first. */
export function framesOf(stack: Frame | undefined): Frame[] {
  const frames: Frame[] = [];
  for (let frame = stack; frame; frame = frame.caller) frames.push(frame);
  return frames;
}
