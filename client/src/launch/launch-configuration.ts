import type { DebugConfiguration, Uri } from 'vscode';
import type { LaunchFields } from '../../../server/src/model/protocol.js';
import { DEBUG_TYPE } from '../ids.js';

export type LaunchConfiguration = DebugConfiguration & LaunchFields;

/** Stands for the program's own name until variables have been substituted. */
export const DEFAULT_NAME = 'sKLAIM';

/** The program goes as a URI, whose escapes hide a `${…}` in its name from variable substitution. */
export function defaultLaunch(program: Uri): LaunchConfiguration {
  return { type: DEBUG_TYPE, request: 'launch', name: DEFAULT_NAME, program: program.toString() };
}
