import type { AstNode } from 'langium';
import { compile } from '../../compiler/compile.js';
import { Layout } from '../../compiler/layout.js';
import type { Analysis } from '../../language/analysis.js';
import * as ast from '../../language/generated/ast.js';
import { isTopLevelNewloc, rangeOf, statementsOf, testNamed } from '../../language/nodes.js';
import { isError } from '../../language/problem.js';
import { SourceFile } from '../../language/source-file.js';
import type { DrawingAnswer, DrawnPart } from '../../model/protocol.js';
import { graphOf, type Graph } from '../../picture/graph.js';
import { componentPart, groupPart, locationPart } from '../../picture/ids.js';
import { refusalToDraw } from '../../picture/limit.js';
import { EDITOR_STYLE } from '../../picture/style.js';
import { ownProblems } from '../diagnostics.js';
import { uriOf } from '../source.js';

export async function drawingOf(
  analysis: Analysis,
  draw: (graph: Graph) => Promise<string>,
  testName?: string,
): Promise<DrawingAnswer> {
  const error = ownProblems(analysis).find(isError);
  if (error) return { kind: 'errors', line: error.range.start.line + 1 };
  const test = testNamed(analysis.program, testName);
  const layout = Layout.of(analysis, test);
  const parts = partsOf(analysis, layout);
  const reason = refusalToDraw(parts.components.length, parts.locations.length);
  if (reason) return { kind: 'refused', reason };
  const svg = await draw(graphOf(compile(analysis, { test })));
  return {
    kind: 'drawn',
    drawing: {
      svg,
      style: EDITOR_STYLE,
      parts: [...withOpenings(parts.components, analysis, layout), ...parts.locations, ...parts.groups],
    },
  };
}

/** Within a body they are in the order of the text, since the cursor selects the last part that starts before it. */
function withOpenings(parts: readonly DrawnPart[], analysis: Analysis, layout: Layout): DrawnPart[] {
  const scopes = new Map(layout.bodies.map((body, scope) => [body, scope]));
  const placed = layout.components.flatMap(({ index, node, body }) => {
    const part = parts[index] as DrawnPart;
    const openings = ast.isChoose(node)
      ? node.blocks.flatMap((block) => analysis.symbols.openingOf(block) ?? [])
      : [];
    return [
      part,
      ...openings.map((opening): DrawnPart => ({
        id: part.id,
        kind: 'opening',
        uri: part.uri,
        range: rangeOf(opening),
      })),
    ].map((each) => ({ part: each, scope: scopes.get(body) ?? 0, ...each.range.start }));
  });
  return placed
    .sort((a, b) => a.scope - b.scope || a.line - b.line || a.character - b.character)
    .map(({ part }) => part);
}

function partsOf(
  { elements, files }: Analysis,
  layout: Layout,
): Record<'components' | 'locations' | 'groups', DrawnPart[]> {
  const uris = new Map(files.all.slice(0, -1).map((file) => [file, uriOf(file)]));
  const uriAt = (node: AstNode): string | undefined => uris.get(SourceFile.of(node));
  return {
    components: layout.components.map(({ index, label, range, body }) => ({
      id: componentPart(index),
      kind: 'component',
      label,
      uri: uriAt(body),
      range,
    })),
    locations: elements.filter(isTopLevelNewloc).map((newloc) => ({
      id: locationPart(newloc.name?.text ?? ''),
      kind: 'location',
      uri: uriAt(newloc),
      range: rangeOf(newloc),
    })),
    groups: layout.bodies.flatMap((body, scope) => {
      const head = ast.isProgram(body) ? statementsOf(body)[0] : ast.isProc(body) ? body.name : body;
      if (!head || ast.isAside(body)) return [];
      const { start, end } = rangeOf(head);
      return [
        {
          id: groupPart(scope),
          kind: 'group',
          uri: uriAt(body),
          range: { start, end: ast.isProc(body) ? end : start },
        },
      ];
    }),
  };
}
