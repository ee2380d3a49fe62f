import { isAbsolute } from 'node:path';
import { Disposable, Uri, workspace, type TextDocument } from 'vscode';
import type { OptionStore } from './option-store.js';
import { joined, optionAt, partsOf } from './option.js';

/** Keeps options with their program when files are renamed, saved under a name, deleted or discarded. */
export function followFiles(store: OptionStore): Disposable {
  return Disposable.from(
    workspace.onDidRenameFiles(async ({ files }) => {
      for (const { oldUri, newUri } of files) await followRename(store, oldUri, newUri);
    }),
    workspace.onDidDeleteFiles(async ({ files }) => {
      for (const program of store.programs())
        if (files.some((deleted) => isWithin(program, deleted))) await store.reset(program);
    }),
    workspace.onDidSaveTextDocument((saved) => followSaveAs(store, saved)),
    // The next untitled buffer gets the same name. A change of language is told as a close too.
    workspace.onDidCloseTextDocument(
      ({ uri, isUntitled, isClosed }) => isUntitled && isClosed && store.reset(uri),
    ),
  );
}

/** What is renamed may be a program, an input, a database, or a folder of those. An output is renamed to keep it from the next run. */
async function followRename(store: OptionStore, from: Uri, to: Uri): Promise<void> {
  const moved = (uri: Uri): Uri => to.with({ path: to.path + uri.path.slice(from.path.length) });
  // The address of a topic or a database is no path.
  const movedPath = (path: string): string =>
    isAbsolute(path) && isWithin(Uri.file(path), from) ? moved(Uri.file(path)).fsPath : path;
  for (const program of store.programs()) {
    for (const [key, value] of Object.entries(store.values(program))) {
      const option = optionAt(key);
      const isPath = option.kind === 'input' || option.kind === 'db';
      const paths = isPath && joined(partsOf(value).map(movedPath));
      if (paths && paths !== value) await store.set(program, option, paths);
    }
    if (isWithin(program, from)) await store.move(program, moved(program));
  }
}

/** No event links an untitled buffer to its file, but the buffer is still open when the file is first saved. */
async function followSaveAs(store: OptionStore, saved: TextDocument): Promise<void> {
  // Saving may have formatted the file.
  const essence = (document: TextDocument): string => document.getText().replace(/\s/g, '');
  const buffer = workspace.textDocuments.find(
    (document) =>
      document.isUntitled &&
      Object.keys(store.values(document.uri)).length > 0 &&
      essence(document) === essence(saved),
  );
  if (buffer) await store.move(buffer.uri, saved.uri);
}

function isWithin(uri: Uri, place: Uri): boolean {
  return `${uri.toString()}/`.startsWith(`${place.toString()}/`);
}
