import { listed } from '../../model/prose.js';
import { isTemplate, keywordRange, serviceOf, verbOf, type Template } from '../nodes.js';
import type { Problem } from '../problem.js';
import type { ResolvedProgram } from '../resolved-program.js';
import { sourceText } from '../source-text.js';
import { openingWait } from './input-first.js';

export function* templatesShouldBeMatchable(resolved: ResolvedProgram): Iterable<Problem> {
  const { accesses, flow, symbols } = resolved;
  const alreadyReported = openingWait(resolved);
  // An operation at an undeclared location may be meant for any other.
  const isUndeclared = (base: Template['place']): boolean =>
    base?.base?.$type === 'Reference' && !symbols.of(base.base);
  if (accesses.some(({ place }) => isUndeclared(place))) return;

  for (const node of accesses) {
    if (!isTemplate(node) || node === alreadyReported) continue;
    const [feeder] = flow.feedersOf(node);
    if (feeder) continue;
    const message = `No tuple can ever match this template: ${reason(node, resolved)}.`;
    yield { code: 'never-matched', range: keywordRange(node, verbOf(node)), message, node };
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
