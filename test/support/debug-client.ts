import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import { onTestFinished } from 'vitest';
import { BIN } from './command.js';
import { scratch } from './files.js';

const VS_CODE = { supportsVariableType: true, supportsInvalidatedEvent: true };

/** `klaim debug` with a client that keeps what it is told. */
export class Session extends DebugClient {
  output = [];
  /** The latest stop. */
  stop;
  exitCode;

  constructor() {
    super('node', BIN, 'klaim');
    this.defaultTimeout = 60_000;
    this.adapter = spawn(process.execPath, [BIN, 'debug']);
    this.connect(this.adapter.stdout, this.adapter.stdin);
    this.on('output', ({ body }) => this.output.push(body));
    this.on('stopped', ({ body }) => (this.stop = body));
    this.on('exited', ({ body }) => (this.exitCode = body.exitCode));
    onTestFinished(() => void this.adapter.kill());
  }

  printed(category = 'stdout') {
    return this.output
      .filter((event) => event.category === category)
      .map(({ output }) => output)
      .join('');
  }

  async request(command, args = {}) {
    return (await this.send(command, args)).body;
  }

  /** Sends a request about the stopped thread. Resolves to the next stop, or to 'terminated'. */
  async go(command, args = {}) {
    // A change to the run can announce the stop again, after its response.
    await this.request('threads');
    const next = this.nextHalt();
    await this.request(command, { threadId: this.stop?.threadId ?? 1, ...args });
    return next;
  }

  nextHalt() {
    return new Promise((resolve) => {
      const halt = ({ event, body }) => {
        this.off('stopped', halt).off('terminated', halt);
        resolve(event === 'stopped' ? body : event);
      };
      this.on('stopped', halt).on('terminated', halt);
    });
  }

  async frames(threadId = this.stop.threadId) {
    return (await this.request('stackTrace', { threadId })).stackFrames;
  }

  async line() {
    return (await this.frames())[0].line;
  }

  async threadNames() {
    return (await this.request('threads')).threads.map(({ name }) => name);
  }

  async threadNamed(start) {
    return (await this.request('threads')).threads.find(({ name }) => name.startsWith(start)).id;
  }

  async children({ variablesReference }, page = {}) {
    return (await this.request('variables', { variablesReference, ...page })).variables;
  }

  async scope(name, level = 0) {
    const { scopes } = await this.request('scopes', { frameId: (await this.frames())[level].id });
    return scopes.find((scope) => scope.name === name);
  }

  async values(scopeName, level = 0) {
    return Object.fromEntries(
      (await this.children(await this.scope(scopeName, level))).map(({ name, value }) => [name, value]),
    );
  }

  async evaluate(expression, context = 'repl') {
    return this.request('evaluate', { expression, context, frameId: (await this.frames())[0].id });
  }

  breakAt(...breakpoints) {
    const wanted = breakpoints.map((breakpoint) =>
      typeof breakpoint === 'number' ? { line: breakpoint } : breakpoint,
    );
    return this.request('setBreakpoints', { source: { path: this.path }, breakpoints: wanted });
  }
}

/** A session that has launched the program and waits for `configurationDone`. */
export async function launched(text, { files = {}, client = VS_CODE, ...fields } = {}) {
  const session = new Session();
  session.path = fields.program ?? join(scratch({ 'main.klaim': text, ...files }), 'main.klaim');
  session.capabilities = await session.request('initialize', { adapterID: 'klaim', ...client });
  await session.request('launch', { program: session.path, ...fields });
  return session;
}

/** A session at its first stop: on entry, or at one of the breakpoints if there are any. */
export async function debugging(text, { breakpoints = [], ...fields } = {}) {
  const session = await launched(text, { stopOnEntry: breakpoints.length === 0, ...fields });
  await session.breakAt(...breakpoints);
  await session.go('configurationDone');
  return session;
}
