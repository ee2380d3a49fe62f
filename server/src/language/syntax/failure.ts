import type { IParserErrorMessageProvider } from 'chevrotain';

/** Where the parser gave up on a statement. */
export interface Failure {
  /** The index of the statement's first token. */
  readonly start: number;
  /** The index of the token that does not fit; one past the last at the end of the text. */
  readonly at: number;
  /** The grammar rule that was being parsed. */
  readonly rule: string;
  /** The one token that would have fitted, or '' where there was a choice. */
  readonly expected: string;
}

/** The index of the token to mark, and what to say. */
export type Explanation = [at: number, message: string];

/** Chevrotain's errors carry the expected token only in their message, so the message is just that. */
export const expectedTokenOnly: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.name,
  buildNoViableAltMessage: () => '',
  buildEarlyExitMessage: () => '',
  buildNotAllInputParsedMessage: () => '',
};
