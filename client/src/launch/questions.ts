import type { Memento, Uri } from 'vscode';
import type { LaunchFields, Needs } from '../../../server/src/model/protocol.js';
import { askForInput } from '../options/input-prompts.js';
import {
  CONSOLE,
  keyOf,
  optionAt,
  outputsGiven,
  partsOf,
  splitName,
  withName,
  type Option,
} from '../options/option.js';
import { effectiveFields, type OptionSources, type ProgramOptions } from '../options/program-options.js';
import { askForValue } from '../options/prompts.js';
import { askForDestination } from '../outputs/destination.js';
import { isSelfContained } from './launch-configuration.js';

type Ask = (lastAnswer: string | undefined) => Thenable<string | undefined>;
export type Answers = Pick<
  LaunchFields,
  'set' | 'input' | 'inputFormat' | 'encoding' | 'decimal' | 'columns'
>;

const VALUE_PROMPT = 'Text needs no quotes. Set it under Options, above the first line, to be asked no more.';

/** Asks for what a launch lacks, offering the last answer that was given for the same program. */
export class Questions {
  constructor(
    private readonly lastAnswers: Memento,
    private readonly options: ProgramOptions,
  ) {}

  /** Gives the launch's `set` and `input` with nothing missing, or undefined if the user cancels. */
  async askForMissing(program: Uri, needs: Needs, launch: LaunchFields): Promise<Answers | undefined> {
    const remembered = isSelfContained(launch) ? {} : this.options.store.values(program);
    const answerTo = async (option: Option, ask: Ask): Promise<string | undefined> =>
      remembered[keyOf(option)] ?? this.remember(program, option, ask);

    const set = new Map(Object.entries(launch.set ?? {}));
    for (const name of needs.settings) {
      if (set.has(name)) continue;
      const value = await answerTo({ kind: 'set', name }, (last) =>
        askForValue(program, name, last, VALUE_PROMPT),
      );
      if (value === undefined) return undefined;
      set.set(name, value);
    }

    const input = [launch.input ?? []].flat();
    const given = new Set(input.map((text) => splitName(text).name));
    for (const name of needs.inputs.filter((name) => !given.has(name))) {
      const files = await answerTo({ kind: 'input', name }, (last) =>
        askForInput(program, name, last, launch.cwd),
      );
      if (files === undefined) return undefined;
      input.push(...partsOf(files).map((file) => withName(name, file)));
    }
    return { set: Object.fromEntries(set), input };
  }

  /** Sets an option for each output that has no place yet, and makes sure of the files. False if the user cancels. */
  async settleOutputs(program: Uri, needs: Needs, launch: LaunchFields): Promise<boolean> {
    const { store, written } = this.options;
    const [remembered, given] = [this.options.beside(launch, program, needs), outputsGiven(launch, needs)];
    for (const name of isSelfContained(launch) ? [] : (needs.outputs ?? [])) {
      const option: Option = { kind: 'output', name };
      const known = remembered[keyOf(option)];
      if (known === undefined && given.includes(name)) continue;
      const path = known ?? (await askForDestination(program, name, written));
      if (path === undefined) return false;
      if (known === undefined) await store.set(program, option, path, true);
      if (path !== CONSOLE && !(await written.mayReplace(program, path))) return false;
    }
    return true;
  }

  /** The params and inputs for a `klaim` command. It has no launch, so it asks for what only one could know. */
  async askForCommand(sources: OptionSources): Promise<Answers | undefined> {
    const { program, needs, launch } = sources;
    const { set, input, inputFormat, encoding, decimal, columns } = effectiveFields(sources);
    const unknown = (launch?.unknown ?? []).map(optionAt).filter(({ kind }) => kind === 'set');
    const settings = [...needs.settings, ...unknown.map(({ name }) => name)];
    const answers = await this.askForMissing(program, { ...needs, settings }, { set, input });
    return answers && { ...answers, inputFormat, encoding, decimal, columns };
  }

  lastAnswer(program: Uri, option: Option): string | undefined {
    return this.lastAnswers.get<string>(answerKey(program, option));
  }

  private async remember(program: Uri, option: Option, ask: Ask): Promise<string | undefined> {
    const answer = await ask(this.lastAnswer(program, option));
    if (answer !== undefined) await this.lastAnswers.update(answerKey(program, option), answer);
    return answer;
  }
}

function answerKey(program: Uri, { kind, name }: Option): string {
  return `answer ${program.toString()} ${kind} ${name}`;
}
