import { klaim, scratchFile } from './measure.mjs';

scratchFile('clock.mjs', 'export default () => [[performance.now()]];');

/** The milliseconds that `work` takes within a run, after `setUp`. A service reads the clock, since the language cannot. */
export function timeWithin(setUp, work, ...options) {
  const now = (name) => `out()@clock in(!${name})@clock`;
  const text = `newloc(clock:service "./clock.mjs") newloc(a)\n${setUp}\n${now('began')}\n${work}\n${now('ended')}\nprint(ended - began)`;
  return Number(klaim('run', scratchFile('timed.klaim', text), ...options).stdout);
}

export const repeat = (times, body) => `i = 0 while i < ${times} { ${body} i = i + 1 }`;
