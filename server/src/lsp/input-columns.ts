import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AstUtils } from 'langium';
import type { Position } from 'vscode-languageserver-types';
import { sampleColumns, type Column } from '../io/input/columns.js';
import { FieldName } from '../io/input/names.js';
import * as ast from '../language/generated/ast.js';
import { WILDCARD } from '../language/nodes.js';
import { stringValue } from '../language/syntax/literals.js';
import { isTopicUrl, type ChosenInput, type InputParams } from '../model/protocol.js';
import { inlineCode } from './markdown.js';
import type { Source } from './source.js';

/** Asks the editor for an input's file. */
export type InputChooser = (params: InputParams) => Promise<ChosenInput | null>;

export interface Sample {
  /** Without its folder, for messages. */
  readonly file: string;
  readonly columns: readonly Column[];
}

/** A slow disk or a busy editor must not hold up a hover or a list. */
const PATIENCE_MS = 1500;

/** Undefined if no file is chosen. */
export function sampleOf(chosen: InputChooser, params: InputParams): Promise<Sample | undefined> {
  const sample = async (): Promise<Sample | undefined> => {
    const input = await chosen(params).catch(() => null);
    if (!input) return undefined;
    // Typing must not make the editor connect to a broker.
    if (isTopicUrl(input.file)) return { file: 'A topic', columns: [] };
    return { file: basename(input.file), columns: await sampleColumns(input.file, input, params.input) };
  };
  return Promise.race([sample(), sleep(PATIENCE_MS, undefined, { ref: false })]);
}

/** Those that a parameter's name or string finds, as it would in a run. There should be one. */
export function columnsFoundBy(written: string, columns: readonly Column[]): Column[] {
  if (written === WILDCARD) return [];
  const name = FieldName.of({ field: written.startsWith('"') ? stringValue(written) : written });
  return (name?.findIn(columns.map((column) => column.name)) ?? []).map((at) => columns[at] as Column);
}

/** For the hover of an input's parameter, or of a use of it. */
export async function columnNoteAt(
  source: Source,
  position: Position,
  chosen: InputChooser,
): Promise<string | undefined> {
  const node = source.nodeAt(position);
  const declaration = source.analysis.symbols.of(node)?.declaration ?? node;
  const parameter = AstUtils.getContainerOfType(declaration, ast.isParameter);
  const [trigger, written] = [parameter?.$container, (parameter?.field ?? parameter?.name)?.text];
  if (!ast.isInputTrigger(trigger) || written === undefined || written === WILDCARD) return undefined;
  const { uri } = source.document;
  const sample = await sampleOf(chosen, { textDocument: { uri }, input: trigger.source?.text ?? '' });
  if (!sample || sample.columns.length === 0) return undefined;

  const file = inlineCode(sample.file);
  const found = columnsFoundBy(written, sample.columns);
  const [column] = found;
  if (!column) return `The beginning of ${file} has no such column.`;
  const names = found.map(({ name }) => inlineCode(name)).join(' and ');
  if (found.length > 1) return `In ${file} it fits ${names} equally well, which is an error.`;
  return `Reads ${names} of ${file}${column.example ? `, such as ${inlineCode(column.example)}` : ''}.`;
}
