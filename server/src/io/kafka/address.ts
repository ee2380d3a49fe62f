import { OptionError } from '../../model/errors.js';
import type { Endpoint } from './wire/requests.js';

export { isTopicUrl } from '../../model/protocol.js';

const DEFAULT_PORT = 9092;
/** After the topic's name, it lets a stored run go on where messages are gone. */
export const ACCEPT_LOSS = '?accept-loss';

export interface TopicAddress {
  /** For messages. */
  readonly url: string;
  readonly brokers: readonly Endpoint[];
  readonly hasTls: boolean;
  readonly topic: string;
  readonly acceptsLoss: boolean;
}

/** No refusal repeats the text, since a password could be anywhere in it. */
export function topicAddress(text: string): TopicAddress {
  if (text.includes('@'))
    throw new OptionError(
      'input',
      "A topic's URL cannot hold a user or a password. Set KLAIM_KAFKA_USER and KLAIM_KAFKA_PASSWORD instead.",
    );
  const acceptsLoss = text.endsWith(ACCEPT_LOSS);
  const url = acceptsLoss ? text.slice(0, -ACCEPT_LOSS.length) : text;
  const [, secure, hosts = '', topic] = /^kafka(s?):\/\/([^/]+)\/([\w.-]{1,249})$/i.exec(url) ?? [];
  const brokers = hosts.split(',').map(endpointOf);
  if (topic === undefined || !brokers.every((broker) => broker !== undefined))
    throw new OptionError(
      'input',
      "Write a topic as kafka://HOST:PORT/TOPIC, or with kafkas:// for TLS. A topic's name has letters, digits, '.', '_' and '-'.",
    );
  return { url, brokers, hasTls: secure !== '', topic, acceptsLoss };
}

export function endpointText({ host, port }: Endpoint): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

function endpointOf(text: string): Endpoint | undefined {
  const [, name, ipv6, digits] = /^(?:([\w.-]+)|\[([\da-f:.]+)\])(?::(\d+))?$/i.exec(text) ?? [];
  const [host, port] = [name ?? ipv6, Number(digits ?? DEFAULT_PORT)];
  return host !== undefined && port > 0 && port < 65_536 ? { host, port } : undefined;
}
