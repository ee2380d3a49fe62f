import type { AstNode, CompositeCstNode, LangiumParser } from 'langium';

/**
 * The private parts of Langium's and Chevrotain's parsers that ours needs.
 * Both are pinned to exact versions, and test/language/syntax.test.ts relies on each of these.
 */
export interface ParserInternals {
  readonly wrapper: {
    /** The index of the last token consumed. */
    currIdx: number;
    getCurrRuleFullName(): string;
  };
  /** The syntax nodes under construction, outermost first. */
  readonly stack: AstNode[];
  readonly nodeBuilder: {
    readonly nodeStack: CompositeCstNode[];
    addHiddenNodes: () => void;
  };
}

export function internalsOf(parser: LangiumParser): ParserInternals {
  return parser as unknown as ParserInternals;
}

/** Langium ends each rule's name with a zero-width space. */
export function ruleName(internalName = ''): string {
  return internalName.slice(0, -1);
}
