import { debug, DebugAdapterExecutable, type Disposable } from 'vscode';
import { DEBUG_TYPE } from './ids.js';

/** Gives each session its own `klaim debug` process, so that a program cannot stall the editor. */
export function registerDebugAdapter(klaimScript: string): Disposable {
  return debug.registerDebugAdapterDescriptorFactory(DEBUG_TYPE, {
    createDebugAdapterDescriptor: () =>
      // On the desktop execPath is Electron, which this variable turns into plain Node.
      new DebugAdapterExecutable(process.execPath, [klaimScript, 'debug'], {
        env: { ELECTRON_RUN_AS_NODE: '1' },
      }),
  });
}
