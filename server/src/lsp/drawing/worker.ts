// The other end of `DrawingThread`.
import { parentPort } from 'node:worker_threads';
import { editorSvg } from '../../picture/draw.js';
import type { DrawingJob } from './drawing-thread.js';

parentPort?.on('message', ({ graph, tupleRows }: DrawingJob) =>
  parentPort?.postMessage(editorSvg(graph, tupleRows)),
);
