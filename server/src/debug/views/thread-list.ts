import type { DebugProtocol } from '@vscode/debugprotocol';
import { MAIN_PROCESS_ID, type Process } from '../../model/process.js';
import type { Program } from '../../semantics/program.js';
import { threadName, type Thread } from '../execution/threads.js';

/** The thread that stands in when the run has no process, so that there is always one to pause. */
const MAIN_THREAD_ID = 1;
/** The editor's list of threads is of no use beyond this many. */
const MOST_THREADS = 200;

/** The processes that the editor has been told of, under small numbers. */
export class ThreadList {
  private readonly processIds = [MAIN_PROCESS_ID];
  private readonly threadIds = new Map([[MAIN_PROCESS_ID, MAIN_THREAD_ID]]);
  /** The process ids of the last list. */
  private listed: readonly number[] = [];

  idOf(process: Process | undefined): number {
    const id = process?.identity.id ?? MAIN_PROCESS_ID;
    if (!this.threadIds.has(id)) this.threadIds.set(id, this.processIds.push(id));
    return this.threadIds.get(id) as number;
  }

  processId(threadId: number): number {
    return this.processIds[threadId - 1] ?? NaN;
  }

  /** The oldest, and the one that has stopped. */
  list(program: Program, threads: ReadonlyMap<number, Thread>, stopped?: Thread): DebugProtocol.Thread[] {
    const shown = [...threads.values()]
      .sort((a, b) => a.process.identity.id - b.process.identity.id)
      .filter((thread, position) => position < MOST_THREADS || thread === stopped);
    this.listed = shown.map(({ process }) => process.identity.id);
    if (shown.length === 0) return [{ id: MAIN_THREAD_ID, name: 'no process is running' }];
    return shown.map((thread) => ({ id: this.idOf(thread.process), name: threadName(program, thread) }));
  }

  /** The thread ids of those that have gone since the last list. Each is given once. */
  takeExited(threads: ReadonlyMap<number, Thread>): number[] {
    const exited = this.listed.filter((id) => !threads.has(id));
    this.listed = this.listed.filter((id) => threads.has(id));
    return exited.map((id) => this.threadIds.get(id) as number);
  }
}
