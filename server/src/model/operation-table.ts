import type { Expression, TemplateField, UpdateField } from './expressions.js';
import type { Match, Operation, OperationOf, Successor } from './operations.js';

/** One way on from an operation, for its own process or for one that it starts. */
export interface Exit {
  readonly to: Successor;
  /** A `call` or `start` that leads into a proc goes on with a new hashmap. */
  readonly kind: 'next' | 'start' | 'call' | 'return';
  /** Tells it from the operation's other exits. */
  readonly word: string;
  /** The variables that get a value on the way. */
  readonly binds: readonly string[];
}

/** What an operation does with the tuples of one length at one location. */
export interface TableUse {
  readonly verb: 'put' | 'take' | 'read' | 'update';
  readonly place: Expression;
  readonly length: number;
  /** What it looks for. Absent if it only puts. */
  readonly template?: readonly TemplateField[];
  readonly waits?: boolean;
  /** It can tell that a tuple is not there yet. To `in` and `read`, a later `out` is just a longer wait. */
  readonly seesAbsence?: boolean;
  /** It can tell in which order tuples came. */
  readonly seesOrder?: boolean;
  /** It can tell whether background work has put a tuple. */
  readonly seesOrigin?: boolean;
}

/** All that the compiler, the picture, the stores and verify need to know of an operation. */
export interface Traits {
  readonly exits: readonly Exit[];
  /** What it evaluates. */
  readonly reads: readonly Expression[];
  /** What it evaluates once its formals are bound. */
  readonly readsAfterBinding?: readonly Expression[];
  readonly tables: readonly TableUse[];
  /** It goes through a list over several steps, and keeps its place in two hidden slots of the hashmap. */
  readonly iterates?: boolean;
  /** What a step of it can do that outlasts its process. */
  readonly effect?: 'takes' | 'puts' | 'prints' | 'starts';
}

type Maybe<Item> = readonly (Item | undefined)[];

const present = <Item>(items: Maybe<Item>): Item[] => items.filter((item) => item !== undefined);

const exit = (kind: Exit['kind'], to: Successor, word: string, binds: Maybe<string> = []): Exit => ({
  to,
  kind,
  word,
  binds: present(binds),
});

const next = (to: Successor, word = '', binds?: Maybe<string>): Exit => exit('next', to, word, binds);

const local = (reads: Maybe<Expression>, ...exits: Exit[]): Traits => ({
  exits,
  reads: present(reads),
  tables: [],
});

const straight = (operation: Operation, reads: Maybe<Expression> = [], binds?: Maybe<string>): Traits =>
  local(reads, next(operation.next, '', binds));

function readBy({ template, place }: Pick<Match, 'template' | 'place'>): Expression[] {
  return [...template.filter((field) => field.kind !== 'formal'), place];
}

function formalsOf(fields: readonly (TemplateField | UpdateField)[]): Maybe<string> {
  return fields.map((field) => (field.kind === 'formal' ? field.variable : undefined));
}

/** A daemon that only reads can tell, by being idle or not, that a tuple was gone for a moment. */
function matchUse({ place, template, removes }: Match, idle: boolean, givesUp: boolean): TableUse {
  return {
    verb: removes ? 'take' : 'read',
    place,
    length: template.length,
    template,
    waits: true,
    seesAbsence: givesUp || (idle && !removes),
    seesOrigin: idle,
  };
}

const OPERATIONS: { readonly [Kind in Operation['kind']]: (operation: OperationOf<Kind>) => Traits } = {
  start: straight,
  input: straight,
  tick: straight,
  end: straight,
  error: straight,
  nil: straight,
  newloc: (newloc) => straight(newloc, [], [newloc.variable]),
  set: (set) => straight(set, [set.value], [set.variable]),
  pick: (pick) => straight(pick, [pick.items], [pick.variable]),
  sleep: (sleep) => straight(sleep, [sleep.duration]),
  print: (print) => ({ ...straight(print, print.values), effect: 'prints' }),
  assert: (assert) => straight(assert, [assert.condition, assert.reason]),
  return: (end) => straight(end, [end.value]),
  test: (test) => local([test.condition], next(test.next, 'true'), next(test.otherwise, 'else')),
  for: (loop) => ({
    ...local([loop.items], next(loop.body, 'each', [loop.variable]), next(loop.next, 'then')),
    iterates: true,
  }),
  par: (par) => ({
    ...local([par.items, par.place], exit('start', par.body, 'starts', [par.variable]), next(par.next)),
    iterates: par.items !== undefined,
    effect: 'starts',
  }),
  eval: ({ call, place, next: after }) => ({
    ...local([...call.args, place], exit('start', call.entry, 'starts'), next(after)),
    effect: 'starts',
  }),
  'eval-value': ({ value, procs, place, next: after }) => ({
    ...local([value, place]),
    exits: [...procs.map(({ entry }) => exit('start', entry, 'may start')), next(after)],
    effect: 'starts',
  }),
  call: ({ call, variable, next: after }) =>
    local(call.args, exit('call', call.entry, 'calls'), exit('return', after, 'on return', [variable])),
  'tail-call': ({ call }) => local(call.args, exit('call', call.entry, 'calls')),
  out: (out) => ({
    ...straight(out, [...out.fields, out.place]),
    tables: [{ verb: 'put', place: out.place, length: out.fields.length }],
    effect: 'puts',
  }),
  match: (match) => {
    const { template, removes, idle, probe } = match;
    const found = next(match.next, probe && 'found', formalsOf(template));
    return {
      ...local([...readBy(match), probe?.within], found, ...(probe ? [next(probe.otherwise, 'else')] : [])),
      tables: [
        { ...matchUse(match, idle, probe !== undefined), waits: !probe || probe.within !== undefined },
      ],
      effect: removes ? 'takes' : undefined,
    };
  },
  choose: ({ blocks, idle }) => {
    const openings = present(blocks.map(({ opening }) => opening));
    const matches = openings.filter((opening) => opening.kind === 'match');
    return {
      exits: blocks.map(({ opening, body }, position) =>
        next(body, `block ${position + 1}`, opening?.kind === 'match' ? formalsOf(opening.template) : []),
      ),
      reads: openings.flatMap((opening) => (opening.kind === 'match' ? readBy(opening) : opening.duration)),
      tables: matches.map((match) => matchUse(match, idle, matches.length < openings.length)),
      effect: matches.some(({ removes }) => removes) ? 'takes' : undefined,
    };
  },
  readall: (readall) => {
    const { place, template, variable } = readall;
    return {
      ...straight(readall, readBy(readall), [variable]),
      tables: [
        { verb: 'read', place, length: template.length, template, seesAbsence: true, seesOrder: true },
      ],
    };
  },
  update: (update) => {
    const { fields, place } = update;
    // The plain fields alone are the key, so a formal's type is checked and not matched.
    const template = fields.map((field): TemplateField =>
      field.kind === 'formal' ? { kind: 'formal' } : field,
    );
    const reads = fields.flatMap((field) => (field.kind === 'formal' ? field.from : field));
    return {
      ...straight(update, [...reads, place], formalsOf(fields)),
      readsAfterBinding: fields.flatMap((field) => (field.kind === 'formal' ? field.to : [])),
      tables: [{ verb: 'update', place, length: fields.length, template, seesAbsence: true }],
      effect: 'puts',
    };
  },
};

export function traitsOf(operation: Operation): Traits {
  return (OPERATIONS[operation.kind] as (operation: Operation) => Traits)(operation);
}

/** `while true`, which only `return` or `nil` leaves. */
export function isEndlessLoop({ kind, operation }: { kind: string; operation: Operation }): boolean {
  const condition = kind === 'WHILEbolt' && operation.kind === 'test' ? operation.condition : undefined;
  return condition?.kind === 'constant' && condition.value === true;
}

/** The exits after which the same variables are in use, be it by a process that has got a copy of them. */
export function exitsInScope(operation: Operation): (Exit & { readonly to: number })[] {
  return traitsOf(operation).exits.filter(
    (way): way is Exit & { to: number } =>
      typeof way.to === 'number' && way.kind !== 'call' && (way.kind !== 'start' || operation.kind === 'par'),
  );
}
