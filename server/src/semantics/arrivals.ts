import type { InputError } from '../model/errors.js';
import type { Hashmap } from '../model/process.js';
import type { Trigger } from './program.js';

/** Before every time. Unlike -Infinity it can be stored. */
export const NO_TIME = -Number.MAX_VALUE;

/** A record that has been read and judged, with all that its process starts from. */
export interface Arrival {
  /** Its INPUTspout or, for a bad record, the ERRORspout. */
  readonly spout: number;
  readonly variables: Hashmap;
  /** From 1, within its input or partition. */
  readonly number: number;
  /** Undefined without `by`. A bad record has the greatest before it. */
  readonly time: number | undefined;
}

/** The records of one input trigger or, from a topic, those of one partition. */
export interface InputChannel {
  readonly trigger: Trigger<'input'>;
  readonly partition: number | undefined;
  /** How far a record may lie behind the greatest time before it. */
  readonly late: number;
  /** Of the times of those taken; `NO_TIME` before the first. */
  readonly greatest: number;
  readonly taken: number;
  readonly hasEnded: boolean;
  /** In a stored run, until its checkpoint: more may come with a later command, so its end does not count yet. */
  holdsEnd: boolean;
  /** It holds its end, and has come to it. */
  readonly isPaused: boolean;
  /** What it has come to that stops the run. */
  readonly refusal: InputError | undefined;
  /** A pipe may stay silent, so others do not wait for its turn. */
  readonly isLive: boolean;
  /** Undefined if none is at hand. */
  take(): Arrival | undefined;
}

export function refusalOf(channels: readonly InputChannel[]): InputError | undefined {
  for (const { refusal } of channels) if (refusal) return refusal;
  return undefined;
}

export function inputName({ operation }: Trigger<'input'>): string {
  return operation.source ?? '';
}

/** What the state of a trigger's input is stored under. `statement` is the name of its spout. */
export function inputKey(statement: string, partition?: number): string {
  return partition === undefined ? statement : `${statement}/${partition}`;
}

/** The triggers whose input has to end before this one's records start. */
export function awaitedBy(trigger: Trigger<'input'>, all: readonly Trigger<'input'>[]): Trigger<'input'>[] {
  return all.filter((other) => inputName(other) === trigger.operation.after);
}

/** Whether records without `by` have to wait for some that have it, and so start on the running clock. */
export function comesAfterTimed(trigger: Trigger<'input'>, all: readonly Trigger<'input'>[]): boolean {
  return awaitedBy(trigger, all).some((other) => other.operation.by ?? comesAfterTimed(other, all));
}
