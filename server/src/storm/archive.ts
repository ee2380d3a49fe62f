import { realpathSync } from 'node:fs';
import { zipSync } from 'fflate';
import { fileProblem, UsageError } from '../model/errors.js';
import { layOut, type ModuleTree } from './module-layout.js';

/** Storm takes any zip for a jar, and starts each subprocess in its resources/ folder. */
export function buildArchive(files: ReadonlyMap<string, string | Uint8Array>): Promise<Uint8Array> {
  const entries = [...files].map(([name, content]) => [`resources/${name}`, Buffer.from(content)] as const);
  // The higher levels take longer than sending what they save.
  return Promise.resolve(zipSync(Object.fromEntries(entries), { level: 1 }));
}

/** The modules at these absolute paths and all that they import, as a tree that loads wherever it is put. */
export async function traceModules(entries: readonly string[], programFolder: string): Promise<ModuleTree> {
  if (entries.length === 0) return { files: new Map(), entries: [] };
  const { traceImports } = await import('./module-graph.js');
  return layOut(await traceImports(entries.map(realPathOf), realPathOf(programFolder)));
}

function realPathOf(file: string): string {
  try {
    return realpathSync(file);
  } catch (error) {
    throw new UsageError(fileProblem(file, error));
  }
}
