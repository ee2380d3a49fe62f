/** Storm's Thrift structure as plain data. `Payload` tells whoever runs it what each component is. */
export interface StormTopology<Payload> {
  readonly spouts: Readonly<Record<string, ComponentSpec<Payload>>>;
  readonly bolts: Readonly<Record<string, ComponentSpec<Payload>>>;
}

export interface ComponentSpec<Payload> {
  readonly object: Payload;
  readonly common: ComponentCommon;
}

export interface ComponentCommon {
  readonly inputs: readonly StreamInput[];
  /** The field names of each stream that the component emits. */
  readonly streams: Readonly<Record<string, readonly string[]>>;
  readonly parallelism: number;
  readonly config: ComponentConfig;
}

export interface ComponentConfig {
  readonly 'topology.max.spout.pending'?: number;
}

export interface StreamInput {
  readonly component: string;
  readonly stream: string;
  readonly grouping: Grouping;
}

export type Grouping =
  | { readonly type: 'shuffle' | 'global' | 'all' }
  | { readonly type: 'fields'; readonly fields: readonly string[] };
