import { readFileSync } from 'node:fs';
import { fileProblem, UsageError } from '../model/errors.js';
import { DUES, type Due, type Hang, type Loop, type Schedule } from '../model/schedule.js';
import type { Program } from '../semantics/program.js';
import { FANOUT } from '../semantics/step.js';
import { hashOf } from '../store/codec/blobs.js';
import { fingerprintOf, programHash } from './storage/fingerprint.js';

export function scheduleHash(program: Program): string {
  return hashOf(JSON.stringify({ program: programHash(program), ...fingerprintOf(program, 'exactly-once') }));
}

/** Reads what `klaim verify` wrote with `--schedule` or `--json`. */
export function readSchedule(path: string, program: Program): Schedule {
  let result: unknown;
  try {
    result = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw new UsageError(fileProblem(path, error));
  }
  return checkedSchedule((result as { schedule?: unknown } | null | undefined)?.schedule, path, program);
}

export function checkedSchedule(candidate: unknown, name: string, program: Program): Schedule {
  const { run, steps } = (candidate ?? {}) as Partial<Record<keyof Schedule, unknown>>;
  if (!Array.isArray(steps) || !steps.every((step) => isStep(step, program))) {
    throw new UsageError(
      `${name} holds no schedule for this program. 'klaim verify --schedule FILE' writes one when it finds a fault.`,
    );
  }
  if (run !== scheduleHash(program))
    throw new UsageError(`${name} was made for another program, or for other params. Verify it again.`);
  return candidate as Schedule;
}

function isStep(step: unknown, { components, topology }: Program): boolean {
  const fields = (step ?? {}) as Record<string, unknown>;
  const {
    process,
    component,
    pick = 0,
    choice = 0,
    starts = 0,
    begins,
    tick,
    opens,
    clock,
    invariant,
    picks,
    hangs,
  } = fields;
  if (tick !== undefined) return components[tick as number]?.kind === 'TICKspout';
  if (opens !== undefined) return components[opens as number]?.kind === 'INPUTspout';
  if (clock !== undefined) return typeof clock === 'number' && DUES.includes(fields.due as Due);
  if (begins !== undefined) return begins === 'input' || begins === 'end';
  if (invariant !== undefined) return (invariant as number) in topology.invariants && areCounts(picks);
  if (hangs !== undefined) return isHang(hangs, fields.loop as Partial<Loop> | undefined);
  return areCounts([process, component, pick, choice, starts]) && (starts as number) <= FANOUT;
}

function isHang(hang: Partial<Hang<number>> | null, loop: Partial<Loop> | undefined): boolean {
  const isLoop =
    areCounts([loop?.from, loop?.started]) && Array.isArray(loop?.roles) && loop.roles.every(areCounts);
  return (
    ['deadlock', 'livelock', 'starvation'].includes(hang?.status ?? '') &&
    areCounts(hang?.culprits) &&
    (loop === undefined || isLoop)
  );
}

function areCounts(counts: unknown): boolean {
  return Array.isArray(counts) && counts.every((count) => Number.isInteger(count) && count >= 0);
}
