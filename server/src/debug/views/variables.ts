import type { DebugProtocol } from '@vscode/debugprotocol';
import { counted } from '../../model/prose.js';
import { TUPLE_MENU_CONTEXT } from '../../model/timeline-protocol.js';
import { preview, previewTuple } from '../../model/value-text.js';
import {
  List,
  Location,
  ProcValue,
  RecordValue,
  typeOf,
  type Tuple,
  type Value,
} from '../../model/values.js';
import { clockText, looksLikeDate } from '../../report/descriptions.js';
import type { Program } from '../../semantics/program.js';
import type { Store, StoredTuple } from '../../store/store.js';
import { References } from './references.js';

export type Variable = DebugProtocol.Variable;

type Expansion = Pick<Variable, 'variablesReference' | 'indexedVariables'>;

/** Children that are made only when a page of them is asked for. */
export interface Container {
  readonly size: number;
  child(position: number): Variable;
  /** Of a space. */
  readonly tuples?: readonly StoredTuple[];
}

/** With more children than this, the editor is told to page them. */
const PAGED_FROM = 100;
/** The most children in one response, for a client that does not page. */
const LARGEST_PAGE = 1000;

/** The trees of the Variables view. Its references last until the program moves. */
export class VariableTree {
  private readonly containers = new References<() => Container>();
  private readonly cutValues = new References<() => string>();
  private readonly tuples = new Map<string, StoredTuple[]>();

  constructor(
    private readonly store: Store,
    private readonly program: Program,
  ) {}

  refresh(): void {
    this.tuples.clear();
  }

  children({ variablesReference, filter, start = 0, count }: DebugProtocol.VariablesArguments): Variable[] {
    const container = this.containers.get(variablesReference)?.();
    if (!container || (filter && (filter === 'indexed') !== container.size > PAGED_FROM)) return [];
    const wanted = Math.min(count || Infinity, container.size - start);
    const page = Array.from({ length: Math.min(wanted, LARGEST_PAGE) }, (_, offset) =>
      container.child(start + offset),
    );
    return wanted > page.length ? [...page, leaf('…', counted(wanted - page.length, 'more item'))] : page;
  }

  /** A scope needs a reference even while it is empty, and its rows are made anew for each request. */
  scope(container: () => Container): Expansion {
    const { size } = container();
    return {
      variablesReference: this.containers.create(container),
      indexedVariables: size > PAGED_FROM ? size : undefined,
    };
  }

  private register(container: Container): Expansion {
    return container.size === 0 ? { variablesReference: 0 } : this.scope(() => container);
  }

  /** `expression` is how the value can be reached in sKLAIM, if it can. */
  value(name: string, value: Value, expression?: string): Variable {
    const isTime = this.program.hasEventTime && typeof value === 'number' && looksLikeDate(value);
    // As a comment, so that Set Value can still read it.
    const text = isTime ? `${value} // ${clockText(value)}` : preview(value);
    const evaluateName = expression ?? this.handleIfCut(text, () => preview(value, Infinity));
    const shown = { name, value: text, type: typeOf(value), evaluateName };
    const member = (key: string | number, item: Value): Variable =>
      this.value(String(key), item, expression && `${expression}[${JSON.stringify(key)}]`);
    if (value instanceof List)
      return {
        ...shown,
        ...this.register({ size: value.length, child: (index) => member(index, value.at(index)) }),
      };
    if (value instanceof RecordValue)
      return { ...shown, ...this.register(listing([...value.entries], ([key, item]) => member(key, item))) };
    if (value instanceof ProcValue) return { ...shown, ...this.register(this.argumentsOf(value)) };
    return {
      ...shown,
      ...(value instanceof Location ? this.register(this.contents(value.name)) : { variablesReference: 0 }),
    };
  }

  group(name: string, value: string, children: Container): Variable {
    return { name, value, ...this.register(children) };
  }

  tuple(name: string, fields: Tuple): Variable {
    const text = previewTuple(fields);
    return {
      name,
      value: text,
      type: 'tuple',
      evaluateName: this.handleIfCut(text, () => previewTuple(fields, Infinity)),
      ...this.register(listing(fields, (field, position) => this.value(String(position), field))),
    };
  }

  space(location: string): Variable {
    const tuples = this.tuplesAt(location);
    const first = tuples.slice(0, 3).map(({ fields }) => previewTuple(fields, 40));
    const value =
      tuples.length === 0
        ? 'empty'
        : `${counted(tuples.length, 'tuple')}: ${first.join(', ')}${tuples.length > first.length ? ', …' : ''}`;
    return { name: location, value, type: 'space', ...this.register(this.contents(location)) };
  }

  /** The tuple in the row of that name, if the reference is a space's. */
  tupleIn(reference: number, name: string): StoredTuple | undefined {
    return this.containers.get(reference)?.().tuples?.[Number(name)];
  }

  /** All of a value that was cut short, by its handle. Undefined for any other expression. */
  wholeText(expression: string): string | undefined {
    return /^#\d+$/.test(expression) ? this.cutValues.get(Number(expression.slice(1)))?.() : undefined;
  }

  /** Copy Value evaluates a row's expression. A value that has none, as in a space, gets a handle instead. */
  private handleIfCut(text: string, whole: () => string): string | undefined {
    return text.includes('…') ? `#${this.cutValues.create(whole)}` : undefined;
  }

  private argumentsOf({ name, args }: ProcValue): Container {
    const proc = this.program.topology.scopes.find((scope) => scope.kind === 'proc' && scope.name === name);
    return listing(args.toArray(), (arg, position) =>
      this.value(proc?.parameters[position] ?? String(position), arg),
    );
  }

  private contents(location: string): Container {
    const tuples = this.tuplesAt(location);
    const row = ({ fields }: StoredTuple, position: number): Variable & Record<string, unknown> => ({
      ...this.tuple(String(position), fields),
      __vscodeVariableMenuContext: TUPLE_MENU_CONTEXT,
    });
    return { ...listing(tuples, row), tuples };
  }

  private tuplesAt(location: string): StoredTuple[] {
    const tuples = this.tuples.get(location) ?? this.store.tuplesAt(location);
    this.tuples.set(location, tuples);
    return tuples;
  }
}

export function listing<Item>(
  items: readonly Item[],
  child: (item: Item, position: number) => Variable,
): Container {
  return { size: items.length, child: (position) => child(items[position] as Item, position) };
}

export function leaf(name: string, value: string | number): Variable {
  return { name, value: String(value), variablesReference: 0 };
}
