import { DefaultLinker, MultiMap, type LangiumDocument, type Module } from 'langium';
import type { LangiumServices, PartialLangiumServices } from 'langium/lsp';
import { MessageType, ShowMessageNotification, type Connection } from 'vscode-languageserver';
import type { FormattingOptions, Position, TextEdit } from 'vscode-languageserver-types';
import { inSourceOrder } from '../language/problem.js';
import { SourceFile } from '../language/source-file.js';
import type { Client } from './client.js';
import { columnsAt } from './completion/columns.js';
import { completionsAt } from './completion/complete.js';
import { PATH_TRIGGERS, pathsAt } from './completion/paths.js';
import { ownProblems, toDiagnostic } from './diagnostics.js';
import { quickFixesIn } from './fixes/quick-fixes.js';
import { lacksNameIn } from './fixes/use-fixes.js';
import { spacingChanges } from './formatter.js';
import { hoverAt } from './hover.js';
import { columnHints, componentHints } from './inlay-hints.js';
import { columnNoteAt } from './input-columns.js';
import { highlightsAt, referencesAt, symbolAt } from './navigation.js';
import { renamableRange, renameAt } from './rename.js';
import { LEGEND, semanticTokensOf } from './semantic-tokens.js';
import { signatureAt } from './signature-help.js';
import { overlaps, type Source } from './source.js';
import { foldsOf } from './structure.js';
import type { Workspace } from './workspace.js';

/** Plugs the editor features, which are plain functions of a `Source`, into Langium. */
export function editorModule(
  client: Client,
  workspace: Workspace,
): Module<LangiumServices, PartialLangiumServices> {
  const sourceOf = (document: LangiumDocument): Source => workspace.sourceOf(document);
  /** The other files that could mention the name at that position. */
  const usersAt = async (source: Source, position: Position): Promise<Source[]> => {
    const symbol = symbolAt(source, position);
    return symbol && symbol.kind !== 'variable' ? workspace.usersOf(SourceFile.of(symbol.node), source) : [];
  };
  return {
    validation: {
      DocumentValidator: () => ({
        validateDocument: (document) =>
          Promise.resolve(ownProblems(workspace.analysisToShow(document)).map(toDiagnostic)),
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
        getHoverContent: async (document, { position }) => {
          const source = sourceOf(document);
          const note = client.chosenInput && (await columnNoteAt(source, position, client.chosenInput));
          return client.hover(hoverAt(source, position, note));
        },
      }),
      CodeActionProvider: () => ({
        getCodeActions: async (document, { range }) => {
          const source = sourceOf(document);
          return quickFixesIn(
            source,
            range,
            lacksNameIn(source, range) ? await workspace.filesAround(source) : [],
          );
        },
      }),
      CompletionProvider: () => ({
        completionOptions: { triggerCharacters: ['@', ':', ...PATH_TRIGGERS] },
        getCompletion: async (document, { position, context }) => {
          const source = sourceOf(document);
          const items =
            (await pathsAt(source, position)) ??
            (client.chosenInput && (await columnsAt(source, position, client.chosenInput))) ??
            completionsAt(source, position, context?.triggerCharacter);
          return { isIncomplete: false, items: items.map((item) => client.completion(item)) };
        },
      }),
      SignatureHelp: () => ({
        signatureHelpOptions: { triggerCharacters: ['('], retriggerCharacters: [','] },
        provideSignatureHelp: (document, { position }) =>
          client.signatureHelp(signatureAt(sourceOf(document), position)),
      }),
      ReferencesProvider: () => ({
        findReferences: async (document, { position, context }) => {
          const source = sourceOf(document);
          return referencesAt(source, position, context.includeDeclaration, await usersAt(source, position));
        },
      }),
      DocumentHighlightProvider: () => ({
        getDocumentHighlight: (document, { position }) => highlightsAt(sourceOf(document), position),
      }),
      RenameProvider: () => ({
        prepareRename: (document, { position }) => renamableRange(sourceOf(document), position),
        rename: async (document, { position, newName }) => {
          const source = sourceOf(document);
          return { changes: renameAt(source, position, newName, await usersAt(source, position)) };
        },
      }),
      FoldingRangeProvider: () => ({ getFoldingRanges: (document) => foldsOf(sourceOf(document).analysis) }),
      SemanticTokenProvider: () => {
        const highlight = (document: LangiumDocument): ReturnType<typeof semanticTokensOf> =>
          semanticTokensOf(sourceOf(document).analysis);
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
          const source = sourceOf(document);
          return [
            ...columnHints(source, range),
            ...(settings?.components ? componentHints(source, range) : []),
          ];
        },
      }),
      Formatter: ({ shared: { lsp } }) => ({
        formatOnTypeOptions: undefined,
        formatDocument: (document, { options }) =>
          formattingEdits(sourceOf(document), options, lsp.Connection),
        formatDocumentRange: (document, { options, range }) =>
          formattingEdits(sourceOf(document), options, lsp.Connection).filter((edit) =>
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
