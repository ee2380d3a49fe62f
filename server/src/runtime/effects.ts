import type { Clock } from '../engine/contracts.js';
import { ProgramError } from '../model/errors.js';
import { SERVICE_SUFFIXES } from '../model/functions.js';
import { ENDED, MAIN_PROCESS_ID, type Process } from '../model/process.js';
import { toText } from '../model/value-text.js';
import { List, type Location, type Tuple, type Value } from '../model/values.js';
import type { Cause, Recorded, Root, Store, StoredTuple, Waiter } from '../store/store.js';
import { outermostVariables, type Program } from './program.js';
import type { Answer, Request } from './steps/step.js';

export interface Access {
  readonly kind: 'put' | 'taken' | 'read';
  readonly location: Location;
  /** Absent for `readall`. */
  readonly tuple?: Tuple;
}

/** What each request does to the store, including the waiters that it wakes. */
export class Effects {
  constructor(
    private readonly program: Program,
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly onRootOpened: (root: Root) => void,
    private readonly onAccess?: (access: Access) => void,
  ) {}

  perform(request: Request, process: Process): Recorded {
    switch (request.kind) {
      case 'out':
        return this.out(request.location, request.fields, process);
      case 'match':
        return this.match(request, process);
      case 'update':
        return this.update(request, process);
      case 'readall':
        this.onAccess?.({ kind: 'read', location: request.pattern.location });
        return [List.ofTuples(this.store.findAll(request.pattern))];
      case 'newloc':
        return [this.store.freshLocation(request.name)];
      case 'print':
        this.store.print(request.values.map(toText).join(' '));
        return null;
    }
  }

  /** Offers a tuple to the waiters, and stores it unless one of them takes it. Either way `replaced` is gone. */
  private put(location: Location, fields: Tuple, byBackground: boolean, replaced?: StoredTuple): void {
    this.onAccess?.({ kind: 'put', location, tuple: fields });
    for (let waiter; (waiter = this.store.waiterFor(location, fields));) {
      this.release(waiter, 'wake', fields, byBackground);
      this.onAccess?.({ kind: waiter.removes ? 'taken' : 'read', location, tuple: fields });
      if (waiter.removes) return replaced && this.store.remove(replaced);
    }
    if (replaced) this.store.replace(replaced, fields, byBackground);
    else this.store.add(location, fields, byBackground);
  }

  timeOut(waiter: Waiter): void {
    this.release(waiter, 'timeout', null, true);
  }

  /** Stores what a service module answered, and lets the process that called it go on. */
  finishCall(process: Process, location: Location, tuples: readonly Tuple[]): void {
    for (const tuple of tuples) this.put(location, tuple, process.identity.background);
    this.carryOn('answer', this.after(process, null));
  }

  /** Lets a process go on in a root of its own, or notes that it has ended. */
  carryOn(cause: Cause, process: Process): void {
    if (process.at !== ENDED) this.onRootOpened(this.store.openRoot(cause, process));
    else if (process.identity.id === MAIN_PROCESS_ID)
      this.store.advance({ mainVariables: outermostVariables(process) });
  }

  /** An `out` to a plain location or to the built-in service. */
  outAtOnce(location: Location, fields: Tuple, byBackground: boolean): void {
    this.put(
      location,
      this.program.serviceAt(location) ? builtInService(location, fields) : fields,
      byBackground,
    );
  }

  private out(location: Location, fields: Tuple, process: Process): Recorded {
    if (this.program.serviceAt(location)?.module !== undefined) {
      this.carryOn('call', process);
      return 'moved';
    }
    this.outAtOnce(location, fields, process.identity.background);
    return null;
  }

  private match(request: Request & { kind: 'match' }, process: Process): Recorded {
    const { pattern, removes, idle, patience } = request;
    const found = this.store.find(pattern);
    if (found) {
      const tuple = removes ? found.fields : found.fields.slice();
      this.onAccess?.({ kind: removes ? 'taken' : 'read', location: pattern.location, tuple });
      if (removes) this.store.remove(found);
      const finder = afterFinding(request, process, found.background);
      if (finder === process) return tuple;
      // The census counts roots, so work that changes sides needs a new one.
      this.carryOn('wake', this.after(finder, tuple));
      return 'moved';
    }
    if (patience === undefined) return null;
    this.store.park({
      process,
      pattern,
      removes,
      idle,
      deadline: patience === Infinity ? Infinity : this.clock.now() + patience,
    });
    return 'moved';
  }

  private update({ pattern, compute }: Request & { kind: 'update' }, process: Process): Recorded {
    const { location } = pattern;
    checkUpdatable(this.program, location);
    const found = this.store.find(pattern);
    const updated = compute(found?.fields);
    this.put(location, updated, process.identity.background, found);
    return updated;
  }

  private release(waiter: Waiter, cause: Cause, answer: Answer, background: boolean): void {
    const { process, idle } = waiter;
    this.store.unpark(waiter);
    this.carryOn(cause, this.after(idle ? onBehalfOf(process, background) : process, answer));
  }

  /** Neither `out` nor a wait starts other processes. */
  private after(process: Process, answer: Answer): Process {
    return this.program.step(process.at).advance(process, answer, 0) as Process;
  }
}

/** A daemon works on behalf of whatever gave it its job, so it takes on that `background`. */
export function onBehalfOf(daemon: Process, background: boolean): Process {
  return daemon.identity.background === background
    ? daemon
    : { ...daemon, identity: { ...daemon.identity, background } };
}

/** The process once it has found a tuple without waiting. What a daemon only reads is no job that ends its background work. */
export function afterFinding(
  { idle, removes }: Request & { kind: 'match' },
  process: Process,
  byBackground: boolean,
): Process {
  return idle && (removes || byBackground) ? onBehalfOf(process, byBackground) : process;
}

export function checkUpdatable(program: Program, location: Location): void {
  if (program.serviceAt(location))
    throw new ProgramError(`'update' needs a plain location, but '${location.name}' is a service.`);
}

export function builtInService(location: Location, fields: Tuple): Tuple {
  if (fields.length !== 1) {
    throw new ProgramError(
      `The built-in service at '${location.name}' takes one field, not ${fields.length}.`,
    );
  }
  const text = toText(fields[0] as Value);
  return SERVICE_SUFFIXES.map((suffix) => text + suffix);
}
