import { counted, shortened } from '../../model/prose.js';
import * as ast from '../generated/ast.js';
import { columnsOf, isOutput, isTopLevelNewloc, verbOf } from '../nodes.js';
import { problemAt, problemAtKeyword, type Problem } from '../problem.js';
import type { ResolvedProgram } from '../resolved-program.js';
import { columnsText, sourceText } from '../source-text.js';

/** Names the output of a row, where several share stdout. */
const OUTPUT_KEY = '$output';

export function* outputsMustOnlyGetRows({ nodes, symbols }: ResolvedProgram): Iterable<Problem> {
  for (const node of nodes) {
    if (ast.isNewloc(node)) yield* declarationMistakes(node);
    const output = ast.isPlace(node) ? symbols.outputAt(node) : undefined;
    if (!output) continue;
    const user = node.$container as ast.Access | ast.Eval | ast.Par;
    const verb = ast.isAccess(user) ? verbOf(user) : 'eval';
    const width = columnsOf(output.node).length;
    const mistake = (message: string): Problem => problemAtKeyword(user, verb, 'bad-output', message);
    if (!ast.isOut(user)) {
      const lack = verb === 'eval' ? 'runs no process' : 'stores nothing';
      yield mistake(
        `'${output.name}' is an output: it writes a row for each 'out', and ${lack}. Use a plain location for '${verb}'.`,
      );
    } else if (width > 0 && user.fields.length !== width) {
      yield mistake(
        `The output '${output.name}' has ${counted(width, 'column')} ${shortened(columnsText(output.node), 80)}, but this row has ${counted(user.fields.length, 'field')}.`,
      );
    }
  }
}

function* declarationMistakes(newloc: ast.Newloc): Iterable<Problem> {
  const { name, kind, columns } = newloc;
  if (!kind) return;
  const usage = `newloc(${sourceText(name)}:output(a, b))`;
  if (!isOutput(newloc)) {
    if (columns && ['sql', 'service'].includes(kind.text))
      yield problemAt(columns, 'bad-output', `Only an output has columns: ${usage}.`);
    return;
  }
  const names = columnsOf(newloc);
  if (!isTopLevelNewloc(newloc)) {
    const message = 'Inside braces, newloc makes a fresh plain location. Declare an output at the top level.';
    yield problemAt(kind, 'bad-output', message);
  } else if (names.length === 0) {
    yield problemAt(kind, 'bad-output', `An output needs its columns: ${usage}. --output chooses the file.`);
  }
  const seen = new Set<string | undefined>();
  for (const [position, column] of columns?.names.entries() ?? []) {
    if (names[position] === OUTPUT_KEY)
      yield problemAt(
        column,
        'bad-output',
        `"${OUTPUT_KEY}" tells the outputs apart on stdout. Choose another name.`,
      );
    else if (seen.size === seen.add(names[position]).size)
      yield problemAt(
        column,
        'bad-output',
        `There is already a column ${shortened(sourceText(column), 40)}. Choose another name.`,
      );
  }
}
