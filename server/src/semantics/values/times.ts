/** Milliseconds since 1970 for a text in ISO 8601, which is in UTC unless it has an offset. Undefined for any other text. */
export function isoTime(text: string): number | undefined {
  const time = Date.parse(/^\d{4}-\d\d-\d\d[T ][\d:.]+$/.test(text) ? `${text}Z` : text);
  return /^\d{4}-/.test(text) && Number.isFinite(time) ? time : undefined;
}

/** The reverse, in UTC, with milliseconds only if there are any. */
export function isoText(time: number): string {
  return new Date(time).toISOString().replace('.000', '');
}
