import type { Analysis } from '../language/analysis.js';
import * as ast from '../language/generated/ast.js';
import { isOutput, testNamed } from '../language/nodes.js';
import { isError } from '../language/problem.js';
import { sourceText } from '../language/source-text.js';
import { spoutInputsOf } from '../language/symbols.js';
import type { Needs } from '../model/protocol.js';
import { ownProblems } from './diagnostics.js';
import { uriOf } from './source.js';

export function needsOf(analysis: Analysis, testName?: string): Needs {
  const { program, symbols, files } = analysis;
  const [error, test] = [ownProblems(analysis).find(isError), testNamed(program, testName)];
  const params = symbols.all.filter((symbol) => symbol.kind === 'param' && !symbol.node.value);
  const settings = [...params, ...spoutInputsOf(test ?? program, symbols)];
  const triggers = test ? [] : program.elements.filter(ast.isInputTrigger);
  const defaults = symbols.all.flatMap((symbol) =>
    symbol.kind === 'param' && symbol.node.value
      ? { name: symbol.name, text: sourceText(symbol.node.value) }
      : [],
  );
  const outputs = symbols.all.filter((symbol) => symbol.kind === 'location' && isOutput(symbol.node));
  return {
    firstError: error && { line: error.range.start.line + 1, message: error.message },
    settings: settings.map(({ name }) => name),
    defaults: defaults.length > 0 ? defaults : undefined,
    inputs: [...new Set(triggers.map(({ source }) => source?.text ?? ''))],
    outputs: outputs.length > 0 && !test ? outputs.map(({ name }) => name) : undefined,
    uses: files.all.length > 1 ? files.all.slice(0, -1).map(uriOf) : undefined,
  };
}
