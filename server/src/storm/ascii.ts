// What crosses the JVM is kept to printable ASCII and integers. Its JSON parser drops U+007F, its encoder
// replaces lone surrogates, and a long decimal becomes a BigDecimal, which kills the worker that sends it on.

export type WireValue = string | number;

const TILDE_OR_UNPRINTABLE = /[^ -}]+/g;
const ESCAPED_RUN = /~([^~]*)~/g;
const NUMBER_MARK = '~#';
const SETTING_MARK = '~json:';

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

/** Storm stores a config in the JVM's charset. Its own settings are left as they are, for it to read. */
export function configToJson(config: Readonly<Record<string, unknown>>): string {
  const entries = Object.entries(config).map(([key, value]) => {
    const json = JSON.stringify(value ?? null);
    const escaped = toWire(json);
    return [key, escaped === json || key.startsWith('topology.') ? value : `${SETTING_MARK}${escaped}`];
  });
  return asciiJson(Object.fromEntries(entries));
}

export function configFromWire(config: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const entries = Object.entries(config).map(([key, value]): [string, unknown] =>
    typeof value === 'string' && value.startsWith(SETTING_MARK)
      ? [key, JSON.parse(String(fromWire(value.slice(SETTING_MARK.length))))]
      : [key, value],
  );
  return Object.fromEntries(entries);
}

/** JSON for texts that Storm itself reads, such as names and log lines. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
