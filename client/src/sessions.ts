import type { DebugProtocol } from '@vscode/debugprotocol';
import { commands, debug, Disposable, type DebugAdapterTracker, type DebugSession } from 'vscode';
import { DEBUG_TYPE } from './ids.js';

/** In characters. The session's own console has the rest. */
const MOST_OUTPUT_REPEATED = 20_000;

/** The sKLAIM sessions that are alive. VS Code stays with the oldest; these see to it that the newest is seen. */
export class Sessions implements Disposable {
  private readonly alive = new Set<DebugSession>();
  /** The end of what each session wrote, once its program is over. */
  private readonly lastOutput = new WeakMap<DebugSession, string>();
  private readonly subscriptions = Disposable.from(
    debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, {
      createDebugAdapterTracker: (session) => this.track(session),
    }),
    debug.onDidTerminateDebugSession((session) => this.repeatOutput(session)),
  );

  /** Before it starts: an old run may hold its database, and a short one could be over before it has the focus. */
  async makeWayFor(session: DebugSession): Promise<void> {
    const { program, name } = session.configuration;
    await focus(session);
    for (const old of this.alive) {
      if (old.id === session.id || old.configuration.program !== program) continue;
      // This is refused if the session has ended by itself and its adapter has yet to exit.
      await debug.stopDebugging(old).then(undefined, () => undefined);
      // VS Code has added a number, to tell the two apart.
      session.name = name;
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private track(session: DebugSession): DebugAdapterTracker {
    let output = '';
    return {
      onWillStartSession: () => this.alive.add(session),
      onExit: () => this.alive.delete(session),
      onDidSendMessage: ({ event, body }: DebugProtocol.OutputEvent) => {
        if (event === 'output') output = (output + body.output).slice(-MOST_OUTPUT_REPEATED);
        if (event === 'terminated') this.lastOutput.set(session, output);
      },
    };
  }

  /** When a run ends, the console goes back to any session that is left, too soon for anyone to have read it. */
  private repeatOutput(session: DebugSession): void {
    const output = this.lastOutput.get(session);
    if (output === undefined) return;
    this.lastOutput.delete(session);
    const shown = output.length < MOST_OUTPUT_REPEATED ? output : `…${output}`;
    debug.activeDebugConsole.append(`${session.name} has ended:\n${shown}`);
  }
}

/** Gives a session the Debug Console and the toolbar. There is no API for that, only a command for the next one. */
async function focus(session: DebugSession): Promise<void> {
  const visited = new Set([session.id]);
  for (let active; (active = debug.activeDebugSession) && !visited.has(active.id); visited.add(active.id)) {
    await new Promise((resolve) => {
      const listener = debug.onDidChangeActiveDebugSession(() => resolve(listener.dispose()));
      void commands.executeCommand('workbench.action.debug.nextConsole');
    });
  }
}
