import { withCommas } from './limits.js';

/** `1 tuple`, `2 tuples`. */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${withCommas(count)} ${count === 1 ? singular : plural}`;
}

/** `a, b and c`. */
export function listed(items: readonly string[], conjunction: 'and' | 'or' = 'and'): string {
  return items.length < 2
    ? items.join('')
    : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

export function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

const TIME_UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
  ['s', 1000],
] as const;

/** In the largest unit of which it is a whole number, as a program would write it. */
export function durationText(milliseconds: number): string {
  const [unit, length] = TIME_UNITS.find(([, each]) => milliseconds > 0 && milliseconds % each === 0) ?? [
    'ms',
    1,
  ];
  return `${milliseconds / length}${unit}`;
}

/** `29m 59s`, `250ms`. */
export function spanText(milliseconds: number): string {
  let left = milliseconds;
  const parts = TIME_UNITS.flatMap(([unit, length]) => {
    const count = Math.floor(left / length);
    left -= count * length;
    return count > 0 ? `${count}${unit}` : [];
  });
  return [...parts, ...(left > 0 || parts.length === 0 ? [`${left}ms`] : [])].join(' ');
}
