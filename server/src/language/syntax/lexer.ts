import type { IToken } from 'chevrotain';
import { DefaultLexer, type LexerResult } from 'langium';

/** Keeps comments out of the syntax tree, where Langium takes quadratic time to place them. */
export class KlaimLexer extends DefaultLexer {
  latest: { tokens: IToken[]; comments: IToken[] } = { tokens: [], comments: [] };

  override tokenize(text: string): LexerResult {
    const result = super.tokenize(text);
    this.latest = { tokens: result.tokens, comments: result.hidden };
    return { ...result, hidden: [] };
  }
}
