import { InlayHintKind, type InlayHint, type Range } from 'vscode-languageserver-types';
import { Layout } from '../compiler/layout.js';
import * as ast from '../language/generated/ast.js';
import { allNodes, columnsOf, rangeOf, testsOf } from '../language/nodes.js';
import { shortened } from '../model/prose.js';
import { overlaps, type Source } from './source.js';

const LONGEST_HINT = 200;
const LONGEST_COLUMN = 24;

/** In a row for an output, the column of each field that does not read a variable of that name. */
export function columnHints(source: Source, shown: Range): InlayHint[] {
  const { accesses, symbols } = source.analysis;
  return accesses.filter(ast.isOut).flatMap((out) => {
    const output = symbols.outputAt(out.place);
    const columns =
      output && source.holds(out) && overlaps(rangeOf(out), shown) ? columnsOf(output.node) : [];
    if (columns.length < 2) return [];
    return out.fields.flatMap((field, position) => {
      const column = columns[position];
      if (
        column === undefined ||
        allNodes(field).some((node) => ast.isReference(node) && node.text === column)
      )
        return [];
      const label = `${shortened(column, LONGEST_COLUMN).replace(/\s/g, ' ')}:`;
      return { position: rangeOf(field).start, label, kind: InlayHintKind.Parameter, paddingRight: true };
    });
  });
}

/** At the end of each line, the index and kind of its components. */
export function componentHints(source: Source, shown: Range): InlayHint[] {
  const [{ analysis, document }, { start, end }] = [source, shown];
  const ofTests = testsOf(analysis.program)
    .filter((test) => overlaps(rangeOf(test), shown))
    .flatMap((test) => Layout.of(analysis, test).components.filter(({ body }) => body === test));
  const own = Layout.of(analysis).components.filter(({ body }) => source.holds(body));
  const byLine = new Map<number, string[]>();
  for (const { index, kind, range } of [...own, ...ofTests]) {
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
