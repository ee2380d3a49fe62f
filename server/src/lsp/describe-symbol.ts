import type { AstNode } from 'langium';
import type { Analysis } from '../language/analysis.js';
import * as ast from '../language/generated/ast.js';
import { isOutput, isTemplate, lineOf, serviceOf, startOf, verbOf } from '../language/nodes.js';
import { SourceFile } from '../language/source-file.js';
import { columnsText, headerText, sourceText } from '../language/source-text.js';
import {
  isSpoutInput,
  makesValue,
  type KlaimSymbol,
  type LocationSymbol,
  type VariableSymbol,
} from '../language/symbols.js';
import { tokenBefore } from '../language/syntax/tokens.js';
import { parameterLabels, type FunctionSignature } from '../model/functions.js';
import { listed } from '../model/prose.js';
import { fileText } from '../model/protocol.js';
import { BAD_RECORD } from './describe-stream.js';
import { codeBlock, inlineCode, paragraphs } from './markdown.js';

const MOST_LINES = 8;
const MOST_NAMES = 20;

export function functionText(name: string, signature: FunctionSignature): string {
  return `${name}(${parameterLabels(signature).join(', ')})`;
}

export function describeFunction(name: string, signature: FunctionSignature): string {
  return paragraphs(codeBlock(functionText(name, signature)), signature.summary);
}

export function describeSymbol(symbol: KlaimSymbol, analysis: Analysis): string {
  if (symbol.kind === 'variable') return describeVariable(symbol, analysis);
  const file = SourceFile.of(symbol.node);
  const declaration = paragraphs(
    codeBlock([...commentAbove(symbol.node, file), declarationText(symbol)].join('\n')),
    file !== analysis.files.root && `From ${inlineCode(file.name)}.`,
  );
  if (symbol.kind === 'location') return paragraphs(declaration, ...locationFacts(symbol, analysis));
  if (symbol.kind === 'param') {
    const option = inlineCode(`--set ${symbol.name}=…`);
    return paragraphs(
      declaration,
      `A constant, visible everywhere. ${option} ${symbol.node.value ? 'overrides it' : 'must give it, as text'}.`,
    );
  }
  const [values, calls] = [symbol.reads.filter(makesValue), symbol.reads.filter((name) => !makesValue(name))];
  const role = symbol.node.daemon
    ? 'A server. It is idle, which is no deadlock, while it waits at the first `in`, `read` or probe in its text, or at its first `sleep` if it has none.'
    : 'A named process. Its hashmap starts with its arguments alone.';
  return paragraphs(
    declaration,
    role,
    calls.length > 0 && `Called or evaluated on ${lines(calls, analysis)}.`,
    values.length > 0 && `Made a value on ${lines(values, analysis)}.`,
  );
}

export function describeUse(use: ast.Use, { files, symbols }: Analysis): string {
  const meaning =
    '`use` adds the procs, params, top-level locations and invariants of a file, and of those that it uses. Its main process, triggers, `on upgrade` and tests are left out.';
  const target = files.targetOf(use);
  const added = symbols.all.filter((symbol) => {
    const file = SourceFile.of(symbol.declaration);
    return symbol.kind !== 'variable' && file !== files.root && target && files.reachOf(target).has(file);
  });
  const shown = [
    ...added.slice(0, MOST_NAMES).map(declarationText),
    ...(added.length > MOST_NAMES ? ['// …'] : []),
  ];
  return paragraphs(shown.length > 0 && codeBlock(shown.join('\n')), meaning);
}

export function declarationText(symbol: KlaimSymbol): string {
  switch (symbol.kind) {
    case 'location': {
      const { kind, module } = symbol.node;
      return `newloc(${symbol.name}:${kind?.text ?? 'sql'}${module ? ` ${sourceText(module)}` : columnsText(symbol.node)})`;
    }
    case 'param':
      return `param ${symbol.name}${symbol.node.value ? ` = ${sourceText(symbol.node.value)}` : ''}`;
    case 'proc':
      return headerText(symbol.node);
    case 'variable':
      return symbol.name;
  }
}

function locationFacts({ name, node, reads }: LocationSymbol, analysis: Analysis): (string | false)[] {
  const nature = {
    plain: 'A plain tuple space. It starts empty.',
    'built-in': 'A location with the built-in service: for `<v>` it stores `<"v_0", "v_1", "v_2", "v_3">`.',
    module:
      'A location with a service module, which gets each tuple put here and returns the tuples to store.',
    output: `An output. It stores nothing: each \`out\` writes a row with these columns, to stdout or to the file of ${inlineCode(`--output ${name}=…`)}.`,
  }[serviceOf(node) ?? (isOutput(node) ? 'output' : 'plain')];
  const accesses = reads.map(({ $container }) =>
    ast.isPlace($container) ? $container.$container : undefined,
  );
  const puts = accesses.filter((access) => ast.isOut(access) || ast.isUpdate(access));
  const takes = accesses.filter(isTemplate);
  const uses = [
    puts.length > 0 && `Put to on ${lines(puts, analysis)}.`,
    takes.length > 0 && `Taken or read on ${lines(takes, analysis)}.`,
  ];
  return [nature, uses.filter(Boolean).join(' ')];
}

function describeVariable(symbol: VariableSymbol, analysis: Analysis): string {
  const { name, body, declaration, writes } = symbol;
  const owner = ast.isProgram(body) ? 'the main process' : inlineCode(headerText(body));
  const origin = isSpoutInput(symbol)
    ? `It is the spout's input: ${inlineCode(`--set ${name}=…`)} gives it as text, and the editor asks for it.`
    : `${bindingText(declaration.$container)} on line ${lineOf(declaration)}.`;
  const again = writes.length > 1 && `Bound again on ${lines(writes.slice(1), analysis)}.`;
  return paragraphs(
    codeBlock(name),
    `A variable in the hashmap of ${owner}.`,
    [origin, again].filter(Boolean).join(' '),
    ast.isErrorTrigger(declaration.$container) && BAD_RECORD,
  );
}

function bindingText(binder: AstNode): string {
  if (ast.isFormal(binder)) return `Bound by \`${verbOf(binder.$container)}\``;
  if (ast.isParameter(binder)) {
    if (ast.isProc(binder.$container)) return 'An argument, declared';
    return `The input record's field ${inlineCode(sourceText(binder.field ?? binder.name))}, bound`;
  }
  if (ast.isClause(binder)) {
    if (binder.word === 'as') return 'The whole input record, named';
    return `The record's ${binder.word === 'at' ? 'number, from 1' : 'time, in milliseconds'}, named`;
  }
  if (ast.isTickTrigger(binder)) return "The tick's time, in milliseconds, named";
  if (ast.isErrorTrigger(binder)) return 'The bad record, named';
  if (ast.isNewloc(binder)) return 'A fresh location, made';
  if (ast.isChooseElement(binder)) return 'Bound to any one element of the list';
  return ast.isAssignment(binder) ? 'Assigned' : 'Bound to each element of the list';
}

/** File by file, its own first. */
function lines(nodes: readonly AstNode[], analysis: Analysis): string {
  const byFile = new Map<SourceFile, Set<number>>([[analysis.files.root, new Set()]]);
  for (const node of nodes) {
    const file = SourceFile.of(node);
    byFile.set(file, (byFile.get(file) ?? new Set<number>()).add(lineOf(node)));
  }
  const parts = [...byFile].flatMap(([file, found]) => {
    const numbers = [...found].sort((a, b) => a - b).map(String);
    const shown = numbers.length > MOST_LINES ? [...numbers.slice(0, MOST_LINES), 'more'] : numbers;
    return found.size === 0
      ? []
      : `${found.size === 1 ? 'line' : 'lines'} ${listed(shown)}${ofFile(file, analysis)}`;
  });
  return parts.slice(0, MOST_LINES).join(', and on ');
}

/** What follows the number of a line that is not in the hovered file. */
export function ofFile(file: SourceFile, { files }: Analysis): string {
  const { file: name } = file.namedFrom(files.root);
  return name === undefined ? '' : ` of ${inlineCode(fileText(name))}`;
}

/** The `//` lines straight above a declaration, unless they open the file and so speak of the whole program. */
function commentAbove(node: AstNode, { syntax: { comments, tokens } }: SourceFile): string[] {
  const lineOfTokenBefore = tokens[tokenBefore(tokens, startOf(node))]?.endLine ?? 0;
  const found: string[] = [];
  for (
    let index = tokenBefore(comments, startOf(node)), line = lineOf(node) - 1;
    line > lineOfTokenBefore;
    index--, line--
  ) {
    const comment = comments[index];
    if (comment?.startLine !== line || !comment.image.startsWith('//')) break;
    if (line === 1 && !ast.isProc(node)) return [];
    found.push(comment.image);
  }
  return found.reverse();
}
