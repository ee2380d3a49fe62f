import { existsSync } from 'node:fs';
import { commands, Disposable, window, type Uri } from 'vscode';
import { defaultName } from '../../../server/src/model/run-name.js';
import { DETACH_COMMAND, STOP_ON_STORM_COMMAND, STORM_COMMAND } from '../ids.js';
import { optionsFor, startKlaim } from '../klaim-process.js';
import { confirmUpgrade } from '../launch/offer-upgrade.js';
import type { Questions } from '../launch/questions.js';
import { showFirstError } from '../launch/show-first-error.js';
import { withoutPassword } from '../options/database.js';
import { withParams } from '../options/option-text.js';
import { fieldsOf, type OptionFields } from '../options/option.js';
import { effectiveFields, type OptionSources, type ProgramOptions } from '../options/program-options.js';
import { outputPaths, showBeside } from '../outputs/show-outputs.js';
import { filesOf, folderOf, programName, savedProgram, saveFiles, targetProgram } from '../programs.js';
import { requireTrust } from '../trust.js';
import { runInTerminal, type Ending } from './command-terminal.js';
import { setting, workersFor } from './settings.js';

/** The status of a command that has refused. */
const REFUSED = 2;
/** Its first sentence is the reason. */
const UPGRADE_NEEDED = /^klaim: (.* holds a run .*?\.) To carry it on .*--upgrade/m;

interface Submission {
  readonly program: Uri;
  readonly nimbus: string;
  readonly database: string;
  readonly fields: OptionFields;
  readonly options: readonly string[];
}

/** `klaim submit` and `klaim kill`, each in a terminal. */
export function registerRunOnStorm(
  klaimScript: string,
  programOptions: ProgramOptions,
  questions: Questions,
): Disposable {
  const storm = new Storm(klaimScript, programOptions, questions);
  return Disposable.from(
    commands.registerCommand(STORM_COMMAND, (target: unknown) => storm.run(target, false)),
    commands.registerCommand(DETACH_COMMAND, (target: unknown) => storm.run(target, true)),
    commands.registerCommand(STOP_ON_STORM_COMMAND, (target: unknown) => storm.stop(target)),
  );
}

class Storm {
  constructor(
    private readonly klaimScript: string,
    private readonly programOptions: ProgramOptions,
    private readonly questions: Questions,
  ) {}

  async run(target: unknown, detaches: boolean): Promise<void> {
    const document = requireTrust() ? await savedProgram(target) : undefined;
    if (!document) return;
    const { uri: program } = document;
    const sources = await this.programOptions.sources(document);
    if (sources.needs.firstError) return showFirstError(document, sources.needs.firstError);
    if (!(await saveFiles(filesOf(program, sources.needs)))) return;

    const nimbus = await setting('nimbus', program);
    const database = nimbus && (await setting('database', program));
    if (!nimbus || !database) return;
    const answers = await this.questions.askForCommand(sources);
    // Only a client that stays writes files.
    const fields =
      answers && (detaches ? { ...effectiveFields(sources), output: [] } : await this.withOutputs(sources));
    if (!fields) return;
    const { output, follow, append, delivery } = fields;
    const options = [
      `--nimbus=${nimbus}`,
      `--db=${database}`,
      `--workers=${workersFor(program)}`,
      ...optionsFor({ ...answers, output, follow, append }),
      ...(delivery === undefined ? [] : [`--delivery=${delivery}`]),
      ...(detaches ? ['--detach'] : []),
    ];
    void this.submitOrUpgrade({ program, nimbus, database, fields, options });
  }

  async stop(target: unknown): Promise<void> {
    const program = requireTrust() ? targetProgram(target) : undefined;
    const nimbus = program && (await setting('nimbus', program));
    if (!program || !nimbus) return;
    const name = await window.showInputBox({
      title: `Run to stop on ${nimbus}`,
      prompt: 'It stays in the database, and Run on Storm resumes it.',
      value: defaultName(programName(program)),
      ignoreFocusOut: true,
    });
    if (!name) return;
    void runInTerminal(`Storm: stop ${name}`, `Stopping ${name} on ${nimbus}.`, () =>
      startKlaim(this.klaimScript, ['kill', `--nimbus=${nimbus}`, '--', name], folderOf(program)),
    );
  }

  /** The fields once each output has its place. Undefined if the user cancels. */
  private async withOutputs(sources: OptionSources): Promise<OptionFields | undefined> {
    const { program, needs, launch } = sources;
    const configured = { output: fieldsOf(launch?.values ?? {}).output };
    if (!(await this.questions.settleOutputs(program, needs, configured))) return undefined;
    return effectiveFields({
      ...sources,
      remembered: this.programOptions.beside(configured, program, needs),
    });
  }

  private async submitOrUpgrade(submission: Submission): Promise<void> {
    const { status, stderr } = await this.submit(submission);
    const reason = status === REFUSED ? UPGRADE_NEEDED.exec(stderr)?.[1] : undefined;
    if (reason && (await confirmUpgrade({ toUpgrade: withoutPassword(submission.database), reason })))
      await this.submit({ ...submission, options: [...submission.options, '--upgrade'] });
  }

  private async submit({ program, nimbus, fields, options }: Submission): Promise<Ending> {
    const [name, paths] = [programName(program), outputPaths(program, fields)];
    const ending = await runInTerminal(
      `Storm: ${name}`,
      `Running ${withParams(program, fields)} on ${nimbus}. Ctrl+C leaves it running.`,
      () =>
        startKlaim(this.klaimScript, ['submit', ...options, '--', name], folderOf(program)).once(
          'exit',
          this.programOptions.written.startWriting(program, paths),
        ),
    );
    if (ending.status !== REFUSED)
      await showBeside(
        program,
        paths.filter((path) => existsSync(path)),
      );
    return ending;
  }
}
