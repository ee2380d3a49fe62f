// A wall time is what a clock on the wall shows, as the milliseconds at which a clock in UTC shows the same.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
/** From 1 January of the year 0. */
const DAYS_BEFORE_1970 = 719_528;

/** The wall time at which a day of the years 0 to 9999 begins. NaN if there is no such day. */
export function startOfDay(year: number, month: number, day: number): number {
  if (!(year >= 0 && month >= 1 && month <= 12 && day >= 1)) return NaN;
  const leapDay = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  const before = (DAYS_BEFORE_MONTH[month - 1] as number) + (month > 2 ? leapDay : 0);
  if (before + day > (DAYS_BEFORE_MONTH[month] as number) + (month > 1 ? leapDay : 0)) return NaN;
  const leapYears = ((year + 3) >> 2) - (((year + 99) / 100) | 0) + (((year + 399) / 400) | 0);
  return (year * 365 + leapYears + before + day - 1 - DAYS_BEFORE_1970) * DAY;
}

/** In milliseconds from midnight. NaN if a clock never shows it. */
export function timeOfDay(hour: number, minute: number, second: number): number {
  return hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60
    ? hour * HOUR + minute * MINUTE + second * SECOND
    : NaN;
}

/** Negative where there is none. */
export function digitAt(text: string, at: number): number {
  const digit = at < text.length ? text.charCodeAt(at) - 0x30 : -1;
  return digit >= 0 && digit <= 9 ? digit : -100_000;
}

/** Negative where there are not two. */
export function twoDigitsAt(text: string, at: number): number {
  return digitAt(text, at) * 10 + digitAt(text, at + 1);
}
