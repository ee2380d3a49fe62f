import {
  createDefaultCoreModule,
  createDefaultSharedCoreModule,
  EmptyFileSystem,
  inject,
  type LangiumCoreServices,
  type Module,
  type PartialLangiumCoreServices,
} from 'langium';
import { KlaimGeneratedModule, KlaimGeneratedSharedModule } from './generated/module.js';
import { expectedTokenOnly } from './syntax/failure.js';
import { KlaimLexer } from './syntax/lexer.js';
import { KlaimParser } from './syntax/parser.js';
import { KlaimTokenBuilder } from './syntax/token-builder.js';
import { KlaimValueConverter } from './syntax/value-converter.js';

export const KlaimSyntaxModule: Module<LangiumCoreServices, PartialLangiumCoreServices> = {
  parser: {
    TokenBuilder: () => new KlaimTokenBuilder(),
    Lexer: (services) => new KlaimLexer(services),
    ValueConverter: () => new KlaimValueConverter(),
    ParserErrorMessageProvider: () => expectedTokenOnly,
    LangiumParser: (services) => KlaimParser.create(services),
  },
};

/** The services for reading programs outside a language server. */
export function createCoreServices(): LangiumCoreServices {
  const shared = inject(createDefaultSharedCoreModule(EmptyFileSystem), KlaimGeneratedSharedModule);
  return inject(createDefaultCoreModule({ shared }), KlaimGeneratedModule, KlaimSyntaxModule);
}
