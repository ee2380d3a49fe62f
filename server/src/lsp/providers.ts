import { DefaultLinker, MultiMap, type LangiumDocument, type Module } from 'langium';
import type { LangiumServices, PartialLangiumServices } from 'langium/lsp';
import { MessageType, ShowMessageNotification, type Connection } from 'vscode-languageserver';
import type { FormattingOptions, TextEdit } from 'vscode-languageserver-types';
import { inSourceOrder } from '../language/problem.js';
import type { Client } from './client.js';
import { completionsAt } from './completion/complete.js';
import { toDiagnostic } from './diagnostics.js';
import { quickFixesIn } from './fixes/quick-fixes.js';
import { spacingChanges } from './formatter.js';
import { hoverAt } from './hover.js';
import { componentHints } from './inlay-hints.js';
import { highlightsAt, referencesAt } from './navigation.js';
import { renamableRange, renameAt } from './rename.js';
import { LEGEND, semanticTokensOf } from './semantic-tokens.js';
import { signatureAt } from './signature-help.js';
import { overlaps, Source } from './source.js';
import { foldsOf } from './structure.js';

/** Plugs the editor features, which are plain functions of a `Source`, into Langium. */
export function editorModule(client: Client): Module<LangiumServices, PartialLangiumServices> {
  return {
    validation: {
      DocumentValidator: () => ({
        validateDocument: (document) =>
          Promise.resolve(Source.of(document).analysis.problems.map(toDiagnostic)),
      }),
    },
    // The grammar has no cross-references, so these passes over the whole tree would find nothing.
    references: {
      ScopeComputation: () => ({
        collectExportedSymbols: () => Promise.resolve([]),
        collectLocalSymbols: () => Promise.resolve(new MultiMap()),
      }),
      Linker: (services) => Object.assign(new DefaultLinker(services), { link: () => Promise.resolve() }),
    },
    workspace: {
      ReferenceDescriptionProvider: () => ({ createDescriptions: () => Promise.resolve([]) }),
    },
    lsp: {
      HoverProvider: () => ({
        getHoverContent: (document, { position }) => client.hover(hoverAt(Source.of(document), position)),
      }),
      CodeActionProvider: () => ({
        getCodeActions: (document, { range }) => quickFixesIn(Source.of(document), range),
      }),
      CompletionProvider: () => ({
        completionOptions: { triggerCharacters: ['@', ':'] },
        getCompletion: (document, { position, context }) => ({
          isIncomplete: false,
          items: completionsAt(Source.of(document), position, context?.triggerCharacter).map((item) =>
            client.completion(item),
          ),
        }),
      }),
      SignatureHelp: () => ({
        signatureHelpOptions: { triggerCharacters: ['('], retriggerCharacters: [','] },
        provideSignatureHelp: (document, { position }) =>
          client.signatureHelp(signatureAt(Source.of(document), position)),
      }),
      ReferencesProvider: () => ({
        findReferences: (document, { position, context, textDocument: { uri } }) =>
          referencesAt(Source.of(document), position, context.includeDeclaration).map((range) => ({
            uri,
            range,
          })),
      }),
      DocumentHighlightProvider: () => ({
        getDocumentHighlight: (document, { position }) => highlightsAt(Source.of(document), position),
      }),
      RenameProvider: () => ({
        prepareRename: (document, { position }) => renamableRange(Source.of(document), position),
        rename: (document, { position, newName, textDocument }) => ({
          changes: { [textDocument.uri]: renameAt(Source.of(document), position, newName) },
        }),
      }),
      FoldingRangeProvider: () => ({ getFoldingRanges: (document) => foldsOf(Source.of(document).analysis) }),
      SemanticTokenProvider: () => {
        const highlight = (document: LangiumDocument): ReturnType<typeof semanticTokensOf> =>
          semanticTokensOf(Source.of(document).analysis);
        return {
          tokenTypes: {},
          tokenModifiers: {},
          semanticTokensOptions: { legend: LEGEND, full: true },
          semanticHighlight: highlight,
          semanticHighlightRange: highlight,
          semanticHighlightDelta: highlight,
        };
      },
      InlayHintProvider: ({ shared }) => ({
        getInlayHints: async (document, { range }) => {
          const settings = (await shared.workspace.ConfigurationProvider.getConfiguration(
            'klaim',
            'inlayHints',
          )) as { components?: boolean } | undefined;
          return settings?.components ? componentHints(Source.of(document), range) : [];
        },
      }),
      Formatter: ({ shared: { lsp } }) => ({
        formatOnTypeOptions: undefined,
        formatDocument: (document, { options }) =>
          formattingEdits(Source.of(document), options, lsp.Connection),
        formatDocumentRange: (document, { options, range }) =>
          formattingEdits(Source.of(document), options, lsp.Connection).filter((edit) =>
            overlaps(edit.range, range),
          ),
        formatDocumentOnType: () => [],
      }),
    },
  };
}

function formattingEdits(
  source: Source,
  { insertSpaces, tabSize }: FormattingOptions,
  connection: Connection | undefined,
): TextEdit[] {
  const [mistake] = source.analysis.syntax.problems.toSorted(inSourceOrder);
  if (mistake) {
    // Not the error's own text: that quotes the program, and a message can hold links.
    const message = `The program is not formatted, since line ${mistake.range.start.line + 1} has a syntax error.`;
    void connection?.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
  }
  const changes = spacingChanges(
    source.analysis.syntax,
    source.document.getText(),
    insertSpaces ? ' '.repeat(tabSize) : '\t',
  );
  return changes.map(({ start, end, newText }) => ({ range: source.range(start, end), newText }));
}
