import type { IToken } from 'chevrotain';
import type { AstNode } from 'langium';
import type { TextEdit } from 'vscode-languageserver-types';
import { endOf, lineOf, rangeOf, startOf } from '../../language/nodes.js';
import { tokenBefore, tokenEnd } from '../../language/syntax/tokens.js';
import type { Source } from '../source.js';

export interface Fix {
  readonly title: string;
  readonly edits: TextEdit[];
  readonly isPreferred?: boolean;
}

export function replace(node: AstNode, newText: string): TextEdit {
  return { range: rangeOf(node), newText };
}

/** Edits that add and remove whole statements, leaving each comment with the code that it speaks of. */
export class StatementEditor {
  private readonly text: string;
  private readonly comments: readonly IToken[];

  constructor(private readonly source: Source) {
    this.text = source.document.getText();
    this.comments = source.analysis.syntax.comments;
  }

  /** On lines of their own above the node and its comment, unless other code precedes it on its line. */
  insertBefore(node: AstNode, statements: readonly string[]): TextEdit {
    const start = startOf(node);
    const indent = this.indentBefore(start);
    if (indent === undefined) return this.insert(start, `${this.inOneLine(statements)} `);
    const top = this.topOfCommentAbove(node) ?? start;
    return this.insert(
      top,
      statements.map((statement) => statement + this.source.lineEnding + indent).join(''),
    );
  }

  /** On the lines below the node, or beside it if other code follows on its line. */
  insertAfter(node: AstNode, statements: readonly string[]): TextEdit {
    const lineEnd = this.endOfLineAfter(node);
    if (lineEnd === undefined) return this.insert(endOf(node), ` ${this.inOneLine(statements)}`);
    const indent = this.indentBefore(startOf(node)) ?? '';
    return this.insert(
      lineEnd,
      statements.map((statement) => this.source.lineEnding + indent + statement).join(''),
    );
  }

  /** Takes the node's separator with it, and its lines if nothing else is on them. Comments stay. */
  remove(node: AstNode): TextEdit {
    return this.removeSpan(startOf(node), this.endWithSeparator(node));
  }

  /** Like `remove`, but a comment at the end of the node's own line goes along. Returns the text taken too. */
  cut(node: AstNode): [TextEdit, string] {
    const start = startOf(node);
    const lineEnd = this.indentBefore(start) === undefined ? undefined : this.endOfLineAfter(node);
    return [
      this.removeSpan(start, lineEnd ?? this.endWithSeparator(node)),
      this.text.slice(start, lineEnd ?? endOf(node)).trimEnd(),
    ];
  }

  private insert(offset: number, newText: string): TextEdit {
    return { range: this.source.range(offset), newText };
  }

  /** A statement that carries a line comment must still end its line. */
  private inOneLine(statements: readonly string[]): string {
    return statements
      .map((statement) => (statement.includes('//') ? statement + this.source.lineEnding : statement))
      .join(' ');
  }

  private removeSpan(start: number, end: number): TextEdit {
    const indent = this.indentBefore(start);
    const [blanks = '', lineBreak] = this.matchAt(/[ \t]*(\r\n?|\n|$)?/y, end);
    const isWholeLine = indent !== undefined && lineBreak !== undefined;
    const from = isWholeLine ? start - indent.length : start;
    return {
      range: this.source.range(from, end + blanks.length - (isWholeLine ? 0 : (lineBreak?.length ?? 0))),
      newText: '',
    };
  }

  private matchAt(pattern: RegExp, offset: number): (string | undefined)[] {
    pattern.lastIndex = offset;
    return pattern.exec(this.text) ?? [];
  }

  /** Undefined if anything but blanks precedes the offset on its line. */
  private indentBefore(offset: number): string | undefined {
    const before = this.text
      .slice(offset - this.source.document.positionAt(offset).character, offset)
      .replace(/^\uFEFF/, '');
    return before.trim() === '' ? before : undefined;
  }

  private endWithSeparator(node: AstNode): number {
    return endOf(node) + (this.matchAt(/[ \t]*[.;]/y, endOf(node))[0]?.length ?? 0);
  }

  /** Undefined if more than a separator and comments follow the node on its line. */
  private endOfLineAfter(node: AstNode): number | undefined {
    const end = this.endWithSeparator(node);
    const lineEnd = end + (this.matchAt(/[^\r\n]*/y, end)[0]?.length ?? 0);
    const { tokens } = this.source;
    const comment = this.comments[tokenBefore(this.comments, lineEnd)];
    const isBusy =
      tokenBefore(tokens, lineEnd) > tokenBefore(tokens, end) || (comment && tokenEnd(comment) > lineEnd);
    return isBusy ? undefined : lineEnd;
  }

  /** A comment that opens the file speaks of the whole program, and so does not count. */
  private topOfCommentAbove(node: AstNode): number | undefined {
    let top: IToken | undefined;
    for (let index = tokenBefore(this.comments, startOf(node)); ; index--) {
      const comment = this.comments[index];
      const isAdjacent = comment?.endLine === (top?.startLine ?? lineOf(node)) - 1;
      if (!isAdjacent || this.indentBefore(comment.startOffset) === undefined) break;
      top = comment;
    }
    return top?.startLine === 1 ? undefined : top?.startOffset;
  }
}
