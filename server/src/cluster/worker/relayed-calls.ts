// In an ordered run the leader decides what to call and when to try again. The `services` tasks only make the calls.
import { randomUUID } from 'node:crypto';
import { attemptCall, causeOf } from '../../io/services/call-policy.js';
import { tuplesFrom, type ServiceFunction, type ServiceFunctions } from '../../io/services/modules.js';
import { messageOf, ProgramError } from '../../model/errors.js';
import { CALL_STREAM } from '../../model/topology.js';
import type { Tuple } from '../../model/values.js';
import { fromPlain, toPlain } from '../../semantics/values/plain-values.js';
import { Decoder } from '../../store/codec/decoder.js';
import { Encoder } from '../../store/codec/encoder.js';
import { hasReply, putReplies, takeReplies } from '../../store/postgres/replies.js';
import { Batcher } from './batcher.js';
import type { Emitter } from './emitter.js';
import { CALLS_TO_A_BATCH, OpenCalls } from './open-calls.js';
import { reportTrouble, type TaskContext } from './task-context.js';

interface Call {
  readonly id: string;
  readonly location: string;
  /** Encoded, as the tuples of a reply are. */
  readonly fields: string;
  readonly isReplay: boolean;
}

type Relayed = { readonly tuples: string } | { readonly thrown: string } | { readonly refusal: string };

interface Pending {
  readonly call: Call;
  /** Storm groups on it, so every attempt comes to one task. */
  readonly key: number;
  readonly onReply: (reply: Relayed) => void;
}

/** For the leader: functions that stand in for the modules. */
export function relayingServices({ job, run, shell }: TaskContext, emitter: Emitter): ServiceFunctions {
  let count = 0;
  const emit = (pending: Pending, isReplay: boolean): void =>
    emitter.emit({
      stream: CALL_STREAM,
      text: JSON.stringify({ ...pending.call, isReplay }),
      key: pending.key,
      onSettled: (isAcked) => (isAcked ? answered.add(pending) : emit(pending, true)),
    });
  const answered = new Batcher<Pending>(CALLS_TO_A_BATCH, async (batch) => {
    const ids = batch.map(({ call }) => call.id);
    const replies = await run
      .exclusively(() => takeReplies(run.connection, ids))
      .catch((error: unknown) => reportTrouble(shell, error));
    for (const pending of batch) {
      const reply = replies?.get(pending.call.id);
      if (reply === undefined) emit(pending, true);
      else pending.onReply(JSON.parse(reply) as Relayed);
    }
  });
  const relay = async (location: string, tuple: unknown[]): Promise<unknown> => {
    const fields = new Encoder().value(tuple.map((field) => fromPlain(field)));
    const call = { id: randomUUID(), location, fields, isReplay: false };
    const reply = await new Promise<Relayed>((onReply) =>
      emit({ call, key: count++ % job.parallelism, onReply }, false),
    );
    if ('thrown' in reply) throw new Error(reply.thrown);
    if ('refusal' in reply) return new ProgramError(reply.refusal);
    return (new Decoder().slots(reply.tuples) as Tuple[]).map((fields) => fields.map(toPlain));
  };
  return new Map(Object.keys(job.modules).map((name) => [name, (tuple) => relay(name, tuple)]));
}

/** The `services` bolt of an ordered run. */
export function serveRelayedCalls({ run, shell }: TaskContext, services: ServiceFunctions): void {
  const calls = new OpenCalls<string>();
  const replies = new Batcher<[id: string, reply: string]>(CALLS_TO_A_BATCH, async (batch) => {
    // The leader asks again for a reply that it does not find.
    await run
      .exclusively(() => putReplies(run.connection, new Map(batch)))
      .catch((error: unknown) => reportTrouble(shell, error));
    for (const [id] of batch) calls.settle(id, true);
  });
  const make = async ({ id, location, fields, isReplay }: Call): Promise<void> => {
    if (isReplay && (await run.exclusively(() => hasReply(run.connection, id)).catch(() => false)))
      return calls.settle(id, true);
    await calls.nextTurn();
    replies.add([
      id,
      JSON.stringify(await replyOf(services.get(location) as ServiceFunction, location, fields)),
    ]);
  };
  shell.serveBolt((tuple) => {
    const call = JSON.parse(tuple.values[0] as string) as Call;
    if (calls.open(call.id, tuple)) void make(call);
  });
}

async function replyOf(service: ServiceFunction, location: string, fields: string): Promise<Relayed> {
  const reply = await attemptCall(service, new Decoder().slots(fields) as Tuple);
  if ('thrown' in reply) return { thrown: causeOf(reply.thrown) };
  try {
    return { tuples: new Encoder().value(tuplesFrom(reply.result, location)) };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}
