// Opens examples/ in VS Code with the extension loaded from this checkout.
import { spawn, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { downloadDesktop, hasDisplay } from './desktop.mjs';

const args = [
  `--extensionDevelopmentPath=${resolve('.')}`,
  resolve('examples'),
  resolve('examples/service.klaim'),
];

/** On Windows `code` is a batch file, which only a shell can start. */
function code(args, stdio) {
  return process.platform === 'win32'
    ? spawnSync(`code ${args.map((arg) => `"${arg}"`).join(' ')}`, { stdio, shell: true })
    : spawnSync('code', args, { stdio });
}

if (code(['--version'], 'ignore').status === 0) {
  process.exitCode = code(args, 'inherit').status ?? 1;
} else if (hasDisplay()) {
  console.error("There is no 'code' on the PATH, so a copy of VS Code is kept in .cache/.");
  const profile = [`--user-data-dir=${resolve('.cache/profile')}`, '--no-sandbox'];
  spawn(await downloadDesktop('stable'), [...profile, ...args], { detached: true, stdio: 'ignore' }).unref();
} else {
  console.error("VS Code needs a display. Run 'npm run package', and install the VSIX where there is one.");
  process.exitCode = 1;
}
