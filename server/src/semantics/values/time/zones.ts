import type { Zone as LuxonZone } from 'luxon';
import { ProgramError } from '../../../model/errors.js';
import { preview } from '../../../model/value-text.js';
import { cached } from '../cached.js';
import { DAY, MINUTE, SECOND } from './calendar.js';
import { luxon } from './luxon.js';

export interface Zone {
  /** As Luxon takes it. */
  readonly rules: LuxonZone | 'utc';
  /** In milliseconds ahead of UTC. */
  offsetAt(time: number): number;
}

export const UTC: Zone = { rules: 'utc', offsetAt: () => 0 };

/** Luxon's names for whatever zone the machine is in. */
const NOT_A_PLACE = /^(local|system|default)$/i;

export const zoneNamed = cached(1024, (name: string): Zone => {
  if (/^(utc|gmt)$/i.test(name)) return UTC;
  // Only some versions of Node.js know a bare offset as a zone.
  const rules = luxon().Info.normalizeZone(name.replace(/^(?=[+-])/, 'UTC'));
  if (rules.isValid && !NOT_A_PLACE.test(name) && Math.abs(rules.offset(0)) * MINUTE < DAY)
    return zoneWith(rules);
  throw new ProgramError(
    `There is no time zone ${preview(name, 60)}. Give an IANA name, such as "Europe/Copenhagen" or "UTC".`,
  );
});

/** Luxon takes microseconds to find an offset, so it is asked about each day once. No zone changes twice in a day. */
function zoneWith(rules: LuxonZone): Zone {
  const ask = (time: number): number => Math.round(rules.offset(time) * MINUTE);
  const dayOf = cached(20_000, (day: number) => {
    let [early, change] = [day * DAY, (day + 1) * DAY];
    const [before, after] = [ask(early), ask(change)];
    while (before !== after && change - early > SECOND) {
      const middle = early + Math.floor((change - early) / SECOND / 2) * SECOND;
      if (ask(middle) === before) early = middle;
      else change = middle;
    }
    return { before, change, after };
  });
  return {
    rules,
    offsetAt(time) {
      const { before, change, after } = dayOf(Math.floor(time / DAY));
      return time < change ? before : after;
    },
  };
}

/** When the zone's clocks show a wall time: the earlier if they do so twice, and moved forward if they skip it. */
export function timeIn(zone: Zone, wall: number): number {
  if (zone === UTC) return wall;
  const [before, after] = [zone.offsetAt(wall - DAY), zone.offsetAt(wall + DAY)];
  const isAfter =
    before !== after && zone.offsetAt(wall - before) !== before && zone.offsetAt(wall - after) === after;
  return wall - (isAfter ? after : before);
}
