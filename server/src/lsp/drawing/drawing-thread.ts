import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Graph } from '../../picture/graph.js';

export interface DrawingJob {
  readonly graph: Graph;
  readonly tupleRows: number;
}

/** Draws one picture at a time on a thread of its own, so that a large layout holds up no hover or diagnostic. */
export class DrawingThread {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  draw(job: DrawingJob): Promise<string> {
    const drawn = this.queue.then(async () => {
      const worker = (this.worker ??= this.start());
      worker.postMessage(job);
      const [svg] = (await once(worker, 'message')) as [string];
      return svg;
    });
    this.queue = drawn.catch(() => undefined);
    return drawn;
  }

  private start(): Worker {
    // Both are bundles in dist/.
    const worker = new Worker(join(__dirname, 'drawing-worker.cjs'));
    worker.on('error', () => (this.worker = undefined)).unref();
    return worker;
  }
}
