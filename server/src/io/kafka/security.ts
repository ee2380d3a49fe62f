import { readFileSync } from 'node:fs';
import { fileProblem } from '../../model/errors.js';
import { listed } from '../../model/prose.js';
import { TopicError } from './errors.js';
import type { Security } from './wire/kafka-broker.js';

const MECHANISMS = ['SCRAM-SHA-512', 'SCRAM-SHA-256', 'PLAIN'] as const;

/** The one place that credentials come from. An empty variable counts as not set. */
export function securityFrom(
  env: NodeJS.ProcessEnv,
  { hasTls, hasLogin, line }: { hasTls: boolean; hasLogin?: boolean; line: number },
): Security {
  const { KLAIM_KAFKA_USER: username, KLAIM_KAFKA_PASSWORD: password, KLAIM_KAFKA_CA: file } = env;
  const refusal = (message: string): TopicError => new TopicError('permanent', message, line);
  const named = env.KLAIM_KAFKA_MECHANISM?.toUpperCase() || MECHANISMS[0];
  const mechanism = MECHANISMS.find((known) => known === named);
  if (!mechanism) throw refusal(`KLAIM_KAFKA_MECHANISM must be ${listed(MECHANISMS, 'or')}.`);
  if (!username !== !password)
    throw refusal('Set both KLAIM_KAFKA_USER and KLAIM_KAFKA_PASSWORD, or neither.');
  if (hasLogin && !password)
    throw refusal(
      'The topic takes a login, but KLAIM_KAFKA_USER and KLAIM_KAFKA_PASSWORD are not set where it is read.',
    );
  if (password && mechanism === 'PLAIN' && !hasTls)
    throw refusal(
      'With PLAIN and kafka:// anyone on the network could read the password. Write kafkas:// for TLS, or set KLAIM_KAFKA_MECHANISM to SCRAM-SHA-512.',
    );
  let ca: string | undefined;
  try {
    if (hasTls && file) ca = readFileSync(file, 'utf8');
  } catch (error) {
    throw refusal(`KLAIM_KAFKA_CA: ${fileProblem(file as string, error)}`);
  }
  if (ca?.includes('-----BEGIN CERTIFICATE-----') === false)
    throw refusal(`KLAIM_KAFKA_CA: ${file} has no certificate in PEM form.`);
  return { tls: hasTls ? { ca } : undefined, sasl: password ? { mechanism, username, password } : undefined };
}
