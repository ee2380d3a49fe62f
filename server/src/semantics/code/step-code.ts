import { LimitError, ProgramError } from '../../model/errors.js';
import type { Expression, TemplateField } from '../../model/expressions.js';
import { LIMITS, withCommas } from '../../model/limits.js';
import { traitsOf, type Exit } from '../../model/operation-table.js';
import type { OperationOf, ProcCall, Successor } from '../../model/operations.js';
import { ENDED, MAIN_PROCESS_ID, type Frame, type Hashmap } from '../../model/process.js';
import type { Component, Scope } from '../../model/topology.js';
import { toText } from '../../model/value-text.js';
import type { ProcValue, Value } from '../../model/values.js';
import { hiddenSlot, type HashmapLayout } from '../hashmap.js';
import { FANOUT } from '../step.js';
import { expectDuration, expectList, expectProc } from '../values/expect.js';
import { Children } from './children.js';
import { choiceCode, expectElements } from './choice-code.js';
import type { ExpressionCode } from './expression-code.js';
import { HASHMAP, newHashmap, STOP, type RegionWriter } from './region.js';
import type { Code } from './source.js';
import { updateCode } from './update-code.js';

/**
 * The meaning of one component's operation. A step evaluates all that can fail before it changes a variable,
 * so an error finds the process as it was.
 */
export class StepCode {
  private readonly index: number;
  private readonly expressions: ExpressionCode;
  private exits: readonly Exit[] | undefined;

  constructor(
    private readonly component: Component,
    private readonly region: RegionWriter,
    private readonly scopes: readonly Scope[],
  ) {
    this.index = component.index;
    this.expressions = region.expressions;
  }

  get code(): Code {
    const { region, expressions, index } = this;
    const { operation } = this.component;
    const onward = (exit = 0): Code => this.pass(exit) + region.goOn(index, operation.next);
    switch (operation.kind) {
      case 'start':
      case 'input':
      case 'tick':
      case 'end':
      case 'error':
        return region.count(index) + onward();
      case 'nil':
        return `if (identity.id === ${MAIN_PROCESS_ID}) throw ${region.source.call(leftTest)}; ${region.count(index)} ${onward()}`;
      case 'set':
        return (
          region.assign(operation.variable, expressions.value(operation.value)) +
          region.count(index) +
          onward()
        );
      case 'test':
        return `t = ${expressions.condition('A condition', operation.condition)}; ${region.count(index)}
          if (!t) ${this.leave(1)} ${onward()}`;
      case 'assert': {
        const failure = region.source.call(
          failedAssertion,
          operation.reason ? expressions.value(operation.reason) : '',
        );
        return `if (!${expressions.condition("'assert'", operation.condition)}) throw ${failure}; ${region.count(index)} ${onward()}`;
      }
      case 'out':
        return (
          this.request(
            `fields: ${expressions.fields(operation.fields)}, location: ${expressions.place(operation.place)}`,
          ) + onward()
        );
      case 'print':
        return this.request(`values: ${expressions.fields(operation.values)}`) + onward();
      case 'newloc':
        return (
          this.request(`name: ${region.source.constant(operation.variable)}`) +
          region.assign(operation.variable, 'answer[0]') +
          onward()
        );
      case 'readall':
        return this.readAll(operation) + onward();
      case 'match':
        return this.match(operation) + onward();
      case 'sleep':
        return choiceCode([{ opening: operation }], operation.idle, region) + this.answered() + onward();
      case 'choose':
        return (
          choiceCode(operation.blocks, operation.idle, region) + this.answered() + this.blocks(operation)
        );
      case 'pick':
        return (
          this.request(`items: ${expressions.checked(expectElements, "'choose'", operation.items)}`) +
          region.assign(operation.variable, 'answer[0]') +
          onward()
        );
      case 'update':
        return (
          updateCode(operation, region) + this.answered() + this.bindFormals(operation.fields) + onward()
        );
      case 'for':
        return this.loop(operation);
      case 'par':
        return (operation.items ? this.parEach(operation, operation.items) : this.par(operation)) + onward(1);
      case 'eval':
        return `{ ${this.callee(operation.call)} const place = ${region.home(operation.place)};
          ${this.start(0, 'callee', 'place')} } ${region.count(index, true)} ${onward(1)}`;
      case 'eval-value':
        return this.evalValue(operation) + region.count(index, true) + onward(operation.procs.length);
      case 'call':
        return `{ const frame = ${region.source.call(frameOf, String(index), HASHMAP, 'stack')}; ${this.callee(operation.call)}
          ${region.count(index)} stack = frame; ${this.pass(0)} ${region.enter(operation.call.entry, 'callee')} }
          ${region.afterAnswer(index)} ${region.assign(operation.variable, 'answer')} ${onward(1)}`;
      case 'tail-call':
        return `{ ${this.callee(operation.call)} ${region.count(index)}
          ${operation.passesValue ? '' : `stack = ${region.source.call(gettingNull, 'stack')};`}
          ${this.pass(0)} ${region.enter(operation.call.entry, 'callee')} }`;
      case 'return':
        return `t = ${operation.value ? expressions.value(operation.value) : 'null'}; ${region.count(index)} ${region.returnWith('t', HASHMAP)}`;
    }
  }

  /** Notes the statements without a component that lie on an exit. */
  private pass(exit: number): Code {
    return (this.component.passes?.[exit] ?? [])
      .map((passed) => `context.passed[${passed}] = true;`)
      .join('');
  }

  private leave(exit: number): Code {
    return `{ ${this.pass(exit)} ${this.region.goTo(this.targetOf(exit))} }`;
  }

  private targetOf(exit: number): Successor {
    return ((this.exits ??= traitsOf(this.component.operation).exits)[exit] as Exit).to;
  }

  private request(fields: Code): Code {
    return this.region.ask(this.component.operation.kind, fields) + this.answered();
  }

  private answered(): Code {
    return this.region.count(this.index) + this.region.afterAnswer(this.index);
  }

  private readAll({ variable, template, place }: OperationOf<'readall'>): Code {
    const { region, expressions } = this;
    const weighing = `${expressions.weighed('answer[0]')}; if (context.endsTurn) { ${STOP} }`;
    return (
      this.request(`pattern: ${expressions.pattern(template, place)}`) +
      weighing +
      region.assign(variable, 'answer[0]')
    );
  }

  private match({ template, place, removes, idle, probe }: OperationOf<'match'>): Code {
    const { expressions } = this;
    const pattern = expressions.pattern(template, place);
    const patience = probe?.within
      ? expressions.checked(expectDuration, "'within'", probe.within)
      : String(probe ? undefined : Infinity);
    return `${this.request(`pattern: ${pattern}, removes: ${removes}, idle: ${idle}, patience: ${patience}, found: undefined`)}
      ${probe ? `if (answer === null) ${this.leave(1)}` : ''} ${this.bindFormals(template)}`;
  }

  private blocks({ blocks }: OperationOf<'choose'>): Code {
    const cases = blocks.map(
      ({ opening }, block) =>
        `case ${block}: ${opening?.kind === 'match' ? this.bindFormals(opening.template) : ''} ${this.leave(block)}`,
    );
    return `switch (answer[answer.length - 1]) { ${cases.join('\n')} }`;
  }

  private bindFormals(template: readonly TemplateField[]): Code {
    const bindings = template.map((field, position) =>
      field.kind === 'formal' && field.variable !== undefined
        ? this.region.assign(field.variable, `answer[${position}]`)
        : '',
    );
    return bindings.join('');
  }

  private loop({ variable, items, body }: OperationOf<'for'>): Code {
    const { region, index } = this;
    return `{ ${this.openCursor("'for'", items)} ${region.count(index)}
      if (from === items.length) { ${this.moveCursor('undefined', 'undefined')} ${this.leave(1)} }
      ${this.moveCursor('items', 'from + 1')} ${region.assign(variable, 'items.at(from)')} } ${this.pass(0)} ${region.goOn(index, body)}`;
  }

  private par({ place }: OperationOf<'par'>): Code {
    return `{ const place = ${place ? this.region.home(place) : 'self'}; ${this.start(0, HASHMAP, 'place')} }
      ${this.region.count(this.index, true)}`;
  }

  private evalValue({ value, procs, place }: OperationOf<'eval-value'>): Code {
    const { region, expressions } = this;
    const cases = procs.map(({ scope }, exit) => {
      const args = (this.scopes[scope] as Scope).parameters.map((_, position) => `job.args.at(${position})`);
      return `case ${exit}: ${this.start(exit, this.firstHashmap(scope, args), 'place')} break;`;
    });
    const names = region.source.constant(procs.map(({ name }) => name));
    return `{ const job = ${expressions.checked(expectProc, "'eval'", value)}, place = ${region.home(place)};
      switch (${region.source.call(positionAmong, names, 'job')}) { ${cases.join('\n')} } }`;
  }

  private parEach({ variable, body }: OperationOf<'par'>, items: Expression): Code {
    const { region, index } = this;
    const children = `new ${region.source.constant(Children)}(
      ${region.parSite(index, variable, body)}, identity, ${HASHMAP}, items, from, to, context.firstChildId(fuel))`;
    return `{ ${this.openCursor("'par'", items)} const to = Math.min(from + ${FANOUT}, items.length);
      ${this.moveCursor('undefined', 'undefined')} if (from < to) { context.start(${children}); ${this.pass(0)} } ${region.count(index, true)}
      if (to < items.length) { ${this.moveCursor('items', 'to')} ${region.goTo(index)} } }`;
  }

  /** Declares `items` and `from`. */
  private openCursor(user: string, items: Expression): Code {
    const [list, position] = (['items', 'position'] as const).map((slot) =>
      this.region.read(hiddenSlot(this.index, slot)),
    );
    return `const items = ${list} ?? ${this.expressions.checked(expectList, user, items)}, from = ${position} ?? 0;`;
  }

  private moveCursor(items: Code, position: Code): Code {
    const { region, index } = this;
    return (
      region.assign(hiddenSlot(index, 'items'), items) +
      region.assign(hiddenSlot(index, 'position'), position)
    );
  }

  private start(exit: number, hashmap: Code, self: Code): Code {
    const entry = this.targetOf(exit);
    return `${this.pass(exit)} context.start({
      identity: { id: context.firstChildId(fuel), origin: ${this.index}, self: ${self}, background: identity.background, record: undefined },
      at: ${typeof entry === 'number' ? entry : ENDED}, variables: ${hashmap}, stack: undefined });`;
  }

  /** Declares `callee`, the first hashmap of the proc. */
  private callee({ scope, args }: ProcCall): Code {
    const values = args.map((arg, position) => `const arg${position} = ${this.expressions.value(arg)};`);
    const names = args.map((_, position) => `arg${position}`);
    return `${values.join('')} const callee = ${this.firstHashmap(scope, names)};`;
  }

  private firstHashmap(scope: number, args: readonly Code[]): Code {
    const { source, layouts } = this.region;
    return newHashmap(
      source,
      layouts[scope] as HashmapLayout,
      (this.scopes[scope] as Scope).parameters,
      args,
    );
  }
}

function frameOf(call: number, variables: Hashmap, caller: Frame | undefined): Frame {
  const depth = caller === undefined ? 1 : caller.depth + 1;
  if (depth > LIMITS.callDepth) throw tooDeep();
  return { call, variables, getsNull: false, depth, caller };
}

function tooDeep(): LimitError {
  return new LimitError(
    `Calls are nested deeper than the limit of ${withCommas(LIMITS.callDepth)}. A call that is the last thing a proc does takes no stack.`,
  );
}

function gettingNull(frame: Frame | undefined): Frame | undefined {
  return !frame || frame.getsNull ? frame : { ...frame, getsNull: true };
}

function failedAssertion(reason?: Value): ProgramError {
  return new ProgramError(reason === undefined ? 'Assertion failed.' : `Assertion failed: ${toText(reason)}`);
}

function leftTest(): ProgramError {
  return new ProgramError("'nil' ends the test before its closing brace.");
}

/** The debugger's user can make a value of any proc, but only these have a stream. */
function positionAmong(names: readonly string[], { name }: ProcValue): number {
  if (names.includes(name)) return names.indexOf(name);
  throw new ProgramError(`'eval' cannot start ${name}, since the program makes no value of that proc.`);
}
