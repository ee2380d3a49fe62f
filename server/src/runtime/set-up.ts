import type { Topology } from '../model/topology.js';
import { openStorage, type StorageOptions } from './durable/open-storage.js';
import { openSources, type InputOptions } from './input/open-sources.js';
import { resolveSettings } from './params.js';
import { Program } from './program.js';
import type { RunResources } from './run.js';
import { loadServices } from './services/modules.js';

export interface Launch extends InputOptions {
  /** The folder that service modules are relative to. */
  readonly folder: string;
  /** Absent for a run in memory. */
  readonly storage?: StorageOptions;
  readonly settings: ReadonlyMap<string, string>;
}

/** Throws a `UsageError` for wrong options, and a `RunError` if a param or a service module fails. */
export async function loadProgram(topology: Topology, launch: Launch): Promise<[Program, RunResources]> {
  const program = new Program(topology, resolveSettings(topology, launch.settings));
  const sources = openSources(program, launch);
  const services = await loadServices(topology.locations, launch.folder);
  return [
    program,
    { sources, services, storage: launch.storage && (await openStorage(program, sources, launch.storage)) },
  ];
}
