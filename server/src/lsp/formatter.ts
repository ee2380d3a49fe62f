import type { IToken } from 'chevrotain';
import { CstUtils, type AstNode } from 'langium';
import * as ast from '../language/generated/ast.js';
import { rangeOf, startOf } from '../language/nodes.js';
import type { ParsedText } from '../language/syntax/parser.js';
import { isClosing, isOpening, tokenEnd } from '../language/syntax/tokens.js';

/** A token or comment. A token knows the node that it is directly part of. */
interface Piece {
  readonly token: IToken;
  readonly owner?: AstNode;
}

/**
 * Evens out indentation, spaces and blank lines. Only white space changes, and the author's line breaks stay,
 * except around the braces of a block. Undefined if the text has syntax errors.
 */
export function formatProgram(syntax: ParsedText, text: string, indent = '  '): string | undefined {
  if (syntax.problems.length > 0) return undefined;
  const lineEnding = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const pieces = piecesOf(syntax);
  const output: string[] = text.startsWith('\uFEFF') ? ['\uFEFF'] : [];
  /** For each open bracket, the indentation of the line that it belongs to. */
  const open: number[] = [];
  let [level, statementLevel] = [0, 0];

  for (const [index, piece] of pieces.entries()) {
    const previous = pieces[index - 1];
    const breaks = previous ? lineBreaksBetween(previous, piece) : 0;
    if (breaks > 0) {
      const inside = (open.at(-1) ?? -1) + 1;
      level = isClosing(piece.token) ? inside - 1 : inside + Number(continuesStatement(piece, pieces, index));
      output.push(lineEnding.repeat(breaks), indent.repeat(level));
    } else if (previous) {
      output.push(spaceBetween(previous, piece));
    }
    output.push(piece.owner ? piece.token.image : piece.token.image.trimEnd());

    if (startsStatement(piece)) statementLevel = level;
    if (isOpening(piece.token)) open.push(isBrace(piece, '{') ? statementLevel : level);
    else if (isClosing(piece.token)) {
      const opened = open.pop() ?? 0;
      if (isBrace(piece, '}')) statementLevel = opened;
    }
  }
  return output.join('') + (pieces.length > 0 ? lineEnding : '');
}

function piecesOf({ value, tokens, comments }: ParsedText): Piece[] {
  const leaves = value.$cstNode && tokens.length > 0 ? CstUtils.flattenCst(value.$cstNode).toArray() : [];
  const pieces: Piece[] = [
    ...tokens.map((token, index) => ({ token, owner: leaves[index]?.astNode })),
    ...comments.map((token) => ({ token })),
  ];
  return pieces.sort((a, b) => a.token.startOffset - b.token.startOffset);
}

function isBrace({ token, owner }: Piece, brace: '{' | '}'): boolean {
  return token.image === brace && ast.isBlock(owner);
}

function isSeparator({ token, owner }: Piece): boolean {
  return owner !== undefined && (token.image === '.' || token.image === ';');
}

function startsStatement({ token, owner }: Piece): boolean {
  for (let node = owner; node?.$container && startOf(node) === token.startOffset; node = node.$container) {
    if (ast.isBlock(node.$container) || ast.isProgram(node.$container)) return true;
  }
  return false;
}

/** Whether a line that begins with this piece carries on a statement outside any bracket. */
function continuesStatement(piece: Piece, pieces: readonly Piece[], index: number): boolean {
  if (
    !piece.owner ||
    startsStatement(piece) ||
    isSeparator(piece) ||
    isBrace(piece, '{') ||
    piece.token.image === 'else'
  )
    return false;
  let before = index - 1;
  while (before > 0 && !pieces[before]?.owner) before--;
  return !isOpening(pieces[before]?.token) && pieces[before]?.token.image !== ',';
}

function lineBreaksBetween(previous: Piece, next: Piece): number {
  const typed = Math.min(2, (next.token.startLine ?? 0) - (previous.token.endLine ?? 0));
  if (
    previous.owner &&
    ((isBrace(next, '{') && !startsStatement(next)) ||
      (next.token.image === 'else' && next.owner) ||
      (previous.token.image === 'else' && next.owner))
  )
    return 0;
  const block = isBrace(next, '}') ? next.owner : isBrace(previous, '{') ? previous.owner : undefined;
  if (!block) return typed;
  // A comment may stay on the line of the opening brace.
  if (!next.owner) return Math.min(1, typed);
  const { start, end } = rangeOf(block);
  return Number(start.line !== end.line);
}

function spaceBetween(previous: Piece, next: Piece): string {
  const [left, right] = [previous.token.image, next.token.image];
  const typed = next.token.startOffset - tokenEnd(previous.token);
  // Comments at the ends of lines are often lined up.
  if (!next.owner) return ' '.repeat(Math.max(1, right.startsWith('//') ? typed : 1));
  if (isSeparator(next) || right === ',' || right === '@' || right === ')' || right === ']') return '';
  if (!previous.owner) return ' ';
  if (left === '.') return typed > 0 || isBrace(next, '}') ? ' ' : '';
  if (left === '{' || right === '}') return isBrace(previous, '{') || isBrace(next, '}') ? ' ' : '';
  if (left === '(' || left === '[' || left === '@' || left === '!') return '';
  if (left === '-' && ast.isOperand(previous.owner)) return '';
  if (left === ':') return ast.isExpression(previous.owner) || ast.isRecordEntry(previous.owner) ? ' ' : '';
  if (right === ':') return ast.isExpression(next.owner) ? ' ' : '';
  if (right === '(' || right === '[')
    return ast.isGroup(next.owner) || ast.isListLiteral(next.owner) ? ' ' : '';
  return ' ';
}
