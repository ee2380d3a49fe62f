// What the extension and the topology view's page say to each other.
import type { Drawing, RunState } from '../../../server/src/model/protocol.js';

export type ToPage =
  /** Without a drawing, the page is emptied. */
  | { readonly kind: 'picture'; readonly program: string; readonly drawing?: Drawing }
  /** `isStale` says that the picture is of an earlier text. */
  | { readonly kind: 'status'; readonly notice?: string; readonly isStale: boolean; readonly run?: RunState }
  | { readonly kind: 'cursor'; readonly part?: string };

export type FromPage = { readonly kind: 'ready' } | { readonly kind: 'open'; readonly part: string };

/** What the page saves, so that the view comes back when the window is reloaded. */
export interface SavedState {
  readonly program: string;
}
