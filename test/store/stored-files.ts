import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { scratch } from '../support/files.js';
import { command } from '../support/stored.js';

export const KEEP = 'newloc(seen) on input(line) { out(line)@seen }';

/** One stored run, in a folder with these files. */
export function stored(text, files) {
  const folder = scratch(files);
  const path = (name) => join(folder, name);
  const store = { db: path('run.db') };
  const run = (inputs, options) =>
    command(text, {
      folder,
      store,
      inputs: typeof inputs === 'string' ? { '': inputs } : inputs,
      ...options,
    });
  const seen = async (inputs, options) => (await run(inputs, options)).spaces.seen.flat().join(' ');
  /** Until that many lines have been seen. */
  const follow = (count) =>
    seen('app.log', {
      follow: true,
      onRun: (run) =>
        void vi
          .waitFor(() => expect(run.store.tuplesAt('seen')).toHaveLength(count), {
            timeout: 30_000,
            interval: 5,
          })
          .finally(() => run.stop({ status: 'interrupted' })),
    });
  return { folder, path, store, run, seen, follow };
}
