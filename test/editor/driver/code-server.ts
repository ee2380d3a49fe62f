import { execFileSync, spawn } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Browser } from 'playwright-core';
import type { Host } from './host.js';
import { CHECKOUT, type Sandbox } from './sandbox.js';

interface Installation {
  readonly node: string;
  readonly entry: string;
}

const INSTALLED = join(CHECKOUT, '.cache/installed');
const SERVER_FLAGS = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
const BROWSER_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** VS Code's own workbench and extension host, served on loopback to a headless Chromium. */
export function codeServer(installation: Installation, browserPath: string): Host {
  return {
    async open(sandbox, vsix) {
      install(installation, sandbox, vsix);
      const { page, visit, close } = await logIn(installation, browserPath, sandbox);
      await visit({});
      return { page, close };
    },

    async runSuite(sandbox, extension, suite) {
      const { page, visit, close } = await logIn(installation, browserPath, sandbox);
      try {
        await page.exposeFunction('codeAutomationLog', () => {});
        await page.addInitScript('window.codeAutomationExit = () => (window.suiteEnded = true)');
        await visit({ extensionDevelopmentPath: extension, extensionTestsPath: suite });
        await page.waitForFunction('window.suiteEnded', undefined, { polling: 200, timeout: 170_000 });
      } finally {
        await close();
      }
    },
  };
}

/** Installing takes a second, so the later tests get a copy of what the first has installed. */
function install(installation: Installation, sandbox: Sandbox, vsix: string) {
  const installed = join(INSTALLED, String(statSync(vsix).mtimeMs));
  if (existsSync(installed)) return cpSync(installed, sandbox.extensions, { recursive: true });
  const { args, env } = configure(installation, sandbox);
  execFileSync(installation.node, [...args, '--install-extension', vsix], { env, stdio: 'pipe' });
  rmSync(INSTALLED, { recursive: true, force: true });
  cpSync(sandbox.extensions, installed, { recursive: true });
}

function configure(installation: Installation, sandbox: Sandbox) {
  const password = randomUUID();
  const config = join(sandbox.root, 'code-server.yaml');
  // A plain password is checked with Argon2 at each request, which costs seconds for each window.
  const hash = createHash('sha256').update(password).digest('hex');
  writeFileSync(config, `bind-addr: 127.0.0.1:0\nauth: password\nhashed-password: "${hash}"\n`);
  return {
    password,
    args: [installation.entry, `--config=${config}`, ...sandbox.args],
    // With an empty PATH the tests also show that the extension needs no Node of the user's.
    env: { HOME: sandbox.root, PATH: join(sandbox.root, 'empty'), EXTENSIONS_GALLERY: '{}' },
  };
}

async function serve(installation: Installation, sandbox: Sandbox) {
  const { password, args, env } = configure(installation, sandbox);
  // A process group of its own lets the extension host and its children be ended with it.
  const server = spawn(installation.node, [...args, ...SERVER_FLAGS], { env, detached: true });
  const exited = once(server, 'exit');
  let log = '';
  server.stderr.on('data', (chunk) => (log += chunk));
  const origin = await new Promise<string>((resolve, reject) => {
    server.stdout.on('data', (chunk) => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec((log += chunk))?.[1];
      if (address) resolve(address);
    });
    exited.then(() => reject(new Error(`code-server ended early:\n${log}`)), reject);
  });
  const stop = async () => {
    process.kill(-server.pid!, 'SIGKILL');
    await exited;
  };
  return { origin, password, stop };
}

async function logIn(installation: Installation, executablePath: string, sandbox: Sandbox) {
  const { origin, password, stop } = await serve(installation, sandbox);
  let browser: Browser | undefined;
  const close = async () => {
    await browser?.close();
    await stop();
  };
  try {
    browser = await chromium.launch({ executablePath, args: BROWSER_FLAGS });
    const page = await browser.newPage({
      locale: 'en-US',
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await page.request.post(`${origin}/login`, { form: { password }, maxRedirects: 0 });
    const visit = (paths: Record<string, string>) => {
      const remote = origin.replace('http', 'vscode-remote');
      const payload = JSON.stringify(Object.entries(paths).map(([name, path]) => [name, remote + path]));
      return page.goto(`${origin}/?${new URLSearchParams({ folder: sandbox.workspace, payload })}`);
    };
    return { page, visit, close };
  } catch (error) {
    await close();
    throw error;
  }
}
