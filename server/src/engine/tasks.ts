import type { Queue } from '../collections/queue.js';
import { remember } from '../collections/undo.js';
import type { Acker } from './acker.js';
import type { BoltOutput, ComponentCounts, Spout, SpoutOutput } from './contracts.js';
import type { Router } from './groupings.js';
import {
  StormTuple,
  type Bolt,
  type Lineage,
  type StreamId,
  type TaskContext,
  type TreeOwner,
} from './tuple.js';

/** What all the tasks of an engine share. */
export interface Transport {
  readonly acker: Acker;
  readonly deliveries: Queue<StormTuple>;
}

interface OutputStream extends StreamId {
  readonly routers: Router<BoltTask>[];
}

export abstract class Task implements TaskContext {
  private readonly streams = new Map<string, OutputStream>();

  constructor(
    readonly component: string,
    readonly taskId: number,
    declared: Readonly<Record<string, readonly string[]>>,
    protected readonly counts: ComponentCounts,
    protected readonly transport: Transport,
  ) {
    for (const [stream, fields] of Object.entries(declared))
      this.streams.set(stream, { component, stream, fields, routers: [] });
  }

  stream(id: string): OutputStream {
    const stream = this.streams.get(id);
    if (!stream) throw new Error(`'${this.component}' does not declare the stream '${id}'.`);
    return stream;
  }

  protected startEmit(id: string, values: readonly unknown[]): OutputStream {
    const stream = this.stream(id);
    if (values.length !== stream.fields.length) {
      throw new Error(
        `The stream '${id}' of '${this.component}' has ${stream.fields.length} fields, not ${values.length}.`,
      );
    }
    remember(this.counts);
    this.counts.emitted++;
    return stream;
  }
}

export class SpoutTask extends Task implements SpoutOutput, TreeOwner {
  spout!: Spout;
  pending = 0;

  emit(id: string, values: readonly unknown[], messageId?: unknown): void {
    const { acker, deliveries } = this.transport;
    const stream = this.startEmit(id, values);
    const tree = messageId === undefined ? undefined : acker.open(this, messageId);
    for (const router of stream.routers) {
      for (const target of router.targets(values))
        deliveries.push(new StormTuple(values, stream, target, tree && acker.rootEdge(tree)));
    }
    if (!tree) return;
    remember(this);
    this.pending++;
    acker.closeIfComplete(tree);
  }

  settle(messageId: unknown, succeeded: boolean): void {
    remember(this);
    remember(this.counts);
    this.pending--;
    this.counts[succeeded ? 'acked' : 'failed']++;
    if (succeeded) this.spout.ack(messageId);
    else this.spout.fail(messageId);
  }
}

export class BoltTask extends Task implements BoltOutput {
  bolt!: Bolt;

  emit(id: string, values: readonly unknown[], anchors: StormTuple | readonly StormTuple[] = []): void {
    const stream = this.startEmit(id, values);
    for (const router of stream.routers) {
      for (const target of router.targets(values)) {
        this.transport.deliveries.push(new StormTuple(values, stream, target, this.lineageFrom(anchors)));
      }
    }
  }

  ack(tuple: StormTuple): void {
    remember(this.counts);
    this.counts.acked++;
    this.transport.acker.ack(tuple);
  }

  fail(tuple: StormTuple): void {
    remember(this.counts);
    this.counts.failed++;
    this.transport.acker.fail(tuple);
  }

  resetTimeout(tuple: StormTuple): void {
    this.transport.acker.resetTimeout(tuple);
  }

  private lineageFrom(anchors: StormTuple | readonly StormTuple[]): Lineage | undefined {
    const { acker } = this.transport;
    if (anchors instanceof StormTuple) return acker.anchorEdge(anchors, undefined);
    return anchors.reduce<Lineage | undefined>(
      (lineage, anchor) => acker.anchorEdge(anchor, lineage),
      undefined,
    );
  }
}
