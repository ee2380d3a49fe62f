import type { ExtensionContext } from 'vscode';
import { registerCodeLenses } from './code-lenses.js';
import { registerCommands } from './commands.js';
import { registerDebugAdapter } from './debug-adapter.js';
import { registerExamples } from './examples.js';
import { registerFailTuple } from './fail-tuple.js';
import { LanguageServer } from './language-server.js';
import { FreshLaunch } from './launch/fresh-launch.js';
import { registerLaunchResolver } from './launch/launch-resolver.js';
import { registerOfferUpgrade } from './launch/offer-upgrade.js';
import { Questions } from './launch/questions.js';
import { registerChosenInputs } from './options/chosen-inputs.js';
import { registerOptions } from './options/option-list.js';
import { OptionStore } from './options/option-store.js';
import { ProgramOptions } from './options/program-options.js';
import { registerShowOutputs } from './outputs/show-outputs.js';
import { WrittenFiles } from './outputs/written-files.js';
import { registerPickChoice } from './pick-choice.js';
import { Sessions } from './sessions.js';
import { registerRunOnStorm } from './storm/run-on-storm.js';
import { TestRunner } from './testing/test-runner.js';
import { Testing } from './testing/testing.js';
import { registerTopologyView } from './topology/topology-view.js';
import { registerVerify } from './verify/verify.js';

let server: LanguageServer | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const klaimScript = context.asAbsolutePath('dist/klaim.cjs');
  server = new LanguageServer(klaimScript);
  const written = new WrittenFiles(context.globalState);
  const options = new ProgramOptions(new OptionStore(context), written, server);
  const questions = new Questions(context.workspaceState, options);
  const freshLaunch = new FreshLaunch(options);
  const sessions = new Sessions();
  context.subscriptions.push(
    sessions,
    freshLaunch,
    written,
    registerShowOutputs(written),
    registerChosenInputs(server, options, questions),
    registerCommands(options),
    registerOptions(options),
    registerCodeLenses(options),
    registerDebugAdapter(klaimScript, sessions, freshLaunch),
    registerLaunchResolver(server, questions),
    registerOfferUpgrade(),
    registerRunOnStorm(klaimScript, options, questions),
    registerVerify(klaimScript, options, questions),
    new Testing(new TestRunner(klaimScript, server, options, questions), server, options.store),
    registerFailTuple(),
    registerPickChoice(),
    registerTopologyView(server, context.extensionUri),
    registerExamples(context.extensionUri),
  );
  await server.start();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
