import type { InlayHint, Range } from 'vscode-languageserver-types';
import { Layout } from '../compiler/layout.js';
import { shortened } from '../model/prose.js';
import type { Source } from './source.js';

const LONGEST_HINT = 200;

/** At the end of each line, the index and kind of its components. */
export function componentHints({ analysis, document }: Source, { start, end }: Range): InlayHint[] {
  const byLine = new Map<number, string[]>();
  for (const { index, kind, range } of Layout.of(analysis).components) {
    const { line } = range.start;
    if (line >= start.line && line <= end.line && !byLine.get(line)?.push(`${index} ${kind}`))
      byLine.set(line, [`${index} ${kind}`]);
  }
  return [...byLine].map(([line, names]) => ({
    position: document.positionAt(document.offsetAt({ line, character: Number.MAX_SAFE_INTEGER })),
    label: shortened(names.join(', '), LONGEST_HINT),
    paddingLeft: true,
  }));
}
