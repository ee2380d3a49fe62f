import type { InputError } from '../model/errors.js';
import type { RunError } from './run-error.js';

export type Outcome =
  | { readonly status: 'done' | 'deadlock' | 'interrupted' }
  | { readonly status: 'failed' | 'limit'; readonly error: RunError | InputError }
  | { readonly status: 'limit'; readonly reason: string };
