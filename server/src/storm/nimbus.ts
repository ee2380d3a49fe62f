import { UsageError } from '../model/errors.js';
import type { StormTopology } from '../model/storm-topology.js';
import { configFromWire, configToJson } from './ascii.js';
import { addressOf, NimbusConnection, type Endpoint } from './nimbus-connection.js';
import { NimbusError } from './nimbus-error.js';
import { binary, i32, string, struct, type Fields, type Struct } from './thrift-data.js';
import { thriftTopology, type ShellComponent } from './thrift-topology.js';

export { NimbusError, type ShellComponent };

export interface TopologyState {
  readonly id: string;
  readonly status: string;
  /** What all components have reported, newest first. */
  readonly errors: string[];
}

const DEFAULT_PORT = 6627;
const CHUNK_BYTES = 300_000;
const CALL_SECONDS = 10;
const LEADER_SECONDS = 3;
const SUBMIT_SECONDS = 30;

/** The exceptions that each method declares in storm.thrift, from field 1 on. */
const EXCEPTIONS = {
  getLeader: ['denied'],
  getClusterInfo: ['denied'],
  getNimbusConf: ['denied'],
  getTopologyInfoByName: ['not-alive', 'denied'],
  getTopologyConf: ['not-alive', 'denied'],
  beginFileUpload: ['denied'],
  uploadChunk: ['denied'],
  finishFileUpload: ['denied'],
  submitTopology: ['already-alive', 'invalid', 'denied'],
  killTopologyWithOpts: ['not-alive', 'denied'],
} as const;

const NOT_ALIVE = Symbol('not alive');

type Method = keyof typeof EXCEPTIONS;
type Call = (method: Method, parameters?: Fields, seconds?: number) => Promise<unknown>;

/** Storm's master. No connection outlives a call, so Nimbus may restart, or another take the lead, between two. */
export class Nimbus {
  readonly address: string;
  private readonly seeds: readonly Endpoint[];

  /** @param addresses HOST[:PORT], or several with commas between them */
  constructor(addresses: string) {
    this.seeds = addresses.split(',').map((address) => parseAddress(address.trim()));
    this.address = this.seeds.map(addressOf).join();
  }

  /** `blacklisted` are the unused slots of supervisors that Nimbus distrusts. */
  async slots(): Promise<{ total: number; free: number; blacklisted: number }> {
    const cluster = (await this.withLeader((call) => call('getClusterInfo'))) as Struct;
    const slots = { total: 0, free: 0, blacklisted: 0 };
    for (const { 3: total, 4: used, 12: isBlacklisted } of cluster[1] as Struct[]) {
      slots.total += Number(total);
      slots[isBlacklisted ? 'blacklisted' : 'free'] += Number(total) - Number(used);
    }
    return slots;
  }

  /** How long this cluster gives a worker to start. */
  async launchSeconds(): Promise<number> {
    const json = await this.withLeader((call) => call('getNimbusConf'));
    const config = JSON.parse(String(json)) as Record<string, unknown>;
    return Math.max(
      Number(config['nimbus.task.launch.secs']),
      Number(config['supervisor.worker.start.timeout.secs']),
    );
  }

  async topology(name: string): Promise<TopologyState | undefined> {
    const info = await this.withLeader((call) => call('getTopologyInfoByName', { 1: string(name) }));
    if (info === NOT_ALIVE) return undefined;
    const { 1: id, 5: status, 6: errorsByComponent } = info as Struct;
    const errors = (errorsByComponent as [string, Struct[]][])
      .flatMap(([, reports]) => reports)
      .sort((one, other) => Number(other[2]) - Number(one[2]))
      .map((report) => String(report[1]));
    return { id: String(id), status: String(status), errors };
  }

  async configOf(id: string): Promise<Record<string, unknown>> {
    const json = await this.withLeader((call) => call('getTopologyConf', { 1: string(id) }));
    if (json === NOT_ALIVE)
      throw new NimbusError('invalid', `Nimbus at ${this.address} has no topology ${id}.`);
    return configFromWire(JSON.parse(String(json)) as Record<string, unknown>);
  }

  /** Nimbus logs `config` and shows it to anyone who asks, so no secret belongs in it. */
  async submit(
    name: string,
    archive: Uint8Array,
    config: Record<string, unknown>,
    topology: StormTopology<ShellComponent>,
  ): Promise<void> {
    await this.withLeader(async (call) => {
      const location = string(String(await call('beginFileUpload')));
      for (let start = 0; start < archive.length; start += CHUNK_BYTES)
        await call('uploadChunk', { 1: location, 2: binary(archive.subarray(start, start + CHUNK_BYTES)) });
      await call('finishFileUpload', { 1: location });
      await call(
        'submitTopology',
        { 1: string(name), 2: location, 3: string(configToJson(config)), 4: thriftTopology(topology) },
        SUBMIT_SECONDS,
      );
    });
  }

  /** False if it was not alive. The name stays taken for about a second more. */
  async kill(name: string): Promise<boolean> {
    const parameters = { 1: string(name), 2: struct({ 1: i32(0) }) };
    return (await this.withLeader((call) => call('killTopologyWithOpts', parameters))) !== NOT_ALIVE;
  }

  private async withLeader<Result>(work: (call: Call) => Promise<Result>): Promise<Result> {
    const connections: NimbusConnection[] = [];
    const open = (endpoint: Endpoint): Call => {
      const connection = new NimbusConnection(endpoint);
      connections.push(connection);
      return async (method, parameters = {}, seconds = CALL_SECONDS) =>
        resultOf(endpoint, method, await connection.call(method, parameters, seconds));
    };
    try {
      // All at once, so that a machine that is down costs no timeout.
      const [seed, callSeed, summary] = await Promise.any(
        this.seeds.map(async (endpoint) => {
          const call = open(endpoint);
          return [endpoint, call, (await call('getLeader')) as Struct] as const;
        }),
      ).catch((failure: AggregateError) => Promise.reject(allOf(failure.errors as NimbusError[])));
      const leader = { host: String(summary[1]), port: Number(summary[2]) };
      if (addressOf(leader) === addressOf(seed)) return await work(callSeed);
      // Behind a tunnel or in a container, the leader is the seed itself, under a name that means nothing here.
      const callLeader = open(leader);
      const call = await callLeader('getLeader', {}, LEADER_SECONDS).then(
        () => callLeader,
        () => callSeed,
      );
      return await work(call);
    } finally {
      for (const connection of connections) connection.close();
    }
  }
}

function resultOf(endpoint: Endpoint, method: Method, reply: Struct): unknown {
  const address = addressOf(endpoint);
  const thrown = EXCEPTIONS[method].findIndex((_, index) => reply[index + 1] !== undefined);
  const exception = EXCEPTIONS[method][thrown];
  // Just after a restart, getLeader answers with no result at all.
  if (exception === undefined && reply[0] === undefined && method.startsWith('get'))
    throw new NimbusError('unreachable', `Nimbus at ${address} is not ready: it has no leader yet.`);
  if (exception === undefined) return reply[0];
  const detail = String((reply[thrown + 1] as Struct)[1]).replace(/\.?\s*$/, '.');
  switch (exception) {
    case 'not-alive':
      return NOT_ALIVE;
    case 'denied':
      throw new NimbusError('authentication', `Nimbus at ${address} denies access: ${detail}`);
    case 'already-alive':
      throw new NimbusError('name-taken', `The name is in use on Nimbus at ${address}: ${detail}`);
    case 'invalid':
      throw new NimbusError('invalid', `Nimbus at ${address} refuses the topology: ${detail}`);
  }
}

function allOf(errors: readonly NimbusError[]): NimbusError {
  const { kind = 'unreachable' } = errors.find((error) => error.kind !== 'unreachable') ?? {};
  return new NimbusError(kind, errors.map(({ message }) => message).join(' '));
}

function parseAddress(address: string): Endpoint {
  const [, name, ipv6, digits] = /^(?:([\w.-]+)|\[([\da-f:.]+)\])(?::(\d+))?$/i.exec(address) ?? [];
  const host = name ?? ipv6;
  const port = Number(digits ?? DEFAULT_PORT);
  if (host === undefined || port < 1 || port > 65535)
    throw new UsageError(`The address of Nimbus must be HOST or HOST:PORT, not '${address}'.`);
  return { host, port };
}
