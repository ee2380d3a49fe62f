import { ProgramError } from '../../model/errors.js';
import type { Expression } from '../../model/expressions.js';
import type { OperationOf } from '../../model/operations.js';
import type { Hashmap, Process } from '../../model/process.js';
import { toText } from '../../model/value-text.js';
import type { List } from '../../model/values.js';
import { evaluator, type Evaluator } from '../evaluate.js';
import { hiddenSlot, type Reader, type Writer } from '../hashmap.js';
import { expectBoolean, expectList } from '../values/expect.js';
import type { StepContext } from './context.js';
import { FANOUT, type Step } from './step.js';

export function setStep({ variable, value, next }: OperationOf<'set'>, context: StepContext): Step {
  const [evaluate, write] = [evaluator(value, context), context.layout.writer(variable)];
  return {
    advance: (process) =>
      context.navigation.go(
        process,
        next,
        write(process.variables, evaluate(process.variables, process.identity.self)),
      ),
  };
}

export function testStep({ condition, next, otherwise }: OperationOf<'test'>, context: StepContext): Step {
  const evaluate = evaluator(condition, context);
  return {
    advance: (process) => {
      const holds = expectBoolean('A condition', evaluate(process.variables, process.identity.self));
      return context.navigation.go(process, holds ? next : otherwise);
    },
  };
}

export function assertStep({ condition, reason, next }: OperationOf<'assert'>, context: StepContext): Step {
  const [evaluate, explain] = [evaluator(condition, context), reason && evaluator(reason, context)];
  return {
    advance: (process) => {
      const { variables, identity } = process;
      if (expectBoolean("'assert'", evaluate(variables, identity.self)))
        return context.navigation.go(process, next);
      throw new ProgramError(
        explain ? `Assertion failed: ${toText(explain(variables, identity.self))}` : 'Assertion failed.',
      );
    },
  };
}

export function forStep({ variable, items, body, next }: OperationOf<'for'>, context: StepContext): Step {
  const cursor = new ListCursor("'for'", items, context);
  const write = context.layout.writer(variable);
  return {
    advance: (process) => {
      const [list, position] = cursor.read(process);
      if (position === list.length)
        return context.navigation.go(process, next, cursor.clear(process.variables));
      return context.navigation.go(
        process,
        body,
        write(cursor.save(process.variables, list, position + 1), list.at(position)),
      );
    },
  };
}

export function parStep({ variable, items, body, next }: OperationOf<'par'>, context: StepContext): Step {
  const { navigation, index } = context;
  const spawn = ({ identity: { self, background } }: Process, id: number, variables: Hashmap): Process =>
    navigation.enter({ id, origin: index, self, background }, body, variables, undefined);
  if (!items) {
    return {
      advance: (process, _, stepId) => [
        spawn(process, stepId * FANOUT, process.variables),
        navigation.go(process, next),
      ],
    };
  }

  const cursor = new ListCursor("'par'", items, context);
  const write = context.layout.writer(variable);
  return {
    advance: (process, _, stepId) => {
      const [list, from] = cursor.read(process);
      const to = Math.min(from + FANOUT, list.length);
      const variables = cursor.clear(process.variables);
      const processes: Process[] = [];
      for (let position = from; position < to; position++) {
        processes.push(
          spawn(process, stepId * FANOUT + position - from, write(variables, list.at(position))),
        );
      }
      processes.push(
        to === list.length
          ? navigation.go(process, next, variables)
          : navigation.go(process, index, cursor.save(variables, list, to)),
      );
      return processes;
    },
  };
}

/** A `for` or `par` that is under way keeps its list and its position in two hidden slots of the hashmap. */
class ListCursor {
  private readonly evaluate: Evaluator;
  private readonly readItems: Reader;
  private readonly readPosition: Reader;
  private readonly writeItems: Writer;
  private readonly writePosition: Writer;

  constructor(
    private readonly user: string,
    items: Expression,
    context: StepContext,
  ) {
    const { layout, index } = context;
    this.evaluate = evaluator(items, context);
    this.readItems = layout.reader(hiddenSlot(index, 'items'));
    this.writeItems = layout.writer(hiddenSlot(index, 'items'));
    this.readPosition = layout.reader(hiddenSlot(index, 'position'));
    this.writePosition = layout.writer(hiddenSlot(index, 'position'));
  }

  read({ variables, identity }: Process): [items: List, position: number] {
    const items = this.readItems(variables) as List | undefined;
    return items
      ? [items, this.readPosition(variables) as number]
      : [expectList(this.user, this.evaluate(variables, identity.self)), 0];
  }

  save(variables: Hashmap, items: List, position: number): Hashmap {
    return this.writePosition(
      this.readItems(variables) ? variables : this.writeItems(variables, items),
      position,
    );
  }

  clear(variables: Hashmap): Hashmap {
    return this.readItems(variables)
      ? this.writePosition(this.writeItems(variables, undefined), undefined)
      : variables;
  }
}
