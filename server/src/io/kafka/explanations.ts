import { counted } from '../../model/prose.js';
import { ACCEPT_LOSS, endpointText, type TopicAddress } from './address.js';
import type { Failure } from './wire/failure.js';
import type { Endpoint } from './wire/requests.js';

const GO_ON = `To go on all the same, write ${ACCEPT_LOSS} after the topic's name.`;

export function isMissingTopic({ code }: Failure): boolean {
  return code === 'UNKNOWN_TOPIC_OR_PARTITION' || code === 'UNKNOWN_TOPIC_ID';
}

/** `hasAnswered`: the settings have worked before, so they are not to blame. */
export function failureMessage(
  { url, topic, id, hasTls, brokers }: TopicAddress & { readonly id?: string },
  failure: Failure,
  endpoint: Endpoint,
  hasAnswered: boolean,
): string {
  const { kind, code, detail } = failure;
  const broker = `the Kafka broker at ${endpointText(endpoint)}`;
  switch (kind) {
    case 'answer':
      if (isMissingTopic(failure))
        return `${url}: ${id !== undefined ? 'the topic has been deleted' : `there is no topic '${topic}'`}.`;
      if (code === 'TOPIC_AUTHORIZATION_FAILED') return `${url}: this user may not read the topic.`;
      return `${url}: ${broker} answers "${detail}" (${code}).`;
    case 'login':
      return `Cannot log in to ${broker}: ${detail}. Check KLAIM_KAFKA_USER, KLAIM_KAFKA_PASSWORD and KLAIM_KAFKA_MECHANISM.`;
    case 'certificate':
      return `Cannot trust ${broker}: ${detail}. KLAIM_KAFKA_CA can name a file with its authority's certificate.`;
    case 'closed': {
      const advice = hasTls ? 'If it has no TLS, write kafka://' : 'If it needs TLS, write kafkas://';
      return `Cannot reach ${broker}: ${detail}.${hasAnswered ? '' : ` ${advice}. If it needs a login, set KLAIM_KAFKA_USER and KLAIM_KAFKA_PASSWORD.`}`;
    }
    case 'network': {
      const isGiven = brokers.some((given) => endpointText(given) === endpointText(endpoint));
      return `Cannot reach ${broker}: ${detail}.${isGiven ? '' : ` The brokers of ${url} give that address as their own.`}`;
    }
  }
}

export function remadeMessage(url: string): string {
  return `${url} has been deleted and made again since the run read from it, so messages may be missing. ${GO_ON}`;
}

export function grownMessage(url: string, before: number, now: number): string {
  return `${url} has grown from ${counted(before, 'partition')} to ${now}. Start the command again to read them all: with --db it goes on from here.`;
}

/** What is wrong with reading on at `offset`, if anything. */
export function gapMessage(
  partition: string,
  offset: number,
  { first, end }: { first: number; end: number },
  isAccepted = false,
): string | undefined {
  if (offset > end)
    return `${partition} ends at offset ${end}, but the run has read up to ${offset}. The brokers have lost messages.`;
  if (offset >= first) return undefined;
  const gone = offset + 1 === first ? `offset ${offset} was` : `offsets ${offset} to ${first - 1} were`;
  return `${partition}: ${gone} deleted before the run got there. ${isAccepted ? `It goes on at ${first}.` : GO_ON}`;
}

/** Also the `file` of a bad record. */
export function partitionName(url: string, partition: number): string {
  return `${url}, partition ${partition}`;
}
