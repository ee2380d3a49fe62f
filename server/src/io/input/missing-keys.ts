import { didYouMean, nearName } from '../../model/near-name.js';
import { counted } from '../../model/prose.js';
import type { FieldName } from './names.js';

const RECORDS_WATCHED = 1_000;
const KEYS_KEPT = 1_000;

/** A missing key is `null`, which would hide a slip in its name. So one that no record has is pointed out. */
export class MissingKeys {
  private records = 0;
  private readonly keys = new Set<string>();

  constructor(
    private missing: readonly FieldName[],
    private readonly input: string,
    private readonly notify: (message: string) => void,
  ) {}

  note(object: object): void {
    if (this.missing.length === 0) return;
    const keys = Object.keys(object);
    this.missing = this.missing.filter((name) => name.findIn(keys).length === 0);
    for (const key of keys) if (this.keys.size < KEYS_KEPT) this.keys.add(key);
    if (++this.records === RECORDS_WATCHED) this.report(false);
  }

  report(hasSeenAll: boolean): void {
    if (this.records === 0) return;
    const where = hasSeenAll ? '' : ` among the first ${counted(this.records, 'record')}`;
    for (const { text, label } of this.missing)
      this.notify(
        `${this.input}: no record${where} has the key ${label}, so it is null.${didYouMean(nearName(text, this.keys))}`,
      );
    this.missing = [];
  }
}
