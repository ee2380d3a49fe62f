import { counted, shortened } from '../model/prose.js';
import type { TraceStep } from '../model/protocol.js';

const SOURCE_WIDTH = 44;
/** Of a longer counterexample, the middle is left to `--json` and the debugger. */
const MOST_LINES = 200;

/** Process by process, each step that others could notice with its line of source. The last step is always shown. */
export function traceLines(trace: readonly TraceStep[], source: readonly string[]): string[] {
  const shown = trace.filter((step, position) => step.effect !== undefined || position === trace.length - 1);
  const sourceOf = ({ line }: TraceStep): string =>
    shortened(source[line - 1]?.replace(/\s+\/\/[^"]*$/, '').trim() ?? '', SOURCE_WIDTH);
  const width = shown.reduce((most, step) => Math.max(most, sourceOf(step).length), 0);
  const digits = String(source.length).length;
  const nameOf = namer(shown);

  const lines = shown.flatMap((step, position) => [
    ...(step.processNumber === shown[position - 1]?.processNumber ? [] : [nameOf(step)]),
    `  ${String(step.line).padStart(digits)} | ${sourceOf(step).padEnd(width)}  ${step.effect ?? ''}`.trimEnd(),
  ]);
  if (lines.length <= MOST_LINES) return lines;
  return [
    ...lines.slice(0, MOST_LINES / 2),
    `… ${counted(lines.length - MOST_LINES, 'more line')} …`,
    ...lines.slice(-MOST_LINES / 2),
  ];
}

/** Processes of the same name are told apart by a number. */
function namer(steps: readonly TraceStep[]): (step: TraceStep) => string {
  const byName = new Map<string, Map<number, number>>();
  for (const { process, processNumber } of steps) {
    const ordinals = byName.get(process) ?? new Map<number, number>();
    byName.set(process, ordinals.set(processNumber, ordinals.get(processNumber) ?? ordinals.size + 1));
  }
  return ({ process, processNumber }) => {
    const ordinals = byName.get(process);
    return ordinals && ordinals.size > 1 ? `${process}, number ${ordinals.get(processNumber)}` : process;
  };
}
