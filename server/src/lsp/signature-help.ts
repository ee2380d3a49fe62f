import type { Position, SignatureHelp } from 'vscode-languageserver-types';
import { parameterNames } from '../language/checks/calls.js';
import { isOutput } from '../language/nodes.js';
import { sourceText } from '../language/source-text.js';
import {
  beginsDeclaration,
  endOfItem,
  isClosing,
  isOpening,
  tokenBefore,
} from '../language/syntax/tokens.js';
import { FUNCTIONS } from '../model/functions.js';
import { openBrackets } from './open-brackets.js';
import type { Source } from './source.js';

interface Form {
  readonly parameters: readonly string[];
  readonly after?: string;
  readonly summary?: string;
}

const TEMPLATE = 'A field is a value to match, `!x` or `!x:type` to bind, or `_`.';

const OPERATIONS = new Map<string, Form>([
  ['out', { parameters: ['value, …'], after: '@location', summary: 'Adds a tuple.' }],
  [
    'in',
    {
      parameters: ['field, …'],
      after: '@location',
      summary: `Waits for a matching tuple and removes it. ${TEMPLATE}`,
    },
  ],
  [
    'read',
    {
      parameters: ['field, …'],
      after: '@location',
      summary: `Waits for a matching tuple and leaves it. ${TEMPLATE}`,
    },
  ],
  [
    'inp',
    {
      parameters: ['field, …'],
      after: '@location within time',
      summary: `An \`in\` that gives up. ${TEMPLATE}`,
    },
  ],
  [
    'readp',
    {
      parameters: ['field, …'],
      after: '@location within time',
      summary: `A \`read\` that gives up. ${TEMPLATE}`,
    },
  ],
  [
    'readall',
    {
      parameters: ['field, …'],
      after: '@location',
      summary: 'All matching tuples, oldest first. A field is a value or `_`.',
    },
  ],
  [
    'update',
    {
      parameters: ['key, …, !x from first to next, …'],
      after: '@location',
      summary: 'Replaces the tuple with this key, in one step.',
    },
  ],
  [
    'eval',
    {
      parameters: ['Proc(…) or a proc value'],
      after: '@location',
      summary: 'Starts a proc with that location as its `self`.',
    },
  ],
  ['sleep', { parameters: ['time'], summary: 'Waits that many milliseconds, as in `sleep(2s)`.' }],
  ['print', { parameters: ['value, …'], summary: 'Writes one line, the values separated by a space.' }],
  ['assert', { parameters: ['condition', 'why'], summary: 'Fails the run unless the condition is true.' }],
]);

/** Works on the tokens, since the call being typed rarely parses. */
export function signatureAt(source: Source, position: Position): SignatureHelp | undefined {
  const { tokens, document } = source;
  const offset = document.offsetAt(position);
  const last = tokenBefore(tokens, offset);
  for (const open of openBrackets(source, last, offset).reverse()) {
    const name = tokens[open - 1]?.image ?? '';
    const form = tokens[open]?.image === '(' ? formAt(source, open) : undefined;
    if (!form) continue;

    let [depth, commas] = [0, 0];
    for (const token of tokens.slice(open + 1, last + 1)) {
      depth += Number(isOpening(token)) - Number(isClosing(token));
      if (depth === 0 && token.image === ',') commas++;
    }
    const isDeclared = tokens[open - 2]?.image === 'proc' && beginsDeclaration(tokens, open - 2);
    return isDeclared ? undefined : helpFor(name, form, commas);
  }
  return undefined;
}

const COLUMNS: Form = {
  parameters: ['column, …'],
  summary: 'A location that writes a row for each `out`. A column is a name, or any text in quotes.',
};

function formAt({ tokens, analysis: { symbols } }: Source, open: number): Form | undefined {
  const text = (at: number): string => tokens[at]?.image ?? '';
  const name = text(open - 1);
  if (text(open - 2) === 'on' || (text(open - 2) === 'input' && text(open - 3) === 'on')) return undefined;
  if (name === 'output' && text(open - 5) === 'newloc') return COLUMNS;

  const close = name === 'out' ? endOfItem(tokens, open + 1, false) : tokens.length;
  const place = text(close + 1) === '@' ? symbols.globals.get(text(close + 2)) : undefined;
  if (place?.kind === 'location' && isOutput(place.node)) {
    const parameters = place.node.columns?.names.map(sourceText) ?? [];
    return { parameters, after: `@${place.name}`, summary: 'Writes a row.' };
  }
  const proc = symbols.procs.get(name);
  if (!proc && !FUNCTIONS.has(name)) return OPERATIONS.get(name);
  return {
    parameters: parameterNames(name, proc) ?? [],
    summary: proc ? undefined : FUNCTIONS.get(name)?.summary,
  };
}

function helpFor(name: string, { parameters, after = '', summary }: Form, commas: number): SignatureHelp {
  let offset = name.length + 1;
  const spans = parameters.map(({ length }): { label: [number, number] } => ({
    label: [offset, (offset += length + 2) - 2],
  }));
  const documentation = summary === undefined ? undefined : { kind: 'markdown' as const, value: summary };
  return {
    signatures: [{ label: `${name}(${parameters.join(', ')})${after}`, documentation, parameters: spans }],
    activeSignature: 0,
    activeParameter: parameters[0]?.endsWith(', …') ? 0 : commas,
  };
}
