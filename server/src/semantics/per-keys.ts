import { remember } from '../collections/undo.js';
import type { Hashmap, Process } from '../model/process.js';
import type { Tuple, Value } from '../model/values.js';
import { ANYTHING, BY_VALUE, type Pattern } from '../store/pattern.js';
import { PER_KEYS, type Store, type Waiter } from '../store/store.js';
import type { Program } from './program.js';

const BY_KEY = BY_VALUE + BY_VALUE + ANYTHING;
const BY_PROCESS = ANYTHING + ANYTHING + BY_VALUE;

/** Reads the key of each record that has one, from its process at the spout. Throws a `RunError`. */
export function keyReader(program: Program): (process: Process) => Value | undefined {
  const readers: ((variables: Hashmap) => Value)[] = [];
  for (const { index, operation } of program.triggers('input'))
    if (operation.per) readers[index] = program.clauseOf(index, operation.per);
  return (process) => {
    try {
      return readers[process.at]?.(process.variables);
    } catch (error) {
      throw program.locate(error, process, true);
    }
  };
}

export function waitsForItsKey({ templates }: Pick<Waiter, 'templates'>): boolean {
  return templates[0]?.pattern.location.name === PER_KEYS.name;
}

/**
 * Lets the records of one `per` key run one at a time. A key that is in use has the tuple (trigger, key, its last
 * process), and each record waits for the id of the one before. So the store holds all that there is to resume.
 */
export class PerKeys {
  /** The records that wait. */
  queued: number;
  readonly keyOf: (process: Process) => Value | undefined;
  /** By component. */
  private readonly isKeyed: readonly boolean[];

  constructor(
    private readonly program: Program,
    private readonly store: Store,
  ) {
    this.keyOf = keyReader(program);
    this.isKeyed = program.components.map(({ operation }) => operation.kind === 'input' && !!operation.per);
    this.queued = store.waiters().filter(waitsForItsKey).length;
  }

  /** False if the process has to wait, and has been parked. */
  enter(process: Process, key: Value): boolean {
    const { store } = this;
    const trigger = this.program.names.statementName(process.at);
    const fields = [trigger, key, process.identity.id];
    const last = store.find(patternOf(BY_KEY, [trigger, key]));
    if (!last) {
      store.add(PER_KEYS, fields, false);
      return true;
    }
    const templates = [{ pattern: patternOf(BY_VALUE, [last.fields[2] as Value]), removes: true }];
    store.replace(last, fields, false);
    store.park({ process, templates, idle: false, deadline: Infinity, timeoutBlock: undefined });
    this.count(1);
    return false;
  }

  /** Returns the process whose turn it now is. A replay can end a process again, and that changes nothing. */
  leave({ identity: { id, origin } }: Process): Process | undefined {
    const { store } = this;
    if (!this.isKeyed[origin]) return undefined;
    const next = store.waiterFor(PER_KEYS, [id]);
    if (next) {
      store.unpark(next);
      this.count(-1);
      return next.process;
    }
    const own = store.find(patternOf(BY_PROCESS, [id]));
    if (own) store.remove(own);
    return undefined;
  }

  private count(change: 1 | -1): void {
    remember(this);
    this.queued += change;
  }
}

function patternOf(shape: string, wanted: Tuple): Pattern {
  return { wanted, location: PER_KEYS, shape };
}
