import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Topology } from '../../model/topology.js';
import { buildArchive, traceModules } from '../../storm/archive.js';
import { JOB_FILE, TASK_SCRIPT, type Job } from '../job.js';

const MODULES_FOLDER = 'services';

/** The job, and the archive that holds it with the runtime and the service modules. */
export async function packJob(partial: Omit<Job, 'modules'>, folder: string): Promise<[Job, Uint8Array]> {
  const services = servicesOf(partial.topology);
  const traced =
    services.length > 0
      ? await traceModules(
          services.map(([, module]) => resolve(folder, module)),
          folder,
        )
      : undefined;
  const job = {
    ...partial,
    modules: Object.fromEntries(
      services.map(([name], position) => [name, `${MODULES_FOLDER}/${traced?.entries[position]}`]),
    ),
  };
  const files = new Map<string, string | Uint8Array>([
    [JOB_FILE, JSON.stringify(job)],
    // The build puts it beside the command.
    [TASK_SCRIPT, readFileSync(join(__dirname, TASK_SCRIPT))],
    ...[...(traced?.files ?? [])].map(([path, content]) => [`${MODULES_FOLDER}/${path}`, content] as const),
  ]);
  return [job, await buildArchive(files)];
}

function servicesOf({ locations }: Topology): [name: string, module: string][] {
  return locations.flatMap(({ name, module }): [string, string][] =>
    module === undefined ? [] : [[name, module]],
  );
}
