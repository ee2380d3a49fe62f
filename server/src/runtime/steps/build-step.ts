import type { Operation } from '../../model/operations.js';
import type { StepContext } from './context.js';
import { assertStep, forStep, parStep, setStep, testStep } from './control-steps.js';
import { callStep, evalStep, returnStep, tailCallStep } from './proc-steps.js';
import { matchStep, newlocStep, outStep, printStep, readAllStep, updateStep } from './space-steps.js';
import type { Step } from './step.js';

export function buildStep(operation: Operation, context: StepContext): Step {
  switch (operation.kind) {
    case 'start':
    case 'input':
    case 'tick':
    case 'end':
      return { advance: (process) => context.navigation.go(process, operation.next) };
    case 'out':
      return outStep(operation, context);
    case 'match':
      return matchStep(operation, context);
    case 'readall':
      return readAllStep(operation, context);
    case 'update':
      return updateStep(operation, context);
    case 'newloc':
      return newlocStep(operation, context);
    case 'print':
      return printStep(operation, context);
    case 'set':
      return setStep(operation, context);
    case 'assert':
      return assertStep(operation, context);
    case 'test':
      return testStep(operation, context);
    case 'for':
      return forStep(operation, context);
    case 'par':
      return parStep(operation, context);
    case 'eval':
      return evalStep(operation, context);
    case 'call':
      return callStep(operation, context);
    case 'tail-call':
      return tailCallStep(operation, context);
    case 'return':
      return returnStep(operation, context);
  }
}
