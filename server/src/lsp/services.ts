import { setTimeout as sleep } from 'node:timers/promises';
import {
  DefaultConfigurationProvider,
  DefaultDocumentBuilder,
  DefaultServiceRegistry,
  DocumentState,
  EmptyFileSystem,
  inject,
  URI,
  type ConfigurationInitializedParams,
  type LangiumCoreServices,
  type LangiumDocument,
} from 'langium';
import {
  createDefaultModule,
  createDefaultSharedModule,
  DefaultDocumentUpdateHandler,
  DefaultLanguageServer,
  type LangiumSharedServices,
} from 'langium/lsp';
import {
  DidChangeWatchedFilesNotification,
  WatchKind,
  type CancellationToken,
  type Connection,
  type InitializeParams,
  type InitializeResult,
  type TextDocumentChangeEvent,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { identityOf } from '../language/file-identity.js';
import { KlaimGeneratedModule, KlaimGeneratedSharedModule } from '../language/generated/module.js';
import { KlaimSyntaxModule } from '../language/klaim-module.js';
import { ENDING } from '../language/program-files.js';
import { INPUT_REQUEST } from '../model/protocol.js';
import type { Client } from './client.js';
import { editorModule } from './providers.js';
import { Workspace } from './workspace.js';

/** Whatever an editor opens with this server is sKLAIM, be it untitled or a file with another ending. */
class SingleLanguageRegistry extends DefaultServiceRegistry {
  override getServices(): LangiumCoreServices {
    return this.all[0] as LangiumCoreServices;
  }
}

/** Only open documents are Langium's. A change on disk matters if one of them uses that file. */
class OpenDocumentsHandler extends DefaultDocumentUpdateHandler {
  constructor(
    private readonly shared: LangiumSharedServices,
    private readonly workspace: Workspace,
  ) {
    super(shared);
  }

  protected override registerFileWatcher(): void {
    // Moving a folder is told for the folder alone.
    const watchers = [
      { globPattern: `**/*${ENDING}` },
      { globPattern: '**/*', kind: WatchKind.Create | WatchKind.Delete },
    ];
    this.shared.lsp.Connection?.client.register(DidChangeWatchedFilesNotification.type, { watchers }).then(
      () => (this.workspace.isWatched = true),
      () => undefined,
    );
  }

  override didChangeWatchedFiles(): void {
    const { workspace } = this;
    workspace.forgetListing();
    if (this.shared.workspace.LangiumDocuments.all.some((document) => workspace.isOutdated(document)))
      this.fireDocumentUpdate([], []);
  }

  didCloseDocument({ document }: TextDocumentChangeEvent<TextDocument>): void {
    this.fireDocumentUpdate([], [URI.parse(document.uri)]);
  }
}

/** Validates a document again when a file that it uses changes, but after the one that was edited. */
class UseAwareBuilder extends DefaultDocumentBuilder {
  private readonly identities = new WeakMap<Set<string>, string[]>();
  private firstUser: LangiumDocument | undefined;

  constructor(
    shared: LangiumSharedServices,
    private readonly workspace: Workspace,
  ) {
    super(shared);
  }

  protected override shouldRelink(document: LangiumDocument, changed: Set<string>): boolean {
    if (changed.size === 0) return this.workspace.isOutdated(document);
    const identities =
      this.identities.get(changed) ?? [...changed].map((uri) => identityOf(URI.parse(uri).fsPath));
    this.identities.set(changed, identities);
    return this.workspace.uses(document, identities);
  }

  protected override sortDocuments(documents: LangiumDocument[]): LangiumDocument[] {
    documents.sort((a, b) => a.state - b.state);
    this.firstUser = documents.find(({ state }) => state > DocumentState.Changed);
    return documents;
  }

  protected override async validate(document: LangiumDocument, token: CancellationToken): Promise<void> {
    // The edited file's diagnostics leave only when the event loop turns.
    if (document === this.firstUser) await sleep(0);
    return super.validate(document, token);
  }
}

/** Langium registers for changes with any client that has settings, and leaves a refusal unhandled. */
class SettingsProvider extends DefaultConfigurationProvider {
  private mayRegister = false;

  override initialize(params: InitializeParams): void {
    super.initialize(params);
    this.mayRegister = params.capabilities.workspace?.didChangeConfiguration?.dynamicRegistration ?? false;
  }

  override initialized({ register, ...params }: ConfigurationInitializedParams): Promise<void> {
    return super.initialized({
      ...params,
      register: (options) => {
        // After a refusal the settings stay as they were at the start.
        if (this.mayRegister) Promise.resolve(register?.(options)).catch(() => undefined);
      },
    });
  }
}

/** Adds the requests that server.ts answers itself. */
class KlaimLanguageServer extends DefaultLanguageServer {
  protected override buildInitializeResult(params: InitializeParams): InitializeResult {
    const result = super.buildInitializeResult(params);
    const capabilities = {
      ...result.capabilities,
      definitionProvider: true,
      documentSymbolProvider: true,
      inlineValueProvider: true,
      renameProvider: params.capabilities.textDocument?.rename?.prepareSupport
        ? { prepareProvider: true }
        : true,
    };
    return { ...result, capabilities };
  }
}

export function createEditorServices(
  connection: Connection,
  client: Client,
): { shared: LangiumSharedServices; workspace: Workspace } {
  const workspace = new Workspace(() => shared.workspace);
  const shared: LangiumSharedServices = inject(
    createDefaultSharedModule({ connection, ...EmptyFileSystem }),
    KlaimGeneratedSharedModule,
    {
      ServiceRegistry: (services: LangiumSharedServices) => new SingleLanguageRegistry(services),
      workspace: {
        ConfigurationProvider: (services: LangiumSharedServices) => new SettingsProvider(services),
        DocumentBuilder: (services: LangiumSharedServices) => new UseAwareBuilder(services, workspace),
      },
      lsp: {
        DocumentUpdateHandler: (services: LangiumSharedServices) =>
          new OpenDocumentsHandler(services, workspace),
        LanguageServer: (services: LangiumSharedServices) => new KlaimLanguageServer(services),
      },
    },
  );
  shared.ServiceRegistry.register(
    inject(
      createDefaultModule({ shared }),
      KlaimGeneratedModule,
      KlaimSyntaxModule,
      editorModule(client, workspace),
    ),
  );
  shared.lsp.LanguageServer.onInitialize(({ capabilities, initializationOptions }) => {
    client.capabilities = capabilities;
    if ((initializationOptions as { choosesInputs?: boolean } | null | undefined)?.choosesInputs)
      client.chosenInput = (params) => connection.sendRequest(INPUT_REQUEST, params);
  });
  return { shared, workspace };
}
