import { ENDED, type Process } from '../../model/process.js';
import type { Component, Scope } from '../../model/topology.js';
import type { Value } from '../../model/values.js';
import type { HashmapLayout } from '../hashmap.js';
import { makesRequest, type Answer, type Request } from '../step.js';
import { Children } from './children.js';
import { Context, labelOf } from './context.js';
import type { Outputs } from './outputs.js';
import { RegionWriter, type Region, type Traps } from './region.js';
import { StepCode } from './step-code.js';

/** V8 does not optimise a huge function, and a single step would pay for all of its variables. */
const COMPONENTS_TO_A_REGION = 48;

export interface Compilable {
  readonly components: readonly Component[];
  readonly scopes: readonly Scope[];
  /** By scope. */
  readonly layouts: readonly HashmapLayout[];
  readonly params: ReadonlyMap<string, Value>;
  readonly outputs: Outputs;
}

/** Runs a program's steps as generated JavaScript. Each region of it is written when a process first comes to it. */
export class Machine {
  /** By component. */
  private readonly regions: (Region | undefined)[];
  /** By scope, its first component. */
  private readonly scopeStarts: ReadonlyMap<number, number>;

  constructor(
    private readonly program: Compilable,
    private readonly traps?: Traps,
  ) {
    this.regions = program.components.map(() => undefined);
    this.scopeStarts = new Map(program.components.toReversed().map(({ scope, index }) => [scope, index]));
  }

  /** Until the process has ended or the context's fuel is used up. */
  run(first: Process, context: Context, firstLabel = labelOf(first.at)): Process {
    let process = first;
    for (let label = firstLabel; ; label = context.label) {
      process = (this.regions[label >> 1] ?? this.compile(label >> 1))(process, context, label);
      if ((context.label & 1) === 0 && (context.fuel === 0 || process.at === ENDED)) return process;
    }
  }

  private compile(index: number): Region {
    const { components, scopes, layouts, params, outputs } = this.program;
    const { scope } = components[index] as Component;
    const start = this.scopeStarts.get(scope) as number;
    const from = index - ((index - start) % COMPONENTS_TO_A_REGION);
    const own = components
      .slice(from, from + COMPONENTS_TO_A_REGION)
      .filter((component) => component.scope === scope);
    const writer = new RegionWriter(
      own,
      layouts[scope] as HashmapLayout,
      layouts,
      params,
      outputs,
      this.traps,
    );
    const region = writer.compile((component) => new StepCode(component, writer, scopes).code);
    this.regions.fill(region, from, from + own.length);
    return region;
  }
}

/** A step cut in two around its request, for whoever serves the request itself. Both halves are pure. */
export class SingleSteps {
  readonly context: Context;
  /** By component. */
  private readonly asks: readonly boolean[];
  private children: Process[] = [];

  constructor(
    private readonly machine: Machine,
    components: readonly Component[],
  ) {
    this.asks = components.map(({ operation }) => makesRequest(operation));
    this.context = new Context(new Float64Array(components.length), undefined, (started) => {
      if (!(started instanceof Children)) this.children.push(started);
      else while (started.left > 0) this.children.push(started.take());
    });
  }

  /** All that the process's next step asks of the store, if anything. */
  request(process: Process): Request | undefined {
    if (!this.asks[process.at]) return undefined;
    // The code stops before it counts such a step.
    (this.context.counts[process.at] as number)++;
    this.context.fuel = 1;
    this.machine.run(process, this.context);
    return this.context.request;
  }

  /**
   * The process after the step or, if it starts others, those first and itself last.
   * The root and the step's number in it give the new processes their ids.
   */
  advance(process: Process, answer: Answer, root: number, step: number): Process | Process[] {
    const { context, machine } = this;
    if (this.asks[process.at]) {
      context.fuel = 0;
      context.answer = answer;
      return machine.run(process, context, labelOf(process.at) + 1);
    }
    context.fuel = 1;
    context.root = root;
    context.stepLimit = step + 1;
    const next = machine.run(process, context);
    if (this.children.length === 0) return next;
    const all = this.children;
    this.children = [];
    all.push(next);
    return all;
  }
}
