import type { ComponentSpec } from '../model/storm-topology.js';
import type { Bolt, StormTuple, TaskContext } from './tuple.js';

export interface Spout {
  nextTuple(): void;
  ack(messageId: unknown): void;
  fail(messageId: unknown): void;
}

export interface SpoutOutput {
  /** Without a message id the tuple is not tracked. */
  emit(stream: string, values: readonly unknown[], messageId?: unknown): void;
}

export interface BoltOutput {
  /** Without anchors the tuple is not tracked. */
  emit(stream: string, values: readonly unknown[], anchors?: StormTuple | readonly StormTuple[]): void;
  ack(tuple: StormTuple): void;
  fail(tuple: StormTuple): void;
  /** Gives the trees of a tuple that is still being worked on a whole new timeout. */
  resetTimeout(tuple: StormTuple): void;
}

export interface ComponentFactory<Payload> {
  spout(spec: ComponentSpec<Payload>, output: SpoutOutput, context: TaskContext): Spout;
  bolt(spec: ComponentSpec<Payload>, output: BoltOutput, context: TaskContext): Bolt;
}

/** Summed over a component's tasks. For a spout, acked and failed count whole trees. */
export interface ComponentCounts {
  emitted: number;
  acked: number;
  failed: number;
}
