// The subprocess's side of Storm's multilang protocol.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { messageOf } from '../model/errors.js';
import { configFromWire, fromWire, toWire, type WireValue } from './ascii.js';
import { frame, readFrames } from './framing.js';

export interface ShellContext {
  readonly taskid: number;
  readonly componentid: string;
  readonly 'task->component': Readonly<Record<string, string>>;
  readonly [key: string]: unknown;
}

export type SpoutEmit = (stream: string, values: readonly WireValue[], id: string) => void;

export interface ShellSpout {
  next(emit: SpoutEmit): void | Promise<void>;
  ack(id: string): void;
  fail(id: string): void;
}

/** Only the first `ack` or `fail` counts, since Storm would kill the worker at a second. */
export interface ShellTuple {
  readonly stream: string;
  readonly values: readonly WireValue[];
  /** Emits a tuple that is anchored to this one. */
  emit(stream: string, values: readonly WireValue[]): void;
  ack(): void;
  fail(): void;
}

interface Handshake {
  readonly conf: Record<string, unknown>;
  readonly context: ShellContext;
  readonly pidDir: string;
}

interface SpoutCommand {
  readonly command: string;
  readonly id: string;
}

interface BoltInput {
  readonly id: string;
  readonly stream: string;
  readonly tuple: readonly WireValue[];
}

/** Does the handshake. From then on, whatever else is written to `output` goes to the worker's log. */
export function connect(input: Readable, output: Writable): Promise<Shell> {
  return new Promise((resolve, reject) => {
    const closed = new Promise<void>((close) => {
      input.on('end', close).on('close', close).on('error', close);
      output.on('error', close);
    });
    void closed.then(() => reject(new Error('The input ended before Storm sent its handshake.')));
    let shell: Shell | undefined;
    readFrames(input, (message) => {
      if (shell) return shell.receive(message);
      shell = new Shell(message as Handshake, output, closed);
      resolve(shell);
    });
  });
}

export type { Shell };

class Shell {
  readonly conf: Record<string, unknown>;
  readonly context: ShellContext;
  private readonly write: (text: string) => void;
  private readonly early: unknown[] = [];
  private deliver = (message: unknown): void => void this.early.push(message);

  constructor(
    { conf, context, pidDir }: Handshake,
    private readonly output: Writable,
    /** Settles when Storm has gone, and the process should exit. */
    readonly closed: Promise<void>,
  ) {
    this.conf = configFromWire(conf);
    this.context = context;
    this.write = output.write.bind(output);
    writeFileSync(join(pidDir, String(process.pid)), '');
    this.send({ pid: process.pid });
    this.divertToLog(output);
  }

  log(text: string): void {
    this.send({ command: 'log', msg: text });
  }

  /** Nimbus keeps the text among the topology's errors. It is not fatal. */
  reportError(text: string): void {
    this.send({ command: 'error', msg: text });
  }

  /** What the spout throws is reported, and the next command is served. */
  serveSpout(spout: ShellSpout): void {
    let turn = Promise.resolve();
    this.serve((command: SpoutCommand) => {
      turn = turn
        .then(() => this.obey(spout, command))
        .catch((error: unknown) => this.reportError(messageOf(error)))
        .then(() => this.send({ command: 'sync' }));
    });
  }

  /** What `execute` throws is reported, and fails the tuple. */
  serveBolt(execute: (tuple: ShellTuple) => void): void {
    // Storm empties stderr only after a message, so a talkative step would fill that pipe and hang.
    if (this.output === process.stdout) this.divertToLog(process.stderr);
    this.serve((input: BoltInput) => {
      const tuple = this.tupleOf(input);
      try {
        execute(tuple);
      } catch (error) {
        this.reportError(messageOf(error));
        tuple.fail();
      }
    });
  }

  /** Heartbeats are answered at once, even while the task is still starting. */
  receive(message: unknown): void {
    if ((message as BoltInput).stream === '__heartbeat') this.send({ command: 'sync' });
    else this.deliver(message);
  }

  private serve<Message>(handle: (message: Message) => void): void {
    this.deliver = (message) => handle(message as Message);
    for (const message of this.early.splice(0)) this.deliver(message);
  }

  private obey(spout: ShellSpout, { command, id }: SpoutCommand): void | Promise<void> {
    if (command === 'ack' || command === 'fail') return spout[command](String(fromWire(id)));
    if (command === 'next')
      return spout.next((stream, values, root) => this.emit(stream, values, { id: toWire(root) }));
  }

  private tupleOf({ id, stream, tuple }: BoltInput): ShellTuple {
    let settled = false;
    const settle = (command: 'ack' | 'fail'): void => {
      if (!settled) this.send({ command, id });
      settled = true;
    };
    return {
      stream,
      values: tuple.map(fromWire),
      emit: (to, values) => {
        if (settled) throw new Error('Nothing can be anchored to a tuple that is acked or failed.');
        this.emit(to, values, { anchors: [id] });
      },
      ack: () => settle('ack'),
      fail: () => settle('fail'),
    };
  }

  private emit(stream: string, values: readonly WireValue[], tracking: object): void {
    this.send({ command: 'emit', stream, tuple: values.map(toWire), ...tracking, need_task_ids: false });
  }

  private send(message: object): void {
    this.write(frame(message));
  }

  private divertToLog(stream: Writable): void {
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      this.log(Buffer.from(chunk).toString().trimEnd());
      const done = rest.at(-1);
      if (typeof done === 'function') process.nextTick(done);
      return true;
    };
  }
}
