import type * as Luxon from 'luxon';

let loaded: typeof Luxon | undefined;

/** Luxon, with no view of the machine's zone, locale or date. */
export function luxon(): typeof Luxon {
  if (loaded) return loaded;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- An import would load it at every start.
  loaded = require('luxon') as typeof Luxon;
  const { Settings } = loaded;
  Settings.now = () => 0;
  Settings.defaultZone = 'utc';
  Settings.defaultLocale = 'en-US';
  return loaded;
}
