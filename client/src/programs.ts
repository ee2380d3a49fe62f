import { homedir } from 'node:os';
import { dirname, posix, resolve } from 'node:path';
import {
  Location,
  Range,
  Uri,
  window,
  workspace,
  type TextDocument,
  type TextEditor,
  type WorkspaceFolder,
} from 'vscode';
import type { DrawnPart, Needs, SourceLine, SourceSpan } from '../../server/src/model/protocol.js';
import { LANGUAGE_ID } from './ids.js';

/** The program in the active editor, or else the only one in sight. If there is none, tells the user. */
export function requireCurrentProgram(): Uri | undefined {
  const active = window.activeTextEditor?.document;
  if (active?.languageId === LANGUAGE_ID) return active.uri;
  const visible = new Set(window.visibleTextEditors.map(({ document }) => document));
  const [only, another] = [...visible].filter(({ languageId }) => languageId === LANGUAGE_ID);
  if (only && !another) return only.uri;
  void window.showErrorMessage('Open the sKLAIM program in the active editor first.');
  return undefined;
}

/** A button or a lens passes its document as the target; the palette passes nothing. */
export function targetProgram(target: unknown): Uri | undefined {
  return target instanceof Uri ? target : requireCurrentProgram();
}

export function programName(program: Uri): string {
  return posix.basename(program.path);
}

/** As a launch names its program. */
export function launchPathOf(program: Uri): string {
  return program.scheme === 'file' ? program.fsPath : program.toString();
}

/** The editor that shows a program, if one is in sight. */
export function editorOf(program: Uri): TextEditor | undefined {
  return [window.activeTextEditor, ...window.visibleTextEditors].find(
    (editor) => editor?.document.uri.toString() === program.toString(),
  );
}

/** The folder on disk that stands in for a program's own, where it has none. */
export function fallbackFolder(folder: WorkspaceFolder | undefined): string {
  const uri = (folder ?? workspace.workspaceFolders?.[0])?.uri;
  return uri?.scheme === 'file' ? uri.fsPath : homedir();
}

/** What a program's relative paths start from, unless a launch says otherwise. */
export function folderOf(program: Uri, folder?: WorkspaceFolder): string {
  return program.scheme === 'file' ? dirname(program.fsPath) : fallbackFolder(folder);
}

/** A path that the user has typed for a program. */
export function typedPath(program: Uri, text: string): string {
  return resolve(folderOf(program), text.replace(/^~(?=[/\\])/, homedir));
}

/** Whether the text is a URI and not a path. A scheme of one letter is a Windows drive. */
export function isUri(text: string): boolean {
  return /^[a-z][a-z\d+.-]+:/i.test(text);
}

/** The program that a command is for, as it is on disk. */
export async function savedProgram(target: unknown): Promise<TextDocument | undefined> {
  const uri = targetProgram(target);
  if (!uri) return undefined;
  if (uri.scheme !== 'file') {
    void window.showErrorMessage('Save the program as a file first.');
    return undefined;
  }
  const document = await workspace.openTextDocument(uri);
  return (await save(document)) ? document : undefined;
}

/** VS Code saves before a test too, which cancels a save that is under way. */
async function save(document: TextDocument): Promise<boolean> {
  return !document.isDirty || (await document.save()) || document.save();
}

/** The program's files, its own first. */
export function filesOf(program: Uri, { uses = [] }: Needs): string[] {
  return [program, ...uses.map((uri) => Uri.parse(uri))].map(String);
}

/** A command reads the used files from disk. False if one cannot be saved. */
export async function saveFiles(files: readonly string[]): Promise<boolean> {
  const open = workspace.textDocuments.filter(({ uri }) => files.includes(uri.toString()));
  return (await Promise.all(open.map(save))).every(Boolean);
}

/** The file of a line that a command has reported, which was started in the program's folder. */
export function fileAt(program: Uri, { file }: Pick<SourceLine, 'file'>): Uri {
  return file === undefined ? program : Uri.file(resolve(dirname(program.fsPath), file));
}

/** The line's text, without its indentation. */
export async function lineAt(program: Uri, at: SourceLine): Promise<Location> {
  const [uri, line] = [fileAt(program, at), at.line - 1];
  const document = await workspace.openTextDocument(uri);
  const { firstNonWhitespaceCharacterIndex, text } = document.lineAt(Math.min(line, document.lineCount - 1));
  return new Location(uri, new Range(line, firstNonWhitespaceCharacterIndex, line, text.trimEnd().length));
}

export function rangeOfSpan({ line, column, endLine, endColumn }: SourceSpan): Range {
  return new Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}

/** Of a range as the language server gives it. */
export function rangeOf({ range: { start, end } }: Pick<DrawnPart, 'range'>): Range {
  return new Range(start.line, start.character, end.line, end.character);
}
