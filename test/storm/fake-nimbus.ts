import { once } from 'node:events';
import { createServer } from 'node:net';
import { TBinaryProtocol, TFramedTransport, Thrift } from 'thrift';
import { onTestFinished } from 'vitest';
import { Nimbus } from '../../server/src/storm/nimbus.js';
import { bool, i32, list, map, readStruct, string, struct } from '../../server/src/storm/thrift-data.js';

export const exception = (field, text) => () => ({ [field]: struct({ 1: string(text) }) });
export const alive = () => ({
  0: struct({ 1: string('id'), 5: string('ACTIVE'), 6: map(Thrift.Type.STRING, Thrift.Type.LIST, []) }),
});
export const leaderAt = (port) => () => ({ 0: struct({ 1: string('127.0.0.1'), 2: i32(port) }) });

export function supervisors(...slots) {
  const summaries = slots.map(([total, used, isBlacklisted = false]) =>
    struct({ 3: i32(total), 4: i32(used), 12: bool(isBlacklisted) }),
  );
  return () => ({ 0: struct({ 1: list(Thrift.Type.STRUCT, summaries) }) });
}

export async function listen(serve) {
  const sockets = new Set();
  const server = createServer((socket) => {
    sockets.add(socket);
    serve(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address();
  return { server, sockets, port, nimbus: new Nimbus(`127.0.0.1:${port}`) };
}

/** A method gives the fields of its reply. What it throws is answered as an internal error. */
export async function fakeNimbus(methods) {
  const calls = [];
  const fake = await listen((socket) => {
    const answer = (frame) => {
      const request = new TBinaryProtocol(frame);
      const { fname } = request.readMessageBegin();
      calls.push([fname, readStruct(request)]);
      let type = Thrift.MessageType.REPLY;
      let fields;
      try {
        fields = { getLeader: leaderAt(fake.port), ...methods }[fname]?.() ?? {};
      } catch (error) {
        [type, fields] = [Thrift.MessageType.EXCEPTION, { 1: string(error.message) }];
      }
      const reply = new TBinaryProtocol(new TFramedTransport(undefined, (bytes) => socket.write(bytes)));
      reply.writeMessageBegin(fname, type, 0);
      struct(fields).write(reply);
      reply.flush();
    };
    socket.on('data', TFramedTransport.receiver(answer, 0));
  });
  return { ...fake, calls };
}

export async function closedPort() {
  const { server, port } = await listen(() => {});
  await once(server.close(), 'close');
  return port;
}
