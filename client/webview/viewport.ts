import { select, type Selection } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent, type ZoomBehavior } from 'd3-zoom';

const SCALES: [number, number] = [0.01, 4];
/** Below this the text is hard to read, so scrolling is better than shrinking. */
const READABLE_SCALE = 0.8;
const SMALLEST_UNASKED = 0.7;
/** How much of the picture stays in sight, however far it is dragged. */
const ALWAYS_SEEN = 60;
const REVEAL_MARGIN = 28;

/** Pans and zooms the picture. Until the user does either, it keeps the picture fitted to the pane. */
export class Viewport {
  private readonly surface: Selection<HTMLElement, unknown, null, undefined>;
  private readonly behaviour: ZoomBehavior<HTMLElement, unknown>;
  private isUsersOwn = false;

  constructor(
    private readonly pane: HTMLElement,
    private readonly canvas: HTMLElement,
  ) {
    this.surface = select(pane);
    this.behaviour = zoom<HTMLElement, unknown>()
      .scaleExtent(SCALES)
      .clickDistance(4)
      // A pinch arrives as the wheel with Ctrl.
      .filter((event: MouseEvent) =>
        event.type === 'wheel' ? event.ctrlKey || event.metaKey : !event.button,
      )
      .wheelDelta(({ deltaY }: WheelEvent) => -Math.max(-25, Math.min(25, deltaY)) / 100)
      .constrain((transform) => {
        const within = (start: number, length: number, room: number): number =>
          Math.min(room - ALWAYS_SEEN, Math.max(ALWAYS_SEEN - length * transform.k, start));
        const x = within(transform.x, canvas.offsetWidth, pane.clientWidth);
        const y = within(transform.y, canvas.offsetHeight, pane.clientHeight);
        return zoomIdentity.translate(x, y).scale(transform.k);
      })
      .on('zoom', ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
        canvas.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
        this.isUsersOwn ||= Boolean(sourceEvent);
      });
    this.surface.call(this.behaviour).on('dblclick.zoom', null);
    pane.addEventListener('wheel', ({ deltaX, deltaY, ctrlKey, metaKey }) => {
      if (!ctrlKey && !metaKey) this.pan(-deltaX, -deltaY);
    });
  }

  /** Starts afresh, for another program. */
  reset(): void {
    this.isUsersOwn = false;
    this.refit();
  }

  /** Shows all of the picture if that is readable, or else its full width from the top. Says whether it did. */
  refit(): boolean {
    if (this.isUsersOwn) return false;
    const { across, whole } = this.fittingScales();
    this.centreAt(whole >= READABLE_SCALE ? whole : Math.max(across, SMALLEST_UNASKED));
    return true;
  }

  /** After an edit: makes way for a picture that has grown past a side, and otherwise holds still. */
  keepWidthInSight(): void {
    const { x, y, k } = zoomTransform(this.pane);
    const spare = (scale: number): number => this.pane.clientWidth - this.canvas.offsetWidth * scale;
    const cannotFit = k <= SMALLEST_UNASKED && spare(k) < 0;
    if (this.isUsersOwn || cannotFit || (x >= 0 && x <= spare(k))) return;
    const scale = Math.min(k, Math.max(this.fittingScales().across, SMALLEST_UNASKED));
    const left = Math.max(0, Math.min(x, spare(scale)));
    this.behaviour.transform(this.surface, zoomIdentity.translate(left, (y * scale) / k).scale(scale));
  }

  fitAll(): void {
    this.isUsersOwn = true;
    this.centreAt(this.fittingScales().whole);
  }

  zoomBy(factor: number): void {
    this.isUsersOwn = true;
    this.behaviour.scaleBy(this.surface, factor);
  }

  pan(x: number, y: number): void {
    this.isUsersOwn = true;
    this.shift(x, y);
  }

  /** Moves the picture by a distance on the screen. */
  shift(x: number, y: number): void {
    const { k } = zoomTransform(this.pane);
    this.behaviour.translateBy(this.surface, x / k, y / k);
  }

  shows(element: Element): boolean {
    const [box, view] = [element.getBoundingClientRect(), this.pane.getBoundingClientRect()];
    return box.bottom > view.top && box.top < view.bottom;
  }

  /** Moves the least that brings the element into sight, and not at all if it is there. */
  reveal(element: Element): void {
    const [box, view] = [element.getBoundingClientRect(), this.pane.getBoundingClientRect()];
    const needed = (before: number, after: number): number =>
      before > 0 ? before + REVEAL_MARGIN : after < 0 ? Math.max(before, after - REVEAL_MARGIN) : 0;
    this.shift(
      needed(view.left - box.left, view.right - box.right),
      needed(view.top - box.top, view.bottom - box.bottom),
    );
  }

  private fittingScales(): { across: number; whole: number } {
    const across = Math.min(1, this.pane.clientWidth / (this.canvas.offsetWidth || 1));
    return { across, whole: Math.min(across, this.pane.clientHeight / (this.canvas.offsetHeight || 1)) };
  }

  private centreAt(fitting: number): void {
    const scale = Math.max(fitting, SCALES[0]);
    const x = Math.max(0, (this.pane.clientWidth - this.canvas.offsetWidth * scale) / 2);
    this.behaviour.transform(this.surface, zoomIdentity.translate(x, 0).scale(scale));
  }
}
