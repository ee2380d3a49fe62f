import { execSync } from 'node:child_process';
import { resolveCliPathFromVSCodeExecutablePath, runTests } from '@vscode/test-electron';
import { _electron } from 'playwright-core';
import type { Host } from './host.js';

const FLAGS = ['--no-sandbox', '--disable-gpu-sandbox', '--skip-welcome', '--skip-release-notes'];

export function desktop(executablePath: string): Host {
  // A terminal inside VS Code may have set this, and it would keep the window from opening.
  delete process.env.ELECTRON_RUN_AS_NODE;
  return {
    async open(sandbox, vsix) {
      // Through the shell, as the command line is a batch file on Windows.
      const cli = resolveCliPathFromVSCodeExecutablePath(executablePath);
      execSync([cli, ...sandbox.args, '--install-extension', vsix].map((arg) => `"${arg}"`).join(' '));
      const app = await _electron.launch({
        executablePath,
        args: [...FLAGS, ...sandbox.args, sandbox.workspace],
      });
      return { page: await app.firstWindow(), close: () => app.close() };
    },

    async runSuite(sandbox, extension, suite) {
      await runTests({
        vscodeExecutablePath: executablePath,
        extensionDevelopmentPath: extension,
        extensionTestsPath: suite,
        launchArgs: [sandbox.workspace, ...sandbox.args],
      });
    },
  };
}
