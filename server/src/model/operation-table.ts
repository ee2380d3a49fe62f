import type { Expression, TemplateField } from './expressions.js';
import type { Operation, OperationOf, Successor } from './operations.js';

/** One way on from an operation, for its own process or for one that it starts. */
export interface Exit {
  readonly to: Successor;
  readonly kind: 'next' | 'start' | 'call' | 'return';
  /** Tells it from the operation's other exits. */
  readonly word: string;
}

/** What an operation does with the tuples of one length at one location. */
export interface TableUse {
  readonly verb: 'put' | 'take' | 'read' | 'update';
  readonly place: Expression;
  readonly length: number;
  /** What it looks for. Absent if it only puts. */
  readonly template?: readonly TemplateField[];
  readonly waits: boolean;
  /** It can tell that a tuple is not there yet. To `in` and `read`, a later `out` is just a longer wait. */
  readonly seesAbsence: boolean;
  /** It can tell in which order tuples came. */
  readonly seesOrder: boolean;
  /** It can tell whether background work has put a tuple. */
  readonly seesOrigin: boolean;
}

/** All that the compiler, the picture, the stores and verify need to know of an operation. */
export interface Traits {
  readonly exits: readonly Exit[];
  readonly table: TableUse | undefined;
  /** It goes through a list over several steps, and keeps its place in two hidden slots of the hashmap. */
  readonly iterates: boolean;
}

const next = (to: Successor, word = ''): Exit => ({ to, kind: 'next', word });
const starts = (to: Successor): Exit => ({ to, kind: 'start', word: 'starts' });
const calls = (to: Successor): Exit => ({ to, kind: 'call', word: 'calls' });

const local = (...exits: Exit[]): Traits => ({ exits, table: undefined, iterates: false });
const straight = (operation: Operation): Traits => local(next(operation.next));

const OPERATIONS: { readonly [Kind in Operation['kind']]: (operation: OperationOf<Kind>) => Traits } = {
  start: straight,
  input: straight,
  tick: straight,
  end: straight,
  newloc: straight,
  set: straight,
  print: straight,
  assert: straight,
  return: straight,
  test: (test) => local(next(test.next, 'true'), next(test.otherwise, 'else')),
  for: (loop) => ({ ...local(next(loop.body, 'each'), next(loop.next, 'then')), iterates: true }),
  par: (par) => ({ ...local(starts(par.body), next(par.next)), iterates: par.items !== undefined }),
  eval: (start) => local(starts(start.call.entry), next(start.next)),
  call: (call) => local(calls(call.call.entry), { to: call.next, kind: 'return', word: 'on return' }),
  'tail-call': ({ call }) => local(calls(call.entry)),
  out: (out) => ({
    ...straight(out),
    table: {
      verb: 'put',
      place: out.place,
      length: out.fields.length,
      waits: false,
      seesAbsence: false,
      seesOrder: false,
      seesOrigin: false,
    },
  }),
  match: ({ place, template, removes, idle, probe, next: found }) => ({
    ...(probe ? local(next(found, 'found'), next(probe.otherwise, 'else')) : local(next(found))),
    table: {
      verb: removes ? 'take' : 'read',
      place,
      length: template.length,
      template,
      waits: !probe || probe.within !== undefined,
      seesAbsence: probe !== undefined,
      seesOrder: false,
      seesOrigin: idle,
    },
  }),
  readall: (readall) => ({
    ...straight(readall),
    table: {
      verb: 'read',
      place: readall.place,
      length: readall.template.length,
      template: readall.template,
      waits: false,
      seesAbsence: true,
      seesOrder: true,
      seesOrigin: false,
    },
  }),
  update: (update) => ({
    ...straight(update),
    table: {
      verb: 'update',
      place: update.place,
      length: update.fields.length,
      // The plain fields alone are the key, so a formal's type is checked and not matched.
      template: update.fields.map((field) => (field.kind === 'formal' ? { kind: 'formal' } : field)),
      waits: false,
      seesAbsence: true,
      seesOrder: false,
      seesOrigin: false,
    },
  }),
};

export function traitsOf(operation: Operation): Traits {
  return (OPERATIONS[operation.kind] as (operation: Operation) => Traits)(operation);
}
