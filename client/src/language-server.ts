import {
  CompletionItemKind,
  type CompletionItem,
  type CompletionList,
  type Disposable,
  type TextDocument,
  type Uri,
} from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node.js';
import {
  DRAWING_REQUEST,
  INPUT_REQUEST,
  NEEDS_REQUEST,
  type ChosenInput,
  type DocumentParams,
  type DrawingAnswer,
  type DrawingParams,
  type InputParams,
  type Needs,
  type RunParams,
} from '../../server/src/model/protocol.js';
import { TESTS_REQUEST, type DeclaredTest } from '../../server/src/model/test-protocol.js';
import { LANGUAGE_ID, SETTINGS_SECTION } from './ids.js';

/** The `klaim lsp` process, and the requests that it answers beyond LSP. */
export class LanguageServer {
  private readonly client: LanguageClient;

  constructor(klaimScript: string) {
    this.client = new LanguageClient(
      SETTINGS_SECTION,
      'sKLAIM',
      // A module is forked from the editor's own runtime, so no Node need be installed.
      { module: klaimScript, args: ['lsp'], transport: TransportKind.stdio },
      {
        documentSelector: [{ language: LANGUAGE_ID }],
        synchronize: { configurationSection: SETTINGS_SECTION },
        initializationOptions: { choosesInputs: true },
        middleware: {
          provideCompletionItem: async (document, position, context, token, next) =>
            goingOn(await next(document, position, context, token)),
        },
      },
    );
  }

  start(): Promise<void> {
    return this.client.start();
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }

  needs(document: TextDocument, test?: string): Promise<Needs> {
    const params: RunParams = { ...this.paramsFor(document), test };
    return this.ask(NEEDS_REQUEST, params);
  }

  onInputRequest(answer: (params: InputParams) => Promise<ChosenInput | null>): Disposable {
    return this.client.onRequest(INPUT_REQUEST, answer);
  }

  /** The file need not be open. */
  tests(file: Uri): Promise<DeclaredTest[]> {
    return this.ask(TESTS_REQUEST, { textDocument: { uri: this.client.code2ProtocolConverter.asUri(file) } });
  }

  drawing(document: TextDocument, tupleRows: number, test?: string): Promise<DrawingAnswer> {
    const params: DrawingParams = { ...this.paramsFor(document), tupleRows, test };
    return this.ask(DRAWING_REQUEST, params);
  }

  private async ask<Answer>(request: string, params: DocumentParams): Promise<Answer> {
    // Lenses and a restored view ask while the server starts, and must not overtake the opening of their document.
    await this.client.start();
    return this.client.sendRequest<Answer>(request, params);
  }

  private paramsFor(document: TextDocument): DocumentParams {
    return { textDocument: this.client.code2ProtocolConverter.asTextDocumentIdentifier(document) };
  }
}

/** After `use`, a folder or `on input`, the list opens again. The command for that is VS Code's own, so the server cannot name it. */
function goingOn<Items extends CompletionList | CompletionItem[] | null | undefined>(list: Items): Items {
  const items: readonly CompletionItem[] = Array.isArray(list) ? list : (list?.items ?? []);
  for (const item of items) {
    const { kind, label } = item;
    if (
      kind === CompletionItemKind.Folder ||
      (kind === CompletionItemKind.Keyword && ['use', 'input', 'on input'].some((word) => word === label))
    )
      item.command = { command: 'editor.action.triggerSuggest', title: 'Go on completing' };
  }
  return list;
}
