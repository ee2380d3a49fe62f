import { AstUtils } from 'langium';
import { walkBindings } from '../../language/binding-flow.js';
import * as ast from '../../language/generated/ast.js';
import { endOf, isDeclaredBody, startOf, WILDCARD, type Body } from '../../language/nodes.js';
import type { LocationSymbol, ParamSymbol, SymbolTable } from '../../language/symbols.js';
import { isName } from '../../language/syntax/tokens.js';
import type { Source } from '../source.js';
import type { CompletionContext } from './context.js';

/** The names that can be used at the cursor. */
export interface NamesInReach {
  readonly body: Body;
  readonly variables: readonly string[];
  readonly globals: readonly (LocationSymbol | ParamSymbol)[];
}

export function namesInReach(source: Source, context: CompletionContext): NamesInReach {
  const { program, symbols } = source.analysis;
  const [offset] = context.word;
  const element = program.elements.findLast((candidate) => startOf(candidate) < offset);
  const isOpen = (node: Body): boolean =>
    offset < endOf(node) || context.bracket >= 0 || context.header !== undefined;
  const body = isDeclaredBody(element) && isOpen(element) ? element : program;
  const isInParam = ast.isParam(element) && context.expects !== 'statement';

  const globals = [...symbols.globals.values()].filter(({ kind, declaration }) => {
    if (!source.holds(declaration)) return true;
    return isInParam
      ? startOf(declaration) < startOf(element)
      : kind === 'param' || body !== program || startOf(declaration) < offset;
  });
  const bound = isInParam
    ? []
    : context.header
      ? seenByClause(source, context.header, body)
      : [...boundAt(body, statementStart(source, context), symbols), ...formalsOfUpdate(source, context)];
  return {
    body,
    globals: context.header ? globals.filter(({ kind }) => kind === 'param') : globals,
    variables: [...new Set(bound)].filter((name) => name !== WILDCARD),
  };
}

/** The names of `at` and `as` come from the tokens, since the parser gives up before a later clause. */
function seenByClause(
  { tokens }: Source,
  header: NonNullable<CompletionContext['header']>,
  body: Body,
): string[] {
  if (header.clause === 'late' || !ast.isInputTrigger(body)) return [];
  const naming = header.clauses.filter((at) => ['at', 'as'].includes(tokens[at]?.image ?? ''));
  return [
    ...body.parameters.map(({ name }) => name?.text ?? ''),
    ...naming.map((at) => tokens[at + 1]?.image ?? ''),
  ].filter(isName);
}

/** A half-typed statement has not bound anything yet, so what counts is the point before it. */
function statementStart(source: Source, { expects, previous, word }: CompletionContext): number {
  if (expects === 'statement') return word[0];
  const statement = AstUtils.getContainerOfType(
    source.ownerOf(source.tokens[previous]),
    (node): node is ast.Statement => ast.isBlock(node.$container) || ast.isProgram(node.$container),
  );
  return statement ? startOf(statement) : word[0];
}

function boundAt(body: Body, offset: number, symbols: SymbolTable): string[] {
  let nearest = -1;
  walkBindings(body, { reach: (from) => (nearest = from <= offset ? Math.max(nearest, from) : nearest) });
  let bound: string[] | undefined;
  walkBindings(body, {
    reach: (from, point) => {
      if (from === nearest) bound ??= [...point.bound.keys()];
    },
    // A spout's inputs are bound by being read.
    read: (reference) => symbols.of(reference)?.declaration === reference,
  });
  return bound ?? [];
}

function formalsOfUpdate({ tokens }: Source, { previous }: CompletionContext): string[] {
  const names: string[] = [];
  for (let at = previous; at >= 0 && tokens[at]?.image !== '@' && tokens[at]?.image !== '{'; at--) {
    if (tokens[at]?.image === 'update') return names;
    if (tokens[at - 1]?.image === '!') names.push(tokens[at]?.image ?? '');
  }
  return [];
}
