import type { Topology } from '../model/topology.js';
import { resolveSettings } from '../semantics/params.js';
import { Program } from '../semantics/program.js';
import { openSources } from './input/open-sources.js';
import type { InputOptions } from './input/options.js';
import type { RecordSource } from './input/source.js';
import { destinationsOf, type Destination, type FileInUse } from './output/destinations.js';
import { loadServices, type ServiceFunctions } from './services/modules.js';
import { openStorage, type Storage, type StorageOptions } from './storage/open-storage.js';

export interface RunResources {
  readonly services: ServiceFunctions;
  readonly sources: readonly RecordSource[];
  readonly storage?: Storage;
  /** The outputs that have a file. */
  readonly destinations?: readonly Destination[];
}

export interface Launch extends InputOptions {
  /** The folder that service modules are relative to. */
  readonly folder: string;
  /** Each `[NAME=]FILE`. */
  readonly output?: readonly string[];
  /** The program's own file, which no output may replace. */
  readonly path?: string;
  /** Absent for a run in memory. */
  readonly storage?: StorageOptions;
  readonly settings: ReadonlyMap<string, string>;
}

/** Throws a `UsageError` for wrong options, and a `RunError` if a param or a service module fails. */
export async function loadProgram(topology: Topology, launch: Launch): Promise<[Program, RunResources]> {
  const program = new Program(topology, resolveSettings(topology, launch.settings));
  const sources = openSources(program, launch);
  const destinations = destinationsOf(program, launch.output ?? [], launch.cwd, filesInUse(launch, sources));
  const services = await loadServices(topology.locations, launch.folder);
  return [
    program,
    {
      sources,
      services,
      destinations,
      storage: launch.storage && (await openStorage(program, sources, launch.storage)),
    },
  ];
}

function filesInUse({ path, storage }: Launch, sources: readonly RecordSource[]): FileInUse[] {
  const inUse = sources.flatMap(({ files }) => files.map((file): FileInUse => [file, 'an input']));
  if (path !== undefined) inUse.push([path, 'the program']);
  if (storage) inUse.push([storage.db, 'the database']);
  return inUse;
}
