export interface FormatToken {
  readonly text: string;
  /** It is quoted, or no letter. */
  readonly isLiteral: boolean;
}

/** As Luxon splits a format: into runs of one character, and what stands between apostrophes. */
export function tokensOf(format: string): FormatToken[] {
  return Array.from(format.matchAll(/'([^']*)('?)|([^'])\3*/g), ([run, quoted, closing]) => ({
    text: quoted === undefined ? run : quoted || (closing as string),
    isLiteral: !/^[a-z]/i.test(run),
  }));
}
