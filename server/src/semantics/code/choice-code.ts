import { ProgramError } from '../../model/errors.js';
import type { ChoiceBlock } from '../../model/operations.js';
import type { List, Value } from '../../model/values.js';
import { NO_TEMPLATES } from '../../store/store.js';
import { expectDuration, expectList } from '../values/expect.js';
import type { RegionWriter } from './region.js';
import type { Code } from './source.js';

/** Evaluates the openings in the order of the text, and asks for a block. A lone `sleep` is a choice of one. */
export function choiceCode(
  blocks: readonly Pick<ChoiceBlock, 'opening'>[],
  idle: boolean,
  region: RegionWriter,
): Code {
  const { expressions, source } = region;
  const openings = blocks.map(({ opening }, block) => {
    if (!opening) return '';
    if (opening.kind === 'match') {
      const pattern = expressions.pattern(opening.template, opening.place);
      return `block = ${block}; templates.push({ pattern: ${pattern}, removes: ${opening.removes}, block: ${block} });`;
    }
    return `block = ${block}; t = ${expressions.checked(expectDuration, "'sleep'", opening.duration)};
      if (t < patience) { patience = t; sleepers = [${block}]; } else if (t === patience) sleepers.push(${block});`;
  });
  const free = source.constant(blocks.flatMap(({ opening }, block) => (opening ? [] : block)));
  return `{ const templates = ${blocks.some(({ opening }) => opening?.kind === 'match') ? '[]' : source.constant(NO_TEMPLATES)}; let patience = Infinity, sleepers = [], block;
    try { ${openings.join('\n')} } catch (error) { throw ${source.call(inBlock, 'error', 'block')}; }
    ${region.ask('choose', `templates, free: ${free}, sleepers, patience, idle: ${idle}, found: undefined`)} }`;
}

function inBlock(error: unknown, block: number): unknown {
  return error instanceof ProgramError ? Object.assign(error, { block }) : error;
}

export function expectElements(user: string, value: Value): List {
  const list = expectList(user, value);
  if (list.length === 0) throw new ProgramError(`${user} needs an element to take, but the list is empty.`);
  return list;
}
