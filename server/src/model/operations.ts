import type { Expression, TemplateField, UpdateField } from './expressions.js';
import type { TypeName } from './values.js';

/** Where a process goes on: at a component, back in its caller, or nowhere. */
export type Successor = number | 'return' | 'stop';

export interface InputParameter {
  /** The quoted name before `as`. Without one, the variable's name finds the column or key. */
  readonly field?: string;
  /** Absent for `_`. */
  readonly name?: string;
  readonly type?: InputType;
}

/** A `time` is read from text, and gives a number of milliseconds. */
export type InputType = TypeName | 'time';

/** The `by` of an input trigger. */
export interface RecordTime {
  readonly value: Expression;
  readonly variable?: string;
  readonly late?: Expression;
}

export interface ProcCall {
  /** The index of the proc in the topology's scopes. */
  readonly scope: number;
  readonly entry: Successor;
  readonly args: readonly Expression[];
}

/** A proc that the program makes a value of somewhere. */
export interface StartableProc extends Omit<ProcCall, 'args'> {
  readonly name: string;
}

/** An `in`, `read` or probe. */
export interface Match {
  readonly kind: 'match';
  readonly template: readonly TemplateField[];
  readonly place: Expression;
  readonly removes: boolean;
}

export interface Sleep {
  readonly kind: 'sleep';
  readonly duration: Expression;
}

export interface ChoiceBlock {
  /** Its first statement, if that can wait. The `choose` runs it, so it has no component of its own. */
  readonly opening?: Match | Sleep;
  /** What follows the opening. */
  readonly body: Successor;
}

/** What a component does, apart from where its process goes next. */
export type Action =
  | { readonly kind: 'start' | 'end' }
  | {
      readonly kind: 'input';
      /** Absent for the input that has no name. */
      readonly source?: string;
      readonly parameters: readonly InputParameter[];
      readonly counter?: string;
      /** The variable of `as`, which gets the whole record. */
      readonly whole?: string;
      readonly by?: RecordTime;
      readonly per?: Expression;
      /** The name of another input. */
      readonly after?: string;
    }
  | { readonly kind: 'tick'; readonly period: Expression; readonly variable?: string }
  | { readonly kind: 'error'; readonly variable?: string }
  | { readonly kind: 'out'; readonly fields: readonly Expression[]; readonly place: Expression }
  | (Match & {
      /** A daemon's resting place. */
      readonly idle: boolean;
      /** Present for `inp` and `readp`, which give up. `next` is where a match leads, also after `not`. */
      readonly probe?: { readonly within?: Expression; readonly otherwise: Successor };
    })
  | (Sleep & { readonly idle: boolean })
  | { readonly kind: 'choose'; readonly blocks: readonly ChoiceBlock[]; readonly idle: boolean }
  /** `choose x in e`. */
  | { readonly kind: 'pick'; readonly variable?: string; readonly items: Expression }
  | {
      readonly kind: 'readall';
      readonly variable?: string;
      readonly template: readonly TemplateField[];
      readonly place: Expression;
    }
  | { readonly kind: 'update'; readonly fields: readonly UpdateField[]; readonly place: Expression }
  | { readonly kind: 'newloc'; readonly variable: string }
  | { readonly kind: 'set'; readonly variable?: string; readonly value: Expression }
  | { readonly kind: 'print'; readonly values: readonly Expression[] }
  | { readonly kind: 'assert'; readonly condition: Expression; readonly reason?: Expression }
  | { readonly kind: 'test'; readonly condition: Expression; readonly otherwise: Successor }
  | { readonly kind: 'for'; readonly variable?: string; readonly items: Expression; readonly body: Successor }
  | {
      readonly kind: 'par';
      readonly variable?: string;
      readonly items?: Expression;
      /** The new process's `self`, for `eval { … }@l`. */
      readonly place?: Expression;
      readonly body: Successor;
    }
  | { readonly kind: 'eval'; readonly call: ProcCall; readonly place: Expression }
  | {
      readonly kind: 'eval-value';
      readonly value: Expression;
      readonly procs: readonly StartableProc[];
      readonly place: Expression;
    }
  | { readonly kind: 'call'; readonly call: ProcCall; readonly variable?: string }
  | { readonly kind: 'tail-call'; readonly call: ProcCall; readonly passesValue: boolean }
  | { readonly kind: 'return'; readonly value?: Expression }
  /** Only where a test's own process could come to it, which then fails. */
  | { readonly kind: 'nil' };

export type Operation = Action & { readonly next: Successor };

export type OperationOf<Kind extends Operation['kind']> = Operation & { readonly kind: Kind };
