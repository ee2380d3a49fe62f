import {
  BreakpointEvent,
  CapabilitiesEvent,
  ExitedEvent,
  OutputEvent,
  TerminatedEvent,
} from '@vscode/debugadapter';
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { messageOf, UsageError } from '../../model/errors.js';
import { EXIT } from '../../model/exit-status.js';
import {
  FAIL_TUPLE_REQUEST,
  UPGRADE_REQUEST,
  type LaunchFields,
  type UpgradeOffer,
} from '../../model/protocol.js';
import {
  GO_TO_PUT_REQUEST,
  GO_TO_STEP_REQUEST,
  TIMELINE_REQUEST,
  type Destination,
  type Timeline,
} from '../../model/timeline-protocol.js';
import { preview } from '../../model/value-text.js';
import { Location } from '../../model/values.js';
import { Breakpoints, EXCEPTION_FILTERS } from '../execution/breakpoints.js';
import { sourceAt } from '../execution/source-file.js';
import { evaluateIn } from '../views/console.js';
import { Controller } from './controller.js';
import { inLaunchTerms, load, upgradeOfferFor } from './launch.js';
import type { Client } from './reporter.js';

type Body<Response extends Dap.Response> = Response['body'];

/** One method for each request of the protocol. Lines and columns count from 1 here. */
export class Requests {
  readonly #client: Client;
  readonly #breakpoints = new Breakpoints();
  #knowsInvalidation = false;
  #stopsOnEntry = false;
  #controller: Controller | undefined;
  #awaitingUpgrade: LaunchFields | undefined;
  #isConfigured = false;
  #isWatched = false;

  constructor(client: Client) {
    this.#client = client;
  }

  /** Without a restart request, a client starts a new adapter, which has none of the old modules loaded. */
  initialize({ supportsInvalidatedEvent = false }: Dap.InitializeRequestArguments): Dap.Capabilities {
    this.#knowsInvalidation = supportsInvalidatedEvent;
    return {
      supportsConfigurationDoneRequest: true,
      supportsDelayedStackTraceLoading: true,
      supportsStepBack: true,
      supportsStepInTargetsRequest: true,
      supportsConditionalBreakpoints: true,
      supportsHitConditionalBreakpoints: true,
      supportsLogPoints: true,
      supportsBreakpointLocationsRequest: true,
      supportsDataBreakpoints: true,
      supportsExceptionInfoRequest: true,
      supportsEvaluateForHovers: true,
      supportsSetVariable: true,
      supportsClipboardContext: true,
      exceptionBreakpointFilters: [...EXCEPTION_FILTERS],
    };
  }

  async launch(fields: LaunchFields): Promise<UpgradeOffer | undefined> {
    if (this.#controller) throw new UsageError('An adapter runs one program. Start another for this one.');
    this.#awaitingUpgrade = undefined;
    try {
      await this.#open(fields);
      return undefined;
    } catch (error) {
      const offer = fields.offersUpgrade && upgradeOfferFor(error);
      if (!offer) throw error;
      this.#awaitingUpgrade = fields;
      return offer;
    }
  }

  async [UPGRADE_REQUEST](): Promise<void> {
    const fields = this.#awaitingUpgrade;
    if (!fields) throw new UsageError('No upgrade has been offered.');
    this.#awaitingUpgrade = undefined;
    try {
      await this.#open({ ...fields, upgrade: true });
    } catch (error) {
      this.#client.send(new OutputEvent(`${messageOf(error)}\n`, 'stderr'));
      this.#client.send(new ExitedEvent(EXIT.usage));
      this.#client.send(new TerminatedEvent());
      throw error;
    }
  }

  configurationDone(): void {
    if (this.#isConfigured) return;
    this.#isConfigured = true;
    this.#startIfReady();
  }

  async disconnect(): Promise<void> {
    await this.#controller?.dispose();
  }

  setBreakpoints({
    source,
    breakpoints = [],
  }: Dap.SetBreakpointsArguments): Body<Dap.SetBreakpointsResponse> {
    return { breakpoints: this.#breakpoints.set(source.path ?? '', breakpoints) };
  }

  breakpointLocations({
    source,
    line,
    endLine = line,
  }: Dap.BreakpointLocationsArguments): Body<Dap.BreakpointLocationsResponse> {
    const spans = this.#breakpoints
      .sitesIn(source.path ?? '')
      .flatMap(({ span, reason }) => (reason ? [] : span));
    return {
      breakpoints: spans
        .filter((span) => span.line >= line && span.line <= endLine)
        .map((span) => ({ line: span.line, column: span.column })),
    };
  }

  setExceptionBreakpoints({ filters }: Dap.SetExceptionBreakpointsArguments): void {
    this.#breakpoints.exceptions = new Set(filters);
  }

  dataBreakpointInfo({
    name,
    variablesReference,
  }: Dap.DataBreakpointInfoArguments): Body<Dap.DataBreakpointInfoResponse> {
    const location = this.#launched.view.locationNamed(name, variablesReference);
    if (location === undefined) return { dataId: null, description: 'Only a location can be watched.' };
    return {
      dataId: location,
      description: `tuples at ${location}`,
      accessTypes: ['write', 'read', 'readWrite'],
      canPersist: true,
    };
  }

  setDataBreakpoints({ breakpoints }: Dap.SetDataBreakpointsArguments): Body<Dap.SetDataBreakpointsResponse> {
    return { breakpoints: this.#breakpoints.watch(breakpoints) };
  }

  exceptionInfo(): Body<Dap.ExceptionInfoResponse> {
    const { title = '', text } = this.#launched.view.stop;
    return { exceptionId: title, description: text, breakMode: 'always' };
  }

  evaluate({ expression, frameId, context }: Dap.EvaluateArguments): Body<Dap.EvaluateResponse> {
    const { view, run } = this.#launched;
    const whole = view.variables.wholeText(expression);
    if (whole !== undefined) return { result: whole, variablesReference: 0 };
    const evaluation = this.#launched.intervene(() =>
      evaluateIn(run, view.frame(frameId), expression, context === 'repl' || !context),
    );
    if ('report' in evaluation) return { result: evaluation.report, variablesReference: 0 };
    const { value } = evaluation;
    if (context === 'clipboard') return { result: preview(value, Infinity), variablesReference: 0 };
    const shown =
      value instanceof Location && context === 'hover'
        ? view.variables.space(value.name)
        : view.variables.value('', value);
    return {
      result: shown.value,
      type: shown.type,
      variablesReference: shown.variablesReference,
      indexedVariables: shown.indexedVariables,
    };
  }

  setVariable({
    variablesReference,
    name,
    value: text,
  }: Dap.SetVariableArguments): Body<Dap.SetVariableResponse> {
    const { view, run } = this.#launched;
    const frame = view.frameShownBy(variablesReference);
    if (!frame)
      throw new UsageError(
        'Only a whole variable can be set. To add a tuple, type out(…)@l in the debug console.',
      );
    const evaluation = this.#launched.intervene(() => evaluateIn(run, frame, `${name} = ${text}`, true));
    return view.variables.value(name, 'value' in evaluation ? evaluation.value : null, name);
  }

  threads(): Body<Dap.ThreadsResponse> {
    return { threads: this.#controller?.threads() ?? [] };
  }

  // The editor may still be asking about one stop when the user has stepped on. It then gets an empty answer.
  stackTrace({ threadId, startFrame = 0, levels }: Dap.StackTraceArguments): Body<Dap.StackTraceResponse> {
    const thread = this.#launched.stopped && this.#launched.thread(threadId);
    const sourceOf = (file: string | undefined): Dap.Source => sourceAt(this.#breakpoints.pathInEditor(file));
    return thread
      ? this.#launched.view.stackTrace(thread, sourceOf, startFrame, levels || Infinity)
      : { stackFrames: [] };
  }

  scopes({ frameId }: Dap.ScopesArguments): Body<Dap.ScopesResponse> {
    const { stopped } = this.#launched;
    return { scopes: stopped?.knowsFrame(frameId) ? stopped.scopes(frameId) : [] };
  }

  variables(args: Dap.VariablesArguments): Body<Dap.VariablesResponse> {
    return { variables: this.#launched.stopped?.variables.children(args) ?? [] };
  }

  continue(): Body<Dap.ContinueResponse> {
    this.#launched.resume({ kind: 'end' });
    return { allThreadsContinued: true };
  }

  next({ threadId }: Dap.NextArguments): void {
    this.#launched.step(threadId, 'over');
  }

  /** A target's id is the number of a block or element, from 1. */
  stepInTargets({ frameId }: Dap.StepInTargetsArguments): Body<Dap.StepInTargetsResponse> {
    const { thread } = this.#launched.view.frame(frameId);
    return {
      targets: this.#launched
        .alternatives(thread)
        .map(({ position, label }) => ({ id: position + 1, label })),
    };
  }

  stepIn({ threadId, targetId }: Dap.StepInArguments): void {
    if (typeof targetId === 'number') this.#launched.choose(threadId, targetId - 1);
    else this.#launched.step(threadId, 'in');
  }

  stepOut({ threadId }: Dap.StepOutArguments): void {
    this.#launched.step(threadId, 'out');
  }

  stepBack({ threadId }: Dap.StepBackArguments): void {
    this.#launched.stepBack(threadId);
  }

  reverseContinue(): void {
    this.#launched.continueBack();
  }

  [FAIL_TUPLE_REQUEST]({ threadId }: { threadId: number }): void {
    this.#launched.failTuple(threadId);
  }

  /** Before the launch there is none, but the run is then recorded as one that is looked at. */
  [TIMELINE_REQUEST](): Promise<Timeline> | undefined {
    this.#isWatched = true;
    return this.#controller?.timeline();
  }

  [GO_TO_STEP_REQUEST](destination: Destination): Promise<void> {
    return this.#launched.goTo(destination);
  }

  [GO_TO_PUT_REQUEST]({
    variablesReference,
    name,
  }: {
    variablesReference: number;
    name: string;
  }): Promise<void> {
    return this.#launched.goToPut(variablesReference, name);
  }

  pause(): Promise<void> {
    return this.#launched.pause();
  }

  get #launched(): Controller {
    if (!this.#controller) throw new UsageError('No program has been launched.');
    return this.#controller;
  }

  async #open(fields: LaunchFields): Promise<void> {
    const { noDebug, stopOnEntry = false, stateEvents = false } = fields;
    const say = (line: string): void => this.#client.send(new OutputEvent(`${line}\n`, 'console'));
    const launched = await load(fields, say);
    this.#stopsOnEntry = stopOnEntry && !noDebug && !launched.hasLostSchedule;
    try {
      this.#controller = new Controller(launched, noDebug ? undefined : this.#breakpoints, this.#client, {
        state: stateEvents,
        invalidated: this.#knowsInvalidation,
      });
    } catch (error) {
      await launched.resources.storage?.store.database.close();
      throw inLaunchTerms(error, launched.path);
    }
    if (this.#isWatched) this.#controller.navigator.watch();
    this.#client.send(new CapabilitiesEvent({ supportsStepBack: !launched.resources.storage }));
    if (launched.hasLostSchedule)
      say('The program has changed since it was verified, so it runs without the counterexample.');
    await this.#controller.showEarlierLines();
    for (const changed of this.#breakpoints.attach(launched, noDebug ? undefined : say))
      this.#client.send(new BreakpointEvent('changed', changed));
    this.#startIfReady();
  }

  #startIfReady(): void {
    if (this.#isConfigured)
      this.#controller?.resume(this.#stopsOnEntry ? { kind: 'any', reason: 'entry' } : { kind: 'end' });
  }
}
