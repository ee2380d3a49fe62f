import { commands, debug, window, type Disposable } from 'vscode';
import { FAIL_TUPLE_REQUEST } from '../../server/src/model/protocol.js';
import { DEBUG_TYPE, FAIL_TUPLE_COMMAND } from './ids.js';
import { plainMessage } from './plain-message.js';

export function registerFailTuple(): Disposable {
  return commands.registerCommand(FAIL_TUPLE_COMMAND, failFocusedTuple);
}

async function failFocusedTuple(): Promise<void> {
  const focus = debug.activeStackItem;
  if (focus?.session.type !== DEBUG_TYPE)
    return void window.showWarningMessage('Select a stopped sKLAIM process in the Call Stack first.');
  try {
    await focus.session.customRequest(FAIL_TUPLE_REQUEST, { threadId: focus.threadId });
  } catch (refusal) {
    void window.showWarningMessage(plainMessage((refusal as Error).message));
  }
}
