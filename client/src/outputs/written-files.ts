import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { window, workspace, type Disposable, type Memento, type Uri } from 'vscode';

/** Knows which files are as a program's last run has left them, so that no other is replaced unasked. */
export class WrittenFiles implements Disposable {
  /** By path, the run that is writing it. */
  private readonly writers = new Map<string, { readonly program: string }>();
  private readonly subscription = workspace.onDidSaveTextDocument(({ uri }) =>
    this.writers.delete(uri.fsPath),
  );

  constructor(private readonly stamps: Memento) {}

  /** Whether a run of the program would take nothing of the user's by writing there. */
  isFree(program: Uri, path: string): boolean {
    const stamp = stampOf(program, path);
    return (
      stamp === undefined ||
      stamp === this.stamps.get(keyOf(path)) ||
      this.writers.get(path)?.program === program.toString()
    );
  }

  /** Lets the program replace the file, for as long as that stays as it is. */
  async giveTo(program: Uri, path: string): Promise<void> {
    await this.stamps.update(keyOf(path), stampOf(program, path));
  }

  /** Asks if the file is not free. */
  async mayReplace(program: Uri, path: string): Promise<boolean> {
    if (this.isFree(program, path)) return true;
    const detail = `${path} is not as the last run of this program has left it. Options can give the output another file.`;
    const answer = await window.showWarningMessage(
      `Replace ${basename(path)}?`,
      { modal: true, detail },
      'Replace',
    );
    if (answer) await this.giveTo(program, path);
    return answer !== undefined;
  }

  /** Call when a run has opened its files, and call the result when it has ended. */
  startWriting(program: Uri, paths: readonly string[]): () => void {
    const writer = { program: program.toString() };
    for (const path of paths) this.writers.set(path, writer);
    return () => {
      for (const path of paths.filter((path) => this.writers.get(path) === writer)) {
        this.writers.delete(path);
        void this.giveTo(program, path);
      }
    };
  }

  dispose(): void {
    this.subscription.dispose();
  }
}

function keyOf(path: string): string {
  return `written ${path}`;
}

/** Undefined if there is no file. */
function stampOf(program: Uri, path: string): string | undefined {
  try {
    const { size, mtimeMs } = statSync(path);
    return `${size} ${mtimeMs} ${program.toString()}`;
  } catch {
    return undefined;
  }
}
