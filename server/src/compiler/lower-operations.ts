import * as ast from '../language/generated/ast.js';
import { bodyOf, type Body } from '../language/nodes.js';
import type { ResolvedProgram } from '../language/resolved-program.js';
import { stringValue } from '../language/syntax/literals.js';
import type { Action, Operation, ProcCall, Successor } from '../model/operations.js';
import type { TypeName } from '../model/values.js';
import { procCallIn, type Layout, type PlacedComponent } from './layout.js';
import { ExpressionLowering, formalField, present, variableName } from './lower-expressions.js';

/** Turns each placed component into the operation that the runtime executes. */
export class OperationLowering {
  readonly values: ExpressionLowering;
  private readonly idlePoints = new Set<ast.Access>();

  constructor(
    private readonly resolved: ResolvedProgram,
    private readonly layout: Layout,
    private readonly scopeIndexes: ReadonlyMap<Body, number>,
  ) {
    this.values = new ExpressionLowering((reference) => {
      const { kind } = present(resolved.symbols.of(reference));
      return kind === 'proc' ? 'variable' : kind;
    });
    const daemonsSeen = new Set<Body>();
    for (const access of resolved.accesses) {
      const body = bodyOf(access);
      if (!(ast.isTake(access) || ast.isProbe(access)) || !ast.isProc(body) || !body.daemon) continue;
      if (!daemonsSeen.has(body)) this.idlePoints.add(access);
      daemonsSeen.add(body);
    }
  }

  operation(component: PlacedComponent): Operation {
    const { node, next, inner } = component;
    if (!ast.isBranch(node) && !ast.isWhile(node)) return { ...this.action(node, component), next };
    const { condition } = node;
    const action: Action = ast.isProbe(condition)
      ? this.match(condition, { within: this.values.optional(condition.within), otherwise: next })
      : { kind: 'test', condition: this.values.expression(condition), otherwise: next };
    return { ...action, next: present(inner) };
  }

  private action(
    node: Exclude<PlacedComponent['node'], ast.Branch | ast.While>,
    component: PlacedComponent,
  ): Action {
    const { values } = this;
    const call = this.procCall(component);
    switch (node.$type) {
      case 'Program':
        return { kind: 'start' };
      case 'EndTrigger':
        return { kind: 'end' };
      case 'TickTrigger':
        return { kind: 'tick', period: values.expression(node.period) };
      case 'InputTrigger': {
        const parameters = node.parameters.map(({ field, name, type }) => ({
          field: field && stringValue(field.text),
          name: variableName(name),
          type: type?.text as TypeName | undefined,
        }));
        return { kind: 'input', source: node.source?.text, parameters, counter: variableName(node.counter) };
      }
      case 'Newloc':
        return { kind: 'newloc', variable: present(node.name).text };
      case 'Out':
        return { kind: 'out', fields: values.all(node.fields), place: values.indexed(node.place) };
      case 'Take':
        return this.match(node);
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
          body: present(component.inner),
        };
      case 'Par':
        return {
          kind: 'par',
          variable: variableName(node.name),
          items: values.optional(node.items),
          body: present(component.inner),
        };
      case 'Eval':
        return { kind: 'eval', call: present(call), place: values.indexed(node.place) };
      case 'Call':
        return this.onlyReturns(component.next)
          ? { kind: 'tail-call', call: present(call), passesValue: false }
          : { kind: 'call', call: present(call) };
      case 'Return':
        return call
          ? { kind: 'tail-call', call, passesValue: true }
          : { kind: 'return', value: values.optional(node.value) };
    }
  }

  private match(node: ast.Take | ast.Probe, probe?: (Action & { kind: 'match' })['probe']): Action {
    const [template, place] = [this.values.template(node.fields), this.values.indexed(node.place)];
    return {
      kind: 'match',
      template,
      place,
      removes: node.verb.startsWith('in'),
      idle: this.idlePoints.has(node),
      probe,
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
      entry: present(inner),
      args: this.values.all(call.args),
    };
  }

  /** Whether all that is left is the end of the proc, or a `return` without a value. */
  private onlyReturns(next: Successor): boolean {
    const node = typeof next === 'number' ? this.layout.components[next]?.node : undefined;
    return next === 'return' || (ast.isReturn(node) && !node.value);
  }
}
