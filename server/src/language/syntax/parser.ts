import {
  isRecognitionException,
  type DSLMethodOpts,
  type IRecognitionException,
  type IToken,
} from 'chevrotain';
import {
  createParser,
  LangiumParser,
  type AstNode,
  type LangiumCoreServices,
  type ParseResult,
} from 'langium';
import { inMegabytes, LIMITS } from '../../model/limits.js';
import type { Problem } from '../problem.js';
import type { Failure } from './failure.js';
import type { KlaimLexer } from './lexer.js';
import { resumePoint } from './recovery.js';
import { nestingProblem, syntaxProblems } from './syntax-problems.js';
import { DECLARATION_WORDS } from './tokens.js';

export interface ParsedText<Root = AstNode> extends ParseResult<Root> {
  readonly tokens: readonly IToken[];
  readonly comments: readonly IToken[];
  /** What kept the text from being read in full. */
  readonly problems: readonly Problem[];
}

/** The parts of Chevrotain's parser that recovery needs and Langium's wrapper does not expose. */
interface TokenCursor {
  currIdx: number;
  getCurrRuleFullName(): string;
}

/** Past this many, the text is probably not a program at all. */
const MAX_FAILURES = 100;

/**
 * Langium's parser with recovery by statement. Chevrotain's own recovery drops the rest of the file
 * at a token that no statement starts with, and is slow on long files.
 */
export class KlaimParser extends LangiumParser {
  private failures: Failure[] = [];

  static create(services: LangiumCoreServices): KlaimParser {
    const parser = createParser(
      services.Grammar,
      new KlaimParser(services),
      services.parser.Lexer.definition,
    );
    parser.finalize();
    return parser;
  }

  override parse<Root extends AstNode = AstNode>(text: string): ParsedText<Root> {
    const refusal = this.refusalOf(text);
    this.failures = [];
    const result = super.parse<Root>(refusal ? '' : text);
    const { tokens, comments } = this.lexed;
    const problems = refusal ? [refusal] : syntaxProblems(tokens, comments, this.failures);
    return { ...result, parserErrors: [], tokens, comments, problems };
  }

  override many(index: number, loop: DSLMethodOpts<unknown>): void {
    const rule = this.isRecording() ? '' : ruleName(this.cursor.getCurrRuleFullName());
    if (rule === 'Program' || rule === 'Block') this.parseStatements(loop, rule === 'Block');
    else super.many(index, loop);
  }

  private get cursor(): TokenCursor {
    return this.wrapper as unknown as TokenCursor;
  }

  private get lexed(): KlaimLexer['latest'] {
    return (this.lexer as KlaimLexer).latest;
  }

  private refusalOf(text: string): Problem | undefined {
    if (Buffer.byteLength(text) <= LIMITS.programBytes)
      return nestingProblem(this.lexer.tokenize(text).tokens);
    const start = { line: 0, character: 0 };
    const message = `This program is larger than the limit of ${inMegabytes(LIMITS.programBytes)}.`;
    return { code: 'syntax', range: { start, end: start }, message };
  }

  private parseStatements(statement: DSLMethodOpts<unknown>, isInBlock: boolean): void {
    const { tokens } = this.lexed;
    for (let start = this.cursor.currIdx + 1; start < tokens.length; start = this.cursor.currIdx + 1) {
      const word = tokens[start]?.image ?? '';
      if (isInBlock && (word === '}' || DECLARATION_WORDS.has(word))) return;
      try {
        statement.DEF();
      } catch (error) {
        if (!(error instanceof Error) || !isRecognitionException(error)) throw error;
        this.recover(error as IRecognitionException, start);
      }
    }
  }

  private recover({ message, context }: IRecognitionException, start: number): void {
    const { tokens } = this.lexed;
    const at = Math.min(this.cursor.currIdx + 1, tokens.length);
    this.failures.push({ at, rule: ruleName(context.ruleStack.at(-1) ?? ''), expected: message });
    const resumeAt = this.failures.length < MAX_FAILURES ? resumePoint(tokens, start, at) : tokens.length;
    this.cursor.currIdx = resumeAt - 1;
  }
}

/** Langium ends each rule's name with a zero-width space. */
function ruleName(internalName: string): string {
  return internalName.slice(0, -1);
}
