import { Uri, window, type Memento } from 'vscode';
import type { LaunchFields, Needs } from '../../../server/src/model/protocol.js';
import { programName } from '../programs.js';

type Ask = (lastAnswer: string | undefined) => Thenable<string | undefined>;

/** Asks for what a launch lacks, offering the last answer that was given for the same program. */
export class Questions {
  constructor(private readonly lastAnswers: Memento) {}

  /** Gives the launch's `set` and `input` with nothing missing, or undefined if the user cancels. */
  async askForMissing(
    program: Uri,
    needs: Needs,
    launch: LaunchFields,
  ): Promise<Pick<LaunchFields, 'set' | 'input'> | undefined> {
    const set = new Map(Object.entries(launch.set ?? {}));
    for (const name of needs.settings.filter((name) => !set.has(name))) {
      const value = await this.remember(program, `set ${name}`, (last) => askForValue(program, name, last));
      if (value === undefined) return undefined;
      set.set(name, value);
    }

    const input = [launch.input ?? []].flat();
    const given = new Set(input.map(inputName));
    for (const name of needs.inputs.filter((name) => !given.has(name))) {
      const file = await this.remember(program, `input ${name}`, (last) =>
        askForFile(program, name, last ?? launch.cwd),
      );
      if (file === undefined) return undefined;
      input.push(name ? `${name}=${file}` : file);
    }
    return { set: Object.fromEntries(set), input };
  }

  private async remember(program: Uri, question: string, ask: Ask): Promise<string | undefined> {
    const key = `answer ${program.toString()} ${question}`;
    const answer = await ask(this.lastAnswers.get<string>(key));
    if (answer !== undefined) await this.lastAnswers.update(key, answer);
    return answer;
  }
}

/** The NAME of `NAME=FILE`, or '' for a bare `FILE`. */
function inputName(input: string): string {
  return /^([\p{L}_][\p{L}\p{M}\p{Nd}_]*)=./su.exec(input)?.[1] ?? '';
}

function askForValue(program: Uri, name: string, value: string | undefined): Thenable<string | undefined> {
  return window.showInputBox({
    title: `Value of ${name} for ${programName(program)}`,
    prompt: 'The value is taken as text, so it needs no quotes.',
    value,
    ignoreFocusOut: true,
  });
}

async function askForFile(program: Uri, name: string, path: string | undefined): Promise<string | undefined> {
  const files = await window.showOpenDialog({
    title: `${name ? `Input file '${name}'` : 'Input file'} for ${programName(program)}`,
    openLabel: 'Use as Input',
    defaultUri: path === undefined ? undefined : Uri.file(path),
  });
  return files?.[0]?.fsPath;
}
