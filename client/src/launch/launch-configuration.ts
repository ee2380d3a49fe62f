import type { DebugConfiguration, Uri } from 'vscode';
import type { LaunchFields } from '../../../server/src/model/protocol.js';
import { DEBUG_TYPE } from '../ids.js';

export type LaunchConfiguration = DebugConfiguration & LaunchFields & { readonly escaped?: string };

/** Stands for the program's own name until variables have been substituted. */
export const DEFAULT_NAME = 'sKLAIM';

/** The program goes as a URI, and other fields with the same escapes, which hide a `${…}` from variable substitution. */
export function defaultLaunch(program: Uri, fields?: LaunchFields): LaunchConfiguration {
  const escaped = fields && encodeURIComponent(JSON.stringify(fields));
  return { type: DEBUG_TYPE, request: 'launch', name: DEFAULT_NAME, program: program.toString(), escaped };
}

export function unescaped({ escaped, ...launch }: LaunchConfiguration): LaunchConfiguration {
  return { ...launch, ...(escaped && (JSON.parse(decodeURIComponent(escaped)) as LaunchFields)) };
}
