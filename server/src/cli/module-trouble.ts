import { messageOf } from '../model/errors.js';

/** Hears of what service modules do wrong outside any call. */
export function onModuleTrouble(handle: (trouble: string) => void): void {
  process.on('uncaughtException', (error) => handle(`threw outside a call: ${messageOf(error)}`));
  process.once('beforeExit', () =>
    handle('will never answer: its promise is pending, and nothing is left to settle it.'),
  );
}
