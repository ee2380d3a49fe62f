import { withCommas } from '../model/limits.js';
import { lineText } from '../model/protocol.js';
import { DUES } from '../model/schedule.js';
import { canonical } from '../model/value-text.js';
import { NO_TIME, type Arrival } from '../semantics/arrivals.js';
import { keyReader } from '../semantics/per-keys.js';
import type { Program } from '../semantics/program.js';
import { firstTickAfter, tickersOf } from '../semantics/ticks.js';
import type { KeptProcess } from './items.js';
import { Incomplete, MAX_TICKS } from './limits.js';

/** The ticks or the records of one time on the data's clock. */
export interface Instant {
  readonly time: number;
  readonly due: 'tick' | 'record';
  readonly processes: KeptProcess[];
}

/** When each record and tick starts, which no schedule changes. Each is a process at its spout. */
export interface InputPlan {
  /** The records of each trigger without `by`, by the index of its INPUTspout. */
  readonly untimed: ReadonlyMap<number, readonly KeptProcess[]>;
  readonly instants: readonly Instant[];
  /** For each trigger with `by`, the time of its last record. */
  readonly lastTimes: ReadonlyMap<number, number>;
  readonly hasRecords: boolean;
}

type Timed = readonly [time: number, due: Instant['due'], process: KeptProcess];

export function planOf(program: Program, arrivals: ReadonlyMap<number, readonly Arrival[]>): InputPlan {
  const [untimed, lastTimes] = [new Map<number, KeptProcess[]>(), new Map<number, number>()];
  const records: Timed[] = [];
  for (const { index, operation } of program.triggers('input')) {
    const inOrder = (arrivals.get(index) ?? []).toSorted((a, b) => (a.time ?? 0) - (b.time ?? 0));
    const processes = processesOf(program, index, inOrder);
    if (!operation.by) {
      untimed.set(index, processes);
      continue;
    }
    lastTimes.set(index, inOrder.at(-1)?.time ?? NO_TIME);
    for (const [position, process] of processes.entries())
      records.push([inOrder[position]?.time as number, 'record', process]);
  }

  const instants: Instant[] = [];
  const all = [...records, ...ticksAmong(program, records)];
  for (const [time, due, process] of all.sort(
    (a, b) => a[0] - b[0] || DUES.indexOf(a[1]) - DUES.indexOf(b[1]),
  )) {
    const last = instants.at(-1);
    if (last?.time === time && last.due === due) last.processes.push(process);
    else instants.push({ time, due, processes: [process] });
  }
  return {
    untimed,
    instants,
    lastTimes,
    hasRecords: [...arrivals.values()].some(({ length }) => length > 0),
  };
}

/** A record that has to wait for its `per` key awaits a token, which the one before it gives as it ends. */
function processesOf(program: Program, trigger: number, arrivals: readonly Arrival[]): KeptProcess[] {
  const keyOf = keyReader(program);
  const processes: KeptProcess[] = [];
  const lastByKey = new Map<string, number>();
  for (const { spout, variables } of arrivals) {
    const process = program.processAtSpout(spout, 1, variables);
    const key = keyOf(process);
    const before = key === undefined ? undefined : lastByKey.get(canonical(key));
    const token = before === undefined ? undefined : `${trigger} ${processes.length}`;
    if (before !== undefined) processes[before] = { ...(processes[before] as KeptProcess), gives: token };
    if (key !== undefined) lastByKey.set(canonical(key), processes.length);
    processes.push({ ...process, awaits: token });
  }
  return processes;
}

function ticksAmong(program: Program, records: readonly Timed[]): Timed[] {
  const times = records.map(([time]) => time).filter((time) => time > NO_TIME);
  if (times.length === 0) return [];
  return tickersOf(program).flatMap((ticker) => {
    const [first, last] = [
      firstTickAfter(Math.min(...times), ticker),
      firstTickAfter(Math.max(...times), ticker),
    ];
    if (last - first >= MAX_TICKS)
      throw new Incomplete(
        `'on every' on ${lineText(program.component(ticker.index).span)} ticks more than ${withCommas(MAX_TICKS)} times. Verify with records that lie closer together.`,
      );
    return Array.from({ length: last - first + 1 }, (_, offset): Timed => {
      const time = (first + offset) * ticker.period;
      return [time, 'tick', program.processAtSpout(ticker.index, 1, program.boundTo(ticker.index, time))];
    });
  });
}
