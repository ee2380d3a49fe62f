import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';

export const CHECKOUT = resolve(import.meta.dirname, '../../..');

export interface SandboxOptions {
  /** A folder of the checkout, of which a copy is opened. */
  readonly folder?: string;
  /** Files to add, by their path in the workspace. */
  readonly files?: Record<string, string>;
  readonly theme?: string;
  readonly settings?: Record<string, unknown>;
  readonly trusted?: boolean;
}

/** Keeps everything inside the page, where the keyboard reaches it, and keeps the page still. */
const QUIET_SETTINGS = {
  'chat.commandCenter.enabled': false,
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'files.simpleDialog.enable': true,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'window.dialogStyle': 'custom',
  'terminal.integrated.gpuAcceleration': 'off',
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

/** A throwaway workspace and profile. */
export class Sandbox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'sklaim-')));
  readonly userData = join(this.root, 'user');
  readonly extensions = join(this.root, 'extensions');
  readonly workspace: string;
  /** The arguments that make either host use this sandbox. */
  readonly args: string[];

  constructor({
    folder,
    files = {},
    theme = 'Default Dark Modern',
    settings,
    trusted = true,
  }: SandboxOptions) {
    this.workspace = join(this.root, basename(folder ?? 'workspace'));
    mkdirSync(this.workspace);
    if (folder) cpSync(join(CHECKOUT, folder), this.workspace, { recursive: true });
    for (const [path, text] of Object.entries(files)) write(join(this.workspace, path), text);
    write(
      join(this.userData, 'User/settings.json'),
      JSON.stringify({ ...QUIET_SETTINGS, 'workbench.colorTheme': theme, ...settings }),
    );
    this.args = [
      `--user-data-dir=${this.userData}`,
      `--extensions-dir=${this.extensions}`,
      ...(trusted ? ['--disable-workspace-trust'] : []),
    ];
  }

  remove() {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}

function write(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
