import { listed } from '../../model/prose.js';
import * as ast from '../generated/ast.js';
import { bodyOf, isLibrary, isTemplate, serviceOf, verbOf, type Template } from '../nodes.js';
import { problemAtKeyword, type Problem } from '../problem.js';
import type { ResolvedProgram } from '../resolved-program.js';
import { sourceText } from '../source-text.js';
import { openingWaits } from './input-first.js';

export function* templatesShouldBeMatchable(resolved: ResolvedProgram): Iterable<Problem> {
  const { program, accesses, flow, symbols } = resolved;
  const alreadyReported = new Set<Template>(openingWaits(resolved));
  const isForOthers = isLibrary(program);
  // An operation at an undeclared location may be meant for any other.
  const isUndeclared = (base: Template['place']): boolean =>
    base?.base?.$type === 'Reference' && !symbols.of(base.base);
  if (accesses.some(({ place }) => isUndeclared(place))) return;

  for (const node of accesses) {
    if (!isTemplate(node) || alreadyReported.has(node) || flow.isAtOutput(node)) continue;
    // The files that use a library may put what it waits for.
    if (isForOthers && !ast.isTest(bodyOf(node))) continue;
    // It looks for what an earlier program has put.
    if (ast.isUpgrade(bodyOf(node))) continue;
    const [feeder] = flow.feedersOf(node);
    if (feeder) continue;
    const message = `No tuple can ever match this template: ${reason(node, resolved)}.`;
    yield problemAtKeyword(node, verbOf(node), 'never-matched', message);
  }
}

function reason({ place, fields }: Template, { flow, symbols }: ResolvedProgram): string {
  const where = `'${sourceText(place)}'`;
  const lengths = flow.lengthsAt(place);
  if (lengths.length === 0) return `nothing puts a tuple at ${where}`;
  if (lengths.includes(fields.length))
    return `every tuple put at ${where} differs from it in a value or a type`;
  const location = symbols.locationAt(place);
  const holder =
    location && serviceOf(location.node) ? `the built-in service at ${where} stores` : `${where} only gets`;
  return `${holder} tuples of length ${listed(lengths.map(String), 'or')}, not ${fields.length}`;
}
