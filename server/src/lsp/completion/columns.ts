import type { IToken } from 'chevrotain';
import {
  CompletionItemKind,
  InsertTextFormat,
  type CompletionItem,
  type Position,
} from 'vscode-languageserver-types';
import type { Column } from '../../io/input/columns.js';
import { beginsElement, isName, startsLine, tokenBefore, tokenEnd } from '../../language/syntax/tokens.js';
import { CHOOSE_INPUT_COMMAND, type InputParams } from '../../model/protocol.js';
import { columnsFoundBy, sampleOf, type InputChooser } from '../input-columns.js';
import type { Source } from '../source.js';
import { completionContext, opensInputHeading } from './context.js';

/** Matches no word, so that its item leaves the list at the first key. */
const UNTYPED = '…';

/** The place of one parameter in `on input(…)`. */
interface Slot {
  readonly input: string;
  /** The offsets of what is typed so far. */
  readonly typed: readonly [start: number, end: number];
  readonly isQuoted: boolean;
  /** The token after that. */
  readonly next: string;
  /** The tokens of each other parameter. */
  readonly others: readonly (readonly string[])[];
}

/** Where a parameter of `on input` begins: the columns of the input's file. Undefined anywhere else. */
export async function columnsAt(
  source: Source,
  position: Position,
  chosen: InputChooser,
): Promise<CompletionItem[] | undefined> {
  const slot = slotAt(source, source.document.offsetAt(position));
  if (!slot) return undefined;
  const params: InputParams = { textDocument: { uri: source.document.uri }, input: slot.input };
  const sample = await sampleOf(chosen, params);
  const offers = parametersFor(sample?.columns ?? [], slot, source);
  const range = source.range(...slot.typed);
  const isBlank = slot.typed[0] === slot.typed[1];
  const comma = isBlank && (isName(slot.next) || slot.next.startsWith('"')) ? ', ' : '';
  const inserting = (text: string): Partial<CompletionItem> => ({
    textEdit: { range, newText: text + comma },
  });

  const items = offers.map(({ column: { name, example }, text, variable }): CompletionItem => ({
    label: text,
    kind: CompletionItemKind.Field,
    detail: (example ? `${name}: ${example}` : name).replace(/\s+/g, ' '),
    filterText: slot.isQuoted ? JSON.stringify(name) : variable,
    ...inserting(text),
  }));
  const all = offers.map(({ text }) => text).join(', ');
  if (isBlank && offers.length > 1)
    items.push({
      label: slot.others.length > 0 ? 'All other columns' : 'All columns',
      kind: CompletionItemKind.Struct,
      detail: all,
      filterText: UNTYPED,
      ...inserting(all),
    });
  if (isBlank)
    items.push({
      label: sample ? 'Choose another file…' : 'Choose a file…',
      kind: CompletionItemKind.File,
      detail: sample
        ? `${sample.file} ${sample.columns.length > 0 ? 'is chosen' : 'shows no columns'}`
        : 'to complete its columns',
      filterText: UNTYPED,
      // Enter accepts only an item that changes the text, which to VS Code a snippet always does.
      insertTextFormat: InsertTextFormat.Snippet,
      textEdit: { range, newText: '$0' },
      command: { command: CHOOSE_INPUT_COMMAND, title: 'Choose a file', arguments: [params] },
    });
  return items.map((item, rank) => ({ ...item, sortText: String(rank).padStart(6, '0') }));
}

function slotAt(source: Source, offset: number): Slot | undefined {
  const { tokens } = source;
  const last = tokens[tokenBefore(tokens, offset)];
  const isQuoted = last?.image.startsWith('"') === true && offset < tokenEnd(last);
  const { previous, bracket, word, isInText } = completionContext(
    source,
    isQuoted ? last.startOffset : offset,
  );
  const isAtItem = previous === bracket || tokens[previous]?.image === ',';
  if (isInText || !isAtItem || !opensInputHeading(tokens, bracket)) return undefined;

  // A string that is not closed takes in the rest of its line, which has to stay.
  const typed: Slot['typed'] = isQuoted
    ? [last.startOffset, last.image.endsWith('"') ? tokenEnd(last) : offset]
    : word;
  const own = typed[0] === typed[1] ? -1 : previous + 1;
  const items = itemsAfter(tokens, bracket);
  const text = (at: number): string => tokens[at]?.image ?? '';
  const next = Math.max(own, previous) + 1;
  return {
    input: text(bracket - 2) === 'on' ? '' : text(bracket - 1).normalize('NFC'),
    typed,
    isQuoted,
    next: items.flat().includes(next) ? text(next) : '',
    others: items.filter((item) => item.length > 0 && item[0] !== own).map((item) => item.map(text)),
  };
}

/** The indexes of each parameter's tokens. The bracket may not be closed yet. */
function itemsAfter(tokens: readonly IToken[], bracket: number): number[][] {
  const items: number[][] = [[]];
  for (let at = bracket + 1; at < tokens.length; at++) {
    const { image } = tokens[at] as IToken;
    if (image === ')' || image === '{' || (startsLine(tokens, at) && beginsElement(tokens, at))) break;
    if (image === ',') items.push([]);
    else items.at(-1)?.push(at);
  }
  return items;
}

/** A parameter for each column that none reads yet. */
function parametersFor(
  columns: readonly Column[],
  { others, isQuoted, next }: Slot,
  { analysis: { symbols } }: Source,
): { column: Column; variable: string; text: string }[] {
  const listed = new Set(others.flatMap(([first = '']) => columnsFoundBy(first, columns)));
  const taken = new Set([
    ...others.map((words) => words[words[1] === 'as' ? 2 : 0]),
    ...symbols.all.filter(({ kind }) => kind !== 'variable').map(({ name }) => name),
  ]);
  const finds = (written: string, column: Column): boolean => {
    const found = columnsFoundBy(written, columns);
    return found.length === 1 && found[0] === column;
  };
  return columns.flatMap((column) => {
    const quoted = JSON.stringify(column.name);
    // Nothing finds a heading that is there twice.
    if (listed.has(column) || !finds(quoted, column)) return [];
    const variable = freeName(variableFor(column.name), taken);
    taken.add(variable);
    if (next === 'as') return { column, variable, text: quoted };
    const name = !isQuoted && finds(variable, column) ? variable : `${quoted} as ${variable}`;
    return {
      column,
      variable,
      text: column.type === 'string' || next === ':' ? name : `${name}:${column.type}`,
    };
  });
}

function variableFor(heading: string): string {
  const text = heading.normalize('NFC');
  if (isName(text) && /^\p{Ll}/u.test(text)) return text;
  const words = text.toLowerCase().match(/[\p{L}\p{M}\p{Nd}]+/gu) ?? [];
  const name = (/^\p{L}/u.test(words[0] ?? '') ? words : ['column', ...words]).join('_');
  return isName(name) ? name : `${name}_`;
}

function freeName(wanted: string, taken: ReadonlySet<string | undefined>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}_${number}`;
  return name;
}
