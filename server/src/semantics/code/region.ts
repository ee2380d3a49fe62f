import type { Expression } from '../../model/expressions.js';
import { traitsOf } from '../../model/operation-table.js';
import type { Successor } from '../../model/operations.js';
import { ENDED, MAIN_PROCESS_ID, type Process } from '../../model/process.js';
import type { Component } from '../../model/topology.js';
import type { Value } from '../../model/values.js';
import type { HashmapLayout } from '../hashmap.js';
import { ROOT_BUDGET } from '../step.js';
import type { ParSite } from './children.js';
import { labelOf, type Context } from './context.js';
import { ExpressionCode } from './expression-code.js';
import { checkUseOfOutputs, expectNoOutput, type Outputs } from './outputs.js';
import { Source, type Code } from './source.js';

/** Takes steps from a label on, until it has to stop or its process leaves the region. */
export type Region = (process: Process, context: Context, label: number) => Process;

/** Stands for the present hashmap, whose code is known only once all of the region's has been written. */
export const HASHMAP = '$hashmap';

/** Ends the turn. */
export const STOP = 'context.spared += fuel; fuel = 0;';

/** A debugger's breakpoints. */
export interface Traps {
  readonly components: ReadonlySet<number>;
  /** Called before each step of those components. */
  readonly spring: (process: Process) => void;
}

/**
 * Writes one function for some consecutive components of a scope. It holds the variables that they use in
 * locals, and makes a hashmap of them only for whoever has to keep one.
 */
export class RegionWriter {
  readonly source = new Source();
  readonly expressions: ExpressionCode;
  private readonly used = new Set<number>();
  private readonly assigned = new Set<number>();
  /** Whether the step that is being written has a place that could turn out to be an output. */
  private mayReachOutput = false;

  constructor(
    private readonly components: readonly Component[],
    private readonly layout: HashmapLayout,
    readonly layouts: readonly HashmapLayout[],
    params: ReadonlyMap<string, Value>,
    private readonly outputs: Outputs,
    private readonly traps: Traps | undefined,
  ) {
    this.expressions = new ExpressionCode(this.source, params, (name) => this.read(name));
  }

  compile(stepCode: (component: Component) => Code): Region {
    const cases = this.components.map((component) => {
      this.mayReachOutput =
        this.outputs.size > 0 &&
        traitsOf(component.operation).tables.some(({ place }) => place.kind !== 'location');
      return this.before(component.index) + stepCode(component);
    });
    const [first, last] = [this.components[0], this.components.at(-1)] as [Component, Component];
    const locals = [...this.used].map((slot) => `let v${slot} = ${this.slotCode(slot)};`);
    // Most processes of a stream job end in their first turn, and only a single step's caller asks what they leave.
    const code = `function (process, context, label) {
      const identity = process.identity, self = identity.self, counts = context.counts, spaces = context.spaces;
      let variables = process.variables, stack = process.stack, fuel = context.fuel, answer = context.answer, t;
      load: while (label >= ${labelOf(first.index)} && label < ${labelOf(last.index + 1)}) {
        ${locals.join('')}
        try {
          run: for (;;) switch (label) { ${cases.join('\n')} default: break run; }
        } catch (error) {
          context.fuel = fuel;
          context.failed = { identity, at: label >> 1, variables: ${HASHMAP}, stack };
          throw error;
        }
        if (label < 0 && (t = context.nextSibling(fuel)) !== undefined) {
          variables = t; stack = undefined; fuel = ${ROOT_BUDGET}; label = 2 * context.siblings.site.at;
          continue;
        }
        if (label >= 0 || spaces === undefined || identity.id === ${MAIN_PROCESS_ID}) variables = ${HASHMAP};
        break;
      }
      context.fuel = fuel;
      context.label = label;
      if (label & 1) context.answer = answer;
      return { identity, at: label >> 1, variables, stack };
    }`;
    return this.source.compile(code.replaceAll(HASHMAP, this.hashmapCode()));
  }

  read(name: string): Code {
    const slot = this.layout.slotOf(name);
    this.used.add(slot);
    return `v${slot}`;
  }

  /** Without a name, as for `_`, the value is dropped. */
  assign(name: string | undefined, value: Code): Code {
    if (name === undefined) return `${value};`;
    this.assigned.add(this.layout.slotOf(name));
    return `${this.read(name)} = ${value};`;
  }

  parSite(origin: number, variable: string | undefined, body: Successor): Code {
    const { layout } = this;
    const at = typeof body === 'number' ? body : ENDED;
    const isHere = layout.isFlat && this.components.some(({ index }) => index === at);
    return this.source.constant({
      origin,
      at,
      bind: variable === undefined ? (variables) => variables : layout.writer(variable),
      slot: isHere && variable !== undefined ? layout.slotOf(variable) : undefined,
    } satisfies ParSite);
  }

  /** Once nothing in the step can fail any more. */
  count(index: number, startsProcesses = false): Code {
    const mayEndTurn = startsProcesses || this.expressions.weighs;
    this.expressions.weighs = false;
    return `counts[${index}]++; fuel--; ${mayEndTurn ? `if (context.endsTurn) { ${STOP} }` : ''}`;
  }

  /** Has the spaces serve a request, or stops with it. The code that follows has the `answer`. */
  ask(kind: string, fields: Code): Code {
    const { source, outputs } = this;
    return `{ const request = { kind: '${kind}', ${fields} };
      ${this.mayReachOutput ? `${source.call(checkUseOfOutputs, source.constant(outputs), 'request')};` : ''}
      answer = spaces === undefined ? undefined : spaces.${kind}(request, identity.background);
      if (answer === undefined) { context.request = request; ${STOP} break run; } }`;
  }

  /** Where an `eval` starts its process. */
  home(place: Expression): Code {
    const { source, outputs, expressions } = this;
    const location = expressions.place(place);
    return outputs.size === 0 ? location : source.call(expectNoOutput, source.constant(outputs), location);
  }

  afterAnswer(index: number): Code {
    return `case ${labelOf(index) + 1}:`;
  }

  /** As the last code of a step, from where the next component's is reached without a jump. */
  goOn(index: number, successor: Successor): Code {
    const isNext = successor === index + 1 && index !== this.components.at(-1)?.index;
    return isNext ? '' : this.goTo(successor);
  }

  goTo(successor: Successor): Code {
    if (successor === 'return') return this.returnWith('null', HASHMAP);
    return `{ label = ${labelOf(successor === 'stop' ? ENDED : successor)}; continue run; }`;
  }

  /** Goes on with another hashmap. */
  enter(successor: Successor, hashmap: Code): Code {
    if (successor === 'return') return this.returnWith('null', hashmap);
    return `{ variables = ${hashmap}; label = ${labelOf(successor === 'stop' ? ENDED : successor)}; continue load; }`;
  }

  returnWith(value: Code, hashmap: Code): Code {
    return `{ if (stack === undefined) ${this.enter('stop', hashmap)}
      answer = stack.getsNull ? null : ${value};
      variables = stack.variables; label = 2 * stack.call + 1; stack = stack.caller; continue load; }`;
  }

  private before(index: number): Code {
    const { traps, source } = this;
    const process = `{ identity, at: ${index}, variables: ${HASHMAP}, stack }`;
    const trap = traps?.components.has(index) ? `${source.call(traps.spring, process)};` : '';
    return `case ${labelOf(index)}: label = ${labelOf(index)}; if (fuel === 0) break run; ${trap}`;
  }

  private slotCode(slot: number): Code {
    const { layout, source } = this;
    return layout.isFlat ? `variables[${slot}]` : source.call(layout.slotReader(slot), 'variables');
  }

  private hashmapCode(): Code {
    const { layout, assigned, source } = this;
    if (assigned.size === 0) return 'variables';
    if (layout.isFlat)
      return `[${layout.empty.map((_, slot) => (assigned.has(slot) ? `v${slot}` : this.slotCode(slot))).join()}]`;
    const slots = [...assigned];
    return source.call(layout.slotsWriter(slots), 'variables', `[${slots.map((slot) => `v${slot}`).join()}]`);
  }
}

/** A scope's first hashmap, with these values for these variables. */
export function newHashmap(
  source: Source,
  layout: HashmapLayout,
  names: readonly (string | null | undefined)[],
  values: readonly Code[],
): Code {
  if (!layout.isFlat) return source.call(layout.binder(names), `[${values.join()}]`);
  const bySlot = new Map(names.map((name, position) => [name && layout.slotOf(name), values[position]]));
  return `[${layout.empty.map((_, slot) => bySlot.get(slot) ?? 'undefined').join()}]`;
}
