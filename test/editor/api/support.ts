import { setTimeout as sleep } from 'node:timers/promises';
import { debug, Uri, window, workspace, type TextDocument } from 'vscode';

export function inWorkspace(path: string): Uri {
  return Uri.joinPath(workspace.workspaceFolders![0]!.uri, path);
}

export async function writeFile(name: string, text: string): Promise<Uri> {
  await workspace.fs.writeFile(inWorkspace(name), Buffer.from(text));
  return inWorkspace(name);
}

export async function openFile(name: string, text: string): Promise<TextDocument> {
  return (await window.showTextDocument(await writeFile(name, text))).document;
}

export async function openUntitled(content: string): Promise<TextDocument> {
  const document = await workspace.openTextDocument({ language: 'klaim', content });
  return (await window.showTextDocument(document)).document;
}

/** Repeats a check until it holds, as the servers answer in their own time. */
export async function eventually<T>(check: () => T | Thenable<T>): Promise<T> {
  const deadline = Date.now() + 20_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

/** What the session that `start` begins sends to the Debug Console, and the launch that it was given. */
export async function recordSession(start: () => Thenable<unknown>) {
  const record = { output: '', launch: {} as Record<string, unknown>, name: '' };
  const tracker = debug.registerDebugAdapterTrackerFactory('klaim', {
    createDebugAdapterTracker: () => ({
      onWillReceiveMessage: ({ command, arguments: args }) => {
        if (command === 'launch') record.launch = args;
      },
      onDidSendMessage: ({ event, body }) => {
        if (event === 'output') record.output += body.output;
      },
    }),
  });
  const ended = new Promise<void>((resolve) => {
    const listener = debug.onDidTerminateDebugSession(({ name }) => {
      record.name = name;
      listener.dispose();
      resolve();
    });
  });
  try {
    if (!(await start())) throw new Error(`The session did not start. ${record.output}`);
    await ended;
    return record;
  } finally {
    tracker.dispose();
  }
}
