import type { TokenType } from 'chevrotain';
import { DefaultTokenBuilder, type Grammar, type GrammarAST, type TokenBuilderOptions } from 'langium';
import { isName, STRAY } from './tokens.js';

export class KlaimTokenBuilder extends DefaultTokenBuilder {
  /** Stray characters become tokens, so that every syntax error takes the one path through the parser. */
  override buildTokens(grammar: Grammar, options?: TokenBuilderOptions): TokenType[] {
    const stray = { name: STRAY, PATTERN: this.regexPatternFunction(/&&|\|\||./su), LINE_BREAKS: false };
    return [...(super.buildTokens(grammar, options) as TokenType[]), stray];
  }

  protected override buildKeywordToken(
    keyword: GrammarAST.Keyword,
    terminals: TokenType[],
    caseInsensitive: boolean,
  ): TokenType {
    const token = super.buildKeywordToken(keyword, terminals, caseInsensitive);
    if (!/^[a-z]+$/.test(keyword.value)) return token;
    const name = terminals.filter((terminal) => terminal.name === 'ID');
    // Langium cannot see through a Unicode pattern, and would split `inéz` after `in`.
    return { ...token, LONGER_ALT: name, CATEGORIES: isName(keyword.value) ? name : [] };
  }
}
