/** Why a request has failed. It is plain data, since it crosses from one bundle to another. */
export interface Failure {
  /**
   * `network`: no connection, or no answer. `closed`: the broker has hung up. `answer`: it has refused the request.
   * `certificate` and `login`: TLS or SASL has failed in a way that waiting does not cure.
   */
  readonly kind: 'network' | 'closed' | 'answer' | 'certificate' | 'login';
  /** Of an `answer`: the name of Kafka's error. */
  readonly code?: string;
  readonly detail: string;
  readonly mayPass: boolean;
}

/** What the client's errors may have. */
interface Cause extends Error {
  readonly code?: string;
  readonly apiId?: string;
  readonly canRetry?: boolean;
  readonly errors?: readonly Cause[];
  readonly cause?: Cause;
  readonly response?: { readonly mechanisms?: readonly string[] };
}

const NETWORK_PROBLEMS = new Map([
  ['ECONNREFUSED', 'the connection was refused'],
  ['ENOTFOUND', 'there is no such host'],
  ['EAI_AGAIN', 'its name cannot be looked up'],
  ['EHOSTUNREACH', 'there is no route to it'],
  ['ENETUNREACH', 'there is no route to it'],
]);

export function failureOf(error: unknown): Failure {
  const causes: Cause[] = [];
  for (let cause: Cause | undefined = error as Cause; cause; cause = cause.cause ?? cause.errors?.[0])
    causes.push(cause);
  const { code = '', apiId, canRetry = false, message } = causes.at(-1) as Cause;
  const lasting = (kind: Failure['kind'], detail: string): Failure => ({ kind, detail, mayPass: false });

  if (apiId === 'SASL_AUTHENTICATION_FAILED') return lasting('login', 'the user or the password is wrong');
  if (apiId === 'ILLEGAL_SASL_STATE') return lasting('login', 'it takes no login at this port');
  if (apiId === 'UNSUPPORTED_SASL_MECHANISM') {
    const offered = causes.flatMap(({ response }) => response?.mechanisms ?? []);
    return lasting('login', `it offers only ${[...new Set(offered)].join(', ')}`);
  }
  if (apiId) return { kind: 'answer', code: apiId, detail: message.replace(/\.$/, ''), mayPass: canRetry };
  if (code === 'PLT_KFK_AUTHENTICATION') return lasting('login', message.replace(/\.$/, ''));
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) return lasting('certificate', message.replace(/[\s:.]+$/, ''));
  if (/^(ECONNRESET|EPIPE|ERR_SSL)/.test(code) || message === 'Connection closed')
    return { kind: 'closed', detail: 'it closed the connection', mayPass: true };
  const detail = NETWORK_PROBLEMS.get(code) ?? (/timed out/.test(message) ? 'it does not answer' : message);
  return { kind: 'network', detail, mayPass: true };
}
