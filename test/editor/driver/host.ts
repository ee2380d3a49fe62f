import type { Page } from 'playwright-core';
import { codeServer } from './code-server.js';
import { desktop } from './desktop.js';
import type { Sandbox } from './sandbox.js';

export interface EditorWindow {
  readonly page: Page;
  close(): Promise<void>;
}

/** A way to have a real VS Code. */
export interface Host {
  /** Installs the VSIX into the sandbox, and opens its folder. */
  open(sandbox: Sandbox, vsix: string): Promise<EditorWindow>;
  /** Loads the extension from the checkout, and runs the suite in the extension host until it ends. */
  runSuite(sandbox: Sandbox, extension: string, suite: string): Promise<void>;
}

export function chosenHost(): Host {
  if (!process.env.KLAIM_EDITOR_HOST) throw new Error("Start the editor tests with 'npm run test:editor'.");
  const found = JSON.parse(process.env.KLAIM_EDITOR_HOST);
  return found.kind === 'desktop' ? desktop(found.executable) : codeServer(found.server, found.browser);
}
