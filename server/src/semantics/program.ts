import type { Expression } from '../model/expressions.js';
import { traitsOf } from '../model/operation-table.js';
import type { Operation, OperationOf } from '../model/operations.js';
import { MAIN_PROCESS_ID, type Hashmap, type Process } from '../model/process.js';
import {
  componentsOf,
  type Component,
  type LocationDeclaration,
  type Statement,
  type Topology,
} from '../model/topology.js';
import { HOME, type Location, type Tuple, type Value } from '../model/values.js';
import { evaluator } from './code/evaluator.js';
import { Machine, SingleSteps } from './code/machine.js';
import { newHashmap, type Traps } from './code/region.js';
import { Source } from './code/source.js';
import { HashmapLayout, hiddenSlot } from './hashmap.js';
import { Names } from './names.js';
import { asProgramError, atLine, RunError } from './run-error.js';
import type { Answer, Request } from './step.js';

export type Trigger<Kind extends Operation['kind']> = Component & {
  readonly operation: { readonly kind: Kind };
};

/** A topology with its params filled in and a step for each component. It holds no state of any run. */
export class Program {
  /** The topology's. */
  readonly components: readonly Component[];
  /** Those and, after them, the asides'. */
  readonly allComponents: readonly Component[];
  readonly machine: Machine;
  readonly singleSteps: SingleSteps;
  /** The columns of each output, by its name. */
  readonly outputs: ReadonlyMap<string, readonly string[]>;
  /** Whether some trigger has a `by`, so that the clock is the data's. */
  readonly hasEventTime: boolean;
  private readonly layouts: readonly HashmapLayout[];
  private knownNames: Names | undefined;
  private readonly services: ReadonlyMap<string, LocationDeclaration>;

  constructor(
    readonly topology: Topology,
    /** The params and the spout's inputs. */
    readonly settings: ReadonlyMap<string, Value>,
  ) {
    this.components = componentsOf(topology);
    this.allComponents = this.components.concat(
      topology.invariants.flatMap(({ components }) => components),
      topology.upgrade?.components ?? [],
    );
    this.services = new Map(
      topology.locations.filter(({ kind }) => kind === 'service').map((service) => [service.name, service]),
    );
    this.outputs = new Map(
      topology.locations.flatMap(({ name, columns }) => (columns ? [[name, columns]] : [])),
    );
    this.hasEventTime = this.triggers('input').some(({ operation }) => operation.by);

    const hidden = topology.scopes.map((): string[] => []);
    for (const { operation, index, scope } of this.allComponents) {
      if (traitsOf(operation).iterates)
        hidden[scope]?.push(hiddenSlot(index, 'items'), hiddenSlot(index, 'position'));
    }
    this.layouts = topology.scopes.map(({ variables }, scope) => new HashmapLayout(variables, hidden[scope]));

    this.machine = this.newMachine();
    this.singleSteps = new SingleSteps(this.machine, this.allComponents);
  }

  /** With no `print` and no output, it is run for its final state, which is then shown unasked. */
  get isSilent(): boolean {
    return this.outputs.size === 0 && this.components.every(({ operation }) => operation.kind !== 'print');
  }

  /** The first trigger that says more of when records start than that they do. */
  get orderingTrigger(): Trigger<'input'> | undefined {
    return this.triggers('input').find(({ operation: { by, per, after } }) => by ?? per ?? after);
  }

  get names(): Names {
    return (this.knownNames ??= new Names(this.allComponents, this.topology.scopes, this.layouts));
  }

  get makesLocations(): boolean {
    return this.components.some(({ operation }) => operation.kind === 'newloc');
  }

  newMachine(traps?: Traps): Machine {
    const { allComponents: components, layouts, outputs, settings: params } = this;
    return new Machine({ components, scopes: this.topology.scopes, layouts, params, outputs }, traps);
  }

  component(index: number): Component {
    return this.allComponents[index] as Component;
  }

  /** The component's own statement or, for a block of a `choose` that has one, its opening. */
  statementAt(index: number, block = -1): Statement {
    const component = this.component(index);
    const { operation, passes } = component;
    const hasOpening = operation.kind === 'choose' && operation.blocks[block]?.opening;
    return (hasOpening && this.topology.bareStatements[passes?.[block]?.[0] ?? -1]) || component;
  }

  request(process: Process): Request | undefined {
    return this.singleSteps.request(process);
  }

  advance(process: Process, answer: Answer, root = 0, step = 1): Process | Process[] {
    return this.singleSteps.advance(process, answer, root, step);
  }

  layoutAt(index: number): HashmapLayout {
    return this.layouts[this.component(index).scope] as HashmapLayout;
  }

  triggers<Kind extends 'input' | 'tick' | 'end' | 'error'>(kind: Kind): Trigger<Kind>[] {
    return this.components.filter(
      (component): component is Trigger<Kind> => component.operation.kind === kind,
    );
  }

  serviceAt(location: Location): LocationDeclaration | undefined {
    return this.services.size === 0 ? undefined : this.services.get(location.name);
  }

  isOutput(location: Location): boolean {
    return this.outputs.size > 0 && this.outputs.has(location.name);
  }

  /** Makes a scope's first hashmap from the values of the given variables. */
  binder(scope: number, names: readonly (string | null | undefined)[]): (values: Tuple) => Hashmap {
    return (this.layouts[scope] as HashmapLayout).binder(names);
  }

  /** Makes an input process's first hashmap from a record's fields and its number. */
  recordBinder(trigger: number): (fields: Tuple, number: number) => Hashmap {
    const { operation, scope } = this.component(trigger);
    const { parameters, counter, whole } = operation as OperationOf<'input'>;
    const source = new Source();
    const fields = [...parameters.map(({ name }) => name), whole];
    const names = [...fields, counter];
    const values = [...fields.map((_, position) => `fields[${position}]`), 'number'];
    const layout = this.layouts[scope] as HashmapLayout;
    return source.compile(`(fields, number) => ${newHashmap(source, layout, names, values)}`);
  }

  /** The first hashmap of a tick or of `on error`. */
  boundTo(trigger: number, value: Value): Hashmap {
    const { operation, scope } = this.component(trigger);
    return this.binder(scope, [(operation as OperationOf<'tick' | 'error'>).variable])([value]);
  }

  /** For a `by` or `per`, which see a record's first hashmap. */
  clauseOf(trigger: number, expression: Expression): (variables: Hashmap) => Value {
    const evaluate = evaluator({ layout: this.layoutAt(trigger), params: this.settings }, (code) =>
      code.value(expression),
    );
    return (variables) => evaluate(variables, HOME);
  }

  /** Of the record that started a process. Format 1 has it only if the trigger has a variable for it. */
  recordNumberOf(process: Process): number | undefined {
    const { operation } = this.component(process.identity.origin);
    const counter = operation.kind === 'input' ? operation.counter : undefined;
    const number =
      process.identity.record ?? (counter && this.variablesOf(outermostFrame(process)).get(counter));
    return typeof number === 'number' ? number : undefined;
  }

  /** Undefined if the program has no top-level statement. */
  mainProcess(): Process | undefined {
    if (this.components[0]?.scope !== 0) return undefined;
    const { spoutInputs } = this.topology;
    const variables = this.binder(
      0,
      spoutInputs,
    )(spoutInputs.map((name) => this.settings.get(name) as Value));
    return this.processAtSpout(0, MAIN_PROCESS_ID, variables);
  }

  processAtSpout(
    index: number,
    id: number,
    variables: Hashmap = this.layoutAt(index).empty,
    record?: number,
  ): Process {
    // The data's ticks come to an end by themselves.
    const background = !this.hasEventTime && this.component(index).kind === 'TICKspout';
    return {
      identity: { id, origin: index, self: HOME, background, record },
      at: index,
      variables,
      stack: undefined,
    };
  }

  variablesOf({ at, variables }: Pick<Process, 'at' | 'variables'>): Map<string, Value> {
    return this.layoutAt(at).entries(variables);
  }

  /** For trouble that cannot be traced to one call. It is laid at the first service module's line. */
  moduleError(trouble: string): RunError {
    const first = this.topology.locations.find(({ module }) => module !== undefined);
    return new RunError(`A service module ${trouble}`, first ?? { line: 1 }, false);
  }

  /** If the error is the program's, the same with its place. Any other is handed back as it is. */
  locate(error: unknown, process: Process, isFinal: boolean): unknown {
    const own = asProgramError(error);
    return own ? atLine(own, this.statementAt(process.at, own.block).span, process, isFinal) : error;
  }
}

/** The hashmap that a process started with, as it stands now, whatever procs it has called since. */
export function outermostVariables(process: Process): Hashmap {
  return outermostFrame(process).variables;
}

/** That hashmap, and the component that the process is at in its scope. */
export function outermostFrame(process: Process): Pick<Process, 'at' | 'variables'> {
  let frame = process.stack;
  while (frame?.caller) frame = frame.caller;
  return frame ? { at: frame.call, variables: frame.variables } : process;
}
