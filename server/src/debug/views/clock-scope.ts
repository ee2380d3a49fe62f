import type { Run } from '../../embedded/run.js';
import { counted, spanText } from '../../model/prose.js';
import { lineText } from '../../model/protocol.js';
import { clockText, processName } from '../../report/descriptions.js';
import { inputName, NO_TIME, type InputChannel } from '../../semantics/arrivals.js';
import { timeOf, watermarkOf, type EventTime } from '../../semantics/event-time.js';
import type { Waiter } from '../../store/store.js';
import { leaf, listing, type Variable, type VariableTree } from './variables.js';

/** The Clock scope of a program with a `by`: the data's time, and all that is to happen as it moves on. */
export function clockVariables(run: Run, eventTime: EventTime, tree: VariableTree): Variable[] {
  const { program, store, input } = run;
  const { clock, pendingTickers } = eventTime;
  const when = (time: number): string => {
    if (time === NO_TIME) return 'before the clock starts';
    return clock.isStarted ? `${clockText(time)}, ${fromNow(time - clock.time)}` : clockText(time);
  };
  const group = (
    name: string,
    noun: string,
    waiters: readonly Waiter[],
    text: (waiter: Waiter) => string,
  ): Variable => {
    const row = (waiter: Waiter): Variable => {
      const variables = listing([...program.variablesOf(waiter.process)], ([key, value]) =>
        tree.value(key, value),
      );
      return tree.group(processName(program, waiter.process), text(waiter), variables);
    };
    return tree.group(
      name,
      waiters.length === 0 ? 'none' : counted(waiters.length, noun),
      listing(waiters, row),
    );
  };
  const timerText = ({ deadline, process }: Waiter): string => {
    const due = clock.isStarted ? when(deadline) : `${spanText(deadline)} after the first record`;
    return `${due} (${lineText(program.component(process.at).span)})`;
  };
  const timers = store.waiters().filter(({ deadline }) => deadline < Infinity);
  return [
    leaf('time', timeText(eventTime)),
    group('held records', 'record', store.heldRecords(), ({ deadline }) => when(deadline)),
    group(
      'timers',
      'timer',
      timers.sort((a, b) => a.deadline - b.deadline),
      timerText,
    ),
    ...pendingTickers.map((ticker) => leaf(program.component(ticker.index).text, when(timeOf(ticker)))),
    ...input.channels.map((channel) => leaf(channelName(channel), inputText(run, channel))),
  ];
}

export function timeText({ clock }: EventTime): string {
  return clock.isStarted ? clockText(clock.time) : 'not started';
}

function fromNow(span: number): string {
  return span > 0 ? `in ${spanText(span)}` : 'now';
}

function channelName({ trigger, partition }: InputChannel): string {
  const input = `input ${inputName(trigger)}`.trim();
  return partition === undefined ? input : `${input}, partition ${partition}`;
}

function inputText({ triggers }: Run, channel: InputChannel): string {
  const read = `${counted(channel.taken, 'record')} read`;
  if (triggers.order.waiting.includes(channel)) return `waits for ${channel.trigger.operation.after}`;
  if (channel.hasEnded) return `${read}; ended`;
  return channel.greatest > NO_TIME
    ? `${read}; none to come before ${clockText(watermarkOf(channel))}`
    : read;
}
