import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { scratch } from '../support/files.js';
import { connect } from '../support/language-client.js';

test.for(['untitled:Untitled-1', 'file:///nowhere/a%20b.klaim', 'file:///nowhere/notes.txt'])(
  '%s is served from opening to closing',
  async (uri) => {
    const { connection, diagnosticsAfter, open } = await connect();
    const textDocument = { uri };
    const [diagnostic] = await open(uri, '// é😀\r\nout(x)@main');
    const range = { start: { line: 1, character: 7 }, end: { line: 1, character: 11 } };
    expect(diagnostic).toMatchObject({ code: 'undeclared-location', severity: 1, range });

    const [fix] = await connection.sendRequest('textDocument/codeAction', {
      textDocument,
      range,
      context: { diagnostics: [] },
    });
    const contentChanges = fix.edit.changes[uri].map((edit) => ({ range: edit.range, text: edit.newText }));
    expect(
      await diagnosticsAfter('didChange', { textDocument: { uri, version: 2 }, contentChanges }),
    ).toEqual([]);
    const hover = await connection.sendRequest('textDocument/hover', {
      textDocument,
      position: { line: 2, character: 1 },
    });
    expect(hover.contents.value).toContain('OUTspout(x, main)');
    expect(await connection.sendRequest('klaim/needs', { textDocument })).toEqual({
      settings: ['x'],
      inputs: [],
    });

    expect(
      await diagnosticsAfter('didChange', {
        textDocument: { uri, version: 3 },
        contentChanges: [{ text: 'out(' }],
      }),
    ).toHaveLength(1);
    expect(await diagnosticsAfter('didClose', { textDocument })).toEqual([]);
  },
);

test("the server runs none of a user's code", async () => {
  const folder = scratch({
    's.mjs': 'import fs from "node:fs"; fs.writeFileSync("ran", ""); export default () => [];',
  });
  const { connection, open } = await connect({ cwd: folder });
  const uri = pathToFileURL(join(folder, 'a.klaim')).href;
  expect(await open(uri, 'param p = 1 / 0 newloc(s:service "./s.mjs") out(p)@s')).toEqual([]);
  await connection.sendRequest('klaim/needs', { textDocument: { uri } });
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});

test.for(['formatting', 'rangeFormatting'])(
  '%s says why a text with a syntax error stays as it is',
  async (method) => {
    const { connection, open } = await connect();
    const messages = [];
    connection.onNotification('window/showMessage', ({ message }) => messages.push(message));
    const format = async (uri, text) => {
      await open(uri, text);
      const range = { start: { line: 0, character: 0 }, end: { line: 9, character: 0 } };
      const options = { tabSize: 2, insertSpaces: true };
      return connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, range, options });
    };
    expect(await format('untitled:tidy', 'print(unbound)\n')).toEqual([]);
    expect(await format('untitled:broken', 'x=1\nout(1@box\n/* open')).toEqual([]);
    expect(messages).toEqual(['The program is not formatted, since line 2 has a syntax error.']);
  },
);
