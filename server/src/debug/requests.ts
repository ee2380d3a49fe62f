import { BreakpointEvent } from '@vscode/debugadapter';
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { UsageError } from '../model/errors.js';
import type { LaunchFields } from '../model/protocol.js';
import { Breakpoints } from './breakpoints.js';
import { Controller, type Client } from './controller.js';
import { inLaunchTerms, load } from './launch.js';
import { sourceAt } from './source-file.js';

type Body<Response extends Dap.Response> = Response['body'];

/** One method for each request of the protocol. Lines and columns count from 1 here. */
export class Requests {
  readonly #client: Client;
  readonly #breakpoints = new Breakpoints();
  #fields: LaunchFields = {};
  #controller: Controller | undefined;
  #isConfigured = false;

  constructor(client: Client) {
    this.#client = client;
  }

  initialize(): Dap.Capabilities {
    return { supportsConfigurationDoneRequest: true, supportsDelayedStackTraceLoading: true };
  }

  async launch(fields: LaunchFields): Promise<void> {
    const launched = await load(fields);
    const debugs = !fields.noDebug;
    this.#controller?.dispose();
    this.#fields = fields;
    try {
      this.#controller = new Controller(
        launched,
        debugs ? this.#breakpoints : new Breakpoints(),
        debugs,
        this.#client,
      );
    } catch (error) {
      throw inLaunchTerms(error, launched.path);
    }
    for (const changed of this.#breakpoints.attach(launched.path, launched.program))
      this.#client.send(new BreakpointEvent('changed', changed));
    this.#startIfReady();
  }

  configurationDone(): void {
    if (this.#isConfigured) return;
    this.#isConfigured = true;
    this.#startIfReady();
  }

  disconnect(): void {
    this.#controller?.dispose();
  }

  setBreakpoints({
    source,
    breakpoints = [],
  }: Dap.SetBreakpointsArguments): Body<Dap.SetBreakpointsResponse> {
    return { breakpoints: this.#breakpoints.set(source.path ?? '', breakpoints) };
  }

  setExceptionBreakpoints(): void {}

  threads(): Body<Dap.ThreadsResponse> {
    return { threads: this.#controller?.threads() ?? [] };
  }

  stackTrace({ threadId, startFrame = 0, levels }: Dap.StackTraceArguments): Body<Dap.StackTraceResponse> {
    const thread = this.#launched.thread(threadId);
    const source = sourceAt(this.#breakpoints.pathInEditor ?? '');
    return thread
      ? this.#launched.view.stackTrace(thread, source, startFrame, levels || Infinity)
      : { stackFrames: [] };
  }

  scopes({ frameId }: Dap.ScopesArguments): Body<Dap.ScopesResponse> {
    const { view } = this.#launched;
    return { scopes: view.scopes(view.frame(frameId)) };
  }

  variables(args: Dap.VariablesArguments): Body<Dap.VariablesResponse> {
    return { variables: this.#launched.view.variables.children(args) };
  }

  continue(): Body<Dap.ContinueResponse> {
    this.#launched.resume({ kind: 'end' });
    return { allThreadsContinued: true };
  }

  next({ threadId }: Dap.NextArguments): void {
    this.#launched.step(threadId, 'over');
  }

  stepIn({ threadId }: Dap.StepInArguments): void {
    this.#launched.step(threadId, 'in');
  }

  stepOut({ threadId }: Dap.StepOutArguments): void {
    this.#launched.step(threadId, 'out');
  }

  pause(): void {
    this.#launched.pause();
  }

  get #launched(): Controller {
    if (!this.#controller) throw new UsageError('No program has been launched.');
    return this.#controller;
  }

  #startIfReady(): void {
    const { stopOnEntry, noDebug } = this.#fields;
    if (this.#isConfigured)
      this.#controller?.resume(stopOnEntry && !noDebug ? { kind: 'any', reason: 'entry' } : { kind: 'end' });
  }
}
