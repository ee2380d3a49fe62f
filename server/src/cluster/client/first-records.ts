import { setImmediate } from 'node:timers/promises';
import { Judge } from '../../io/input/judge.js';
import { recordMessage, Unreadable } from '../../io/input/source.js';
import type { StoredSource } from '../../io/storage/input/resume.js';
import { InputError } from '../../model/errors.js';
import { NO_TIME } from '../../semantics/arrivals.js';
import type { Program, Trigger } from '../../semantics/program.js';
import type { StreamState } from '../../store/store.js';

/**
 * An end is taken back only for a record that can start, so that a wrong file leaves the result as it was.
 * Throws the `InputError` of a source whose first record would stop the run. It waits for none that may stay silent.
 */
export async function checkFirstRecords(
  program: Program,
  sources: readonly StoredSource[],
  streams: StreamState | undefined,
): Promise<void> {
  for (const { trigger: index, key, size, batches, cursor } of sources) {
    const first = batches.peek().then(({ value }) => value);
    const batch = await (size === undefined ? Promise.race([first, setImmediate()]) : first);
    const record = batch?.records[0];
    if (!batch || !record || program.triggers('error').length > 0) continue;
    const trigger = program.component(index) as Trigger<'input'>;
    const judge = new Judge(program, trigger, streams?.time ?? NO_TIME);
    const verdict = judge.judge(record, cursor.records + 1, streams?.inputs[key]?.greatest ?? NO_TIME);
    if (verdict instanceof Unreadable)
      throw new InputError(recordMessage(batch.file, batch.lineOf(0), verdict.cause), trigger.span.line);
  }
}
