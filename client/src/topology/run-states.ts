import { debug, Disposable, EventEmitter, type DebugSession, type Uri } from 'vscode';
import { STATE_EVENT, type RunState } from '../../../server/src/model/protocol.js';
import { DEBUG_TYPE } from '../ids.js';

/** The last state of each program's run. It listens all the time, so that a view can be opened at a stop. */
export class RunStates implements Disposable {
  private readonly latest = new Map<string, { session: DebugSession; state: RunState }>();
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly subscriptions = Disposable.from(
    this.changed,
    debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
      if (session.type !== DEBUG_TYPE || event !== STATE_EVENT) return;
      const state = body as RunState;
      this.latest.set(state.program, { session, state });
      this.changed.fire();
    }),
    // The end of a run stays on show. A run that was cut short has nothing to tell.
    debug.onDidTerminateDebugSession(({ id }) => {
      for (const [program, { session, state }] of this.latest)
        if (session.id === id && state.phase !== 'ended') this.latest.delete(program);
      this.changed.fire();
    }),
  );

  of(program: Uri): RunState | undefined {
    return this.latest.get(keyOf(program))?.state;
  }

  forgetEnded(program: Uri): void {
    if (this.of(program)?.phase === 'ended') this.latest.delete(keyOf(program));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

/** As a launch names its program. */
function keyOf(program: Uri): string {
  return program.scheme === 'file' ? program.fsPath : program.toString();
}
