export interface Clock {
  /** In milliseconds. */
  now(): number;
}
