import type { Topology } from '../model/topology.js';
import { resolveSettings } from '../semantics/params.js';
import { Program } from '../semantics/program.js';
import type { FileSource } from './input/file-source.js';
import { openSources } from './input/open-sources.js';
import type { InputOptions } from './input/options.js';
import type { RecordSource } from './input/source.js';
import { topicSources } from './kafka/partition-source.js';
import { planTopic, type TopicInput } from './kafka/plan.js';
import { commandOptions, topicInputs } from './kafka/topic-inputs.js';
import { destinationsOf, type Destination, type FileInUse } from './output/destinations.js';
import { OutputFiles } from './output/output-files.js';
import { loadServices, type ServiceFunctions } from './services/modules.js';
import { openStorage, type Storage, type StorageOptions } from './storage/open-storage.js';

export interface RunResources {
  readonly services: ServiceFunctions;
  readonly sources: readonly RecordSource[];
  readonly storage?: Storage;
}

export interface Launch extends InputOptions {
  /** The folder that service modules are relative to. */
  readonly folder: string;
  /** Each `[NAME=]FILE`. */
  readonly output?: readonly string[];
  /** The program's own file, which no output may replace. */
  readonly path?: string;
  /** Absent for a run in memory. */
  readonly storage?: Omit<StorageOptions, 'append'>;
  readonly settings: ReadonlyMap<string, string>;
}

/** A launch that has been checked. No file, broker or database has been touched. */
export interface CheckedLaunch {
  readonly program: Program;
  readonly services: ServiceFunctions;
  readonly sources: readonly FileSource[];
  readonly topics: readonly TopicInput[];
  readonly destinations: readonly Destination[];
}

/** Throws a `UsageError` for wrong options, and a `RunError` if a param or a service module fails. */
export async function checkLaunch(topology: Topology, launch: Launch): Promise<CheckedLaunch> {
  const program = new Program(topology, resolveSettings(topology, launch.settings));
  const sources = openSources(program, launch);
  const topics = topicInputs(program, launch);
  const destinations = destinationsOf(program, launch.output ?? [], launch.cwd, filesInUse(launch, sources));
  const services = await loadServices(topology.locations, launch.folder);
  return { program, sources, topics, destinations, services };
}

/** Also asks the brokers, and opens the database and the files of the outputs. */
export async function loadProgram(
  topology: Topology,
  launch: Launch,
): Promise<[Program, RunResources, OutputFiles]> {
  const { program, services, sources, topics, destinations } = await checkLaunch(topology, launch);
  const { append, onNotice } = launch;
  if (!launch.storage) {
    const plans = await Promise.all(topics.map((topic) => planTopic(program, topic, undefined)));
    const partitions = plans.flatMap((plan) =>
      topicSources(program, plan, undefined, commandOptions(plan, onNotice)),
    );
    const all = [...sources, ...partitions].sort((a, b) => a.trigger - b.trigger);
    return [program, { services, sources: all }, new OutputFiles(program, destinations)];
  }
  const storage = await openStorage(program, sources, destinations, {
    ...launch.storage,
    append,
    topics,
    onNotice,
  });
  if (storage.upgraded) onNotice?.(storage.upgraded);
  return [program, { services, sources: storage.input, storage }, storage.files];
}

function filesInUse({ path, storage }: Launch, sources: readonly RecordSource[]): FileInUse[] {
  const inUse = sources.flatMap(({ files }) => files.map((file): FileInUse => [file, 'an input']));
  if (path !== undefined) inUse.push([path, 'the program']);
  if (storage) inUse.push([storage.db, 'the database']);
  return inUse;
}
