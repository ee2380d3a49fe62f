import type { AstNode } from 'langium';
import * as ast from '../language/generated/ast.js';
import { clauseOf, guardOf, type Body } from '../language/nodes.js';
import type { ResolvedProgram } from '../language/resolved-program.js';
import { stringValue } from '../language/syntax/literals.js';
import type {
  Action,
  InputType,
  Match,
  Operation,
  OperationOf,
  ProcCall,
  Sleep,
  StartableProc,
} from '../model/operations.js';
import { procCallIn, type Layout, type PlacedComponent, type Route } from './layout.js';
import { ExpressionLowering, formalField, present, variableName } from './lower-expressions.js';
import { restingPlacesOf } from './resting-places.js';

/** Turns each placed component into the operation that the runtime executes. */
export class OperationLowering {
  readonly values: ExpressionLowering;
  private readonly restingPlaces: ReadonlySet<AstNode>;
  private readonly startableProcs: readonly StartableProc[];

  constructor(
    private readonly resolved: ResolvedProgram,
    private readonly layout: Layout,
    private readonly scopeIndexes: ReadonlyMap<Body, number>,
  ) {
    this.values = new ExpressionLowering((reference) => {
      const { kind } = present(resolved.symbols.of(reference));
      return kind === 'proc' ? 'variable' : kind;
    });
    this.restingPlaces = restingPlacesOf(resolved);
    this.startableProcs = layout.startableProcs.map((proc) => ({
      name: present(proc.name).text,
      scope: present(scopeIndexes.get(proc)),
      entry: layout.entryOf(proc).to,
    }));
  }

  operation(component: PlacedComponent): Operation {
    const { node, next } = component;
    if (!ast.isBranch(node) && !ast.isWhile(node)) return { ...this.action(node, component), next: next.to };
    const [{ to: onward }, { to: otherwise }] = routesOf(component) as [Route, Route];
    const probe = guardOf(node.condition)?.probe;
    const action: Action = probe
      ? this.wait(probe, { within: this.values.optional(probe.within), otherwise })
      : { kind: 'test', condition: this.values.expression(node.condition), otherwise };
    return { ...action, next: onward };
  }

  private action(
    node: Exclude<PlacedComponent['node'], ast.Branch | ast.While>,
    component: PlacedComponent,
  ): Action {
    const { values } = this;
    const call = this.procCall(component);
    switch (node.$type) {
      case 'Program':
      case 'Test':
        return { kind: 'start' };
      case 'Nil':
        return { kind: 'nil' };
      case 'EndTrigger':
        return { kind: 'end' };
      case 'ErrorTrigger':
        return { kind: 'error', variable: variableName(node.name) };
      case 'TickTrigger':
        return { kind: 'tick', period: values.expression(node.period), variable: variableName(node.name) };
      case 'InputTrigger':
        return this.input(node);
      case 'Newloc':
        return { kind: 'newloc', variable: present(node.name).text };
      case 'Out':
        return { kind: 'out', fields: values.all(node.fields), place: values.indexed(node.place) };
      case 'Take':
        return this.wait(node);
      case 'Update':
        return this.update(node);
      case 'Assignment':
        return this.assignment(node, call);
      case 'Print':
        return { kind: 'print', values: values.all(node.args) };
      case 'Assert':
        return {
          kind: 'assert',
          condition: values.expression(node.condition),
          reason: values.optional(node.reason),
        };
      case 'For':
        return {
          kind: 'for',
          variable: variableName(node.name),
          items: values.expression(node.items),
          body: present(component.inner[0]).to,
        };
      case 'Par':
        return {
          kind: 'par',
          variable: variableName(node.name),
          items: values.optional(node.items),
          place: node.place && values.indexed(node.place),
          body: present(component.inner[0]).to,
        };
      case 'Choose':
        return this.choose(node, component.inner);
      case 'ChooseElement':
        return { kind: 'pick', variable: variableName(node.name), items: values.expression(node.items) };
      case 'Eval': {
        const place = values.indexed(node.place);
        return call
          ? { kind: 'eval', call, place }
          : { kind: 'eval-value', value: values.expression(node.value), procs: this.startableProcs, place };
      }
      case 'Call':
        if (!call) return { ...this.sleep(node), idle: this.restingPlaces.has(node) };
        return this.onlyReturns(component.next)
          ? { kind: 'tail-call', call, passesValue: false }
          : { kind: 'call', call };
      case 'Return':
        return call
          ? { kind: 'tail-call', call, passesValue: true }
          : { kind: 'return', value: values.optional(node.value) };
    }
  }

  private input(trigger: ast.InputTrigger): Action {
    const { values } = this;
    const by = clauseOf(trigger, 'by');
    return {
      kind: 'input',
      source: trigger.source?.text,
      parameters: trigger.parameters.map(({ field, name, type }) => ({
        field: field && stringValue(field.text),
        name: variableName(name),
        type: type?.text as InputType | undefined,
      })),
      counter: variableName(clauseOf(trigger, 'at')?.name),
      whole: variableName(clauseOf(trigger, 'as')?.name),
      by: by && {
        value: values.expression(by.value),
        variable: variableName(by.name),
        late: values.optional(by.late),
      },
      per: values.optional(clauseOf(trigger, 'per')?.value),
      after: clauseOf(trigger, 'after')?.input?.text,
    };
  }

  private wait(node: ast.Take | ast.Probe, probe?: OperationOf<'match'>['probe']): Action {
    return { ...this.match(node), idle: this.restingPlaces.has(node), probe };
  }

  private match({ fields, place, verb }: ast.Take | ast.Probe): Match {
    const { values } = this;
    return {
      kind: 'match',
      template: values.template(fields),
      place: values.indexed(place),
      removes: verb.startsWith('in'),
    };
  }

  private sleep({ args: [duration] }: ast.Call): Sleep {
    return { kind: 'sleep', duration: this.values.expression(duration) };
  }

  private choose({ blocks }: ast.Choose, routes: readonly Route[]): Action {
    const openings = blocks.map((block) => this.resolved.symbols.openingOf(block));
    return {
      kind: 'choose',
      blocks: openings.map((opening, position) => ({
        opening: opening && (ast.isTake(opening) ? this.match(opening) : this.sleep(opening)),
        body: present(routes[position]).to,
      })),
      idle: openings.some((opening) => opening && this.restingPlaces.has(opening)),
    };
  }

  private update(node: ast.Update): Action {
    const { values } = this;
    const fields = node.fields.map((field) =>
      ast.isFormal(field)
        ? { ...formalField(field), from: values.expression(field.from), to: values.expression(field.to) }
        : values.expression(field),
    );
    return { kind: 'update', fields, place: values.indexed(node.place) };
  }

  private assignment({ name, value }: ast.Assignment, call: ProcCall | undefined): Action {
    const variable = variableName(name);
    if (call) return { kind: 'call', call, variable };
    return ast.isReadAll(value)
      ? {
          kind: 'readall',
          variable,
          template: this.values.template(value.fields),
          place: this.values.indexed(value.place),
        }
      : { kind: 'set', variable, value: this.values.expression(value) };
  }

  private procCall({ node, inner }: PlacedComponent): ProcCall | undefined {
    const call = procCallIn(node);
    const proc = this.resolved.symbols.procOf(call);
    if (!call || !proc) return undefined;
    return {
      scope: present(this.scopeIndexes.get(proc.node)),
      entry: present(inner[0]).to,
      args: this.values.all(call.args),
    };
  }

  /** Whether all that is left is the end of the proc, or a `return` without a value. */
  private onlyReturns({ to, passes }: Route): boolean {
    const node = typeof to === 'number' ? this.layout.components[to]?.node : undefined;
    return passes.length === 0 && (to === 'return' || (ast.isReturn(node) && !node.value));
  }
}

/** In the order of the operation's exits. One that never comes back to its `next` has no exit for the last. */
export function routesOf({ node, inner, next }: PlacedComponent): Route[] {
  const isNegated = (ast.isBranch(node) || ast.isWhile(node)) && guardOf(node.condition)?.isNegated;
  return isNegated ? [next, ...inner] : [...inner, next];
}
