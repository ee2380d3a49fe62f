// The words on and about each mark.
import type { Process } from '../model/process.js';
import { counted, shortened } from '../model/prose.js';
import type { Mark } from '../model/timeline-protocol.js';
import { preview, previewTuple, toText } from '../model/value-text.js';
import type { List, Location, Tuple } from '../model/values.js';
import { processName, templateText, waitingText } from '../report/descriptions.js';
import type { Program } from '../semantics/program.js';
import type { OperationOf } from '../model/operations.js';
import type { Request } from '../semantics/step.js';
import type { Recorded, Waiter } from '../store/store.js';
import type { Action, RunEvent } from './events.js';

export type Caption = Pick<Mark, 'kind' | 'label' | 'detail' | 'location' | 'endsWait'>;

const IN_LABEL = 40;
const IN_DETAIL = 120;

/** Undefined for an event that gets no mark. */
export function captionOf(program: Program, { process, what }: RunEvent<Action>): Caption | undefined {
  const statement = (): string => shortened(program.component((process as Process).at).text, IN_DETAIL);
  switch (what.kind) {
    case 'put':
      return putCaption(what, process);
    case 'got': {
      const { removes, pattern } = what.template;
      const { operation } = program.component((process as Process).at);
      const suffix = operation.kind === 'match' && operation.probe ? 'p' : '';
      return {
        kind: removes ? 'take' : 'read',
        label: call(`${removes ? 'in' : 'read'}${suffix}`, what.fields),
        location: pattern.location.name,
        detail: `${removes ? 'takes' : 'reads'} ${tupleAt(what.fields, pattern.location)}`,
        endsWait: what.hasWaited,
      };
    }
    case 'asked':
      return requestCaption(program, process as Process, what.request, what.answer);
    case 'timed out':
      return what.waiter.templates.length === 0
        ? { kind: 'other', label: 'wakes up', detail: 'wakes up', endsWait: true }
        : { kind: 'miss', label: 'time is up', detail: 'finds nothing in time', endsWait: true };
    case 'answered nothing':
      return {
        kind: 'miss',
        label: 'no answer',
        detail: `gets no tuple from ${what.location.name}`,
        endsWait: true,
      };
    case 'started': {
      const [first, second] = what.children as [Process, Process?];
      const started = second
        ? counted(what.children.length, 'process', 'processes')
        : processName(program, first);
      const keyword = program.component((process as Process).at).kind === 'PARbolt' ? 'par' : 'eval';
      const { name } = first.identity.self;
      const label = name === process?.identity.self.name ? keyword : `${keyword}@${name}`;
      return { kind: 'start', label, detail: `starts ${started}` };
    }
    case 'failed':
      return what.isLost
        ? {
            kind: 'failure',
            label: `lost: ${statement()}`,
            detail: `loses its Storm tuple at ${statement()}`,
          }
        : {
            kind: 'failure',
            label: `fails: ${statement()}`,
            detail: `has its Storm tuple failed at ${statement()}`,
          };
    case 'replayed':
      return {
        kind: 'replay',
        label: `${what.isCall ? 'retry' : 'replay'}, attempt ${what.attempt}`,
        detail: what.isCall
          ? 'has its call made again'
          : `starts over, as root ${what.root} is emitted again`,
      };
    case 'repeated':
      return { kind: 'repeat', label: statement(), detail: `repeats ${statement()}, with no effect` };
    case 'computed':
      return { kind: 'other', label: statement(), detail: `runs ${statement()}` };
    case 'ended':
      return undefined;
  }
}

export function waitCaption(program: Program, waiter: Pick<Waiter, 'process' | 'templates'>): Caption {
  const text = waitingText(program, waiter);
  const { kind } = program.component(waiter.process.at).operation;
  const location = kind === 'match' ? waiter.templates[0]?.pattern.location.name : undefined;
  return {
    kind: 'wait',
    label: kind === 'choose' ? 'choose' : withoutPlace(text, location),
    location,
    detail: `${kind === 'sleep' ? 'is in' : 'waits for'} ${text}`,
  };
}

function putCaption(
  { location, fields, replaced, request }: Action & { kind: 'put' },
  by?: Process,
): Caption {
  const tuple = tupleAt(fields, location);
  const put = { kind: 'put', location: location.name } as const;
  if (request?.kind === 'update') {
    const detail = replaced
      ? `updates ${previewTuple(replaced.fields, IN_DETAIL)} to ${tuple}`
      : `puts ${tuple}`;
    return { ...put, kind: 'update', label: call('update', fields), detail };
  }
  if (by && !request)
    return { ...put, label: call('answer', fields), detail: `is answered ${tuple}`, endsWait: true };
  // The built-in service puts something else than it was sent.
  return {
    ...put,
    label: call('out', request?.kind === 'out' ? request.fields : fields),
    detail: `puts ${tuple}`,
  };
}

function requestCaption(
  program: Program,
  process: Process,
  request: Request,
  answer: Recorded,
): Caption | undefined {
  const { operation, text } = program.component(process.at);
  const result = (answer !== 'moved' && answer?.[0]) ?? null;
  switch (request.kind) {
    case 'out': {
      const { fields, location } = request;
      if (program.isOutput(location))
        return {
          kind: 'print',
          label: `${call('out', fields)}@${location.name}`,
          detail: `writes the row ${tupleAt(fields, location)}`,
        };
      const detail = `calls the service with ${tupleAt(fields, location)}`;
      return { kind: 'wait', label: call('out', fields), location: location.name, detail };
    }
    case 'match': {
      const wait = waitCaption(program, { process, templates: [request] });
      if (answer === 'moved') return wait;
      return { ...wait, kind: 'miss', detail: `finds nothing for ${wait.label}@${wait.location}` };
    }
    case 'choose': {
      if (answer === 'moved') return waitCaption(program, { process, templates: request.templates });
      if (operation.kind === 'sleep') return { kind: 'other', label: text, detail: `passes ${text} at once` };
      const block = `block ${Number(result) + 1}`;
      return { kind: 'other', label: `choose ${block}`, detail: `chooses ${block}` };
    }
    case 'pick': {
      const { variable } = operation as OperationOf<'pick'>;
      const chosen = `${variable === undefined ? '' : `${variable} = `}${preview(result)}`;
      return { kind: 'other', label: `choose ${chosen}`, detail: `chooses ${chosen}` };
    }
    case 'readall': {
      const location = request.pattern.location.name;
      const asked = templateText('readall', (operation as OperationOf<'readall'>).template, request.pattern);
      const detail = `reads ${counted((result as List).length, 'tuple')} with ${asked}`;
      return { kind: 'read', label: withoutPlace(asked, location), location, detail };
    }
    case 'newloc':
      return {
        kind: 'other',
        label: call('newloc', [result]),
        detail: `makes the location ${toText(result)}`,
      };
    case 'print': {
      const parts = request.values.map((value) => (typeof value === 'string' ? value : preview(value)));
      const line = shortened(parts.map((part) => part.slice(0, IN_DETAIL + 1)).join(' '), IN_DETAIL);
      return { kind: 'print', label: `“${line}”`, detail: `prints “${line}”` };
    }
    case 'update':
      // It always puts.
      return undefined;
  }
}

function call(keyword: string, fields: Tuple): string {
  return `${keyword}(${previewTuple(fields, IN_LABEL).slice(1, -1)})`;
}

function tupleAt(fields: Tuple, { name }: Location): string {
  return `${previewTuple(fields, IN_DETAIL)} at ${name}`;
}

function withoutPlace(text: string, location: string | undefined): string {
  return location === undefined ? text : text.slice(0, -location.length - 1);
}
