import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node.js';
import { BIN } from '../support/command.js';
import { scratch } from '../support/files.js';

async function connect(cwd) {
  const server = spawn(process.execPath, [BIN, 'lsp'], { cwd });
  onTestFinished(() => void server.kill());
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });
  await connection.sendNotification('initialized', {});
  const diagnosticsAfter = (method, params) =>
    new Promise((resolve) => {
      connection.onNotification('textDocument/publishDiagnostics', ({ diagnostics }) => resolve(diagnostics));
      void connection.sendNotification(`textDocument/${method}`, params);
    });
  const open = (uri, text) =>
    diagnosticsAfter('didOpen', { textDocument: { uri, languageId: 'plaintext', version: 1, text } });
  return { connection, diagnosticsAfter, open };
}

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
  const { connection, open } = await connect(folder);
  const uri = pathToFileURL(join(folder, 'a.klaim')).href;
  expect(await open(uri, 'param p = 1 / 0 newloc(s:service "./s.mjs") out(p)@s')).toEqual([]);
  await connection.sendRequest('klaim/needs', { textDocument: { uri } });
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});
