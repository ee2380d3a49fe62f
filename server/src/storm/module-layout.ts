// Storm unpacks no symbolic links, so packages are laid out afresh as npm would: each once, at the top,
// unless another version is in the way.
import { readFileSync } from 'node:fs';
import { dirname, posix, relative, sep } from 'node:path';
import { UsageError } from '../model/errors.js';
import type { ModuleGraph, Needs } from './module-graph.js';
import { contains } from './paths.js';

export interface ModuleTree {
  /** By relative POSIX path. */
  readonly files: Map<string, Uint8Array>;
  readonly entries: string[];
}

/** The real path of what lies at each place of the new tree. */
type Places = Map<string, string>;

const PACKAGES = '/node_modules/';
const PROJECT = '/project';
const LONGEST_PLACE = 4096;

export function layOut(graph: ModuleGraph): ModuleTree {
  const packages: Places = new Map();
  let files: Places;
  let placed: number;
  // A package that is nested late can hide one that was found further up.
  do {
    placed = packages.size;
    files = placeFiles(graph, packages);
  } while (packages.size > placed);

  const ancestor = commonFolder([...files.keys()].filter((place) => !place.startsWith(PACKAGES)));
  const nameOf = (place: string): string =>
    (place.startsWith(PACKAGES) ? place : posix.join(PROJECT, posix.relative(ancestor, place))).slice(1);
  return {
    files: new Map([...files].map(([place, file]) => [nameOf(place), readFileSync(file)])),
    entries: graph.entries.map((entry) => nameOf(ownPlace(entry))),
  };
}

function placeFiles({ entries, needs }: ModuleGraph, packages: Places): Places {
  const files: Places = new Map(entries.map((entry) => [ownPlace(entry), entry]));
  // The loop also visits what it adds.
  for (const [place, importer] of files) {
    if (place.length > LONGEST_PLACE)
      throw new UsageError(`Cannot pack ${importer}: its links or versions form a circle.`);
    const needed = needs.get(importer);
    if (!needed) continue;
    const folders = placeFolders(importer, place, needed, packages);
    for (const file of [...needed.files].sort()) {
      const [folder, at] = folders.find(([candidate]) => contains(candidate, file)) ?? [
        dirname(importer),
        posix.dirname(place),
      ];
      files.set(posix.join(at, toPosix(relative(folder, file))), file);
    }
  }
  return files;
}

/** The packages and link targets that one file uses, each with its place, innermost first. */
function placeFolders(importer: string, place: string, needs: Needs, packages: Places): [string, string][] {
  const here = posix.dirname(place);
  const imported = [...needs.packages].map(([name, folder]): [string, string] => [
    folder,
    placePackage(name, folder, here, packages),
  ]);
  const linked = [...needs.links].map(([link, target]): [string, string] => [
    target,
    posix.join(here, toPosix(relative(dirname(importer), link))),
  ]);
  return [...imported, ...linked]
    .filter(([folder]) => !contains(folder, importer))
    .sort(([one], [other]) => other.length - one.length);
}

function placePackage(name: string, folder: string, from: string, packages: Places): string {
  const placeIn = (parent: string): string => posix.join(parent, 'node_modules', name);
  let parent = from;
  while (parent !== '/' && !packages.has(placeIn(parent))) parent = posix.dirname(parent);
  const isFree = (packages.get(placeIn(parent)) ?? folder) === folder;
  const place = placeIn(isFree ? parent : from);
  packages.set(place, folder);
  return place;
}

function ownPlace(file: string): string {
  return posix.join(PROJECT, toPosix(file));
}

function commonFolder(places: readonly string[]): string {
  let folder = posix.dirname(places[0] ?? '/');
  while (folder !== '/' && !places.every((place) => place.startsWith(`${folder}/`)))
    folder = posix.dirname(folder);
  return folder;
}

function toPosix(path: string): string {
  return path.replaceAll(sep, '/');
}
