import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { expect, onTestFinished, vi } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { chosenHost } from './host.js';
import { CHECKOUT, Sandbox, type SandboxOptions } from './sandbox.js';

const VSIX = join(CHECKOUT, `${manifest.name}-${manifest.version}.vsix`);

/**
 * Opens a fresh VS Code with the VSIX installed, for the length of the current test.
 * Its last sight, passed or failed, is saved in .cache/screenshots/.
 */
export async function openWorkbench(options: SandboxOptions = {}): Promise<Workbench> {
  const sandbox = new Sandbox(options);
  onTestFinished(() => sandbox.remove());
  const { page, close } = await chosenHost().open(sandbox, VSIX);
  const workbench = new Workbench(page, sandbox.workspace);
  onTestFinished(async ({ task }) => {
    await workbench.screenshot(`.cache/screenshots/${task.name.replace(/\W+/g, '-')}.png`).finally(close);
  });
  await page.setViewportSize({ width: 1280, height: 760 });
  await page.locator('.explorer-folders-view').waitFor({ timeout: 90_000 });
  return workbench;
}

/** Uses VS Code as a person would. Each method waits for its own effect, never for a time. */
export class Workbench {
  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {}

  /** The first visible match, optionally among those that hold the text. */
  find(selector: string, hasText?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  async see(selector: string, text?: string | RegExp) {
    await this.find(selector, text).waitFor();
  }

  async seeNo(selector: string, text?: string | RegExp) {
    await this.find(selector, text).waitFor({ state: 'hidden' });
  }

  /** The text of every match, with white space made plain. */
  async texts(selector: string): Promise<string[]> {
    const texts = await this.page.locator(selector).allInnerTexts();
    return texts.map((text) => text.replace(/\s+/g, ' ').trim());
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async type(text: string) {
    await this.page.keyboard.type(text);
  }

  /** The text field of the palette, an input box or a file dialog. */
  get input(): Locator {
    return this.page.locator('.quick-input-box input');
  }

  /** Runs a command by its full title in the palette. */
  async runCommand(title: string) {
    await this.pick(`>${title}`, exactly(title));
  }

  async openFile(name: string) {
    await this.pick(name, exactly(name));
    await this.see('.tab.active', name);
    await this.see('.editor-instance .monaco-editor.focused');
  }

  /** Opens a program, and waits until the extension is awake. */
  async openProgram(name: string) {
    await this.openFile(name);
    await this.see('.codelens-decoration', 'Run');
  }

  async goTo(line: number, column = 1) {
    await this.pick(`:${line}:${column}`, new RegExp(`^Go to line ${line}\\b`));
    await this.seeCursor(line, column);
  }

  async seeCursor(line: number, column: number) {
    await this.see('.statusbar-item', new RegExp(`Ln ${line}, Col ${column}\\b`));
  }

  /** Waits for the input box or file dialog with this title, and answers it. */
  async answer(title: string, text: string) {
    await this.see('.quick-input-title', title);
    await this.input.fill(text);
    await this.press('Enter');
    await this.seeNo('.quick-input-title', title);
  }

  /** Waits for the list with this title, and takes the row by typing its label. */
  async pickRow(title: string, label: string) {
    await this.see('.quick-input-title', title);
    await this.type(label);
    await this.see('.quick-input-list .monaco-list-row.focused', label);
    await this.press('Enter');
  }

  async hover(line: number, column: number) {
    await this.goTo(line, column);
    await this.press('ControlOrMeta+K', 'ControlOrMeta+I');
    await this.see('.monaco-hover', /\w/);
  }

  /** Opens the quick fixes at the cursor, and applies the one whose title holds the text. */
  async quickFix(title: string) {
    await this.choose('.action-widget .monaco-list-row', title, () => this.press('ControlOrMeta+.'));
    await this.seeNo('.action-widget');
  }

  /** Waits until the debugger has stopped with this text marked as the next to run. */
  async seeStopAt(text: string) {
    await expect.poll(() => this.page.evaluate(stoppedLine)).toContain(text);
  }

  /** The path is relative to the checkout. */
  async screenshot(path: string) {
    await this.page.screenshot({ path: join(CHECKOUT, path), animations: 'disabled' });
  }

  private async pick(query: string, label: RegExp) {
    await this.choose('.quick-input-list .monaco-list-row', label, async () => {
      await this.press('F1');
      await this.input.fill(query, { timeout: 3000 });
    });
  }

  /**
   * Opens a list, moves down to the item, and takes it. An open list is not refreshed when items come late, new
   * diagnostics cancel a request for quick fixes, and whatever takes the focus closes a list, as a debugger's stop does.
   * So the list is opened again until the item is reached.
   */
  private async choose(rows: string, label: string | RegExp, open: () => Promise<void>) {
    const has = this.page.locator('.label-name, .title', { hasText: label });
    await vi.waitFor(async () => {
      await open();
      for (let moves = 0; ; moves++) {
        await this.page.locator(rows, { has }).first().waitFor({ timeout: 3000 });
        if (await this.page.locator(`${rows}.focused`, { has }).isVisible()) return;
        expect(moves).toBeLessThan(30);
        await this.press('ArrowDown');
      }
    }, 30_000);
    await this.press('Enter');
  }
}

function exactly(text: string): RegExp {
  return new RegExp(`^${text.replace(/[^\w\s]/g, '\\$&')}$`);
}

/** Runs in the page. Monaco draws a line's background apart from its text, at the same height. */
function stoppedLine(): string {
  const top = document.querySelector('.view-overlays .debug-top-stack-frame-line')?.parentElement?.style.top;
  const lines = [...document.querySelectorAll<HTMLElement>('.editor-instance .view-line')];
  return lines.find((line) => line.style.top === top)?.innerText.replace(/\s/g, ' ') ?? '';
}
