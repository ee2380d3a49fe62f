import {
  DefaultConfigurationProvider,
  DefaultServiceRegistry,
  EmptyFileSystem,
  inject,
  URI,
  type ConfigurationInitializedParams,
  type LangiumCoreServices,
} from 'langium';
import {
  createDefaultModule,
  createDefaultSharedModule,
  DefaultDocumentUpdateHandler,
  DefaultLanguageServer,
  type LangiumSharedServices,
} from 'langium/lsp';
import type {
  Connection,
  InitializeParams,
  InitializeResult,
  TextDocumentChangeEvent,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { KlaimGeneratedModule, KlaimGeneratedSharedModule } from '../language/generated/module.js';
import { KlaimSyntaxModule } from '../language/klaim-module.js';
import type { Client } from './client.js';
import { editorModule } from './providers.js';

/** Whatever an editor opens with this server is sKLAIM, be it untitled or a file with another ending. */
class SingleLanguageRegistry extends DefaultServiceRegistry {
  override getServices(): LangiumCoreServices {
    return this.all[0] as LangiumCoreServices;
  }
}

/** A program is one file, so only open documents matter and the disk is never read or watched. */
class OpenDocumentsHandler extends DefaultDocumentUpdateHandler {
  protected override registerFileWatcher(): void {}

  didCloseDocument({ document }: TextDocumentChangeEvent<TextDocument>): void {
    this.fireDocumentUpdate([], [URI.parse(document.uri)]);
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

export function createEditorServices(connection: Connection, client: Client): LangiumSharedServices {
  const shared = inject(
    createDefaultSharedModule({ connection, ...EmptyFileSystem }),
    KlaimGeneratedSharedModule,
    {
      ServiceRegistry: (services: LangiumSharedServices) => new SingleLanguageRegistry(services),
      workspace: {
        ConfigurationProvider: (services: LangiumSharedServices) => new SettingsProvider(services),
      },
      lsp: {
        DocumentUpdateHandler: (services: LangiumSharedServices) => new OpenDocumentsHandler(services),
        LanguageServer: (services: LangiumSharedServices) => new KlaimLanguageServer(services),
      },
    },
  );
  shared.ServiceRegistry.register(
    inject(createDefaultModule({ shared }), KlaimGeneratedModule, KlaimSyntaxModule, editorModule(client)),
  );
  shared.lsp.LanguageServer.onInitialize(({ capabilities }) => (client.capabilities = capabilities));
  return shared;
}
