// The tracer is large, so this file is a bundle of its own and shares no class with the command.
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { basename, isAbsolute, join, parse, sep } from 'node:path';
import { nodeFileTrace, resolve, type NodeFileTraceOptions } from '@vercel/nft';
import { CODE, mayTravel } from './module-secrets.js';

/** Every path in it is absolute, and every file and folder is named by its real path. */
export interface ModuleGraph {
  readonly entries: readonly string[];
  readonly needs: ReadonlyMap<string, Needs>;
}

export interface Needs {
  readonly files: Set<string>;
  /** The folder of each package that is imported, by its name. */
  readonly packages: Map<string, string>;
  /** The target of each symbolic link on the way to a file. */
  readonly links: Map<string, string>;
}

/** `folder` is the real path of the program's. */
export async function traceImports(entries: string[], folder: string): Promise<ModuleGraph> {
  const needs = new Map<string, Needs>();
  // A computed path makes the tracer take a whole folder. That suits a package, but not the user's own files.
  await trace(entries, folder, needs, { emitGlobs: false });
  const packaged = [...needs.values()]
    .flatMap(({ files }) => [...files])
    .filter((file) => CODE.test(file) && file.split(sep).includes('node_modules'));
  if (packaged.length > 0) await trace(packaged, folder, needs, { emitGlobs: true });
  return { entries, needs };
}

async function trace(
  entries: string[],
  folder: string,
  needs: Map<string, Needs>,
  analysis: NodeFileTraceOptions['analysis'],
): Promise<void> {
  const base = parse(entries[0] ?? '').root;
  const needsOf = (file: string): Needs => {
    const known = needs.get(file) ?? { files: new Set(), packages: new Map(), links: new Map() };
    needs.set(file, known);
    return known;
  };
  const imported = new Set<string>();
  const { fileList, reasons } = await nodeFileTrace(entries, {
    base,
    analysis,
    // Nothing lies below a file. What is read from the working directory would not be found on a worker.
    processCwd: join(entries[0] ?? '', 'nowhere'),
    // Which of the two a `module-sync` export loads depends on the worker's Node.
    moduleSyncCatchall: true,
    ignore: (file) => basename(file).startsWith('.') && !CODE.test(file),
    resolve: async (specifier, importer, job, isRequire) => {
      const found = findPackage(specifier, importer);
      if (found) needsOf(importer).packages.set(...found);
      const resolved = await resolve(specifier, importer, job, isRequire);
      for (const file of [resolved].flat()) imported.add(file);
      return resolved;
    },
  });
  for (const name of fileList) {
    const file = join(base, name);
    const { parents = [], type = [] as string[] } = reasons.get(name) ?? {};
    for (const importer of [...parents].map((parent) => join(base, parent))) {
      if (lstatSync(file).isSymbolicLink()) needsOf(importer).links.set(file, realpathSync(file));
      else if (type.includes('resolve') || mayTravel(file, importer, imported.has(file), folder))
        needsOf(importer).files.add(file);
    }
  }
}

function findPackage(specifier: string, importer: string): [name: string, folder: string] | undefined {
  const name = /^(@[^/]+\/)?[^./#][^/]*/.exec(specifier)?.[0];
  if (name === undefined || isBuiltin(specifier) || isAbsolute(specifier)) return undefined;
  const folder = (createRequire(importer).resolve.paths(specifier) ?? [])
    .map((modules) => join(modules, name))
    .find((candidate) => existsSync(candidate));
  return folder === undefined ? undefined : [name, realpathSync(folder)];
}
