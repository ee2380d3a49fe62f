import type { Match, OperationOf } from '../model/operations.js';
import { MAIN_PROCESS_ID, type Process } from '../model/process.js';
import { counted } from '../model/prose.js';
import { lineText } from '../model/protocol.js';
import type { Scope } from '../model/topology.js';
import { preview, previewTuple } from '../model/value-text.js';
import { equal, typeOf, type Tuple, type Value } from '../model/values.js';
import { waitsForItsKey } from '../semantics/per-keys.js';
import { outermostFrame, type Program } from '../semantics/program.js';
import { isoText } from '../semantics/values/times.js';
import { ANYTHING, BY_TYPE, type Pattern } from '../store/pattern.js';
import type { Store, Template, Waiter } from '../store/store.js';

const SHORT = 30;
const TUPLES_SHOWN = 3;
const VARIABLES_SHOWN = 12;
/** Looking for the nearest tuples stops after this many, so that a huge space cannot hold up a report. */
const TUPLES_COMPARED = 10_000;

/** `main`, `Philosopher(2)`, `par word = "a"`, `input #3 ("ada", 12)`. */
export function processName(program: Program, process: Process): string {
  if (process.identity.id === MAIN_PROCESS_ID) return (program.topology.scopes[0] as Scope).name;
  const outermost = outermostFrame(process);
  const { operation, span, scope } = program.component(process.identity.origin);
  const variables = program.variablesOf(outermost);
  // A `par` whose block is a call is better known by that proc.
  if (
    operation.kind === 'par' &&
    process.stack &&
    operation.body === outermost.at &&
    namesItsProcess(program, outermost.at)
  )
    return calledProcName(program, process);
  if (scope !== program.component(outermost.at).scope) return frameName(program, outermost);
  if (operation.kind === 'input') return recordName(operation, program.recordNumberOf(process), variables);
  if (operation.kind === 'error' && process.identity.record) return `on error #${process.identity.record}`;
  if (operation.kind === 'par') {
    const element = variables.get(operation.variable ?? '');
    return element === undefined
      ? `${operation.place ? `eval at ${process.identity.self.name}` : 'par'} on ${lineText(span)}`
      : `par ${operation.variable} = ${preview(element, SHORT)}`;
  }
  return frameName(program, outermost);
}

/** A call without arguments that only opens a block, as `Lock()` does, would give all such processes one wrong name. */
function namesItsProcess(program: Program, index: number): boolean {
  const { call, next } = program.component(index).operation as OperationOf<'call'>;
  return call.args.length > 0 || next === 'stop';
}

function recordName(
  { source = 'input', parameters }: OperationOf<'input'>,
  number: number | undefined,
  variables: ReadonlyMap<string, Value>,
): string {
  const values = parameters
    .map(({ name = '', type }) => {
      const value = variables.get(name);
      return type === 'time' && typeof value === 'number' ? isoText(value) : value;
    })
    .filter((value) => value !== undefined);
  const heading = number === undefined ? source : `${source} #${number}`;
  return values.length === 0
    ? heading
    : `${heading} (${previewTuple(values, parameters.some(({ type }) => type === 'time') ? 2 * SHORT : SHORT).slice(1, -1)})`;
}

/** The outermost proc that a process is in. */
function calledProcName(program: Program, process: Process): string {
  let callee: Pick<Process, 'at' | 'variables'> = process;
  for (let frame = process.stack; frame?.caller; frame = frame.caller)
    callee = { at: frame.call, variables: frame.variables };
  return frameName(program, callee);
}

export function frameName(program: Program, frame: Pick<Process, 'at' | 'variables'>): string {
  return scopeName(
    program.topology.scopes[program.component(frame.at).scope] as Scope,
    program.variablesOf(frame),
  );
}

/** A proc with the present values of its arguments, or a trigger's heading. */
function scopeName({ kind, name, parameters }: Scope, variables: ReadonlyMap<string, Value>): string {
  if (kind !== 'proc') return name;
  return `${name}(${parameters.map((parameter) => (parameter === null ? '_' : preview(variables.get(parameter) ?? null, SHORT))).join(', ')})`;
}

/** `in("fork", 3, !x)@table`: the templates with their expressions evaluated. */
export function waitingText(
  program: Program,
  { process, templates }: Pick<Waiter, 'process' | 'templates'>,
): string {
  const { operation, text } = program.component(process.at);
  if (waitsForItsKey({ templates })) return 'the record before it with the same key';
  if (operation.kind === 'match')
    return matchText(operation, templates[0] as Template, operation.probe ? 'p' : '');
  if (operation.kind !== 'choose') return text;
  const waits = operation.blocks.flatMap(({ opening }, block) => {
    if (opening?.kind !== 'match') return opening ? 'its sleep' : [];
    return matchText(opening, templates.find((template) => template.block === block) as Template);
  });
  return [...new Set(waits)].join(' or ');
}

function matchText({ template, removes }: Match, { pattern }: Template, suffix = ''): string {
  return templateText(`${removes ? 'in' : 'read'}${suffix}`, template, pattern);
}

export function templateText(keyword: string, template: Match['template'], pattern: Pattern): string {
  const demands = demandsOf(pattern);
  const fields = template.map((field, position) => {
    if (field.kind !== 'formal') return preview(demands[position] ?? null, SHORT);
    return field.variable === undefined && !field.type
      ? '_'
      : `!${field.variable ?? '_'}${field.type ? `:${field.type}` : ''}`;
  });
  return `${keyword}(${fields.join(', ')})@${pattern.location.name}`;
}

/** What the space of a waiter holds, with the tuples that come nearest to its template. */
export function holdingsText(tuples: readonly Tuple[], pattern: Pattern): string {
  const { name } = pattern.location;
  if (tuples.length === 0) return `${name} is empty`;
  const nearest = tuples
    .slice(0, TUPLES_COMPARED)
    .map((tuple) => ({ tuple, misses: missesOf(tuple, pattern) }))
    .sort((a, b) => a.misses - b.misses)
    .slice(0, TUPLES_SHOWN)
    .map(({ tuple }) => previewTuple(tuple, 2 * SHORT));
  const amount = tuples.length > TUPLES_SHOWN ? `${counted(tuples.length, 'tuple')}; the nearest are ` : '';
  return `${name} holds ${amount}${nearest.join(', ')}`;
}

export function fieldsAt(store: Store, { location }: Pattern): Tuple[] {
  return store.tuplesAt(location.name).map(({ fields }) => fields);
}

/** Between these, a time on the data's clock is taken for a date: from 1973 on, and as far as dates go. */
const [FIRST_DATE, LAST_DATE] = [1e11, 2.5e14];

export function looksLikeDate(time: number): boolean {
  return Math.abs(time) >= FIRST_DATE && Math.abs(time) < LAST_DATE;
}

export function clockText(time: number): string {
  return looksLikeDate(time) ? isoText(time) : String(time);
}

/** `x = 1, y = "a"`. */
export function variablesText(variables: ReadonlyMap<string, Value>): string {
  const shown = [...variables]
    .slice(0, VARIABLES_SHOWN)
    .map(([name, value]) => `${name} = ${preview(value, 2 * SHORT)}`);
  return [...shown, ...(variables.size > VARIABLES_SHOWN ? ['…'] : [])].join(', ');
}

/** By position; undefined where anything will do. */
function demandsOf({ shape, wanted }: Pattern): (Value | undefined)[] {
  let next = 0;
  return [...shape].map((mark) => (mark === ANYTHING ? undefined : wanted[next++]));
}

function missesOf(tuple: Tuple, pattern: Pattern): number {
  const wrongFields = demandsOf(pattern).filter((demand, position) => {
    const field = tuple[position];
    return (
      demand !== undefined &&
      field !== undefined &&
      !equal(demand, pattern.shape[position] === BY_TYPE ? typeOf(field) : field)
    );
  });
  return wrongFields.length + Math.abs(tuple.length - pattern.shape.length);
}
