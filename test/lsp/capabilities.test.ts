import { expect, test } from 'vitest';
import { ErrorCodes, ResponseError } from 'vscode-languageserver/node.js';
import { connect } from '../support/language-client.js';

const uri = 'untitled:test';
const PROGRAM = 'proc P(n) { print(max(n, 1)) }\n';

const markdown = ['markdown'];
const RICH = {
  textDocument: {
    completion: { completionItem: { snippetSupport: true, documentationFormat: markdown } },
    definition: { linkSupport: true },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    hover: { contentFormat: markdown },
    rename: { prepareSupport: true },
    signatureHelp: {
      signatureInformation: {
        documentationFormat: markdown,
        parameterInformation: { labelOffsetSupport: true },
      },
    },
  },
};

async function answersTo(capabilities) {
  const { connection, offered, open } = await connect({ capabilities });
  await open(uri, PROGRAM);
  const ask = (method, line = 0, character = 22) =>
    connection.sendRequest(`textDocument/${method}`, {
      textDocument: { uri },
      position: { line, character },
    });
  const item = ({ items }, wanted) => items.find(({ label }) => label === wanted);
  const statements = await ask('completion', 1, 0);
  const [signature] = (await ask('signatureHelp')).signatures;
  return {
    inserted: ['out', 'on input', 'P'].map((label) => item(statements, label).textEdit.newText),
    hasSnippets: statements.items.some(({ insertTextFormat }) => insertTextFormat === 2),
    markup: [
      (await ask('hover')).contents.kind,
      item(await ask('completion'), 'len').documentation.kind,
      signature.documentation.kind,
    ],
    parameters: signature.parameters.map(({ label }) => label),
    definition: await ask('definition'),
    outline: await ask('documentSymbol'),
    rename: offered.renameProvider,
  };
}

const definition = [{ uri, range: { start: { line: 0, character: 7 }, end: { line: 0, character: 8 } } }];

test('a client gets the richer forms that it asks for', async () => {
  expect(await answersTo(RICH)).toMatchObject({
    inserted: ['out($1)@$2', 'on input($1) {\n\t$0\n}', 'P($1)'],
    hasSnippets: true,
    markup: Array(3).fill('markdown'),
    parameters: [
      [4, 5],
      [7, 8],
    ],
    definition,
    outline: [{ name: 'P', children: [{ name: 'n' }] }],
    rename: { prepareProvider: true },
  });
});

test('a client that asks for none gets the plain forms', async () => {
  expect(await answersTo({})).toMatchObject({
    inserted: ['out', 'on input', 'P'],
    hasSnippets: false,
    markup: Array(3).fill('plaintext'),
    parameters: ['a', 'b'],
    definition,
    outline: [
      { name: 'P', location: { uri } },
      { name: 'n', containerName: 'P', location: definition[0] },
    ],
    rename: true,
  });
});

test.for([
  [false, ['workspace/configuration']],
  [true, ['client/registerCapability', 'workspace/configuration']],
])(
  'with dynamicRegistration %s, a client that refuses to register is asked %j and served',
  async ([dynamicRegistration, expected]) => {
    const asked = [];
    const { connection, open } = await connect({
      capabilities: { workspace: { configuration: true, didChangeConfiguration: { dynamicRegistration } } },
      onRequest: (method) => {
        asked.push(method);
        return method === 'workspace/configuration'
          ? [{ inlayHints: { components: true } }]
          : new ResponseError(ErrorCodes.MethodNotFound, 'refused');
      },
    });
    void open(uri, PROGRAM);
    const range = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };
    const hints = () => connection.sendRequest('textDocument/inlayHint', { textDocument: { uri }, range });
    await expect.poll(hints, { timeout: 30_000 }).toMatchObject([{ label: '0 PRINTbolt' }]);
    await connection.sendNotification('workspace/didChangeConfiguration', { settings: { klaim: {} } });
    expect(await hints()).toEqual([]);
    expect(asked).toEqual(expected);
  },
);
