import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { DebugSession, InitializedEvent, Response } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { messageOf, UsageError } from '../../model/errors.js';
import { Dialect } from './dialect.js';
import { Requests } from './requests.js';

/** The protocol's side of the adapter: requests in order, each answered before the events that it causes. */
export class KlaimDebugSession extends DebugSession {
  readonly requests: Requests;
  private queue: Promise<void> = Promise.resolve();
  private heldEvents: DebugProtocol.Event[] | undefined;
  private dialect = new Dialect();

  constructor(output: Writable) {
    super();
    this.requests = new Requests({
      send: (event) => this.sendEvent(event),
      drained: async () => void (output.writableNeedDrain && (await once(output, 'drain'))),
    });
  }

  override sendEvent(event: DebugProtocol.Event): void {
    if (this.heldEvents) this.heldEvents.push(event);
    else super.sendEvent({ ...event, body: this.dialect.toClient(event.body) });
  }

  protected override dispatchRequest(request: DebugProtocol.Request): void {
    // Stop must work even while a launch hangs in a service module that never loads.
    if (request.command === 'disconnect') void this.answer(request).then(() => this.shutdown());
    else this.queue = this.queue.then(() => this.answer(request));
  }

  private async answer(request: DebugProtocol.Request): Promise<void> {
    const { command } = request;
    const response: DebugProtocol.Response = new Response(request);
    const held = (this.heldEvents ??= []);
    try {
      if (command === 'initialize')
        this.prepare(request.arguments as DebugProtocol.InitializeRequestArguments);
      const isPositional = command === 'setBreakpoints' || command === 'breakpointLocations';
      response.body = this.dialect.toClient(
        await this.handlerOf(command)(
          isPositional ? this.dialect.fromClient(request.arguments) : (request.arguments ?? {}),
        ),
      );
    } catch (error) {
      const message = messageOf(error);
      // The text goes in a variable, since braces in the format would be read as placeholders.
      const details = {
        id: 1,
        format: '{_message}',
        variables: { _message: message },
        showUser: command === 'launch',
      };
      Object.assign(response, { success: false, message, body: { error: details } });
    }
    this.sendResponse(response);
    this.heldEvents = undefined;
    for (const event of held.splice(0)) this.sendEvent(event);
  }

  private prepare(client: DebugProtocol.InitializeRequestArguments): void {
    this.dialect = new Dialect(client);
    this.sendEvent(new InitializedEvent());
  }

  private handlerOf(command: string): (args: unknown) => unknown {
    if (command === 'constructor' || !Object.hasOwn(Requests.prototype, command))
      throw new UsageError(`The request '${command}' is not supported.`);
    return (args) =>
      (this.requests[command as keyof Requests] as (args: unknown) => unknown).call(this.requests, args);
  }
}
