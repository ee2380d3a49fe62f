import { CompletionItemKind, type CompletionItem } from 'vscode-languageserver-types';
import * as ast from '../../language/generated/ast.js';
import { startOf } from '../../language/nodes.js';
import { tokenBefore, tokenEnd } from '../../language/syntax/tokens.js';
import { BAD_RECORD_KEYS } from '../describe-stream.js';
import type { Source } from '../source.js';

/** After `e[` or in `e["…"]`, where `e` is the record of `on error`. Undefined anywhere else. */
export function errorKeysAt(source: Source, offset: number): CompletionItem[] | undefined {
  const { tokens, analysis } = source;
  const last = tokenBefore(tokens, offset);
  const token = tokens[last];
  const isInString = token?.image.startsWith('"') === true && offset <= tokenEnd(token);
  const bracket = isInString ? last - 1 : last;
  const trigger = analysis.program.elements.findLast((element) => startOf(element) < offset);
  if (tokens[bracket]?.image !== '[' || !ast.isErrorTrigger(trigger)) return undefined;
  if (tokens[bracket - 1]?.image !== trigger.name?.text) return undefined;

  // A string that is not closed takes in the rest of its line, which has to stay.
  const written = isInString ? (/^"\w*"?/.exec(token.image)?.[0] ?? '') : '';
  const start = isInString ? token.startOffset : offset;
  if (offset > start + written.length) return undefined;
  return [...BAD_RECORD_KEYS].map(([key, meaning], rank) => ({
    label: `"${key}"`,
    kind: CompletionItemKind.Property,
    documentation: { kind: 'markdown', value: meaning },
    sortText: String(rank),
    textEdit: { range: source.range(start, start + written.length), newText: `"${key}"` },
  }));
}
