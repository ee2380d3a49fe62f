import type { RunState } from '../../server/src/model/protocol.js';

const MOST_LISTED = 100;
/** In a lower view the list starts folded, and leaves the room to the picture. */
const ROOMY_HEIGHT = 560;

/** Names the processes below the picture. Each entry leads to its component. */
export class ProcessList {
  private shown = '';

  constructor(
    private readonly panel: HTMLDetailsElement,
    private readonly choose: (component: number) => void,
  ) {}

  show(run: RunState | undefined): void {
    if (this.panel.hidden) this.panel.open = innerHeight >= ROOMY_HEIGHT;
    this.panel.hidden = run === undefined || run.phase === 'ended';
    const entries = (run?.components ?? [])
      .flatMap(({ processes, ready, waiting }, index) => {
        const unnamed = ready + waiting - processes.length;
        const names = unnamed > 0 ? [...processes, `and ${unnamed.toLocaleString('en')} more`] : processes;
        return names.map((name) => ({ index, name }));
      })
      .slice(0, MOST_LISTED);
    // Rebuilding the list would take the focus out of it.
    const key = JSON.stringify(entries);
    if (key === this.shown) return;
    this.shown = key;
    this.panel
      .querySelector('ul')
      ?.replaceChildren(...entries.map(({ index, name }) => this.entry(index, name)));
  }

  private entry(index: number, name: string): HTMLElement {
    const place = Object.assign(document.createElement('span'), { textContent: `at ${index}` });
    const button = Object.assign(document.createElement('button'), { title: name });
    button.append(place, ' ', name);
    button.addEventListener('click', () => this.choose(index));
    const item = document.createElement('li');
    item.append(button);
    return item;
  }
}
