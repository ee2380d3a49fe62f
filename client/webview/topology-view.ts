// The script of the topology view's page.
import type { RunState } from '../../server/src/model/protocol.js';
import type { FromPage, SavedState, ToPage } from '../src/topology/messages.js';
import { byId, frameOf } from './dom.js';
import { partInDirection, steer, zoom } from './keyboard.js';
import { showComponents } from './live-components.js';
import { showLocations } from './live-locations.js';
import { Picture } from './picture.js';
import { ProcessList } from './process-list.js';
import { clockLine, summaryOf } from './summary.js';
import { Tabs } from './tabs.js';
import { TimelinePane } from './timeline-pane.js';
import { Viewport } from './viewport.js';

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  setState(state: SavedState): void;
};

const NOTHING_YET = 'Write an operation, such as out("hello")@self, and its spout appears here.';

const editor = acquireVsCodeApi();
const [pane, canvas] = [byId('viewport'), byId('canvas')];
const viewport = new Viewport(pane, canvas);
const picture = new Picture(canvas, viewport);
const processes = new ProcessList(byId('processes'), (index) => moveTo(picture.components[index]));
const timeline = new TimelinePane((message) => editor.postMessage(message));
const tabs = new Tabs((tab) => editor.postMessage({ kind: 'tab', tab }));
let program = '';
/** The program that the viewport has been fitted to. */
let fitted: string | undefined;
let run: RunState | undefined;

function receive(message: ToPage): void {
  switch (message.kind) {
    case 'picture':
      ({ program } = message);
      editor.setState({ program, tab: tabs.current });
      // A new drawing has no marks yet, so the status that follows is news.
      if (picture.show(message.drawing)) run = undefined;
      if (fitted !== message.program || picture.components.length === 0) {
        viewport.reset();
        fitted = picture.components.length > 0 ? message.program : undefined;
      } else {
        viewport.keepWidthInSight();
      }
      break;
    case 'status': {
      const isBlank = canvas.hasChildNodes() && picture.components.length === 0;
      byId('notice').textContent = message.notice ?? (isBlank ? NOTHING_YET : '');
      document.body.classList.toggle('stale', message.isStale);
      showRun(message.run);
      break;
    }
    case 'tab':
      tabs.show(message.tab);
      if (program) editor.setState({ program, tab: tabs.current });
      break;
    case 'timeline':
      timeline.show(message);
      break;
    case 'cursor': {
      const part = picture.part(message.part);
      if (part === picture.selected) break;
      picture.select(part);
      if (part) viewport.reveal(frameOf(part));
    }
  }
}

function showRun(next: RunState | undefined): void {
  const hasMoved = next?.focus !== undefined && JSON.stringify(next) !== JSON.stringify(run);
  run = next;
  document.body.classList.toggle('live', run !== undefined);
  showComponents(picture.components, run);
  showLocations(picture.locations, run);
  processes.show(run);
  byId('summary').textContent = summaryOf(picture, run);
  byId('clock').textContent = clockLine(run);
  if (hasMoved) revealCurrent();
}

function revealCurrent(): void {
  const part = picture.components[run?.focus ?? -1] ?? picture.selected;
  if (!part) return;
  // Where both do not fit, the component wins over its location.
  const location = run && picture.neighboursOf(part).find((other) => picture.locations.includes(other));
  for (const wanted of location ? [location, part] : [part]) viewport.reveal(frameOf(wanted));
}

function moveTo(part: SVGGElement | undefined): void {
  if (!part) return;
  picture.select(part);
  part.focus({ preventScroll: true });
  viewport.reveal(frameOf(part));
}

/** The blank of a group is only for dragging. */
function partUnder({ target }: MouseEvent): SVGGElement | undefined {
  if ((target as Element).matches('.group > .box')) return undefined;
  return (target as Element).closest<SVGGElement>('g[id]') ?? undefined;
}

function openSource(part: Element | undefined): void {
  if (part) editor.postMessage({ kind: 'open', part: part.id });
}

function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (tabs.current === 'timeline') {
    if (zoom(event.key, timeline) || timeline.onKey(event)) event.preventDefault();
    return;
  }
  const isInPicture = event.target === document.body || pane.contains(event.target as Node);
  if (!steer(event, viewport)) {
    if (!isInPicture) return;
    const part = partInDirection(event.key, picture);
    if (part) moveTo(part);
    else if (event.key === 'Enter' || event.key === ' ') openSource(picture.selected);
    else return;
  }
  event.preventDefault();
}

addEventListener('message', ({ data }: MessageEvent<ToPage>) => receive(data));
addEventListener('keydown', onKey);
// VS Code learns late that a page has the focus, and would take it back from the source that a click opens.
canvas.addEventListener('mousedown', (event) => {
  if (partUnder(event)) event.preventDefault();
});
canvas.addEventListener('click', (event) => {
  picture.select(partUnder(event));
  openSource(picture.selected);
});
canvas.addEventListener('focusin', ({ target }) => {
  if (target !== picture.selected && (target as Element).matches(':focus-visible'))
    moveTo(target as SVGGElement);
});
for (const [id, key] of Object.entries({ 'zoom-in': '+', 'zoom-out': '-', fit: '0' }))
  byId(id).addEventListener('click', () => zoom(key, tabs.current === 'timeline' ? timeline : viewport));
new ResizeObserver(() => {
  if (viewport.refit()) revealCurrent();
}).observe(pane);
editor.postMessage({ kind: 'ready' });
