import { onTestFinished } from 'vitest';
import { openSources } from '../../server/src/io/input/open-sources.js';
import { parseInputs } from '../../server/src/io/input/options.js';
import { Unreadable } from '../../server/src/io/input/source.js';
import { toPlain } from '../../server/src/semantics/values/plain-values.js';
import { scratch } from '../support/files.js';
import { programOf } from '../support/run.js';

/** The sources of a program, in a folder with these files. By default all of them are its input. */
export function open(text, files, { input = Object.keys(files), ...options } = {}) {
  const cwd = scratch(files);
  const notices = [];
  const local = (message) => message.replaceAll(`${cwd}/`, '');
  const sources = openSources(programOf(text), {
    inputs: parseInputs(input),
    cwd,
    onNotice: (message) => notices.push(local(message)),
    ...options,
  });
  onTestFinished(() => sources.forEach((source) => source.close()));
  return { cwd, sources, notices, local };
}

/** Each record as a list of values or, if it is bad, as `LINE: cause`. */
export function recordsIn(batch) {
  return batch.records.map((record, position) =>
    record instanceof Unreadable ? `${batch.lineOf(position)}: ${record.cause}` : record.map(toPlain),
  );
}

/** All records and, after them, the message of what ended the reading. */
export async function drain({ batches }, local = (message) => message) {
  const records = [];
  try {
    for await (const batch of batches) records.push(...recordsIn(batch));
  } catch (error) {
    records.push(local(error.message));
  }
  return records;
}

/** `head` is what follows `on input`. */
export function readFiles(head, files, options = {}) {
  const { sources, local } = open(`on input${head} { }`, files, options);
  return drain(sources[0], local);
}
