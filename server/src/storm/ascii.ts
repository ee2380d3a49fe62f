// What crosses the JVM is kept to printable ASCII and integers. Its JSON parser drops U+007F, its encoder
// replaces lone surrogates, and a long decimal becomes a BigDecimal, which kills the worker that sends it on.

export type WireValue = string | number;

const TILDE_OR_UNPRINTABLE = /[^ -}]+/g;
const ESCAPED_RUN = /~([^~]*)~/g;
const NUMBER_MARK = '~#';

export function toWire(value: WireValue): WireValue {
  if (typeof value === 'string')
    return value.replace(
      TILDE_OR_UNPRINTABLE,
      (run) => `~${Buffer.from(run, 'utf16le').toString('base64')}~`,
    );
  if (Object.is(value, -0)) return `${NUMBER_MARK}-0`;
  return Number.isSafeInteger(value) ? value : `${NUMBER_MARK}${value}`;
}

export function fromWire(value: WireValue): WireValue {
  if (typeof value !== 'string') return value;
  if (value.startsWith(NUMBER_MARK)) return Number(value.slice(NUMBER_MARK.length));
  return value.replace(ESCAPED_RUN, (_, run: string) => Buffer.from(run, 'base64').toString('utf16le'));
}

/** JSON for texts that Storm itself reads, such as names and log lines. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
