import type { Clock } from '../model/clock.js';
import { ENDED, MAIN_PROCESS_ID, type Process } from '../model/process.js';
import { toText } from '../model/value-text.js';
import { List, type Location, type Tuple, type Value } from '../model/values.js';
import { isMatchAt } from '../store/pattern.js';
import type { Cause, InPlace, Recorded, Store, StoredTuple, Template, Waiter } from '../store/store.js';
import type { Choices } from './choices.js';
import type { Observer } from './observer.js';
import { PerKeys } from './per-keys.js';
import { outermostVariables, type Program } from './program.js';
import {
  answerWith,
  isBackgroundAfter,
  putBy,
  readyBlocks,
  updatedBy,
  withBackground,
} from './request-rules.js';
import type { Answer, Find, Request, RequestOf, Spaces } from './step.js';

export interface Access {
  readonly kind: 'put' | 'taken' | 'read' | 'written';
  readonly location: Location;
  /** Absent for `readall`. */
  readonly tuple?: Tuple;
}

/** What each request does to a store, including the waiters that it wakes. */
export class Effects implements Spaces {
  observer: Observer | undefined = undefined;
  /** Only whether it has changed matters, so a step back need not restore it. */
  rootsOpened = 0;
  /** Present if some trigger has a `per`. */
  readonly keys: PerKeys | undefined;

  constructor(
    private readonly program: Program,
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly choices: Choices,
    private readonly openRoot: (cause: Cause, process: Process) => void,
    private readonly onAccess?: (access: Access) => void,
  ) {
    if (program.triggers('input').some(({ operation }) => operation.per))
      this.keys = new PerKeys(program, store);
  }

  perform(request: Request, process: Process): Recorded {
    const serve: (request: never, background: boolean) => Answer | undefined = (this as Spaces)[request.kind];
    const answer = serve.call(this, request as never, process.identity.background);
    return answer === undefined ? this.suspend(request, process) : answer;
  }

  out(request: RequestOf<'out'>, background: boolean): null | undefined {
    if (this.program.isOutput(request.location)) return this.write(request);
    const fields = putBy(this.program, request);
    if (!fields) return undefined;
    this.put(request.location, fields, background, undefined);
    return null;
  }

  match(request: RequestOf<'match'>, background: boolean): Answer | undefined {
    const found = this.store.find(request.pattern);
    if (!found) return request.patience === undefined ? null : undefined;
    return this.takeInRoot(request, request, found, background);
  }

  choose(request: RequestOf<'choose'>, background: boolean): Answer | undefined {
    if (request.templates.length + request.free.length === 0 && request.patience > 0) return undefined;
    const finds = new Map<number, Find>();
    for (const template of request.templates) {
      const tuple = this.store.find(template.pattern);
      if (tuple) finds.set(template.block as number, { template, tuple });
    }
    const ready = readyBlocks(request, [...finds.keys()]);
    if (ready.length === 0) return undefined;
    const block = this.choices.block(ready);
    const find = finds.get(block);
    return find ? this.takeInRoot(request, find.template, find.tuple, background) : [block];
  }

  pick({ items }: RequestOf<'pick'>): Tuple {
    return [items.at(this.choices.element(items.length))];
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
    if (request.kind !== 'match' && request.kind !== 'choose') {
      this.continueInRoot('call', process);
    } else if (request.found) {
      const finder = withBackground(process, !process.identity.background);
      this.continueInRoot('wake', this.after(finder, this.take(request.found.template, request.found.tuple)));
    } else {
      const { idle, patience = 0 } = request;
      const deadline = patience === Infinity ? Infinity : this.clock.now() + patience;
      const isMatch = request.kind === 'match';
      const timeoutBlock =
        isMatch || patience === Infinity ? undefined : this.choices.block(request.sleepers);
      this.store.park({
        process,
        templates: isMatch ? [request] : request.templates,
        idle,
        deadline,
        timeoutBlock,
      });
    }
    return 'moved';
  }

  timeOut(waiter: Waiter): void {
    const { idle, process, timeoutBlock } = waiter;
    const background = isBackgroundAfter(idle, false, 'timed out', process.identity.background);
    this.observer?.timedOut(waiter);
    this.release(waiter, 'timeout', timeoutBlock === undefined ? null : [timeoutBlock], background);
  }

  /** Stores what a service module answered, and lets the process that called it go on. */
  finishCall(process: Process, location: Location, tuples: readonly Tuple[]): void {
    this.observer?.answerBegins(process, location);
    for (const tuple of tuples) this.put(location, tuple, process.identity.background, undefined);
    this.observer?.answerEnds();
    this.continueInRoot('answer', this.after(process, null));
  }

  /** Lets a process go on in a root of its own, or notes that it has ended. */
  continueInRoot(cause: Cause, process: Process): void {
    if (process.at !== ENDED) return this.open(cause, process);
    this.end(process);
    if (process.identity.id === MAIN_PROCESS_ID)
      this.store.setProgress({ mainVariables: outermostVariables(process) });
  }

  /** For a process at its spout, which may have to wait for its `per` key. */
  start(cause: Cause, process: Process): void {
    let key: Value | undefined;
    try {
      key = this.keys?.keyOf(process);
    } catch (error) {
      // Its record has been read, so a stored run has to keep it for the mended program.
      this.open(cause, process);
      throw error;
    }
    if (key === undefined || this.keys?.enter(process, key)) this.open(cause, process);
  }

  /** A replay may come here again. */
  end(process: Process): void {
    this.observer?.ended(process);
    const next = this.keys?.leave(process);
    if (next) this.open('input', next);
  }

  /** For chained turns, whose code does not say which process asks, and for steps that no one will look at. */
  unobserved<Result>(work: () => Result): Result {
    const { observer } = this;
    observer?.gapBegins();
    this.observer = undefined;
    try {
      return work();
    } finally {
      this.observer = observer;
      observer?.gapEnds();
    }
  }

  private open(cause: Cause, process: Process): void {
    this.rootsOpened++;
    this.openRoot(cause, process);
  }

  private write({ location, fields }: RequestOf<'out'>): null {
    this.onAccess?.({ kind: 'written', location, tuple: fields });
    this.store.print({ output: location.name, fields });
    return null;
  }

  /** The census counts roots, so work that changes sides needs a new one. */
  private takeInRoot(
    request: RequestOf<'match' | 'choose'>,
    template: Template,
    tuple: StoredTuple,
    background: boolean,
  ): Answer | undefined {
    if (
      isBackgroundAfter(request.idle, template.removes, 'found', background, tuple.background) === background
    )
      return this.take(template, tuple);
    request.found = { template, tuple };
    return undefined;
  }

  private take(template: Template, found: StoredTuple): Tuple {
    const { pattern, removes } = template;
    const tuple = found.fields;
    this.onAccess?.({ kind: removes ? 'taken' : 'read', location: pattern.location, tuple });
    this.observer?.found(template, found);
    if (removes) this.store.remove(found);
    return answerWith(template, tuple);
  }

  /** Offers a tuple to the waiters, and stores it unless one of them takes it. Either way `replaced` is gone. */
  private put(
    location: Location,
    fields: Tuple,
    byBackground: boolean,
    replaced: StoredTuple | undefined,
  ): void {
    this.onAccess?.({ kind: 'put', location, tuple: fields });
    this.observer?.put(location, fields, replaced);
    for (let waiter; (waiter = this.store.waiterFor(location, fields));) {
      const template = this.templateFor(waiter, location, fields);
      const { removes } = template;
      const background = isBackgroundAfter(
        waiter.idle,
        removes,
        'woken',
        waiter.process.identity.background,
        byBackground,
      );
      this.observer?.woken(waiter, template, fields);
      this.release(waiter, 'wake', answerWith(template, fields), background);
      this.onAccess?.({ kind: removes ? 'taken' : 'read', location, tuple: fields });
      if (removes) return replaced && this.store.remove(replaced);
    }
    if (replaced) this.store.replace(replaced, fields, byBackground);
    else this.store.add(location, fields, byBackground);
  }

  /** One tuple can make several blocks of a `choose` ready. */
  private templateFor({ templates }: Waiter, location: Location, fields: Tuple): Template {
    if (templates.length === 1) return templates[0] as Template;
    const served = templates.filter(({ pattern }) => isMatchAt(pattern, location, fields));
    const block = this.choices.block(served.map((template) => template.block as number));
    return served.find((template) => template.block === block) as Template;
  }

  private release(waiter: Waiter, cause: Cause, answer: Answer, background: boolean): void {
    this.store.unpark(waiter);
    this.continueInRoot(cause, this.after(withBackground(waiter.process, background), answer));
  }

  /** Neither `out` nor a wait starts other processes. */
  private after(process: Process, answer: Answer): Process {
    return this.program.advance(process, answer) as Process;
  }
}
