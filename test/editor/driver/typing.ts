import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Workbench } from './workbench.js';

/** Lets the suggestion list open within a word. */
const KEY_DELAY_MS = 10;

export async function typeKeys(editor: Workbench, text: string) {
  await editor.page.keyboard.type(text, { delay: KEY_DELAY_MS });
}

export async function seeSuggestion(editor: Workbench, label: string) {
  const has = editor.page.locator('.label-name', { hasText: new RegExp(`^${label}$`) });
  await editor.page.locator('.suggest-widget.visible .monaco-list-row.focused', { has }).waitFor();
}

/** Saves the active editor, which shows the file of this name, and checks its text. */
export async function expectSaved(editor: Workbench, name: string, text: string) {
  await editor.press('ControlOrMeta+S');
  const saved = () => readFileSync(join(editor.folder, name), 'utf8').replaceAll('\r\n', '\n');
  await expect.poll(saved, { timeout: 10_000 }).toBe(text);
}
