import { basename, isAbsolute } from 'node:path';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { debug, window, type DebugSession, type Disposable } from 'vscode';
import { UPGRADE_REQUEST, type UpgradeOffer } from '../../../server/src/model/protocol.js';
import { askDebugger } from '../ask-debugger.js';
import { DEBUG_TYPE } from '../ids.js';
import { plainMessage } from '../plain-message.js';

/** Asks when a launch finds another program's run in its database. The answer goes to that adapter, so a restart asks anew. */
export function registerOfferUpgrade(): Disposable {
  return debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, {
    createDebugAdapterTracker: (session) => ({
      onDidSendMessage: (response: DebugProtocol.Response) => {
        const offer = offerIn(response);
        if (offer) void ask(session, offer);
      },
    }),
  });
}

/** A launch that is answered with an offer has opened nothing yet. */
export function beginsRun(response: DebugProtocol.Response): boolean {
  return response.success && ['launch', UPGRADE_REQUEST].includes(response.command) && !offerIn(response);
}

function offerIn({ command, success, body }: DebugProtocol.Response): UpgradeOffer | undefined {
  return command === 'launch' && success ? (body as UpgradeOffer | undefined) : undefined;
}

export async function confirmUpgrade({ toUpgrade, reason }: UpgradeOffer): Promise<boolean> {
  const detail = `${reason.replace(/^the /, 'The ')} An upgrade carries it on with the program as it is now, and cannot be undone. To start over, choose another database.`;
  const answer = await window.showWarningMessage(
    plainMessage(`Upgrade the run in ${isAbsolute(toUpgrade) ? basename(toUpgrade) : toUpgrade}?`),
    { modal: true, detail: plainMessage(detail) },
    'Upgrade',
  );
  return answer !== undefined;
}

async function ask(session: DebugSession, offer: UpgradeOffer): Promise<void> {
  if (await confirmUpgrade(offer)) await askDebugger(session, UPGRADE_REQUEST, {});
  // This is refused if the session has ended meanwhile.
  else await debug.stopDebugging(session).then(undefined, () => undefined);
}
