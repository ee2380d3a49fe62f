import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { expect, vi } from 'vitest';
import type { Workbench } from './workbench.js';

/** Lets the suggestion list open within a word. */
const KEY_DELAY_MS = 10;

export async function typeKeys(editor: Workbench, text: string) {
  await editor.page.keyboard.type(text, { delay: KEY_DELAY_MS });
}

/** Pauses until the list proposes the label. VS Code drops an answer that the keys have overtaken. */
export async function typeUntilSuggested(editor: Workbench, text: string, label: string) {
  const has = editor.page.locator('.label-name', { hasText: new RegExp(`^${label}$`) });
  await typeUntil(
    editor,
    text,
    editor.page.locator('.suggest-widget.visible .monaco-list-row.focused', { has }),
  );
}

/** For a line that ends in `{`. VS Code neither closes nor indents a block while its tokenizer is lines behind. */
export async function typeUntilClosed(editor: Workbench, text: string) {
  await typeUntil(editor, text, editor.find('.view-line', /\{\}$/));
}

/** Types the text, and then its last key again until the effect shows. */
async function typeUntil(editor: Workbench, text: string, effect: Locator) {
  await typeKeys(editor, text);
  await vi.waitFor(async () => {
    await effect.waitFor({ timeout: 3000 }).catch(async (error) => {
      await editor.press('Backspace', text.at(-1)!);
      throw error;
    });
  }, 30_000);
}

/** Saves the active editor, which shows the file of this name, and checks its text. */
export async function expectSaved(editor: Workbench, name: string, text: string) {
  await editor.press('ControlOrMeta+S');
  const saved = () => readFileSync(join(editor.folder, name), 'utf8').replaceAll('\r\n', '\n');
  await expect.poll(saved, { timeout: 10_000 }).toBe(text);
}
