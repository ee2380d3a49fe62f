const NUMBER = /^(\d+(?:\.\d+)?)(?:[eE]([+-]?\d+))?(\w*)$/;
const SECONDS_PER_UNIT = new Map([
  ['s', 1],
  ['m', 60],
  ['h', 3600],
  ['d', 86_400],
]);

/** A number as a program writes it, perhaps with a unit of time. NaN if the text is not one. */
export function numberValue(text: string): number {
  const [, digits, exponent = '0', unit = ''] = NUMBER.exec(text) ?? [];
  const seconds = SECONDS_PER_UNIT.get(unit);
  // Moving the decimal point keeps 1.1s at 1100, where multiplying by 1000 would not.
  if (seconds) return Number(`${digits}e${Number(exponent) + 3}`) * seconds;
  return unit === '' || unit === 'ms' ? Number(`${digits}e${exponent}`) : NaN;
}
