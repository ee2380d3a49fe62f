import { variablesIn } from '../../../model/expressions.js';
import { traitsOf } from '../../../model/operation-table.js';
import type { Successor } from '../../../model/operations.js';
import { ENDED, framesOf, type Frame, type Hashmap, type Process } from '../../../model/process.js';
import { lineText } from '../../../model/protocol.js';
import type { Scope } from '../../../model/topology.js';
import type { Value } from '../../../model/values.js';
import { hiddenSlot } from '../../../semantics/hashmap.js';
import { forsAround } from '../../../semantics/idleness.js';
import { LiveVariables } from '../../../semantics/live-variables.js';
import type { Program } from '../../../semantics/program.js';
import { Refusal } from './refusal.js';
import type { StatementMap } from './statement-map.js';

/** Carries processes of the old program over to the new one. Throws a `Refusal` for one that cannot go on there. */
export class Mover {
  private readonly live: LiveVariables;
  /** By the two statements, and whether it is a call under way. */
  private readonly copiers = new Map<string, (variables: Hashmap) => Hashmap>();

  constructor(
    private readonly old: Program,
    private readonly program: Program,
    private readonly map: StatementMap,
  ) {
    this.live = new LiveVariables(program);
  }

  /** One that `hasFailed` begins with what has been put before its statement, since that is how an error is mended. */
  move({ identity, at: from, variables: before, stack: callers }: Process, hasFailed: boolean): Process {
    let stack = this.stackOf(callers);
    let at = this.successorOf(from);
    if (hasFailed && at === this.map.imageOf(from)) at = this.map.guardOf(at);
    let variables =
      typeof at === 'number' ? this.copier(from, at, false)(before) : this.lastVariables(from, before);
    // Its statement was the last of a proc, and has been deleted.
    for (; at === 'return' && stack; stack = stack.caller) {
      const { operation } = this.program.component(stack.call);
      const name = operation.kind === 'call' ? operation.variable : undefined;
      variables = name
        ? this.program.layoutAt(stack.call).writer(name)(stack.variables, null)
        : stack.variables;
      at = operation.next;
    }
    const origin = this.map.twinOf(identity.origin) ?? (typeof at === 'number' ? at : 0);
    return { identity: { ...identity, origin }, at: typeof at === 'number' ? at : ENDED, variables, stack };
  }

  /** Of a process that has ended in the body of that statement. */
  lastVariables(from: number, variables: Hashmap): Hashmap {
    const scope = this.map.scopeOf(from);
    const values = this.old.variablesOf({ at: from, variables });
    if (scope === undefined) return [];
    const { variables: names } = this.program.topology.scopes[scope] as Scope;
    const bound = names.filter((name) => values.has(name));
    return this.program.binder(scope, bound)(bound.map((name) => values.get(name) as Value));
  }

  private successorOf(from: number): Successor {
    if (this.map.scopeOf(from) !== undefined) {
      const successor = this.map.successorOf(from);
      if (typeof successor === 'object') throw this.refusal(from, successor.doubt);
      return successor;
    }
    const { kind, name } = this.old.topology.scopes[this.old.component(from).scope] as Scope;
    throw this.refusal(
      from,
      `the new one has no ${kind === 'proc' ? `proc '${name}'` : `'${name}'`}. Keep that until its processes have ended`,
    );
  }

  private stackOf(innermost: Frame | undefined): Frame | undefined {
    return framesOf(innermost).reduceRight<Frame | undefined>(
      (caller, { call: from, variables, getsNull }) => {
        const call = this.successorOf(from);
        if (call !== this.map.twinOf(from) || typeof call !== 'number')
          throw this.refusal(from, 'the new one has no call in its place to return to');
        const { operation } = this.program.component(call);
        if (operation.kind === 'tail-call')
          return caller && { ...caller, getsNull: caller.getsNull || getsNull || !operation.passesValue };
        return {
          call,
          variables: this.copier(from, call, true)(variables),
          getsNull,
          depth: (caller?.depth ?? 0) + 1,
          caller,
        };
      },
      undefined,
    );
  }

  private copier(from: number, to: number, isInCall: boolean): (variables: Hashmap) => Hashmap {
    const key = `${from} ${to} ${isInCall}`;
    if (!this.copiers.has(key)) this.copiers.set(key, this.newCopier(from, to, isInCall));
    return this.copiers.get(key) as (variables: Hashmap) => Hashmap;
  }

  private newCopier(from: number, to: number, isInCall: boolean): (variables: Hashmap) => Hashmap {
    const { old, program, live } = this;
    const [before, after] = [old.layoutAt(from), program.layoutAt(to)];
    const { operation, span } = program.component(to);
    const ofKey = operation.kind === 'input' && operation.per ? variablesIn(operation.per) : [];
    const slots = [
      ...after.variables.map((name) => ({
        name,
        isNeeded: isInCall ? live.isLiveAfter(to, name) : live.isLiveAt(to, name) || ofKey.includes(name),
        read: before.variables.includes(name) ? before.reader(name) : undefined,
        write: after.writer(name),
      })),
      ...this.loopSlots(from, to).map(([oldName, name]) => ({
        name,
        isNeeded: false,
        read: before.reader(oldName),
        write: after.writer(name),
      })),
    ];
    return (variables) =>
      slots.reduce((copy, { name, isNeeded, read, write }) => {
        const value = read?.(variables);
        if (value !== undefined) return write(copy, value);
        if (!isNeeded) return copy;
        throw this.refusal(
          from,
          `from ${lineText(span)} on the new one would read '${name}', which that process lacks. Let one upgrade bind it, and a later one read it`,
        );
      }, after.empty);
  }

  /** The lists and positions of the loops that it is in, or at. */
  private loopSlots(from: number, to: number): [string, string][] {
    const { old, program, map } = this;
    const around = forsAround(old, from);
    const pairs = forsAround(program, to).map((loop) => {
      const twin = around.find(({ index }) => map.twinOf(index) === loop.index);
      if (twin) return [twin.index, loop.index] as const;
      throw this.refusal(
        from,
        `in the new one it would be inside the 'for' on ${lineText(loop.span)}, which it has not begun`,
      );
    });
    const iterates = (each: Program, index: number): boolean =>
      traitsOf(each.component(index).operation).iterates === true;
    if (map.twinOf(from) === to && iterates(old, from) && iterates(program, to)) pairs.push([from, to]);
    return pairs.flatMap(([a, b]) =>
      (['items', 'position'] as const).map((part): [string, string] => [
        hiddenSlot(a, part),
        hiddenSlot(b, part),
      ]),
    );
  }

  private refusal(from: number, obstacle: string): Refusal {
    const { span, text } = this.old.component(from);
    return new Refusal(
      `A process stands on ${lineText(span)} of the stored program, at ${text}, and ${obstacle}.`,
    );
  }
}
