import type { IToken } from 'chevrotain';
import { DefaultLexer, type LexerResult } from 'langium';

/** Keeps comments out of the syntax tree, where Langium takes quadratic time to place them. */
export class KlaimLexer extends DefaultLexer {
  private latestText = '';
  private latestResult: LexerResult | undefined;
  latest: { tokens: IToken[]; comments: IToken[] } = { tokens: [], comments: [] };

  override tokenize(text: string): LexerResult {
    // The parser asks twice: to measure the nesting, and to parse.
    if (this.latestResult && text === this.latestText) return this.latestResult;
    const result = super.tokenize(text);
    this.latest = { tokens: result.tokens, comments: result.hidden };
    this.latestText = text;
    return (this.latestResult = { ...result, hidden: [] });
  }
}
