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

/** Storm's master. No connection outlives a call, so Nimbus may restart between two. */
export class Nimbus {
  readonly address: string;
  private readonly seed: Endpoint;

  /** @param address HOST[:PORT] */
  constructor(address: string) {
    this.seed = parseAddress(address);
    this.address = addressOf(this.seed);
  }

  async slots(): Promise<{ total: number; free: number }> {
    const cluster = (await this.withLeader((call) => call('getClusterInfo'))) as Struct;
    const sum = (field: number): number =>
      (cluster[1] as Struct[]).reduce((slots, supervisor) => slots + Number(supervisor[field]), 0);
    return { total: sum(3), free: sum(3) - sum(4) };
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
        this.resultOf(method, await connection.call(method, parameters, seconds));
    };
    try {
      const callSeed = open(this.seed);
      const summary = (await callSeed('getLeader')) as Struct;
      const leader = { host: String(summary[1]), port: Number(summary[2]) };
      if (addressOf(leader) === this.address) return await work(callSeed);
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

  private resultOf(method: Method, reply: Struct): unknown {
    const thrown = EXCEPTIONS[method].findIndex((_, index) => reply[index + 1] !== undefined);
    const exception = EXCEPTIONS[method][thrown];
    // Just after a restart, getLeader answers with no result at all.
    if (exception === undefined && reply[0] === undefined && method.startsWith('get'))
      throw new NimbusError('unreachable', `Nimbus at ${this.address} is not ready: it has no leader yet.`);
    if (exception === undefined) return reply[0];
    const detail = String((reply[thrown + 1] as Struct)[1]).replace(/\.?\s*$/, '.');
    switch (exception) {
      case 'not-alive':
        return NOT_ALIVE;
      case 'denied':
        throw new NimbusError('authentication', `Nimbus at ${this.address} denies access: ${detail}`);
      case 'already-alive':
        throw new NimbusError('name-taken', `The name is in use on Nimbus at ${this.address}: ${detail}`);
      case 'invalid':
        throw new NimbusError('invalid', `Nimbus at ${this.address} refuses the topology: ${detail}`);
    }
  }
}

function parseAddress(address: string): Endpoint {
  const [, name, ipv6, digits] = /^(?:([\w.-]+)|\[([\da-f:.]+)\])(?::(\d+))?$/i.exec(address) ?? [];
  const host = name ?? ipv6;
  const port = Number(digits ?? DEFAULT_PORT);
  if (host === undefined || port < 1 || port > 65535)
    throw new UsageError(`The address of Nimbus must be HOST or HOST:PORT, not '${address}'.`);
  return { host, port };
}
