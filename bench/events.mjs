// Timed records at a steady rate, a little out of order, and the example programs that read them.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFile } from './measure.mjs';

const START = Date.UTC(2027, 0, 1);

export const example = (name) => join(import.meta.dirname, '../examples', `${name}.klaim`);

export const WINDOWS = scratchFile(
  'windows.klaim',
  `newloc(open)
newloc(means:output(sensor, minute, readings, mean))
on input(sensor, ts:time, value:number) by ts late 10s {
  update(sensor, !n from 0 to n + 1, !total from 0 to total + value)@open
  if n == 1 {
    sleep(1m - ts % 1m)
    in(sensor, !n, !total)@open
    out(sensor, date(ts - ts % 1m), n, total / n)@means
  }
}`,
);

/** `line` gets the record's number, a function that gives its time less up to some lag, and random numbers. */
function file(name, header, count, line, gap = 20) {
  let state = 11;
  const draw = () => (state = (state * 48_271) % 0x7fffffff) / 0x7fffffff;
  const path = scratchFile(name, header);
  for (let first = 0; first < count; first += 10_000) {
    const lines = Array.from({ length: Math.min(10_000, count - first) }, (_, offset) => {
      const number = first + offset;
      const time = (lag) => new Date(START + gap * number - Math.floor(lag * draw())).toISOString();
      return line(number, time, draw);
    });
    appendFileSync(path, `${lines.join('\n')}\n`);
  }
  return path;
}

/** By a million users, by Zipf's law, up to five minutes out of order. Fifty a second, unless another `gap` is given. */
export const clicks = (count, gap) =>
  file(
    `clicks-${count}.csv`,
    'user,ts,page\n',
    count,
    (number, time, draw) =>
      [`user-${Math.floor(1_000_000 ** draw())}`, time(300_000), `/page/${number % 97}`].join(),
    gap,
  );

/** Fifty a second from 200 sensors, up to ten seconds out of order. */
export const readings = (count) =>
  file(`readings-${count}.csv`, 'sensor,ts,value\n', count, (_, time, draw) =>
    [`sensor-${Math.floor(200 * draw())}`, time(10_000), Math.floor(400 * draw())].join(),
  );

/** Half orders and half payments. A payment is for an order of the last 17 minutes, so some come too late, and some twice. */
export function ordersAndPayments(count) {
  return [
    file(`orders-timed-${count}.csv`, 'id,ts\n', count / 2, (number, time) => `o${number},${time(60_000)}`),
    file(`payments-${count}.jsonl`, '', count / 2, (number, time, draw) =>
      JSON.stringify({
        order: `o${number - Math.floor(51_000 * draw() ** 4)}`,
        amount: Math.floor(draw() * 100_000) / 100,
        ts: time(30_000),
      }),
    ),
  ];
}
