import { connect, type Socket } from 'node:net';
import TBinaryProtocol from 'thrift/lib/nodejs/lib/thrift/binary_protocol.js';
import TFramedTransport from 'thrift/lib/nodejs/lib/thrift/framed_transport.js';
import Thrift from 'thrift/lib/nodejs/lib/thrift/thrift.js';
import { messageOf } from '../model/errors.js';
import { NimbusError } from './nimbus-error.js';
import { readStruct, struct, type Fields, type Struct } from './thrift-data.js';

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

/** Nimbus neither answers nor closes when a frame is longer than its `nimbus.thrift.max_buffer_size`. */
const DEFAULT_FRAME_LIMIT = 1024 * 1024;

/** The first byte of a SASL refusal (BAD, ERROR) or a TLS alert. A frame that began so would be over 48 MB. */
const SECURE_GREETINGS = [3, 4, 21];

/** SASL's START with no mechanism. A Nimbus that wants SASL refuses this aloud, but drops a plain call in silence. */
const SASL_START = Buffer.from([1, 0, 0, 0, 0]);
const SASL_PATIENCE_MS = 2000;

const CLOSED = 'it closed the connection';
const NOT_THRIFT = 'what answers there is not a Nimbus';
const SOCKET_PROBLEMS = new Map([
  ['ECONNREFUSED', 'nothing listens there'],
  ['ENOTFOUND', 'there is no such host'],
  ['EAI_AGAIN', 'its name cannot be looked up'],
  ['EHOSTUNREACH', 'there is no route to it'],
  ['ENETUNREACH', 'there is no route to it'],
  ['ECONNRESET', CLOSED],
  ['EPIPE', CLOSED],
]);

export function addressOf({ host, port }: Endpoint): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** One socket to one Nimbus, for one call at a time. */
export class NimbusConnection {
  private readonly socket: Socket;
  private readonly broken: Promise<never>;
  private breakWith: (error: NimbusError) => void = () => {};
  private onFrame: (frame: TFramedTransport) => void = () => {};

  constructor(private readonly endpoint: Endpoint) {
    this.broken = new Promise((_, reject) => (this.breakWith = reject));
    // Nobody waits for the close that ends a good conversation.
    this.broken.catch(() => {});
    this.socket = connect({ ...endpoint, noDelay: true })
      .once('data', (greeting: Buffer) => this.checkGreeting(greeting.readUInt8(0)))
      .on(
        'data',
        TFramedTransport.receiver((frame) => this.onFrame(frame), 0),
      )
      .on('error', (error: NodeJS.ErrnoException) =>
        this.breakWith(this.unreachable(SOCKET_PROBLEMS.get(error.code ?? '') ?? messageOf(error))),
      )
      .on('close', () => this.breakWith(this.unreachable(CLOSED)));
  }

  /** Gives the reply: field 0 is the result, and the others are the exceptions that the method declares. */
  async call(method: string, parameters: Fields, seconds: number): Promise<Struct> {
    const request = frameOf(method, parameters);
    const late = (): NimbusError =>
      request.length > DEFAULT_FRAME_LIMIT ? this.tooLarge() : this.unreachable(`no answer in ${seconds} s`);
    const deadline = setTimeout(() => this.breakWith(late()), seconds * 1000);
    try {
      const answer = new Promise<TFramedTransport>((resolve) => (this.onFrame = resolve));
      this.socket.write(request);
      const { type, reply } = this.decode(await Promise.race([this.broken, answer]));
      if (type === Thrift.MessageType.EXCEPTION)
        throw this.unreachable(`it is not ready, or failed (${String(reply[1])}); its log says more`);
      return reply;
    } catch (error) {
      const wasDropped = this.socket.bytesRead === 0 && messageOf(error).includes(CLOSED);
      throw wasDropped && (await answersSasl(this.endpoint)) ? this.wantsAuthentication() : error;
    } finally {
      clearTimeout(deadline);
    }
  }

  close(): void {
    // Otherwise a call that is still open would take this for the other side's doing.
    this.breakWith(this.unreachable('the call was given up'));
    this.socket.destroy();
  }

  private decode(frame: TFramedTransport): { type: Thrift.MessageType; reply: Struct } {
    try {
      const protocol = new TBinaryProtocol(frame, true);
      return { type: protocol.readMessageBegin().mtype, reply: readStruct(protocol) };
    } catch {
      throw this.unreachable(NOT_THRIFT);
    }
  }

  private checkGreeting(firstByte: number): void {
    if (SECURE_GREETINGS.includes(firstByte)) this.breakWith(this.wantsAuthentication());
    else if (firstByte !== 0) this.breakWith(this.unreachable(NOT_THRIFT));
  }

  private wantsAuthentication(): NimbusError {
    return new NimbusError(
      'authentication',
      `Nimbus at ${addressOf(this.endpoint)} wants authentication, which is not supported.`,
    );
  }

  private unreachable(reason: string): NimbusError {
    return new NimbusError('unreachable', `Cannot reach Nimbus at ${addressOf(this.endpoint)}: ${reason}.`);
  }

  private tooLarge(): NimbusError {
    return new NimbusError(
      'invalid',
      `The topology is too large for Nimbus at ${addressOf(this.endpoint)}. Raise its nimbus.thrift.max_buffer_size.`,
    );
  }
}

function answersSasl(endpoint: Endpoint): Promise<boolean> {
  const socket = connect({ ...endpoint, timeout: SASL_PATIENCE_MS });
  socket.write(SASL_START);
  return new Promise<boolean>((resolve) => {
    socket.once('data', (greeting: Buffer) => resolve(SECURE_GREETINGS.includes(greeting.readUInt8(0))));
    for (const event of ['error', 'close', 'timeout']) socket.on(event, () => resolve(false));
  }).finally(() => socket.destroy());
}

function frameOf(method: string, parameters: Fields): Buffer {
  let frame: Buffer = Buffer.alloc(0);
  const protocol = new TBinaryProtocol(new TFramedTransport(undefined, (bytes) => (frame = bytes ?? frame)));
  protocol.writeMessageBegin(method, Thrift.MessageType.CALL, 0);
  struct(parameters).write(protocol);
  protocol.writeMessageEnd();
  protocol.flush();
  return frame;
}
