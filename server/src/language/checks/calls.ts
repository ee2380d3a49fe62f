import { FUNCTIONS, parameterLabels } from '../../model/functions.js';
import { didYouMean, nearName } from '../../model/near-name.js';
import { counted } from '../../model/prose.js';
import * as ast from '../generated/ast.js';
import { serviceOf, wholeExpression } from '../nodes.js';
import { problemAt, problemAtKeyword, type Problem } from '../problem.js';
import { MAX_SUGGESTIONS, outOfSight } from '../resolve-names.js';
import type { ResolvedProgram } from '../resolved-program.js';
import { SLEEP, type ProcSymbol, type SymbolTable } from '../symbols.js';
import { adviceOnCall } from '../syntax/foreign-words.js';
import { RESERVED_WORDS } from '../syntax/tokens.js';

export function* callsMustFit({ nodes, symbols }: ResolvedProgram): Iterable<Problem> {
  let found = 0;
  for (const node of nodes) {
    const problem =
      ast.isCall(node) && node.callee && callMistake(node, node.callee, symbols, found < MAX_SUGGESTIONS);
    if (!problem) continue;
    found++;
    yield problem;
  }
}

/** The names that a call in this position could have. */
function callableAt(call: ast.Call): { procs: boolean; functions: boolean; statements: boolean } {
  if (!ast.isOperand(call.$container))
    return { procs: true, functions: false, statements: !ast.isProcValue(call.$container) };
  const holder = wholeExpression(call)?.$container;
  // A function that is known to give something else is of no use to an `eval`.
  if (ast.isEval(holder))
    return { procs: true, functions: !FUNCTIONS.get(call.callee?.text ?? '')?.result, statements: false };
  return { procs: ast.isAssignment(holder) || ast.isReturn(holder), functions: true, statements: false };
}

/** Those that a call may leave out end in `?`. */
export function parameterNames(name: string, proc: ProcSymbol | undefined): readonly string[] | undefined {
  if (proc) return proc.node.parameters.map((parameter) => parameter.name?.text ?? '_');
  const signature = FUNCTIONS.get(name);
  return name === SLEEP ? ['time'] : signature && parameterLabels(signature);
}

function requiredOf(parameters: readonly string[]): number {
  return parameters.filter((name) => !name.endsWith('?')).length;
}

function takes(parameters: readonly string[] | undefined, count: number): boolean {
  return parameters !== undefined && count >= requiredOf(parameters) && count <= parameters.length;
}

function callMistake(
  call: ast.Call,
  callee: ast.Name,
  symbols: SymbolTable,
  suggests: boolean,
): Problem | undefined {
  const name = callee.text;
  const allowed = callableAt(call);
  const proc = symbols.procOf(call);
  const parameters = parameterNames(name, proc);
  const mistake = (message: string, near?: string): Problem => problemAt(callee, 'bad-call', message, near);

  if (!parameters) {
    if (RESERVED_WORDS.has(name.toLowerCase()))
      return mistake(`Write '${name.toLowerCase()}' in lower case.`);
    const unseen = outOfSight(symbols.procs.get(name));
    if (unseen) return mistake(`There is no proc '${name}'.${unseen}`);
    const fits = (candidate: string): boolean =>
      takes(parameterNames(candidate, symbols.procAt(call, candidate)), call.args.length);
    const candidates = suggests
      ? [
          ...(allowed.procs ? symbols.procs.keys() : []),
          ...(allowed.functions ? FUNCTIONS.keys() : []),
          ...(allowed.statements ? [SLEEP] : []),
        ]
      : [];
    const near = nearName(name, candidates.filter(fits));
    const advice = near === undefined ? adviceOnCall(name) : undefined;
    if (advice) return mistake(advice, name === 'println' && allowed.statements ? 'print' : undefined);
    const kinds = [allowed.procs && 'proc', allowed.functions && 'function'].filter(Boolean).join(' or ');
    return mistake(`There is no ${kinds} '${name}'.${didYouMean(near)}`, near);
  }
  if (proc) {
    if (!allowed.procs) return mistake(procInExpression(name));
  } else if (name === SLEEP) {
    if (!allowed.statements) return mistake(adviceOnCall(SLEEP) as string);
  } else if (!allowed.functions) {
    const advice = allowed.statements ? ` Use its value: result = ${name}(…).` : '';
    return mistake(`'${name}' is a function, not a proc.${advice}`);
  }
  const miscount = argumentCountMistake(name, parameters, call);
  return miscount === undefined ? undefined : mistake(miscount);
}

export function argumentCountMistake(
  name: string,
  parameters: readonly string[],
  { args }: ast.Call,
): string | undefined {
  if (takes(parameters, args.length)) return undefined;
  const from = requiredOf(parameters) < parameters.length ? `${requiredOf(parameters)} to ` : '';
  return `${name}(${parameters.join(', ')}) takes ${from}${counted(parameters.length, 'argument')}, not ${args.length}.`;
}

function procInExpression(name: string): string {
  return FUNCTIONS.has(name)
    ? `The proc '${name}' hides the function of that name, and cannot be called inside an expression. Rename the proc.`
    : `A proc cannot be called inside an expression. Call it first: result = ${name}(…), or pass it on as a value: proc ${name}(…).`;
}

export function* serviceTakesOneField({ accesses, symbols }: ResolvedProgram): Iterable<Problem> {
  for (const node of accesses) {
    const location = symbols.locationAt(node.place);
    if (!ast.isOut(node) || !location || serviceOf(location.node) !== 'built-in' || node.fields.length === 1)
      continue;
    const message = `The built-in service at '${location.name}' takes one field, not ${node.fields.length}. Send one value, which may be a list.`;
    yield problemAtKeyword(node, 'out', 'service-arity', message);
  }
}
