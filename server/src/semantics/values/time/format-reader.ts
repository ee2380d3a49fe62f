import type { DateObjectUnits, Zone as LuxonZone } from 'luxon';
import { messageOf, ProgramError } from '../../../model/errors.js';
import { preview } from '../../../model/value-text.js';
import { cached } from '../cached.js';
import { DAY, MINUTE } from './calendar.js';
import { scannerOf } from './format-scanner.js';
import { luxon } from './luxon.js';
import { timeIn, zoneNamed, type Zone } from './zones.js';

/** What `DateTime.fromFormatExplain` asks of the parser that it would build anew for each text. Luxon is pinned. */
interface FormatParser {
  explainFromTokens(text: string): {
    result?: DateObjectUnits | null;
    zone?: LuxonZone | null;
    specificOffset?: number;
  };
}

/** Throws a ProgramError for a text that does not fit. */
export const readerOf = cached(256, (format: string): ((text: string, zone: Zone) => number) => {
  const scan = scannerOf(format);
  let parser: FormatParser | undefined;
  return (text, zone) => {
    const time = scan(text, zone);
    if (!Number.isNaN(time)) return time;
    parser ??= luxon().DateTime.buildFormatParser(format) as unknown as FormatParser;
    try {
      return read(parser, text, zone);
    } catch (error) {
      // Luxon's own errors are for tokens that exclude each other.
      if (error instanceof RangeError) throw error;
      const reason = messageOf(error).replace(/\.?$/, '.');
      throw new ProgramError(`time cannot read ${preview(text, 60)} as ${preview(format, 60)}. ${reason}`);
    }
  };
});

/** The fields become a wall time first, since in any other zone Luxon would not fill them in from 1970-01-01. */
function read(parser: FormatParser, text: string, zone: Zone): number {
  const { result, zone: named, specificOffset } = parser.explainFromTokens(text);
  if (!result || (Object.keys(result).length === 0 && !named))
    throw new ProgramError('The whole text has to fit the format.');
  const wall = luxon().DateTime.fromObject(result);
  if (!wall.isValid) {
    throw new ProgramError(
      wall.invalidReason === 'mismatched weekday'
        ? 'That date falls on another weekday.'
        : 'There is no such date or time.',
    );
  }
  if (Math.abs(specificOffset ?? 0) * MINUTE >= DAY) throw new ProgramError('There is no such offset.');
  if (specificOffset !== undefined) return wall.toMillis() - specificOffset * MINUTE;
  return timeIn(named ? zoneNamed(named.name) : zone, wall.toMillis());
}
