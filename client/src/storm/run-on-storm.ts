import { dirname } from 'node:path';
import { commands, ConfigurationTarget, window, workspace, type Disposable, type Uri } from 'vscode';
import { optionsFor, startKlaim } from '../klaim-process.js';
import type { Questions } from '../launch/questions.js';
import { showFirstError } from '../launch/show-first-error.js';
import { withoutPassword } from '../options/database.js';
import { withParams } from '../options/option-text.js';
import { fieldsOf } from '../options/option.js';
import { effectiveFields, type ProgramOptions } from '../options/program-options.js';
import { outputPaths } from '../outputs/show-outputs.js';
import { filesOf, programName, savedProgram, saveFiles } from '../programs.js';
import { requireTrust } from '../trust.js';
import { CommandTerminal } from './command-terminal.js';

const QUESTIONS = {
  nimbus: {
    title: 'Nimbus of the Storm cluster',
    placeHolder: 'HOST or HOST:PORT, or several with commas between',
  },
  database: {
    title: 'PostgreSQL database for the run',
    placeHolder: 'postgres://user@host/database',
    prompt: 'This goes into your settings, so leave the password to PGPASSWORD or ~/.pgpass.',
    validateInput: (url: string) => (withoutPassword(url) === url ? undefined : 'Leave out the password.'),
  },
};

/** "Run on Storm" is `klaim submit` in a terminal. */
export function registerRunOnStorm(
  klaimScript: string,
  programOptions: ProgramOptions,
  questions: Questions,
): Disposable {
  return commands.registerCommand('klaim.runOnStorm', async (target: unknown) => {
    const document = requireTrust() ? await savedProgram(target) : undefined;
    if (!document) return;
    const { uri } = document;
    const sources = await programOptions.sources(document);
    if (sources.needs.firstError) return showFirstError(document, sources.needs.firstError);
    if (!(await saveFiles(filesOf(uri, sources.needs)))) return;

    const cwd = dirname(uri.fsPath);
    const nimbus = await setting('nimbus', uri);
    const database = nimbus && (await setting('database', uri));
    const answers = database ? await questions.askForCommand(sources) : undefined;
    const configured = { output: fieldsOf(sources.launch?.values ?? {}).output };
    if (!answers || !(await questions.settleOutputs(uri, sources.needs, configured))) return;
    const fields = effectiveFields({
      ...sources,
      remembered: programOptions.beside(configured, uri, sources.needs),
    });
    const options = [
      `--nimbus=${nimbus}`,
      `--db=${database}`,
      `--workers=${workspace.getConfiguration('klaim.storm', uri).get<number>('workers')}`,
      ...optionsFor({ ...answers, output: fields.output, follow: fields.follow }),
      ...(fields.delivery === undefined ? [] : [`--delivery=${fields.delivery}`]),
    ];
    const name = programName(uri);
    const pty = new CommandTerminal(
      () =>
        startKlaim(klaimScript, ['submit', ...options, '--', name], cwd).once(
          'exit',
          programOptions.written.startWriting(uri, outputPaths(uri, fields)),
        ),
      `Running ${withParams(uri, fields)} on ${nimbus}. Ctrl+C leaves it running.`,
    );
    window.createTerminal({ name: `Storm: ${name}`, pty }).show();
  });
}

/** Asked for once, and kept in the user's settings. */
async function setting(key: keyof typeof QUESTIONS, program: Uri): Promise<string | undefined> {
  const settings = workspace.getConfiguration('klaim.storm', program);
  const known = settings.get<string>(key);
  if (known) return known;
  const answer = await window.showInputBox({ ...QUESTIONS[key], ignoreFocusOut: true });
  if (answer) await settings.update(key, answer, ConfigurationTarget.Global);
  return answer;
}
