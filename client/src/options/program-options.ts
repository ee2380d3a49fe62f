import type { TextDocument, Uri } from 'vscode';
import type { LaunchFields, Needs } from '../../../server/src/model/protocol.js';
import type { LanguageServer } from '../language-server.js';
import { savedLaunchesFor, type SavedLaunch } from '../launch/saved-launches.js';
import type { WrittenFiles } from '../outputs/written-files.js';
import type { OptionStore } from './option-store.js';
import {
  applicable,
  fieldsOf,
  keyOf,
  optionAt,
  outputsGiven,
  type OptionFields,
  type Values,
} from './option.js';

/** The value of the option `configuration` that picks none. */
export const NO_CONFIGURATION = '';

/** Where a program's options come from. What the user has set goes before the launch configuration. */
export interface OptionSources {
  readonly program: Uri;
  readonly needs: Needs;
  /** All that the user has set, also for params and inputs that are gone. */
  readonly remembered: Values;
  /** The launch configurations for the program, and the one in use. */
  readonly launches: readonly SavedLaunch[];
  readonly launch: SavedLaunch | undefined;
}

/** Works out the options of a program, and never asks the user. */
export class ProgramOptions {
  constructor(
    readonly store: OptionStore,
    readonly written: WrittenFiles,
    private readonly server: LanguageServer,
  ) {}

  async sources(document: TextDocument): Promise<OptionSources> {
    return this.sourcesFor(document.uri, await this.server.needs(document));
  }

  sourcesFor(program: Uri, needs: Needs): OptionSources {
    const remembered = this.store.values(program);
    const launches = savedLaunchesFor(program, needs);
    const launch =
      remembered.configuration === NO_CONFIGURATION
        ? undefined
        : (launches.find(({ launch }) => launch.name === remembered.configuration) ?? launches[0]);
    return {
      program,
      needs,
      remembered: this.beside(launch?.launch ?? {}, program, needs, remembered),
      launches,
      launch,
    };
  }

  /** What the user has set, for the debug adapter alone: the database has its password. */
  async overrides(document: TextDocument, launch: LaunchFields): Promise<Values> {
    const { uri } = document;
    const needs = await this.server.needs(document);
    return applicable(this.beside(launch, uri, needs, await this.store.valuesWithPassword(uri)), needs);
  }

  /** Without the answers to questions that this launch would not have raised. */
  beside(launch: LaunchFields, program: Uri, needs: Needs, values = this.store.values(program)): Values {
    const given = outputsGiven(launch, needs).map((name) => keyOf({ kind: 'output', name }));
    const givesWay = (key: string): boolean =>
      given.includes(key) && this.store.isAnswer(program, optionAt(key));
    return Object.fromEntries(Object.entries(values).filter(([key]) => !givesWay(key)));
  }
}

/** What the lenses use. A value that would be asked for is absent, and the database has no password. */
export function effectiveFields({ needs, remembered, launch }: OptionSources): OptionFields {
  return fieldsOf({ ...launch?.values, ...applicable(remembered, needs) });
}
