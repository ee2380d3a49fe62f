import { dirname } from 'node:path';
import { commands, Disposable, window, workspace, type Uri } from 'vscode';
import type { VerifyResult } from '../../../server/src/model/protocol.js';
import { SETTINGS_SECTION, VERIFY_COMMAND } from '../ids.js';
import { optionsFor } from '../klaim-process.js';
import type { LanguageServer } from '../language-server.js';
import type { Questions } from '../launch/questions.js';
import { showFirstError } from '../launch/show-first-error.js';
import { plainMessage } from '../plain-message.js';
import { programName, savedProgram } from '../programs.js';
import { requireTrust } from '../trust.js';
import { Counterexamples, OPEN_IN_DEBUGGER } from './counterexamples.js';
import { search, statesText } from './search.js';

export function registerVerify(
  klaimScript: string,
  server: LanguageServer,
  questions: Questions,
): Disposable {
  const counterexamples = new Counterexamples();
  const verify = async (target: unknown): Promise<void> => {
    const document = requireTrust() ? await savedProgram(target) : undefined;
    if (!document) return;
    const { uri, version } = document;
    const needs = await server.needs(document);
    if (needs.firstError) return showFirstError(document, needs.firstError);
    const answers = await questions.askForMissing(uri, needs, { cwd: dirname(uri.fsPath) });
    if (!answers) return;

    counterexamples.forget(uri);
    const maxStates = workspace.getConfiguration(SETTINGS_SECTION, uri).get<number>('verify.maxStates');
    const result = await search(klaimScript, uri, [`--max-states=${maxStates}`, ...optionsFor(answers)]);
    if (!result) return;
    if (document.version !== version) {
      void window.showWarningMessage(
        plainMessage(`${programName(uri)} was edited during the search. Verify it again.`),
      );
      return;
    }
    counterexamples.add(document, result, answers);
    void announce(uri, result).then((chosen) => (chosen ? counterexamples.open(uri) : undefined));
  };
  return Disposable.from(counterexamples, commands.registerCommand(VERIFY_COMMAND, verify));
}

function announce(
  program: Uri,
  { status, states, reason = '', remark = '', error, schedule }: VerifyResult,
): Thenable<string | undefined> {
  const name = programName(program);
  if (status === 'verified') {
    return window.showInformationMessage(
      plainMessage(
        `${name} is verified: no deadlock and no error in any of ${statesText(states)}. ${remark}`,
      ),
    );
  }
  if (status === 'limit') {
    const cause = reason.replace('--max-states', 'klaim.verify.maxStates');
    return window.showWarningMessage(
      plainMessage(`${name} is not verified, and no fault was found in ${statesText(states)}. ${cause}`),
    );
  }
  const fault = error ? `can fail on line ${error.line}: ${error.message}` : 'can deadlock.';
  return window.showErrorMessage(plainMessage(`${name} ${fault}`), ...(schedule ? [OPEN_IN_DEBUGGER] : []));
}
