import type { Clock } from '../model/clock.js';
import { ENDED, MAIN_PROCESS_ID, type Process } from '../model/process.js';
import { toText } from '../model/value-text.js';
import { List, type Location, type Tuple } from '../model/values.js';
import type { Cause, InPlace, Recorded, Store, StoredTuple, Waiter } from '../store/store.js';
import { outermostVariables, type Program } from './program.js';
import { isBackgroundAfter, putBy, updatedBy, withBackground } from './request-rules.js';
import type { Answer, Request, RequestOf, Spaces } from './step.js';

export interface Access {
  readonly kind: 'put' | 'taken' | 'read';
  readonly location: Location;
  /** Absent for `readall`. */
  readonly tuple?: Tuple;
}

/** What each request does to a store, including the waiters that it wakes. */
export class Effects implements Spaces {
  constructor(
    private readonly program: Program,
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly openRoot: (cause: Cause, process: Process) => void,
    private readonly onAccess?: (access: Access) => void,
  ) {}

  perform(request: Request, process: Process): Recorded {
    const answer = this[request.kind](request as never, process.identity.background);
    return answer === undefined ? this.suspend(request, process) : answer;
  }

  out(request: RequestOf<'out'>, background: boolean): null | undefined {
    const fields = putBy(this.program, request);
    if (!fields) return undefined;
    this.put(request.location, fields, background, undefined);
    return null;
  }

  match(request: RequestOf<'match'>, background: boolean): Answer | undefined {
    const found = this.store.find(request.pattern);
    if (!found) return request.patience === undefined ? null : undefined;
    if (isBackgroundAfter(request, 'found', background, found.background) === background)
      return this.take(request, found);
    // The census counts roots, so work that changes sides needs a new one.
    request.found = found;
    return undefined;
  }

  update(request: RequestOf<'update'>, background: boolean): Tuple {
    const { pattern } = request;
    const found = this.store.find(pattern);
    const fields = updatedBy(this.program, request, found?.fields);
    this.put(pattern.location, fields, background, found);
    return fields;
  }

  inPlace(location: Location, shape: string): InPlace | undefined {
    return this.program.serviceAt(location) ? undefined : this.store.inPlace(location, shape);
  }

  overwrite(table: InPlace, position: number, fields: Tuple, background: boolean): void {
    this.onAccess?.({ kind: 'put', location: table.location, tuple: fields });
    this.store.overwrite(table, position, fields, background);
  }

  readall({ pattern }: RequestOf<'readall'>): Tuple {
    this.onAccess?.({ kind: 'read', location: pattern.location });
    return [List.ofTuples(this.store.findAll(pattern))];
  }

  newloc({ name }: RequestOf<'newloc'>): Tuple {
    return [this.store.freshLocation(name)];
  }

  print({ values }: RequestOf<'print'>): null {
    let line = '';
    for (let position = 0; position < values.length; position++)
      line += (position > 0 ? ' ' : '') + toText(values[position] ?? null);
    this.store.print(line);
    return null;
  }

  /** For a request that could not be served at once. The process goes on as a waiter, or in another root. */
  suspend(request: Request, process: Process): 'moved' {
    if (request.kind !== 'match') {
      this.continueInRoot('call', process);
    } else if (request.found) {
      const finder = withBackground(process, !process.identity.background);
      this.continueInRoot('wake', this.after(finder, this.take(request, request.found)));
    } else {
      const { pattern, removes, idle, patience = 0 } = request;
      const deadline = patience === Infinity ? Infinity : this.clock.now() + patience;
      this.store.park({ process, pattern, removes, idle, deadline });
    }
    return 'moved';
  }

  timeOut(waiter: Waiter): void {
    this.release(waiter, null, false);
  }

  /** Stores what a service module answered, and lets the process that called it go on. */
  finishCall(process: Process, location: Location, tuples: readonly Tuple[]): void {
    for (const tuple of tuples) this.put(location, tuple, process.identity.background, undefined);
    this.continueInRoot('answer', this.after(process, null));
  }

  /** Lets a process go on in a root of its own, or notes that it has ended. */
  continueInRoot(cause: Cause, process: Process): void {
    if (process.at !== ENDED) this.openRoot(cause, process);
    else if (process.identity.id === MAIN_PROCESS_ID)
      this.store.setProgress({ mainVariables: outermostVariables(process) });
  }

  private take({ pattern, removes }: RequestOf<'match'>, found: StoredTuple): Tuple {
    const tuple = found.fields;
    this.onAccess?.({ kind: removes ? 'taken' : 'read', location: pattern.location, tuple });
    if (removes) this.store.remove(found);
    return tuple;
  }

  /** Offers a tuple to the waiters, and stores it unless one of them takes it. Either way `replaced` is gone. */
  private put(
    location: Location,
    fields: Tuple,
    byBackground: boolean,
    replaced: StoredTuple | undefined,
  ): void {
    this.onAccess?.({ kind: 'put', location, tuple: fields });
    for (let waiter; (waiter = this.store.waiterFor(location, fields));) {
      this.release(waiter, fields, byBackground);
      this.onAccess?.({ kind: waiter.removes ? 'taken' : 'read', location, tuple: fields });
      if (waiter.removes) return replaced && this.store.remove(replaced);
    }
    if (replaced) this.store.replace(replaced, fields, byBackground);
    else this.store.add(location, fields, byBackground);
  }

  private release(waiter: Waiter, answer: Answer, byBackground: boolean): void {
    const { process } = waiter;
    const arrival = answer ? 'woken' : 'timed out';
    const background = isBackgroundAfter(waiter, arrival, process.identity.background, byBackground);
    this.store.unpark(waiter);
    this.continueInRoot(answer ? 'wake' : 'timeout', this.after(withBackground(process, background), answer));
  }

  /** Neither `out` nor a wait starts other processes. */
  private after(process: Process, answer: Answer): Process {
    return this.program.advance(process, answer) as Process;
  }
}
