import { TextDocument } from 'vscode-languageserver-textdocument';
import { analyseText } from '../../server/src/language/analysis.js';
import { Source } from '../../server/src/lsp/source.js';

export function sourceOf(text) {
  return new Source(TextDocument.create('untitled:test', 'klaim', 1, text), analyseText(text));
}

/** The cursor is at the `▮`. */
export function atCursor(marked) {
  const source = sourceOf(marked.replace('▮', ''));
  return [source, source.document.positionAt(marked.indexOf('▮'))];
}

export function applied(source, edits) {
  return TextDocument.applyEdits(source.document, edits);
}

/** The text with each of the ranges in «». */
export function marked(source, ranges) {
  return applied(
    source,
    ranges.map((range) => ({ range, newText: `«${source.document.getText(range)}»` })),
  );
}
