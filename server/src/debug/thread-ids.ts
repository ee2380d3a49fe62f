import { MAIN_PROCESS_ID, type Process } from '../model/process.js';

/** The thread that stands in when the run has no process, so that there is always one to pause. */
export const MAIN_THREAD_ID = 1;

/** Small numbers for the processes that the editor has been told of. */
export class ThreadIds {
  private readonly processIds = [MAIN_PROCESS_ID];
  private readonly threadIds = new Map([[MAIN_PROCESS_ID, MAIN_THREAD_ID]]);

  of(process: Process | undefined): number {
    const id = process?.identity.id ?? MAIN_PROCESS_ID;
    if (!this.threadIds.has(id)) this.threadIds.set(id, this.processIds.push(id));
    return this.threadIds.get(id) as number;
  }

  processId(threadId: number): number {
    return this.processIds[threadId - 1] ?? NaN;
  }
}
