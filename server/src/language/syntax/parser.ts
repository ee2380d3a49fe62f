import {
  isRecognitionException,
  NoViableAltException,
  type DSLMethodOpts,
  type IRecognitionException,
  type IToken,
} from 'chevrotain';
import {
  createParser,
  GrammarAST,
  LangiumParser,
  type AstNode,
  type CompositeCstNode,
  type LangiumCoreServices,
  type ParseResult,
} from 'langium';
import { inMegabytes, LIMITS } from '../../model/limits.js';
import type { Problem } from '../problem.js';
import type { Failure } from './failure.js';
import type { KlaimLexer } from './lexer.js';
import { internalsOf, ruleName } from './parser-internals.js';
import { resumePoint } from './recovery.js';
import { nestingProblem, syntaxProblems } from './syntax-problems.js';
import { beginsCondition, beginsDeclaration, beginsUnreservedForm, endOfItem } from './tokens.js';

export interface ParsedText<Root = AstNode> extends ParseResult<Root> {
  readonly tokens: readonly IToken[];
  readonly comments: readonly IToken[];
  /** What kept the text from being read in full. */
  readonly problems: readonly Problem[];
}

/** Past this many, the text is probably not a program at all. */
const MAX_FAILURES = 100;
/** Each rule costs some twenty stack frames, so parts nested deeper than this many rules are put off. */
const MAX_RULE_DEPTH = 100;
/** The rules whose expressions end at a comma or a closing bracket. */
const BRACKETED_RULES = new Set(['Group', 'ListLiteral', 'RecordEntry', 'Call', 'Operand']);
const HEADED_TYPES = new Set(['Branch', 'While', 'For', 'Par', 'InputTrigger']);

/**
 * Langium's parser, with three changes. It recovers by statement, since Chevrotain's own recovery drops the rest of
 * the file at a token that no statement starts with. It parses deep parts later, from a shallow stack. And it
 * refuses some terms by their surroundings, which two tokens of lookahead do not show.
 */
export class KlaimParser extends LangiumParser {
  private readonly internals = internalsOf(this);
  private failures: Failure[] = [];
  /** Each parses one part, and returns the tree node that it was added to. */
  private putOff: (() => CompositeCstNode)[] = [];

  static create(services: LangiumCoreServices): KlaimParser {
    const parser = createParser(
      services.Grammar,
      new KlaimParser(services),
      services.parser.Lexer.definition,
    );
    // Even with no comment to place, this searches the statements so far, for each statement.
    parser.internals.nodeBuilder.addHiddenNodes = () => undefined;
    parser.finalize();
    return parser;
  }

  override parse<Root extends AstNode = AstNode>(text: string): ParsedText<Root> {
    const refusal = this.refusalOf(text);
    this.failures = [];
    const result = super.parse<Root>(refusal ? '' : text);
    const { tokens, comments } = (this.lexer as KlaimLexer).latest;
    const problems = refusal
      ? [refusal]
      : syntaxProblems(
          tokens,
          comments,
          this.failures.sort((a, b) => a.at - b.at),
        );
    return { ...result, parserErrors: [], tokens, comments, problems };
  }

  override many(index: number, loop: DSLMethodOpts<unknown>): void {
    const rule = this.isRecording() ? '' : this.currentRule;
    if (rule !== 'Program' && rule !== 'Block') return super.many(index, loop);
    this.parseStatements(loop, rule === 'Block');
    if (rule === 'Block') return;
    const grown = new Set<CompositeCstNode>();
    for (const parsePart of this.putOff) grown.add(parsePart());
    for (const { content } of grown) content.sort((a, b) => a.offset - b.offset);
    this.putOff = [];
  }

  override subrule(...call: Parameters<LangiumParser['subrule']>): void {
    if (this.isMisplaced(call[3])) this.failForWantOfValue();
    const end = this.internals.stack.length > MAX_RULE_DEPTH ? this.endOfPart(call[3]) : undefined;
    if (end === undefined) super.subrule(...call);
    else this.parseLater(() => super.subrule(...call), end);
  }

  private get tokens(): readonly IToken[] {
    return (this.lexer as KlaimLexer).latest.tokens;
  }

  /** The index of the next token. */
  private get position(): number {
    return Math.min(this.internals.wrapper.currIdx + 1, this.tokens.length);
  }

  private set position(index: number) {
    this.internals.wrapper.currIdx = index - 1;
  }

  private get currentRule(): string {
    return ruleName(this.internals.wrapper.getCurrRuleFullName());
  }

  private refusalOf(text: string): Problem | undefined {
    if (Buffer.byteLength(text) <= LIMITS.programBytes)
      return nestingProblem(this.lexer.tokenize(text).tokens);
    const start = { line: 0, character: 0 };
    const message = `This program is larger than the limit of ${inMegabytes(LIMITS.programBytes)}.`;
    return { code: 'syntax', range: { start, end: start }, message };
  }

  private parseStatements(statement: DSLMethodOpts<unknown>, isInBlock: boolean): void {
    const { tokens } = this;
    for (let start; (start = this.position) < tokens.length;) {
      if (isInBlock && (tokens[start]?.image === '}' || beginsDeclaration(tokens, start))) return;
      if (this.attempt(statement.DEF)) continue;
      this.position =
        this.failures.length < MAX_FAILURES ? resumePoint(tokens, start, this.position) : tokens.length;
    }
  }

  /** A probe is no value, and nor is what begins the line below a half-typed one, or the block after a half-typed clause. */
  private isMisplaced(call: GrammarAST.AbstractElement): boolean {
    if (this.isRecording()) return false;
    switch ((call as Partial<GrammarAST.RuleCall>).rule?.ref?.name) {
      case 'Probe':
        return !beginsCondition(this.tokens, this.position);
      case 'ProcValue':
        return beginsDeclaration(this.tokens, this.position);
      case 'RecordLiteral':
        return (
          this.internals.stack.at(-3)?.$type === 'Clause' && this.tokens[this.position + 2]?.image !== ':'
        );
      case 'Reference':
        return beginsUnreservedForm(this.tokens, this.position) && !this.isBeforeBlock;
      default:
        return false;
    }
  }

  /** Whether the statement being parsed still has its block to come, as `if always {` has. */
  private get isBeforeBlock(): boolean {
    const innermost = this.internals.stack.findLast(
      ({ $type }) => $type === 'Block' || HEADED_TYPES.has($type),
    );
    return innermost !== undefined && innermost.$type !== 'Block';
  }

  private failForWantOfValue(): never {
    const token = this.tokens[this.position] as IToken;
    const context = { ruleStack: [this.internals.wrapper.getCurrRuleFullName()], ruleOccurrenceStack: [] };
    throw Object.assign(new NoViableAltException('', token, token), { context });
  }

  /** False if it failed, which is then on record. */
  private attempt(parse: () => unknown): boolean {
    const start = this.position;
    try {
      parse();
      return true;
    } catch (error) {
      if (!(error instanceof Error) || !isRecognitionException(error)) throw error;
      const { message, context } = error as IRecognitionException;
      this.failures.push({
        start,
        at: this.position,
        rule: ruleName(context.ruleStack.at(-1)),
        expected: message,
      });
      return false;
    }
  }

  /** The index of the token after the part that begins here, if its brackets alone tell that. */
  private endOfPart(call: GrammarAST.AbstractElement): number | undefined {
    if (!GrammarAST.isRuleCall(call) || !GrammarAST.isAssignment(call.$container)) return undefined;
    const { tokens, position } = this;
    const part = call.rule.ref?.name;
    if (part === 'Block')
      return tokens[position]?.image === '{' ? endOfItem(tokens, position + 1, false) + 1 : undefined;
    return part === 'Expression' && BRACKETED_RULES.has(this.currentRule)
      ? endOfItem(tokens, position, true)
      : undefined;
  }

  private parseLater(parsePart: () => void, end: number): void {
    const { stack, nodeBuilder } = this.internals;
    const [start, owner, cst] = [
      this.position,
      stack.at(-1) as AstNode,
      nodeBuilder.nodeStack.at(-1) as CompositeCstNode,
    ];
    this.position = end;
    this.putOff.push(() => {
      this.position = start;
      stack.push(owner);
      nodeBuilder.nodeStack.push(cst);
      if (this.attempt(parsePart) && this.position < Math.min(end, this.tokens.length)) {
        this.failures.push({
          start,
          at: this.position,
          rule: owner.$type,
          expected: this.tokens[end]?.image ?? ')',
        });
      }
      stack.pop();
      nodeBuilder.nodeStack.pop();
      return cst;
    });
  }
}
