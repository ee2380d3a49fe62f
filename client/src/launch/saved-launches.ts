import { relative, resolve } from 'node:path';
import { workspace, type Uri, type WorkspaceFolder } from 'vscode';
import {
  isPostgresUrl,
  isTopicUrl,
  READING_OPTIONS,
  type Needs,
} from '../../../server/src/model/protocol.js';
import { DEBUG_TYPE } from '../ids.js';
import { hasLogin, withoutPassword } from '../options/database.js';
import {
  joined,
  keyOf,
  LIST_FIELDS,
  optionsOf,
  splitName,
  SWITCHES,
  type Values,
} from '../options/option.js';
import { launchPathOf } from '../programs.js';
import {
  isSelfContained,
  programUri,
  workingFolder,
  type LaunchConfiguration,
} from './launch-configuration.js';
import { substituted, usesActiveFile } from './variables.js';

const PLATFORM_SECTION = { win32: 'windows', darwin: 'osx' }[process.platform as string] ?? 'linux';

interface Source {
  readonly launch: LaunchConfiguration;
  /** What its `${workspaceFolder}` means. */
  readonly folder: WorkspaceFolder | undefined;
  /** Whether it is in that folder's launch.json, and not in the workspace's file or the user's settings. */
  readonly isInFolder: boolean;
}

/** A launch configuration of the user's that is for a given program. */
export interface SavedLaunch extends Source {
  /** Whether it is for whichever program is in the active editor. */
  readonly isGeneral: boolean;
  /** The options that it sets. The database has no password. */
  readonly values: Values;
  /** The keys of those whose value only a launch can know. */
  readonly unknown: readonly string[];
}

/** Those that name the program come first. */
export function savedLaunchesFor(program: Uri, needs: Needs): SavedLaunch[] {
  const own = workspace.getWorkspaceFolder(program) ?? workspace.workspaceFolders?.[0];
  const keys = new Set([...optionsOf(needs).map(keyOf), ...READING_OPTIONS, ...SWITCHES]);
  const launches = sources(own)
    .filter(
      ({ launch }) => launch.type === DEBUG_TYPE && launch.text === undefined && !isSelfContained(launch),
    )
    .filter((source) => isFor(source, program))
    .map((source): SavedLaunch => ({
      ...source,
      isGeneral: usesActiveFile(source.launch.program || '${file}'),
      ...valuesOf(source, program, needs),
    }));
  // A general one with a param, input or output that this program lacks was written for another.
  const fits = ({ folder, values, unknown }: SavedLaunch): boolean =>
    folder === own && [...Object.keys(values), ...unknown].every((key) => keys.has(key));
  return [
    ...launches.filter(({ isGeneral }) => !isGeneral),
    ...launches.filter((launch) => launch.isGeneral && fits(launch)),
  ];
}

/** Of several with one name in one folder, VS Code knows only the first. */
function sources(own: WorkspaceFolder | undefined): Source[] {
  const inspect = (folder: WorkspaceFolder | undefined): Readonly<Record<string, unknown>> =>
    workspace.getConfiguration('launch', folder).inspect('configurations') ?? {};
  const listed = (list: unknown, folder: WorkspaceFolder | undefined, isInFolder: boolean): Source[] =>
    (Array.isArray(list) ? (list as (LaunchConfiguration | null)[]) : []).flatMap((launch) =>
      typeof launch?.name === 'string'
        ? { launch: { ...launch, ...(launch[PLATFORM_SECTION] as object) }, folder, isInFolder }
        : [],
    );
  const folders = new Set([own, ...(workspace.workspaceFolders ?? [])]);
  const { workspaceValue, globalValue } = inspect(own);
  const all = [
    ...[...folders].flatMap((folder) => listed(inspect(folder).workspaceFolderValue, folder, true)),
    ...[workspaceValue, globalValue].flatMap((list) => listed(list, own, false)),
  ];
  return all.filter(
    (source) =>
      source ===
      all.find(({ launch, folder }) => launch.name === source.launch.name && folder === source.folder),
  );
}

function isFor({ launch: { program: named, ...fields }, folder }: Source, program: Uri): boolean {
  // VS Code cannot substitute `${fileDirname}` and its like for an untitled buffer.
  if (!named || named === '${file}')
    return program.scheme === 'file' || !usesActiveFile(JSON.stringify(fields));
  const path = typeof named === 'string' && substituted(named, program, folder);
  return !!path && relative(launchPathOf(programUri(path, folder)), launchPathOf(program)) === '';
}

function valuesOf(
  { launch, folder }: Source,
  program: Uri,
  { outputs = [] }: Needs,
): Pick<SavedLaunch, 'values' | 'unknown'> {
  const text = (value: unknown): string | undefined => {
    if (typeof value === 'string') return substituted(value, program, folder);
    let isKnown = true;
    const json = JSON.stringify(value, (_, part: unknown) => {
      const known = typeof part === 'string' ? text(part) : part;
      isKnown &&= known !== undefined;
      return known;
    });
    return isKnown ? json : undefined;
  };
  const cwd = text(launch.cwd ?? '');
  const path = (file: string | undefined): string | undefined =>
    file === undefined || cwd === undefined ? undefined : resolve(workingFolder(program, cwd, folder), file);
  // An address with a password is neither shown nor handed to a command.
  const source = (given: string | undefined): string | undefined =>
    given === undefined || !isTopicUrl(given) ? path(given) : hasLogin(given) ? undefined : given;

  const entries = new Map<string, string | undefined>();
  for (const [name, value] of Object.entries(launch.set ?? {}))
    entries.set(keyOf({ kind: 'set', name }), text(value));
  for (const kind of LIST_FIELDS) {
    const byKey = new Map<string, (string | undefined)[]>();
    for (const item of [launch[kind] ?? []].flat()) {
      const { name, value } = splitName(String(item));
      const key = keyOf({ kind, name: kind === 'output' ? name || (outputs[0] ?? '') : name });
      const earlier = kind === 'input' ? (byKey.get(key) ?? []) : [];
      const given = text(value);
      byKey.set(key, [
        ...earlier,
        kind === 'input' ? source(given) : kind === 'output' ? path(given) : given,
      ]);
    }
    for (const [key, parts] of byKey)
      entries.set(key, parts.every((part) => part !== undefined) ? joined(parts) : undefined);
  }
  for (const key of [...SWITCHES, 'seed', 'delivery'] as const)
    if (launch[key] !== undefined) entries.set(key, text(launch[key]));
  if (launch.db !== undefined) {
    const db = text(launch.db);
    const shown = db && withoutPassword(db);
    entries.set('db', shown && isPostgresUrl(shown) ? shown : path(shown));
  }
  return {
    values: Object.fromEntries(
      [...entries].filter((entry): entry is [string, string] => entry[1] !== undefined),
    ),
    unknown: [...entries.keys()].filter((key) => entries.get(key) === undefined),
  };
}
